//! Standings from PGN files with any number of players.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use lab_wire::{Both, Entrant, PairingReport, TournamentReport};

use game::{PlayerSpec, Rung};
use stats::Anchor;

use super::{
    PgnScorer, PlayerField, RatingOrigin, ScoreSheet, Scorer,
    pgn_scorer::{LADDER_RUNG, course_of},
};
use crate::ladder::{Course, Scales};

#[derive(Default)]
pub struct PgnTable {
    players: BTreeSet<String>,
    /// The courses on which the games were played.
    courses: HashSet<Option<Course>>,
    /// A scorer for each pairing, by its two names in sorted order.
    pairings: BTreeMap<[String; 2], PgnScorer>,
}

impl Scorer for PgnTable {
    fn count(&mut self, sheet: &ScoreSheet) -> Result<(), String> {
        if sheet.tag(LADDER_RUNG).is_some() {
            return Err("it is of a rating, whose opponent changes; the leaderboard ranks those".into());
        }
        let mut names = <[_; 2]>::from(sheet.names()?).map(String::from);
        let newcomers = names.iter().filter(|name| !self.players.contains(*name)).count();
        if self.players.len() + newcomers > PlayerField::MOST_PLAYERS {
            return Err(format!("a table has at most {} players", PlayerField::MOST_PLAYERS));
        }

        names.sort();
        self.pairings.entry(names.clone()).or_default().count(sheet)?;
        // A game that is skipped must not decide whether the table is on the ladder's scale.
        self.players.extend(names);
        self.courses.insert(course_of(sheet));
        Ok(())
    }

    fn missing_games(&self) -> u32 {
        self.pairings.values().map(Scorer::missing_games).sum()
    }
}

impl PgnTable {
    /// The standings and each pairing's report, or `None` if no game counted.
    pub fn report(&self) -> Option<TournamentReport> {
        let course =
            if self.courses.len() == 1 { self.courses.iter().next().copied().flatten() } else { None };
        let mut field = PlayerField::on(course);
        let mut pairings = Vec::new();
        for scorer in self.pairings.values() {
            let Some(mut report) = scorer.report(None).filter(|report| report.score.games > 0) else {
                continue;
            };
            let players = Both::new_with(|entrant: Entrant| {
                let name = &report.players[entrant];
                let identity = report.identities.as_ref().map(|both| &*both[entrant]);
                let key = format!("{name}\n{}", identity.unwrap_or_default());
                let rung = identity.zip(course).and_then(|(identity, course)| rung_of_tag(identity, course));
                field.enter(&key, name, identity.map(String::from), rung)
            });
            field.add_tally(players, &scorer.tally);
            report.players = Both::new_with(|entrant| field.name(players[entrant]).into());
            pairings.push(PairingReport { id: None, report });
        }
        (!pairings.is_empty())
            .then(|| TournamentReport { standings: field.rank(RatingOrigin::Ladder), pairings })
    }
}

/// The rung that a PGN's identity tag names, as `sparring:9 (Stockfish 15.1, sha256 …)`, if the table rates it.
fn rung_of_tag(identity: &str, course: Course) -> Option<(Rung, Anchor)> {
    let rung = identity.split([' ', ',']).next()?.parse::<PlayerSpec>().ok()?.rung()?;
    let stockfish =
        identity.split_once(" (").and_then(|(_, version)| Some(version.rsplit_once(", sha256 ")?.0));
    Some((rung, Scales::default().of(stockfish, course).anchor(rung)?))
}
