//! Moves, pieces and positions as text.

use shakmaty::{Chess, EnPassantMode, Move, Position, Role, Square, fen::Fen, san::SanPlus, uci::UciMove};

/// Where the moving piece starts and lands. For castling that is the king, unless it goes less than two squares, as it
/// may in Chess960: then it is the king and its rook.
pub fn endpoints(played: Move) -> (Square, Square) {
    match (played, UciMove::from_standard(played)) {
        (Move::Castle { king, rook }, UciMove::Normal { to, .. }) if king.distance(to) < 2 => (king, rook),
        (_, UciMove::Normal { from, to, .. }) => (from, to),
        (_, UciMove::Put { .. } | UciMove::Null) => (played.to(), played.to()),
    }
}

/// Writes a move in UCI. `position` is any of the game's, and only tells the variant: in Chess960 castling is
/// written as king takes rook.
pub fn uci(position: &Chess, played: Move) -> String {
    played.to_uci(position.castles().mode()).to_string()
}

pub fn san(position: &Chess, played: Move) -> String {
    SanPlus::from_move(position.clone(), played).to_string()
}

/// Writes moves in SAN with their numbers, as in `19... Rxe3 20. fxe3`.
pub fn numbered_line(start: &Chess, moves: impl IntoIterator<Item = Move>) -> String {
    let mut position = start.clone();
    let mut words = Vec::new();
    for played in moves {
        if position.turn().is_white() || words.is_empty() {
            words.push(move_number(&position));
        }
        words.push(SanPlus::from_move_and_play_unchecked(&mut position, played).to_string());
    }
    words.join(" ")
}

/// As many of `moves` as are legal, one after another.
pub fn legal_line(start: &Chess, moves: impl IntoIterator<Item = UciMove>) -> Vec<Move> {
    let mut position = start.clone();
    let mut line = Vec::new();
    for uci in moves {
        let Ok(played) = uci.to_move(&position) else { break };
        position.play_unchecked(played);
        line.push(played);
    }
    line
}

/// The number of the move that is due, as `19.` or `19...`.
pub fn move_number(position: &Chess) -> String {
    format!("{}{}", position.fullmoves(), position.turn().fold_wb(".", "..."))
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}

/// A piece's material value in pawns. A king has none.
pub fn value(role: Role) -> Option<u8> {
    match role {
        Role::Pawn => Some(1),
        Role::Knight | Role::Bishop => Some(3),
        Role::Rook => Some(5),
        Role::Queen => Some(9),
        Role::King => None,
    }
}

pub fn write_fen(position: &impl Position) -> String {
    let mut fen = String::new();
    Fen::from_position(position, EnPassantMode::Legal).append_to_string(&mut fen);
    fen
}
