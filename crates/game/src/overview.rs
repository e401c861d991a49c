//! What a list of games shows of each.

use shakmaty::{ByColor, Color};

use super::{Game, GameId, Moment, Opening, Seat, Status, write_fen};

#[derive(Debug, Clone, PartialEq)]
pub struct Overview {
    pub id: GameId,
    pub status: Status,
    pub winner: Option<Color>,
    pub seats: ByColor<Seat>,
    pub plies: usize,
    pub fen: String,
    pub last_uci: Option<String>,
    pub created: Moment,
    pub private: bool,
    pub mock: bool,
    /// The opening, which is looked up only once the game is finished.
    pub opening: Option<Opening>,
}

impl Overview {
    pub fn of(id: &GameId, game: &Game) -> Self {
        Self {
            id: id.clone(),
            status: game.status(),
            winner: game.winner(),
            seats: game.seats().clone(),
            opening: game.finished().and_then(|_| Opening::of(game.log())),
            plies: game.log().len(),
            fen: write_fen(game.position()),
            last_uci: game.log().last().map(|ply| ply.uci.to_string()),
            created: game.created(),
            private: game.setup().private,
            mock: game.model_use().iter().any(|used| used.mock),
        }
    }
}
