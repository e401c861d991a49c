//! The names of openings, from lichess's public-domain list. They go by position, so a transposition has its name too.

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position};
use utoipa::ToSchema;

use crate::{Log, Variant};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Opening {
    /// The ECO code, such as `C60`.
    pub eco: String,
    pub name: String,
}

impl Opening {
    /// How many plies are searched for a name. No line of the list is longer, even with some moves lost on the way.
    pub const LONGEST_PLIES: usize = 40;

    pub fn of(log: &Log) -> Option<Self> {
        Self::after(log.start(), log.after(0).map(|ply| ply.played))
    }

    /// The opening of the last named position that `moves` pass through. Chess960 has none.
    pub fn after(start: &Chess, moves: impl Iterator<Item = Move>) -> Option<Self> {
        if !Variant::of(start).is_standard() {
            return None;
        }

        let mut positions = vec![start.clone()];
        for played in moves.take(Self::LONGEST_PLIES) {
            let mut next = positions.last()?.clone();
            next.play_unchecked(played);
            positions.push(next);
        }
        positions.iter().rev().find_map(named)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn named(position: &Chess) -> Option<Opening> {
    let found = esca::openings::lookup(&esca::Position::from_fen(&crate::write_fen(position)).ok()?)?;
    Some(Opening { eco: found.eco.into(), name: found.name.into() })
}

/// The list would double the page's size, so the browser is told each name by the server.
#[cfg(target_arch = "wasm32")]
fn named(_: &Chess) -> Option<Opening> {
    None
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}
