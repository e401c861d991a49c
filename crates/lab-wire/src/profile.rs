//! Why a player loses.

use std::{collections::BTreeMap, fmt};

use game::{GameId, keywords};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use wire::{Reason, ReasonKind, Side, Verdict};

use crate::Score;

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ProfileQuery {
    /// The pool whose games count. Default: the first in which the player has a row.
    pub pool: Option<String>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Profile {
    pub player: String,
    /// Null for a player with no row on the leaderboard, whose games were played outside runs.
    pub pool: Option<String>,
    /// The findings in two or three plain sentences, the most important first.
    pub summary: Vec<String>,
    /// The score in all the player's games, which `losses_by`, `draws_by` and `wins_by` also cover.
    pub score: Score,
    pub losses_by: BTreeMap<String, u32>,
    pub draws_by: BTreeMap<String, u32>,
    pub wins_by: BTreeMap<String, u32>,
    /// How many of the player's latest games were examined. The fields below are about these.
    pub examined_games: usize,
    /// How many of the examined games Stockfish has reviewed. Mistakes are counted in these.
    pub reviewed_games: usize,
    /// Every game that is examined has been reviewed.
    pub complete: bool,
    /// The player's games are too few to tell a habit from chance.
    pub too_few_games: bool,
    /// The player's refused answers, by what was wrong with them.
    pub illegal_by: BTreeMap<String, u32>,
    /// `illegal_by` as shares of the refused answers.
    pub illegal_shares: BTreeMap<String, Share>,
    /// The share of the player's answers that were refused, for each ten moves of a game.
    pub illegal_by_move: Vec<Stretch>,
    #[serde(flatten)]
    pub play: Play,
    /// The same figures for the rung nearest to the player, in their games together. Null if it has met no rung.
    pub rung: Option<Peer>,
    pub worst_moves: Vec<WorstMove>,
    pub engine_match: EngineMatch,
    /// For a centaur, the moves in which its person passed over the agent's suggestion.
    pub overrides: Option<Overrides>,
    /// A mock stood in for the player's model, so the figures say nothing of the real one.
    pub mock: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Play {
    /// The share of the player's moves that were mistakes or blunders.
    pub mistakes: Share,
    /// The mistakes by the `kind` of their reason. The rest have no certain reason.
    #[schema(value_type = BTreeMap<String, u32>)]
    pub reasons: BTreeMap<ReasonKind, u32>,
    /// `reasons` as shares of the mistakes.
    #[schema(value_type = BTreeMap<String, Share>)]
    pub reason_shares: BTreeMap<ReasonKind, Share>,
    /// The share of mistakes in the `opening`, the `middlegame` and the `endgame`.
    #[schema(value_type = BTreeMap<String, Share>)]
    pub phases: BTreeMap<GamePhase, Share>,
    /// The share that the player won of the games in which it was five pawns ahead.
    pub conversion: Share,
}

keywords! {
    #[derive(PartialOrd, Ord)]
    pub enum GamePhase {
        Opening = "opening",
        Middlegame = "middlegame",
        Endgame = "endgame",
    }
}

/// `count` out of `of`, with a 95% interval. The three shares are from 0 to 1, and null if `of` is 0.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct Share {
    pub count: u32,
    pub of: u32,
    pub share: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Stretch {
    pub first_move: u32,
    /// The number of the stretch's last move. Null for the last stretch, which has no end.
    pub last_move: Option<u32>,
    #[serde(flatten)]
    pub refused: Share,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Peer {
    pub player: String,
    pub games: usize,
    #[serde(flatten)]
    pub play: Play,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct WorstMove {
    pub game: GameId,
    pub opponent: String,
    pub ply: usize,
    pub color: Side,
    /// The position before the move.
    pub fen: String,
    /// The move, as `21... Qf5`.
    pub r#move: String,
    pub uci: String,
    pub verdict: Verdict,
    /// The winning chances that the move lost, out of 100.
    pub chances_lost: f64,
    pub reason: Option<Reason>,
    /// Stockfish's line in place of the move. `refutation` is its line after the move.
    pub best_line: String,
    pub best_uci: String,
    pub refutation: String,
    /// What the player thought or wrote. A long text loses its middle.
    pub reasoning: Option<String>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct EngineMatch {
    /// How often the player chose Stockfish's move, where that was a quiet one in a game that was still open.
    pub matches: Share,
    /// The share of mistakes among the player's other moves in those positions.
    pub mistakes_elsewhere: Share,
    /// The player is an agent, and matches far more often than one with so many mistakes does. That proves nothing.
    pub stands_out: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Overrides {
    pub better: u32,
    /// The overrides that were within 20 centipawns of the suggestion.
    pub same: u32,
    pub worse: u32,
    /// What an override gave away, with every score capped at 1000; negative is a gain.
    pub mean_cost_cp: f64,
    pub mean_cost_low: Option<f64>,
    pub mean_cost_high: Option<f64>,
}

impl Share {
    /// The share over several games, each of which gives its count, and out of how many.
    pub fn of_games(games: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let games: Vec<_> = games.into_iter().collect();
        let count = games.iter().map(|(count, _)| count).sum();
        let of = games.iter().map(|(_, of)| of).sum();
        let (low, high) = stats::grouped_share_interval(&games).unzip();
        Self { count, of, share: (of > 0).then(|| f64::from(count) / f64::from(of)), low, high }
    }

    /// The share of trials that are independent of each other.
    pub fn of_trials(count: u32, of: u32) -> Self {
        let (low, high) = stats::share_interval(count, of).unzip();
        Self { low, high, ..Self::of_games([(count, of)]) }
    }
}

/// Writes the share as `14 of 20 (70%, 48 to 86)`.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, of, share: Some(share), low: Some(low), high: Some(high) } = *self else {
            return f.write_str("none");
        };
        write!(
            f,
            "{count} of {of} ({:.0}%, {:.0} to {:.0})",
            share * 100.0,
            (low * 100.0).floor(),
            (high * 100.0).ceil()
        )
    }
}
