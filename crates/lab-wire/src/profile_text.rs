//! A profile in words, for the terminal and for its page.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use game::{BadMove, ForfeitReason, notation::Flaw};
use wire::ReasonKind;

use crate::{EngineMatch, Overrides, Profile, Share, Stretch, WorstMove};

/// A table of shares, as the terminal lists it and the page draws it.
pub struct Chart {
    pub title: String,
    pub rows: Vec<ChartRow>,
}

pub struct ChartRow {
    pub label: String,
    pub own: Share,
    /// The nearest rung's figure.
    pub peer: Option<Share>,
}

/// What a player does, as "hanging a piece".
pub fn reason_in_words(kind: ReasonKind) -> &'static str {
    match kind {
        ReasonKind::HangsPiece => "hanging a piece",
        ReasonKind::HangsPawn => "hanging a pawn",
        ReasonKind::AllowsMate => "allowing a mate",
        ReasonKind::AllowsFork => "allowing a fork",
        ReasonKind::AllowsPin => "allowing a pin",
        ReasonKind::AllowsSkewer => "allowing a skewer",
        ReasonKind::AllowsDiscoveredAttack => "allowing a discovered attack",
        ReasonKind::AllowsPromotion => "allowing a promotion",
        ReasonKind::LosesMaterial => "losing material to a combination",
        ReasonKind::MissesMate => "missing a mate",
        ReasonKind::MissesCapture => "missing a capture",
        ReasonKind::MissesFork => "missing a fork",
        ReasonKind::MissesTactic => "missing a combination",
        ReasonKind::Stalemates => "giving stalemate",
        ReasonKind::Draws => "drawing a better position",
    }
}

/// Puts a key of `illegal_by` into words.
pub fn refusal_in_words(key: &str) -> &'static str {
    match (key.parse(), key.parse()) {
        (Ok(Flaw::NoSuchPiece), _) => "naming a piece that is not there",
        (Ok(Flaw::OutOfReach), _) => "moving a piece as it cannot move",
        (Ok(Flaw::BlockedPath), _) => "moving along a blocked path",
        (Ok(Flaw::TakesOwnPiece), _) => "moving onto an own piece",
        (Ok(Flaw::Pinned), _) => "moving a pinned piece",
        (Ok(Flaw::IgnoresCheck), _) => "ignoring a check",
        (Ok(Flaw::IntoCheck), _) => "moving the king into check",
        (Ok(Flaw::Castling), _) => "castling illegally",
        (Ok(Flaw::Promotion), _) => "promoting illegally",
        (_, Ok(BadMove::Unreadable)) => "not naming exactly one move",
        (_, Ok(BadMove::Ambiguous)) => "giving an ambiguous move",
        (_, Ok(BadMove::CutOff)) => "running out of tokens",
        (_, Ok(BadMove::Declined)) => "declining to answer",
        (_, Ok(BadMove::Empty)) => "giving an empty answer",
        _ => "giving an illegal move",
    }
}

pub fn ending_in_words(key: &str) -> String {
    match key {
        _ if let Ok(forfeit) = key.parse::<ForfeitReason>() => forfeit.reason().into(),
        "max_plies" => "the limit on moves".into(),
        "timeout" => "the clock".into(),
        "unstated" => "a cause that its PGN does not state".into(),
        "resigned" => "resignation".into(),
        "draw_claimable_50_moves" => "the fifty-move rule".into(),
        "draw_agreed" => "agreement".into(),
        _ => key.trim_start_matches("draw_").trim_start_matches("claimable_").replace('_', " "),
    }
}

