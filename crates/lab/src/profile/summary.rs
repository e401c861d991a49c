//! The sentences that lead a profile. The weakness that has cost the most points comes first.

use std::collections::BTreeMap;

use lab_wire::{
    GamePhase, Play, Profile, commonest_first, ending_in_words, reason_in_words, refusal_in_words,
};
use wire::ReasonKind;

use super::play::ReviewedSide;
use crate::outcome::is_forfeit;

const SENTENCES: usize = 3;

/// A weakness, with the points that it has cost in a game.
struct Weakness {
    cost: f64,
    sentence: String,
}

pub fn sentences(profile: &Profile, halves: &[ReviewedSide]) -> Vec<String> {
    let findings = [forfeits(profile), unfinished_wins(profile, halves), mistakes(profile, halves)];
    let mut findings: Vec<_> = findings.into_iter().flatten().collect();
    findings.sort_by(|one, other| other.cost.total_cmp(&one.cost));
    let mut sentences: Vec<_> = findings.into_iter().map(|finding| finding.sentence).collect();

    let score = profile.score;
    let caveat = if profile.too_few_games {
        Some(format!("With only {} played, the games are too few to tell a habit from chance.", score.games))
    } else if !profile.complete && profile.reviewed_games == 0 {
        Some("No game is reviewed yet.".into())
    } else if !profile.complete {
        Some(format!(
            "Only {} of {} games are reviewed so far.",
            profile.reviewed_games, profile.examined_games
        ))
    } else {
        None
    };
    sentences.push(format!(
        "{} has won {}, drawn {} and lost {}.",
        profile.player, score.wins, score.draws, score.losses
    ));
    sentences.truncate(SENTENCES - usize::from(caveat.is_some()));
    if let Some(caveat) = caveat {
        sentences.push(caveat);
    }
    sentences
}

fn forfeits(Profile { player, score, losses_by, illegal_by, .. }: &Profile) -> Option<Weakness> {
    let forfeits: Vec<_> =
        commonest_first(losses_by).into_iter().filter(|(ending, _)| is_forfeit(ending)).collect();
    let games: u32 = forfeits.iter().map(|(_, count)| count).sum();
    let (ending, _) = forfeits.first()?;
    let refused: u32 = illegal_by.values().sum();
    let fault = commonest_first(illegal_by)
        .into_iter()
        .next()
        .filter(|_| ending == game::ForfeitReason::OutOfTries.as_str());
    let cause = match fault {
        Some((fault, count)) => format!(
            "by illegal answers, most often by {} ({count} of {refused} refused answers)",
            refusal_in_words(&fault)
        ),
        None => format!("most often for this cause: {}", ending_in_words(ending)),
    };
    Some(Weakness {
        cost: f64::from(games) / f64::from(score.games),
        sentence: format!("{player} forfeits {games} of {} games, {cause}.", score.games),
    })
}

/// The weakness of drawing won positions. One that was lost counts with the forfeits or the mistakes.
fn unfinished_wins(Profile { player, play, .. }: &Profile, halves: &[ReviewedSide]) -> Option<Weakness> {
    let mut endings = BTreeMap::<_, u32>::new();
    for half in halves.iter().filter(|half| half.had_won_position() && half.game.facts.score.draws > 0) {
        *endings.entry(&half.game.facts.ending).or_default() += 1;
    }
    let drawn: u32 = endings.values().sum();
    let (ending, _) = commonest_first(&endings).into_iter().next()?;
    let missed = play.reasons.get(&ReasonKind::MissesMate).filter(|&&missed| missed >= drawn);
    let mates = missed
        .map(|missed| format!(", and {} missed a mate", game::counted(missed, "move")))
        .unwrap_or_default();
    let sentence = format!(
        "{player} fails to finish won games: of {} won positions {drawn} ended in a draw, most often by {}{mates}.",
        play.conversion.of,
        ending_in_words(ending)
    );
    Some(Weakness { cost: f64::from(drawn) / 2.0 / halves.len() as f64, sentence })
}

fn mistakes(Profile { player, play, .. }: &Profile, halves: &[ReviewedSide]) -> Option<Weakness> {
    let mut chances_lost = BTreeMap::<_, u32>::new();
    for judged in halves.iter().flat_map(|half| &half.moves).filter(|judged| judged.is_mistake()) {
        if let Some(reason) = &judged.review.reason {
            *chances_lost.entry(reason.kind).or_default() += judged.chances_lost().max(0.0) as u32;
        }
    }
    let (kind, lost_by_kind) = commonest_first(&chances_lost).into_iter().next()?;
    let phase = worst_phase(play).map(|phase| format!(", and errs most in the {phase}")).unwrap_or_default();
    let sentence = format!(
        "{player} gives away the most by {} ({} of {} mistakes){phase}.",
        reason_in_words(kind),
        play.reasons.get(&kind)?,
        play.mistakes.count
    );
    let facts = halves.iter().map(|half| &half.game.facts);
    let losses = facts.filter(|game| game.score.losses > 0 && !is_forfeit(&game.ending)).count();
    // The sentence names one kind of mistake, so it is charged only that kind's share of the lost games.
    let share = f64::from(lost_by_kind) / f64::from(chances_lost.values().sum::<u32>().max(1));
    Some(Weakness { cost: share * losses as f64 / halves.len() as f64, sentence })
}

/// The phase whose share of mistakes is shown to be above that of every other.
fn worst_phase(Play { phases, .. }: &Play) -> Option<GamePhase> {
    let played = || phases.iter().filter(|(_, share)| share.of > 0);
    if played().count() < 2 {
        return None;
    }
    let worst = played()
        .find(|&(phase, share)| played().all(|(other, theirs)| other == phase || share.low > theirs.high));
    worst.map(|(&phase, _)| phase)
}
