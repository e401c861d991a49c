//! Many players on one scale: a tournament's standings, and the leaderboard.

use std::{collections::BTreeMap, fmt};

use game::{Dollars, MatchId, Usage};
use serde::{Deserialize, Serialize};
use stats::Estimate;
use utoipa::{IntoParams, ToSchema};

use crate::{PuzzleScore, Report, Score, text::bill};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Ranked {
    pub player: String,
    /// Null for another tool's games.
    pub identity: Option<String>,
    /// Ratings can be compared only within a group. Group 0 is on the scale of the ladder, or of the chosen anchor. Any
    /// other has no chain of games to that, and counts from its own mean.
    pub group: usize,
    /// Null before its first game. An end is null if no game bounds it, as after a sweep; `elo` then serves only to sort by.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The probability that it is stronger than the next of its group.
    pub above_next: Option<f64>,
    #[serde(flatten)]
    pub score: Score,
    /// Of its answers, from 0 to 1.
    pub legal_share: Option<f64>,
    pub mean_think_ms: Option<f64>,
    /// In dollars. Null if it is unknown, or the player asked no model through us.
    pub cost_per_game: Option<f64>,
    /// A rung of the ladder, whose rating is given and not fitted.
    pub rung: Option<u8>,
    /// On the ladder's scale, where it stands among players that a reader can picture.
    pub landmarks: Option<String>,
    /// How far the ladder itself may be out at this rating, either way. The interval does not include it.
    pub ladder_error: Option<f64>,
    /// On the leaderboard, by set: `rated`, `fresh`, or `suite` and a hash. They have no part in `elo`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub puzzles: BTreeMap<String, PuzzleScore>,
    /// A mock stood in for its model, so the figures say nothing of the real one.
    pub mock: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TournamentReport {
    /// Best first.
    pub standings: Vec<Ranked>,
    pub pairings: Vec<PairingReport>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PairingReport {
    /// Each pairing is a match. Null in a report of PGN files.
    pub id: Option<MatchId>,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Leaderboard {
    /// Group by group, best first.
    pub players: Vec<Ranked>,
    /// The finished matches, ratings and pairings that it rests on.
    pub runs: usize,
    pub games: usize,
    /// Games that the same players had played before, in another run with the same seed. They count once.
    pub repeated_games: usize,
    /// As `gnuchess:2 is 1500`, if one was asked for.
    pub anchor: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LeaderboardQuery {
    /// `NAME=ELO` moves the table so that this player, landmark or rung has this rating.
    pub anchor: Option<String>,
}

impl Leaderboard {
    pub fn basis(&self) -> String {
        let Self { runs, games, repeated_games, .. } = self;
        let notes = [
            Some(format!("From {games} games of {runs} finished matches.")),
            (*repeated_games > 0)
                .then(|| format!(" {repeated_games} more only repeated a game of another run.")),
        ];
        notes.into_iter().flatten().collect()
    }
}

impl fmt::Display for Leaderboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.players.is_empty() {
            return f.write_str("No run has finished here. `rate` and `tournament` play one.");
        }
        writeln!(f, "{}\n", tables(&self.players, self.anchor.as_deref()))?;
        for Ranked { player, landmarks, .. } in &self.players {
            landmarks.iter().try_for_each(|landmarks| writeln!(f, "{player} is {landmarks}."))?;
        }
        f.write_str(&self.basis())
    }
}

/// The words for the scale of the group that begins with `first`.
pub fn scale_in_words(first: &Ranked, anchor: Option<&str>) -> String {
    match (first.group, anchor) {
        _ if first.estimate.elo.is_none() => "None of these players has a game rating yet.".into(),
        (0, None) => "Elo above random moves, on the ladder. It is not a human rating.".into(),
        (0, Some(anchor)) => format!("Elo on a scale on which {anchor}."),
        _ => "Elo above the mean of these players. No chain of games ties them to the ladder or to any other table.".into(),
    }
}

pub fn groups(players: &[Ranked]) -> impl Iterator<Item = &[Ranked]> {
    players.chunk_by(|one, next| one.group == next.group)
}

impl Ranked {
    pub const COLUMNS: [&str; 7] =
        ["Elo", "95% interval", "Above next", "Score", "Legal", "A move", "A game"];

    /// `None` unless some player of its `group` has tried puzzles.
    pub fn puzzle_cell(&self, group: &[Self]) -> Option<String> {
        let scores = self.puzzles.iter().map(|(set, score)| format!("{set} {}", score.in_brief()));
        Self::puzzle_column(group)
            .map(|_| scores.reduce(|all, score| format!("{all}, {score}")).unwrap_or("–".into()))
    }

    pub fn puzzle_column(group: &[Self]) -> Option<&'static str> {
        group.iter().any(|ranked| !ranked.puzzles.is_empty()).then_some("Puzzles")
    }

    /// One for each of [`Self::COLUMNS`].
    pub fn cells(&self) -> [String; 7] {
        let number = |elo: f64| {
            if self.group == 0 {
                format!("{}", elo.round() as i64)
            } else {
                format!("{:+}", elo.round() as i64)
            }
        };
        let interval = match (self.estimate.elo_low, self.estimate.elo_high) {
            (Some(low), Some(high)) if high - low < 1.0 => "fixed".into(),
            (Some(low), Some(high)) => format!("{} to {}", number(low), number(high)),
            (Some(low), None) => format!("at least {}", number(low)),
            (None, Some(high)) => format!("at most {}", number(high)),
            (None, None) => "none yet".into(),
        };
        // Rounding must not claim a certainty, or a clean record, that is not there.
        let chance =
            |chance: f64| if chance > 0.99 { ">99%".into() } else { format!("{:.0}%", chance * 100.0) };
        let share = |share: f64| format!("{}%", (share * 1000.0).floor() / 10.0);
        let time = |ms: f64| if ms < 999.5 { format!("{ms:.0} ms") } else { format!("{:.1} s", ms / 1000.0) };
        [
            // After a sweep the number rests on the virtual draw alone, and serves only to sort by.
            self.estimate.margin().and(self.estimate.elo).map(number),
            Some(interval),
            self.above_next.map(chance),
            Some(self.score.to_string()),
            self.legal_share.map(share),
            self.mean_think_ms.map(time),
            self.cost_per_game.map(|cost| Dollars(Some(cost)).to_string()),
        ]
        .map(|cell| cell.unwrap_or_else(|| "–".into()))
    }
}

/// A table for each group, for a terminal.
pub fn tables(players: &[Ranked], anchor: Option<&str>) -> String {
    let table = |group: &[Ranked]| {
        let row = |(place, ranked): (usize, &Ranked)| {
            let name = format!("{place:>2} {}{}", ranked.player, if ranked.mock { " (mock)" } else { "" });
            [name].into_iter().chain(ranked.cells()).chain(ranked.puzzle_cell(group)).collect()
        };
        let head = ["   Player"]
            .into_iter()
            .chain(Ranked::COLUMNS)
            .chain(Ranked::puzzle_column(group))
            .map(String::from)
            .collect();
        let rows = [head].into_iter().chain((1..).zip(group).map(row)).collect();
        let error = ladder_error_in_words(group).map(|error| format!(" {error}")).unwrap_or_default();
        format!("{}\n{}{error}", aligned(rows), scale_in_words(&group[0], anchor))
    };
    groups(players).map(table).collect::<Vec<_>>().join("\n\n")
}

pub fn ladder_error_in_words(group: &[Ranked]) -> Option<String> {
    let most = group.iter().filter_map(|ranked| ranked.ladder_error).reduce(f64::max)?;
    (most > 0.0).then(|| format!("Besides these intervals, the ladder itself may be out by up to {most}."))
}

/// The first column is set to the left, and the others to the right.
fn aligned(rows: Vec<Vec<String>>) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        if column == 0 { format!("{text:<width$}") } else { format!("  {text:>width$}") }
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(cell).collect::<String>();
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

impl TournamentReport {
    /// For each two players in the order of the standings, the first one's score and their pairing.
    pub fn crosstable(&self) -> Vec<Vec<Option<(Score, &PairingReport)>>> {
        let cell = |own: &Ranked, other: &Ranked| {
            self.pairings.iter().find_map(|pairing| {
                let Report { players, score, .. } = &pairing.report;
                let sides =
                    [((&players.a, &players.b), *score), ((&players.b, &players.a), score.reversed())];
                let (_, score) =
                    sides.into_iter().find(|(names, _)| *names == (&own.player, &other.player))?;
                Some((score, pairing))
            })
        };
        self.standings
            .iter()
            .map(|own| self.standings.iter().map(|other| cell(own, other)).collect())
            .collect()
    }
}

impl fmt::Display for TournamentReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head =
            [String::new()].into_iter().chain((1..=self.standings.len()).map(|place| place.to_string()));
        let row = |((place, ranked), cells): ((usize, &Ranked), Vec<Option<(Score, _)>>)| {
            let cells = cells.into_iter().map(|cell| cell.map_or("·".into(), |(score, _)| score.out_of()));
            [format!("{place:>2} {}", ranked.player)].into_iter().chain(cells).collect()
        };
        let rows =
            [head.collect()].into_iter().chain((1..).zip(&self.standings).zip(self.crosstable()).map(row));
        write!(f, "{}\n\n{}", tables(&self.standings, None), aligned(rows.collect()))?;
        for (game, text) in self.incident_facts(str::to_owned) {
            write!(f, "\n{game}: {text}")?;
        }
        let mut usage = Usage::default();
        self.pairings
            .iter()
            .flat_map(|pairing| pairing.report.conduct.iter())
            .for_each(|conduct| usage += conduct.usage);
        bill(usage).iter().try_for_each(|bill| write!(f, "\n\nIn all: {bill}"))
    }
}