/// The keys with their counts, the largest count first.
pub fn commonest_first<K: Clone>(counts: &BTreeMap<K, u32>) -> Vec<(K, u32)> {
    let mut counts: Vec<_> = counts.iter().map(|(key, &count)| (key.clone(), count)).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

fn row(label: impl ToString, own: Share) -> ChartRow {
    ChartRow { label: label.to_string(), own, peer: None }
}

impl Profile {
    pub fn charts(&self) -> Vec<Chart> {
        let charts = [
            ("How the games end", self.endings()),
            ("What is wrong with refused answers", self.refusals()),
            ("Refused answers, by move number", self.refusals_by_move()),
            ("Mistakes, by reason", self.mistakes_by_reason()),
            ("Moves that are mistakes, by phase", self.mistakes_by_phase()),
            ("Won positions", self.won_positions()),
        ];
        let filled = charts.into_iter().filter(|(_, rows)| !rows.is_empty());
        filled.map(|(title, rows)| Chart { title: title.into(), rows }).collect()
    }

    fn endings(&self) -> Vec<ChartRow> {
        let mut rows = Vec::new();
        for (result, counts) in [("lost", &self.losses_by), ("drawn", &self.draws_by), ("won", &self.wins_by)]
        {
            for (ending, count) in commonest_first(counts) {
                rows.push(row(
                    format!("{result}: {}", ending_in_words(&ending)),
                    Share::of_trials(count, self.score.games),
                ));
            }
        }
        rows
    }

    fn refusals(&self) -> Vec<ChartRow> {
        commonest_first(&self.illegal_by)
            .into_iter()
            .map(|(key, _)| row(refusal_in_words(&key), self.illegal_shares[&key]))
            .collect()
    }

    fn refusals_by_move(&self) -> Vec<ChartRow> {
        if self.illegal_by.is_empty() {
            return Vec::new();
        }

        let stretch = |Stretch { first_move, last_move, refused }: &Stretch| match last_move {
            Some(last) => row(format!("moves {first_move} to {last}"), *refused),
            None => row(format!("from move {first_move}"), *refused),
        };
        self.illegal_by_move.iter().map(stretch).collect()
    }

    fn mistakes_by_reason(&self) -> Vec<ChartRow> {
        let line = |(kind, _)| ChartRow {
            peer: self.rung.as_ref().and_then(|rung| rung.play.reason_shares.get(&kind).copied()),
            ..row(reason_in_words(kind), self.play.reason_shares[&kind])
        };
        let mut rows: Vec<_> = commonest_first(&self.play.reasons).into_iter().map(line).collect();

        let mistakes = self.play.mistakes.count;
        let unexplained = mistakes - self.play.reasons.values().sum::<u32>();
        if unexplained > 0 {
            rows.push(row("no certain reason", Share::of_trials(unexplained, mistakes)));
        }
        rows
    }

    fn mistakes_by_phase(&self) -> Vec<ChartRow> {
        let played = self.play.phases.iter().filter(|(_, share)| share.of > 0);
        let peer = |phase| self.rung.as_ref().and_then(|rung| rung.play.phases.get(phase).copied());
        played.map(|(phase, &own)| ChartRow { peer: peer(phase), ..row(phase, own) }).collect()
    }

    fn won_positions(&self) -> Vec<ChartRow> {
        if self.play.conversion.of == 0 {
            return Vec::new();
        }
        let peer = self.rung.as_ref().map(|rung| rung.play.conversion);
        vec![ChartRow { peer, ..row("won, once five pawns ahead", self.play.conversion) }]
    }

    /// Says which games the figures come from.
    pub fn basis(&self) -> String {
        let games = match &self.pool {
            Some(pool) => format!("{} in the pool {pool}", game::counted(self.score.games, "game")),
            None => format!("{} outside runs", game::counted(self.score.games, "game")),
        };
        let is_part = self.examined_games < self.score.games as usize;
        let part = if is_part {
            format!(" Answers and moves are of the latest {}.", self.examined_games)
        } else {
            String::new()
        };
        format!(
            "From {games}.{part} Stockfish has reviewed {} of {}. Each share is followed by its 95% interval.",
            self.reviewed_games, self.examined_games
        )
    }

    /// The remarks that only some players get: on matching Stockfish, and on a centaur's overrides.
    pub fn remarks(&self) -> Vec<String> {
        let EngineMatch { matches, mistakes_elsewhere, stands_out } = &self.engine_match;
        let mut remarks = Vec::new();
        if *stands_out {
            remarks.push(format!(
                "{} plays Stockfish's quiet move in {matches} open positions, yet {mistakes_elsewhere} of the other moves there are \
                 mistakes. Players who err so often seldom match so often. These games cannot tell why.",
                self.player
            ));
        }
        if let Some(overrides) = &self.overrides {
            remarks.push(overrides.to_string());
        }
        remarks
    }
}

impl fmt::Display for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { better, same, worse, mean_cost_cp, mean_cost_low, mean_cost_high } = self;
        write!(
            f,
            "Where the person passed over the agent's suggestion, the move was better in {better}, the same in {same} and worse in {worse}."
        )?;
        let (verb, sign) = if *mean_cost_cp < 0.0 { ("gained", -1.0) } else { ("cost", 1.0) };
        write!(f, " On average that {verb} {:.0} centipawns", mean_cost_cp * sign)?;
        match mean_cost_low.zip(*mean_cost_high) {
            Some((low, high)) if low > 0.0 || high < 0.0 => {
                write!(f, ", give or take {:.0}.", (high - low) / 2.0)
            }
            _ => write!(f, ", which is within chance."),
        }
    }
}

impl WorstMove {
    /// The move's heading, such as "21... Qf5?? against sparring:4".
    pub fn title(&self) -> String {
        format!("{}{} against {}", self.r#move, self.verdict.glyph().unwrap_or_default(), self.opponent)
    }

    pub fn explanation(&self) -> String {
        let why = match &self.reason {
            Some(reason) => reason.text.clone() + " ",
            None if self.refutation.is_empty() => String::new(),
            None => format!("It allows {}. ", self.refutation),
        };
        format!("{why}Best was {}.", self.best_line)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.mock {
            writeln!(f, "MOCK: an imitation stood in for this player's model.")?;
        }
        for sentence in self.summary.iter().chain(&self.remarks()) {
            writeln!(f, "{sentence}")?;
        }

        let rung = self.rung.as_ref().map_or("", |rung| &rung.player);
        for Chart { title, rows } in self.charts() {
            writeln!(f, "\n{title}")?;
            let width = rows.iter().map(|row| row.label.len()).max().unwrap_or(0);
            for ChartRow { label, own, peer } in rows {
                let peer = peer.map(|peer| format!("{rung}: {peer}")).unwrap_or_default();
                writeln!(f, "{}", format!("  {label:<width$}  {:<30}{peer}", own.to_string()).trim_end())?;
            }
        }

        if !self.worst_moves.is_empty() {
            writeln!(f, "\nWorst moves")?;
        }
        for worst in &self.worst_moves {
            writeln!(f, "  {}, in game {}\n    {}", worst.title(), worst.game, worst.explanation())?;
            // The reasoning is someone else's text and goes to the terminal, so it is cleaned first.
            if let Some(reasoning) = worst.reasoning.as_deref().and_then(game::Text::<1000>::new) {
                writeln!(f, "    Its reasoning: {reasoning}")?;
            }
        }
        write!(f, "\n{}", self.basis())
    }
}
