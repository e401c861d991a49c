//! A run in a reader's words.

use game::{ForfeitReason, Status};
use lab_wire::{
    Basis, MatchStatus, PuzzleReport, Ranked, Report, RunKind, RunState, RunView, Score, elo_in_words,
};

use crate::viewer::words::{plain, sentence, status};

/// A difference is called real from this likelihood on.
const CONVINCING: f64 = 0.975;

pub fn ending(keyword: &str) -> String {
    match (keyword.parse::<Status>(), keyword.parse::<ForfeitReason>()) {
        (Ok(known), _) => status(known).into(),
        (_, Ok(forfeit)) => sentence(forfeit.reason()),
        _ if keyword == "max_plies" => "Drawn at the move limit".into(),
        _ => sentence(&plain(keyword)),
    }
}

/// "won", "drew" or "lost", for the score of one game.
pub fn verb(score: Score) -> &'static str {
    match (score.wins, score.losses) {
        (0, 0) => "drew",
        (0, _) => "lost",
        _ => "won",
    }
}

pub fn title(view: &RunView) -> String {
    match view {
        RunView::Match(view) if view.state.kind == RunKind::Rating => {
            format!("Rating of {}", view.report.players.a)
        }
        RunView::Match(view) if view.report.puzzles.is_some() => {
            format!("Puzzles for {}", view.report.players.a)
        }
        RunView::Match(view) => format!("{} vs {}", view.report.players.a, view.report.players.b),
        RunView::Tournament(view) if view.state.kind == RunKind::Rating => {
            format!("Rating of {}", field(&view.report.standings))
        }
        RunView::Tournament(view) => {
            format!(
                "{} of {}",
                if view.gauntlet { "Gauntlet" } else { "Round robin" },
                field(&view.report.standings)
            )
        }
    }
}

/// Names the first few players and counts the rest. The order is alphabetical, so that a title stays as it is while the
/// standings change.
fn field(players: &[Ranked]) -> String {
    const NAMED: usize = 3;
    let mut names: Vec<_> = players.iter().map(|row| row.player.as_str()).collect();
    names.sort_unstable();
    match names.split_at_checked(NAMED) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// The answer so far to the question that the run was started for.
pub fn answer(view: &RunView) -> String {
    match view {
        _ if view.state().played_games == 0 => "No result yet".into(),
        RunView::Match(view) => of_a_match(&view.report),
        RunView::Tournament(view) => match view.report.standings.as_slice() {
            standings if standings.iter().any(|row| row.score.games == 0) => {
                "Some players have no game yet".into()
            }
            standings if standings.iter().all(|row| row.score.draws == row.score.games) => {
                "Every game was drawn".into()
            }
            [first, ..] if first.provisional && view.report.is_of_ratings() => {
                "Too few games to rank the players yet".into()
            }
            [first, second, ..] if !is_shown_above(first, second) => {
                format!("{} leads, but is not shown to be stronger than {}", first.player, second.player)
            }
            standings => standings
                .first()
                .map(|first| format!("{} is the strongest", first.player))
                .unwrap_or_default(),
        },
    }
}

fn is_shown_above(first: &Ranked, second: &Ranked) -> bool {
    let is_compared = second.rung.is_none() && first.provisional == second.provisional;
    match first.above_next {
        Some(chance) if is_compared => chance >= CONVINCING,
        _ => first.estimate.elo_low.zip(second.estimate.elo_high).is_some_and(|(low, high)| low > high),
    }
}

fn of_a_match(report: &Report) -> String {
    match (report.basis, report.los.unwrap_or(0.5)) {
        _ if let Some(PuzzleReport { score, .. }) = &report.puzzles => {
            let rating = score.rating_in_words().map(|rating| format!(", for a puzzle rating of {rating}"));
            format!("Solved {} of {}{}", score.count.solved, score.count.puzzles, rating.unwrap_or_default())
        }
        (Basis::Ladder, _) => format!("Rated {}", report.elo()),
        (_, los) if los >= CONVINCING => format!("{} is stronger", report.players.a),
        (_, los) if los <= 1.0 - CONVINCING => format!("{} is stronger", report.players.b),
        _ => "Neither is shown to be stronger".into(),
    }
}

/// How much of a run has been played, as "3 of 20 games".
pub fn count(state: &RunState) -> String {
    let unit = if state.kind == RunKind::Puzzles { "puzzles" } else { "games" };
    format!("{} of {} {unit}", state.played_games, state.planned_games)
}

pub fn progress(state: &RunState) -> String {
    let waiting = (!state.waiting_for.is_empty())
        .then(|| format!("waiting for {} to connect", state.waiting_for.join(" and ")));
    let measuring =
        state.measuring.as_ref().map(|at| format!("{at}: {} of at most {} games", at.games, at.most_games));
    let games = format!("{}: {}", state.status, count(state));
    [Some(games), state.spending(), waiting, measuring].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn why_it_ended(view: &RunView) -> Option<String> {
    let state = view.state();
    let cause = match (state.status, view) {
        (MatchStatus::Running, _) => return None,
        (MatchStatus::Stopped, _) => format!(
            "{}. Its unfinished games go on from the same move when it is resumed",
            state.stopped.as_deref().unwrap_or("it was stopped")
        ),
        (_, RunView::Match(view)) if (state.played_games as usize) < state.planned_games => {
            match &view.report.sprt {
                Some(_) => "it ended early, since the sequential test was decided".into(),
                None if view.report.estimate.margin().is_some() => {
                    "it ended early, since the games have settled the rating".into()
                }
                None => "it ended early, since the player lies beyond an end of the ladder".into(),
            }
        }
        _ if (state.played_games as usize) < state.planned_games => {
            "it ended early, since the games have settled the ratings".into()
        }
        _ if state.kind == RunKind::Puzzles => "every puzzle was tried".into(),
        _ => "every planned game was played".to_owned(),
    };
    Some(sentence(&cause) + ".")
}

/// The report's facts, explained where the terminal is terse.
pub fn facts(report: &Report) -> Vec<(String, String)> {
    let [none, half, one, more, both] = report.pentanomial;
    let explained = |(label, text): (String, String)| match label.as_str() {
        "LOS" => (
            "Likelihood of superiority".into(),
            format!("{text}: the chance that {} is the stronger", report.players.a),
        ),
        "Pairs" if report.basis == Basis::Pairs => {
            let counts = format!("scored 2 in {both}, 1½ in {more}, 1 in {one}, ½ in {half} and 0 in {none}");
            (
                label,
                format!(
                    "Each opening is played with both colours. Of these pairs, {} {counts}",
                    report.players.a
                ),
            )
        }
        "Score" => {
            let score = report.score;
            (
                label,
                format!(
                    "{} won, {} drawn and {} lost: {} points",
                    score.wins,
                    score.draws,
                    score.losses,
                    score.out_of()
                ),
            )
        }
        "Elo" => ("Elo difference".into(), elo_in_words(report.estimate, true)),
        _ => (label, text),
    };
    report.facts(ending).into_iter().filter(|(label, _)| label != "Rating").map(explained).collect()
}
