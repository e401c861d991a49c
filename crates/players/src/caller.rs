//! The program that has started this one, and lends it functions to play.

use std::fmt::Debug;

use futures::future::BoxFuture;
use serde::Serialize;
use wire::Side;

/// The program whose functions play.
pub trait Caller: Debug + Send + Sync {
    /// Gives the function's reply, or `None` if the caller has gone.
    fn ask(&self, call: Call) -> BoxFuture<'static, Option<String>>;
}

/// All that a function is told. Moves are in UCI.
#[derive(Debug, Serialize)]
pub struct Call {
    pub(crate) function: String,
    pub(crate) fen: String,
    pub(crate) start_fen: String,
    pub(crate) moves: Vec<String>,
    pub(crate) pgn: String,
    pub(crate) color: Side,
    pub(crate) legal_moves: Vec<String>,
    pub(crate) chess960: bool,
    /// Why each earlier reply in this turn was refused.
    pub(crate) refusals: Vec<String>,
}
