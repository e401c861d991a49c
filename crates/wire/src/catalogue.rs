//! The boards and pieces that the viewer can wear.

use serde::{Deserialize, Serialize};
use shakmaty::ByRole;

use super::Sides;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub boards: Boards,
    pub pieces: Pieces,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Boards {
    pub sets: Vec<BoardSet>,
    pub darks: Vec<Texture>,
    pub lights: Vec<Texture>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BoardSet {
    pub id: String,
    pub label: String,
    pub dark: Texture,
    pub light: Texture,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    pub id: String,
    pub label: String,
    pub url: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pieces {
    pub sets: Vec<PieceSet>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PieceSet {
    pub id: String,
    pub label: String,
    pub pieces: Sides<Army>,
}

/// The address of each piece's image.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Army {
    pawn: String,
    knight: String,
    bishop: String,
    rook: String,
    queen: String,
    king: String,
}

impl From<ByRole<String>> for Army {
    fn from(ByRole { pawn, knight, bishop, rook, queen, king }: ByRole<String>) -> Self {
        Self { pawn, knight, bishop, rook, queen, king }
    }
}

impl Army {
    pub fn urls(&self) -> ByRole<&str> {
        let Self { pawn, knight, bishop, rook, queen, king } = self;
        ByRole { pawn, knight, bishop, rook, queen, king }
    }
}
