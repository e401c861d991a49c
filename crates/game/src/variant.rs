//! Standard chess and Chess960. A position knows which it belongs to.

use shakmaty::{Board, CastlingMode, Chess, Color, EnPassantMode, File, Position, Role, Setup, Square};

use crate::keywords;

keywords! {
    #[derive(Default)]
    pub enum Variant {
        #[default]
        Standard = "standard",
        Chess960 = "chess960",
    }
}

impl Variant {
    /// How many starting positions Chess960 has.
    pub const STARTS: u16 = 960;

    pub fn of(position: &Chess) -> Self {
        if position.castles().mode().is_chess960() { Self::Chess960 } else { Self::Standard }
    }

    pub fn is_standard(&self) -> bool {
        *self == Self::Standard
    }

    pub fn mode(self) -> CastlingMode {
        CastlingMode::from_standard(self.is_standard())
    }

    /// The usual starting position, which is number 518 of Chess960.
    pub fn usual_start(self) -> Chess {
        Chess::default().to_setup(EnPassantMode::Legal).position(self.mode()).unwrap_or_default()
    }
}

/// The Chess960 starting position with this Scharnagl number, from 0 to 959. A larger number wraps around.
pub fn chess960_start(number: u16) -> Chess {
    let mut rest = usize::from(number % Variant::STARTS);
    let mut digit = |base: usize| {
        let digit = rest % base;
        rest /= base;
        digit
    };

    let mut row = [None; 8];
    row[2 * digit(4) + 1] = Some(Role::Bishop);
    row[2 * digit(4)] = Some(Role::Bishop);
    let queen = digit(6);
    let mut pairs = (0..5).flat_map(|first| (first + 1..5).map(move |second| (first, second)));
    let (first, second) = pairs.nth(digit(10)).unwrap_or_default();
    // Each piece goes to an empty file, after skipping this many empty ones from the left.
    let order = [
        (Role::Queen, queen),
        (Role::Knight, second),
        (Role::Knight, first),
        (Role::Rook, 0),
        (Role::King, 0),
        (Role::Rook, 0),
    ];
    for (role, skipped) in order {
        if let Some(place) = row.iter_mut().filter(|place| place.is_none()).nth(skipped) {
            *place = Some(role);
        }
    }

    let mut board = Board::default();
    for (file, role) in File::ALL.into_iter().zip(row.into_iter().flatten()) {
        for color in Color::ALL {
            board.set_piece_at(Square::from_coords(file, color.backrank()), role.of(color));
        }
    }
    let setup = Setup { castling_rights: board.rooks(), board, ..Setup::default() };
    setup.position(CastlingMode::Chess960).unwrap_or_default()
}
