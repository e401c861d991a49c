//! The rules, as pure functions: time comes in as an argument and nothing here does I/O.
//!
//! [`Game::decide`] turns a [`Command`] into [`Event`]s or a [`Refusal`]; [`Game::apply`] is the only way
//! that a game changes.

mod adjudication;
pub mod analysis;
mod clock;
mod command;
mod decide;
mod ending;
mod event;
mod exchange;
mod fen;
mod finished;
mod hints;
mod id;
mod incident;
mod keyword;
mod log;
pub mod notation;
pub mod numbers;
mod opening;
mod original;
mod overview;
mod pairing;
pub mod pgn;
mod refusal;
mod report;
mod score;
mod seat;
mod setup;
mod solution;
mod spec;
mod state;
mod text;
mod usage;
mod variant;

pub use adjudication::Adjudication;
pub use clock::{Clock, Moment, TimeControl, Timing};
pub use command::{Command, Door, DrawAction, Guard, Offer};
pub use ending::{Ending, ForfeitReason, Status};
pub use event::{Event, Notes, Proposal};
pub use exchange::{Asked, Dialogue, Exchange, shortened};
pub use fen::{FenError, epd_operands, read_epd, read_fen, read_fen_as};
pub use finished::Finished;
pub use hints::{Budget, Hint, Limit, PerHint, Tier};
pub use id::{GameId, MatchId};
pub use incident::Incident;
pub use keyword::{UnknownKeyword, excerpt};
pub use log::{Log, Ply};
pub use notation::write::{endpoints, role_name, san, uci, value, write_fen};
pub use opening::Opening;
pub use original::{Engine, EngineSetting, Level, Rung};
pub use overview::Overview;
pub use pairing::{BadMove, Pairing, Round};
pub use refusal::Refusal;
pub use report::{DrawVerdict, MoveReport};
pub use score::Score;
pub use seat::{Adjustment, Occupant, Seat, SeatKind, color_name};
pub use setup::Setup;
pub use solution::{Demand, Solution};
pub use spec::{Amendment, PlayerSpec, SpecError};
pub use state::Game;
pub use text::{Chat, Name, Reasoning, Text};
pub use usage::{Dollars, ModelUse, Usage};
pub use variant::{Variant, chess960_start};
