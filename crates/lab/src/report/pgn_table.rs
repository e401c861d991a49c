//! Standings from PGN files with any number of players.

use std::collections::{BTreeMap, BTreeSet};

use lab_wire::{Both, Entrant, PairingReport, TournamentReport};

use super::{Field, Origin, PgnScorer, Scorer, Sheet, pgn_scorer::LADDER_RUNG};

#[derive(Default)]
pub struct PgnTable {
    players: BTreeSet<String>,
    /// By the two names, in order.
    pairings: BTreeMap<[String; 2], PgnScorer>,
}

impl Scorer for PgnTable {
    fn count(&mut self, sheet: &Sheet) -> Result<(), String> {
        if sheet.tag(LADDER_RUNG).is_some() {
            return Err("it is of a rating, whose opponent changes; the leaderboard ranks those".into());
        }
        let mut names = <[_; 2]>::from(sheet.names()?).map(String::from);
        if self.players.len() + names.iter().filter(|name| !self.players.contains(*name)).count()
            > Field::MOST_PLAYERS
        {
            return Err(format!("a table has at most {} players", Field::MOST_PLAYERS));
        }
        self.players.extend(names.clone());
        names.sort();
        self.pairings.entry(names).or_default().count(sheet)
    }

    fn missing_games(&self) -> u32 {
        self.pairings.values().map(Scorer::missing_games).sum()
    }
}

impl PgnTable {
    /// `None` if no game counted.
    pub fn report(&self) -> Option<TournamentReport> {
        let (mut field, mut pairings) = (Field::default(), Vec::new());
        for scorer in self.pairings.values() {
            let Some(mut report) = scorer.report(None).filter(|report| report.score.games > 0) else {
                continue;
            };
            let players = Both::new_with(|entrant: Entrant| {
                let (name, identity) =
                    (&report.players[entrant], report.identities.as_ref().map(|both| &*both[entrant]));
                field.enter(&format!("{name}\n{}", identity.unwrap_or_default()), name, identity, None)
            });
            field.add(players, scorer.tally.score(), scorer.tally.counts());
            report.players = Both::new_with(|entrant| field.name(players[entrant]).into());
            pairings.push(PairingReport { id: None, report });
        }
        (!pairings.is_empty()).then(|| TournamentReport { standings: field.rank(Origin::Ladder), pairings })
    }
}
