//! The rules, as pure functions: time comes in as an argument and nothing here does I/O.
//!
//! [`Game::decide`] turns a [`Command`] into [`Event`]s or a [`Refusal`]; [`Game::apply`] is the only way
//! that a game changes.

pub mod analysis;
mod clock;
mod command;
mod decide;
mod ending;
mod event;
mod fen;
mod finished;
mod hints;
mod log;
mod model_use;
pub mod notation;
mod pairing;
pub mod pgn;
mod refusal;
mod score;
mod seat;
mod setup;
mod state;
mod text;

pub use clock::{Clock, Moment, TimeControl};
pub use command::{Command, Door, DrawAction, Guard, Offer};
pub use ending::{Ending, Lapse, Status};
pub use event::{Event, Notes, Proposal};
pub use fen::{FenError, read_epd, read_fen};
pub use finished::Finished;
pub use hints::{Budget, Hint, Limit, PerHint, Tier};
pub use log::{Log, Ply};
pub use model_use::ModelUse;
pub use pairing::{Pairing, Round, Stumble};
pub use refusal::Refusal;
pub use score::Score;
pub use seat::{Adjustment, Engine, Level, Rung, Seat, SeatKind, color_name};
pub use setup::Setup;
pub use state::Game;
pub use text::{Chat, Name, Reasoning, Text};
pub use vocabulary::{excerpt, write_fen};
