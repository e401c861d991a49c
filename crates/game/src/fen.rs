//! Positions as FEN.

use shakmaty::{
    CastlingMode, Chess, PositionErrorKinds,
    fen::{Fen, ParseFenError},
};

use crate::Variant;

#[derive(Debug, Clone, thiserror::Error)]
pub enum FenError {
    #[error("this is not a FEN: {0}")]
    Unreadable(#[from] ParseFenError),
    #[error("this position cannot occur: {}", reasons(*.0))]
    Impossible(PositionErrorKinds),
    #[error(
        "this position cannot occur: {}; for Chess960, give --variant chess960, or that variant in a request or a PGN's tags",
        reasons(PositionErrorKinds::INVALID_CASTLING_RIGHTS)
    )]
    Chess960,
}

pub fn read_fen(text: &str) -> Result<Chess, FenError> {
    read_fen_as(text, Variant::Standard)
}

/// Reads a FEN as it is pasted: in quotes, with stray spaces, or without its last fields. Its castling rights may be
/// those of X-FEN or of Shredder-FEN.
pub fn read_fen_as(text: &str, variant: Variant) -> Result<Chess, FenError> {
    let bare = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'`".contains(c));
    let fen: Fen = bare.split_whitespace().collect::<Vec<_>>().join(" ").parse()?;
    fen.clone().into_position(variant.mode()).map_err(|error| {
        match fen.into_position::<Chess>(CastlingMode::Chess960) {
            Ok(_) => FenError::Chess960,
            Err(_) => FenError::Impossible(error.kinds()),
        }
    })
}

fn reasons(faults: PositionErrorKinds) -> String {
    let known = [
        (PositionErrorKinds::EMPTY_BOARD, "the board is empty"),
        (PositionErrorKinds::MISSING_KING, "a king is missing"),
        (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
        (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
        (
            PositionErrorKinds::INVALID_CASTLING_RIGHTS,
            "a castling right has no king and rook on their home squares",
        ),
        (PositionErrorKinds::INVALID_EP_SQUARE, "no pawn has just passed the en passant square"),
        (PositionErrorKinds::OPPOSITE_CHECK, "the side that is not to move is in check"),
        (PositionErrorKinds::IMPOSSIBLE_CHECK, "no move could have given this check"),
        (PositionErrorKinds::TOO_MUCH_MATERIAL, "a side has more pieces than promotions could give it"),
    ];
    let found = known.into_iter().filter(|&(fault, _)| faults.contains(fault));
    found.map(|(_, reason)| reason).collect::<Vec<_>>().join("; ")
}
