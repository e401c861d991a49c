//! One player's row, in a tournament's standings or on the leaderboard.

use std::collections::BTreeMap;

use game::Dollars;
use serde::Serialize;
use stats::Estimate;
use utoipa::ToSchema;

use crate::{HumanRating, PuzzleScore, Score, share_in_words};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Ranked {
    pub player: String,
    /// What makes the player's results comparable. Null for another tool's games.
    pub identity: Option<String>,
    /// Ratings can be compared only within a group. Group 0 is on the scale of the ladder, or of the chosen anchor. Any
    /// other has no chain of games to that, and counts from its own mean.
    pub group: usize,
    /// The player's rank within its group, from 1. Null for a rung, and for a provisional player.
    pub rank: Option<usize>,
    /// The player's games do not establish a rating.
    pub provisional: bool,
    /// The rating and its interval. An end is null if the games do not show it, as after a sweep or against far
    /// opponents alone. `elo` is then null too.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The probability that the player is stronger than the next of its group, rungs aside, that is as
    /// established as itself. Null if their games cannot tell.
    pub above_next: Option<f64>,
    /// On the leaderboard, why the player is provisional, and the command that would establish its rating, if one can.
    pub advice: Option<String>,
    pub command: Option<String>,
    /// On the leaderboard, the command that repeats the player's largest rating, or else its largest run.
    pub repeat_command: Option<String>,
    #[serde(flatten)]
    pub score: Score,
    /// The share of the player's answers that were legal moves, from 0 to 1.
    pub legal_share: Option<f64>,
    /// The share of its games that the player lost by a forfeit, from 0 to 1.
    pub forfeit_share: Option<f64>,
    pub mean_think_ms: Option<f64>,
    /// The cost of a game, in dollars. Null if it is unknown, or the player asked no model through us.
    pub cost_per_game: Option<f64>,
    /// Set if the player is a rung of the ladder, whose rating is given and not fitted.
    pub rung: Option<u8>,
    /// On the ladder's scale, where the player stands among others that a reader can picture.
    pub landmarks: Option<String>,
    /// The player's rating among people, as far as Maia's ratings on lichess tell.
    pub human: Option<HumanRating>,
    /// How far the ladder itself may be out at this rating, either way. The interval does not include it.
    pub ladder_error: Option<f64>,
    /// On the leaderboard, puzzle scores by set: `rated`, `fresh`, or `suite` and a hash. They have no part in `elo`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub puzzles: BTreeMap<String, PuzzleScore>,
    /// A mock stood in for the player's model, so the figures say nothing of the real one.
    pub mock: bool,
}

impl Ranked {
    pub const COLUMNS: [&str; 8] = [
        "Elo",
        "95% interval",
        "Above next",
        "Score",
        "Legal moves",
        "Forfeits",
        "Time per move",
        "Cost per game",
    ];

    /// The rating that a table may show. A reader would quote a provisional figure on the ladder as a rating,
    /// so that is left out.
    pub fn quotable_elo(&self) -> Option<f64> {
        if self.provisional && self.group == 0 { None } else { self.estimate.elo }
    }

    /// Says where the player stands among the landmarks, and among people.
    pub fn place_in_words(&self) -> Option<String> {
        place_in_words(self.landmarks.clone(), self.human)
    }

    pub fn puzzle_cell(&self) -> String {
        let scores = self.puzzles.iter().map(|(set, score)| format!("{set} {}", score.in_brief()));
        scores.reduce(|all, score| format!("{all}, {score}")).unwrap_or("–".into())
    }

    /// The row's cells, one for each of [`Self::COLUMNS`].
    pub fn cells(&self) -> [String; 8] {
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
        // Rounding must not claim a certainty that is not there.
        let chance =
            |chance: f64| if chance > 0.99 { ">99%".into() } else { format!("{:.0}%", chance * 100.0) };
        let time = |ms: f64| if ms < 999.5 { format!("{ms:.0} ms") } else { format!("{:.1} s", ms / 1000.0) };
        [
            self.quotable_elo().map(number),
            Some(interval),
            self.above_next.map(chance),
            Some(self.score.to_string()),
            self.legal_share.map(share_in_words),
            self.forfeit_share.map(|share| format!("{}%", (share * 1000.0).ceil() / 10.0)),
            self.mean_think_ms.map(time),
            self.cost_per_game.map(|cost| Dollars(Some(cost)).to_string()),
        ]
        .map(|cell| cell.unwrap_or_else(|| "–".into()))
    }
}

pub(crate) fn place_in_words(landmarks: Option<String>, human: Option<HumanRating>) -> Option<String> {
    landmarks
        .into_iter()
        .chain(human.map(|human| human.to_string()))
        .reduce(|first, second| format!("{first}; {second}"))
}
