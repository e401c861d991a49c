//! What the pairings of a tournament add up to.

use std::fmt;

use game::{MatchId, Usage};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    LADDER, Ranked, Report, Score, Section,
    tables::{aligned, tables},
    text::bill,
};

/// The most players for which a crosstable is printed. A larger one is too wide for a terminal.
const MOST_CROSSED: usize = 12;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TournamentReport {
    /// The players' rows, best first.
    pub standings: Vec<Ranked>,
    pub pairings: Vec<PairingReport>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PairingReport {
    /// The id of the pairing, which is a match. Null in a report of PGN files.
    pub id: Option<MatchId>,
    #[serde(flatten)]
    pub report: Report,
}

impl TournamentReport {
    /// Whether the players met only the ladder, and not each other.
    pub fn is_of_ratings(&self) -> bool {
        self.pairings.iter().all(|pairing| pairing.report.players.b == LADDER)
    }

    /// For each two players in the order of the standings, the first one's score and their pairing.
    pub fn crosstable(&self) -> Vec<Vec<Option<(Score, &PairingReport)>>> {
        let cell = |own: &Ranked, other: &Ranked| {
            self.pairings.iter().find_map(|pairing| {
                let Report { players, score, .. } = &pairing.report;
                if players.a == own.player && players.b == other.player {
                    Some((*score, pairing))
                } else if players.b == own.player && players.a == other.player {
                    Some((score.reversed(), pairing))
                } else {
                    None
                }
            })
        };
        self.standings
            .iter()
            .map(|own| self.standings.iter().map(|other| cell(own, other)).collect())
            .collect()
    }
}

impl TournamentReport {
    fn crosstable_in_text(&self) -> String {
        let head =
            [String::new()].into_iter().chain((1..=self.standings.len()).map(|place| place.to_string()));
        let row = |((place, ranked), cells): ((usize, &Ranked), Vec<Option<(Score, _)>>)| {
            let cells = cells.into_iter().map(|cell| cell.map_or("·".into(), |(score, _)| score.out_of()));
            [format!("{place:>2} {}", ranked.player)].into_iter().chain(cells).collect()
        };
        let rows =
            [head.collect()].into_iter().chain((1..).zip(&self.standings).zip(self.crosstable()).map(row));
        aligned(rows.collect())
    }
}

impl fmt::Display for TournamentReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&tables(&Section::of_standings(&self.standings, self.is_of_ratings())))?;
        if self.standings.len() <= MOST_CROSSED && !self.is_of_ratings() {
            write!(f, "\n\n{}", self.crosstable_in_text())?;
        }

        for Report { players, landmarks, human, .. } in self.pairings.iter().map(|pairing| &pairing.report) {
            if let Some(place) = crate::ranking::place_in_words(landmarks.clone(), *human) {
                write!(f, "\n{} is {place}.", players.a)?;
            }
        }
        for (game, text) in self.incident_facts(str::to_owned) {
            write!(f, "\n{game}: {text}")?;
        }

        let mut usage = Usage::default();
        for conduct in self.pairings.iter().flat_map(|pairing| pairing.report.conduct.iter()) {
            usage += conduct.usage;
        }
        if let Some(bill) = bill(usage) {
            write!(f, "\n\nIn all: {bill}")?;
        }
        Ok(())
    }
}
