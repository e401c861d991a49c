//! What the games of a match add up to.

use std::{collections::BTreeMap, ops::AddAssign};

use game::keywords;
use serde::Serialize;
use stats::Estimate;
use utoipa::ToSchema;

use crate::{Both, Conduct, EngineFault, PuzzleReport, SprtTerms};

/// The result of a match, all from A's side.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Report {
    pub players: Both<String>,
    /// What makes results comparable: each player's spec, limits and program. Null for another tool's games.
    pub identities: Option<Both<String>>,
    /// In a run with an agent: whether it could see the analysis and the legal moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aids: Option<bool>,
    #[serde(flatten)]
    pub score: Score,
    /// The puzzles' results, only in a set of puzzles. Each is a game that A wins by solving it.
    #[serde(flatten)]
    pub puzzles: Option<PuzzleReport>,
    /// The pairs in which A scored 0, ½, 1, 1½ and 2.
    pub pentanomial: [u32; 5],
    pub basis: Basis,
    #[serde(flatten)]
    pub estimate: Estimate,
    /// In a rating: the games do not yet show the point on the ladder where the player scores half.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
    /// The likelihood that A is the stronger, from 0 to 1.
    pub los: Option<f64>,
    pub normalized_elo: Option<f64>,
    /// How many games ended in each way.
    pub endings: BTreeMap<String, u32>,
    /// The result without the pairs that hold a forfeit. It is given only if a game was forfeited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_forfeits: Option<Skill>,
    pub conduct: Both<Conduct>,
    /// The engines' faults: the first three of each player and reason. The PGN has them all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<EngineFault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtStanding>,
    /// In a rating, the score against each rung.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rungs: Vec<RungScore>,
    /// In a rating, where the player stands among others that a reader can picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landmarks: Option<String>,
    /// In a rating, the player's rating among people, as far as Maia's ratings on lichess tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub human: Option<crate::HumanRating>,
    /// In a rating, how far the ladder itself may be out here, either way. The interval does not include it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder_error: Option<f64>,
    /// A mock stood in for one of Jev's models, so the figures say nothing of the real one.
    pub mock: bool,
}

keywords! {
    /// What `elo` rests on.
    pub enum Basis {
        /// The pairs that are complete.
        Pairs = "pairs",
        /// Single games, since most have no partner.
        Games = "games",
        /// `elo` is a rating on the ladder, and not a difference.
        Ladder = "ladder",
        /// Nothing: puzzles give no Elo.
        Puzzles = "puzzles",
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema)]
#[schema(as = MatchScore)]
pub struct Score {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Score {
    pub fn points(self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }

    /// The same score from the opponent's side.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// The points out of the games, such as `6.5/10`.
    pub fn out_of(self) -> String {
        format!("{}/{}", self.points(), self.games)
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, more: Self) {
        self.games += more.games;
        self.wins += more.wins;
        self.draws += more.draws;
        self.losses += more.losses;
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Skill {
    pub games: u32,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SprtStanding {
    #[serde(flatten)]
    pub terms: SprtTerms,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    /// The hypothesis that was accepted: `H0`, `H1`, or null while undecided.
    pub accepted: Option<&'static str>,
    /// In these games, about how many normalized Elo one logistic Elo is. fastchess's bounds are normalized by default.
    pub normalized_per_elo: Option<f64>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RungScore {
    pub rung: u8,
    pub elo: f64,
    #[serde(flatten)]
    pub score: Score,
}
