//! The JSON in the database. These types are the stored format: a released name never changes, whatever becomes
//! of the game's own types. Words such as `api-user` and Jev's records are the API's, which are frozen too.

mod event;
mod exchange;
mod older;
mod setup;

use std::{str::FromStr, time::Duration};

pub use event::StoredEvent;
use game::{Engine, Hint, Level, Occupant, PlayerSpec, SeatKind, Tier};
pub use setup::{StoredSettings, StoredSetup};
use shakmaty::{Chess, Move, uci::UciMove};

use super::DatabaseError;

fn unknown(what: impl std::fmt::Debug) -> DatabaseError {
    DatabaseError::Record(format!("{what:?} makes no sense here"))
}

pub fn word<T: FromStr>(text: &str) -> Result<T, DatabaseError> {
    text.parse().map_err(|_| unknown(text))
}

pub fn occupant(kind: &str, spec: Option<PlayerSpec>) -> Result<Occupant, DatabaseError> {
    spec.map(Occupant::Machine)
        .or_else(|| Occupant::of_kind(SeatKind::named(kind)))
        .ok_or_else(|| unknown(kind))
}

/// A move in UCI. Castling is king takes rook, which reads the same in both variants.
fn move_text(played: Move) -> String {
    UciMove::from_chess960(played).to_string()
}

fn legal_move(position: &Chess, uci: &str) -> Result<Move, DatabaseError> {
    word::<UciMove>(uci)?.to_move(position).map_err(|_| unknown(uci))
}

pub fn level(number: u8) -> Result<Level, DatabaseError> {
    Level::new(number).ok_or_else(|| unknown(number))
}

fn millis(duration: Duration) -> u64 {
    duration.as_millis() as u64
}

fn hint_name(hint: Hint) -> &'static str {
    match hint {
        Hint::Move(Engine::GnuChess, Tier::Ten) => "gnuchess_10",
        Hint::Move(Engine::GnuChess, Tier::Twenty) => "gnuchess_20",
        Hint::Move(Engine::Stockfish, Tier::Ten) => "stockfish_10",
        Hint::Move(Engine::Stockfish, Tier::Twenty) => "stockfish_20",
        Hint::Eval => "eval",
    }
}

fn hint(name: &str) -> Result<Hint, DatabaseError> {
    Hint::ALL.into_iter().find(|&hint| hint_name(hint) == name).ok_or_else(|| unknown(name))
}
