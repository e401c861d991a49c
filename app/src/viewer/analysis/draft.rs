//! The position in the editor, which need not be one that can occur.

use game::{FenError, Variant, read_fen_as, write_fen};
use serde::{Deserialize, Serialize};
use shakmaty::{Board, CastlingSide, Chess, Color, EnPassantMode, Piece, Position, Square};

pub const RIGHTS: [(Color, CastlingSide, &str); 4] = [
    (Color::White, CastlingSide::KingSide, "White O-O"),
    (Color::White, CastlingSide::QueenSide, "White O-O-O"),
    (Color::Black, CastlingSide::KingSide, "Black O-O"),
    (Color::Black, CastlingSide::QueenSide, "Black O-O-O"),
];

#[derive(Clone, PartialEq)]
pub struct Draft {
    /// The position that is being edited. It gives all that the editor has no control for.
    origin: Chess,
    pub board: Board,
    pub switches: Switches,
    /// What a click puts on a square. With none, a click picks a piece up and the next puts it down.
    pub brush: Option<Piece>,
    pub picked: Option<Square>,
    pub cursor: Square,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Switches {
    pub is_blacks_turn: bool,
    pub is_chess960: bool,
    /// Whether each castling right is held, in the order of [`RIGHTS`].
    pub rights: [bool; 4],
}

/// The part of a draft that is stored, for a reload to bring back.
#[derive(Serialize, Deserialize)]
pub struct SavedDraft {
    origin: String,
    board: String,
    switches: Switches,
}

impl Draft {
    pub fn of(position: &Chess) -> Self {
        let switches = Switches {
            is_blacks_turn: position.turn().is_black(),
            is_chess960: !Variant::of(position).is_standard(),
            rights: RIGHTS.map(|(color, side, _)| position.castles().has(color, side)),
        };
        let board = position.board().clone();
        Self { origin: position.clone(), board, switches, brush: None, picked: None, cursor: Square::E4 }
    }

    pub fn save(&self) -> SavedDraft {
        SavedDraft { origin: write_fen(&self.origin), board: self.board.to_string(), switches: self.switches }
    }

    pub fn open(SavedDraft { origin, board, switches }: &SavedDraft) -> Option<Self> {
        let origin = read_fen_as(origin, Variant::Chess960).ok()?;
        Some(Self { board: board.parse().ok()?, switches: *switches, ..Self::of(&origin) })
    }

    pub fn position(&self) -> Result<Chess, String> {
        let variant = if self.switches.is_chess960 { Variant::Chess960 } else { Variant::Standard };
        let read = |en_passant: Option<Square>| read_fen_as(&self.fen(en_passant), variant);
        // The right to take en passant stays for as long as the position allows it.
        let position = read(self.origin.ep_square(EnPassantMode::Legal)).or_else(|_| read(None));
        position.map_err(|error| match error {
            FenError::Chess960 => {
                "a castling right has no king and rook on their home squares; take it away, or choose Chess960".into()
            }
            error => error.to_string(),
        })
    }

    fn fen(&self, en_passant: Option<Square>) -> String {
        let held = RIGHTS.iter().zip(self.switches.rights).filter(|&(_, is_held)| is_held);
        let rights: String = held.map(|(&(color, side, _), _)| self.castling_letter(color, side)).collect();
        format!(
            "{} {} {} {} {} {}",
            self.board,
            Color::from_black(self.switches.is_blacks_turn).char(),
            if rights.is_empty() { "-" } else { &rights },
            en_passant.map_or("-".into(), |square| square.to_string()),
            self.origin.halfmoves(),
            self.origin.fullmoves()
        )
    }

    /// `K` and `Q` mean the outer rooks, so a rook that had the right is named by its file while it stands there.
    fn castling_letter(&self, color: Color, side: CastlingSide) -> char {
        let rook = self.origin.castles().rook(color, side);
        let letter = match rook.filter(|&square| self.board.piece_at(square) == Some(color.rook())) {
            Some(square) => square.file().char(),
            None if side.is_king_side() => 'k',
            None => 'q',
        };
        color.fold_wb(letter.to_ascii_uppercase(), letter)
    }

    /// Handles a click on `square`. A brush puts its piece there, or takes it off if it is there already.
    /// With no brush, the click picks a piece up or puts it down.
    pub fn touch(&mut self, square: Square) {
        self.cursor = square;
        let piece = match (self.brush, self.picked.take()) {
            (Some(brush), _) => Some(brush).filter(|&brush| self.board.piece_at(square) != Some(brush)),
            (None, Some(from)) => self.board.remove_piece_at(from),
            (None, None) => return self.picked = self.board.piece_at(square).map(|_| square),
        };
        self.put(square, piece);
    }

    pub fn put(&mut self, square: Square, piece: Option<Piece>) {
        match piece {
            Some(piece) => self.board.set_piece_at(square, piece),
            None => self.board.discard_piece_at(square),
        }
    }

    /// Empties the board. That makes a new position, which begins at the first move.
    pub fn clear(&mut self) {
        self.origin = Chess::default();
        self.board = Board::empty();
        self.switches.rights = [false; 4];
        self.picked = None;
    }
}
