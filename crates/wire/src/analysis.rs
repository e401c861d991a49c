//! The answer of `analysis`.

use game::{
    Game,
    analysis::{self, Risk},
    notation::{san, uci},
};
use serde::Serialize;
use shakmaty::{Bitboard, Board, Color, Move, Position};
use utoipa::ToSchema;

use super::Side;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Analysis {
    color: Side,
    in_check: bool,
    checkers: Vec<String>,
    hanging: HangingBySide,
    /// Pieces of either side that are pinned to their king.
    pins: Vec<Pin>,
    /// The captures that `color` can make, in UCI. Empty unless it is to move.
    captures: Vec<String>,
    /// The checks that `color` can give, in UCI. Empty unless it is to move.
    checks: Vec<String>,
    /// `captures` and `checks` in SAN.
    captures_san: Vec<String>,
    checks_san: Vec<String>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
struct HangingBySide {
    yours: Vec<Hanging>,
    theirs: Vec<Hanging>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
struct Hanging {
    square: String,
    piece: char,
    attackers: Vec<String>,
    defenders: Vec<String>,
    risk: Risk,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
struct Pin {
    square: String,
    piece: char,
    color: Side,
}

impl Analysis {
    pub fn of(game: &Game, color: Color) -> Self {
        let position = game.position();
        let board = position.board();
        let checkers = analysis::checkers(position, color);

        let own_moves = if color == game.turn() { game.legal_moves() } else { Vec::new() };
        let moves_where = |test: &dyn Fn(Move) -> bool| {
            own_moves
                .iter()
                .filter(|&&own| test(own))
                .map(|&own| (uci(position, own), san(position, own)))
                .unzip()
        };
        let (captures, captures_san) = moves_where(&Move::is_capture);
        let (checks, checks_san) = moves_where(&|candidate| analysis::gives_check(position, candidate));

        Self {
            color: color.into(),
            in_check: checkers.any(),
            checkers: names(checkers),
            hanging: HangingBySide { yours: hanging(board, color), theirs: hanging(board, !color) },
            pins: pins(board),
            captures,
            checks,
            captures_san,
            checks_san,
        }
    }

    /// The findings as lines of a digest, the most urgent first.
    pub(super) fn lines(&self) -> Vec<String> {
        let list = |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
        let loose = |whose: &str, Hanging { square, piece, attackers, defenders, risk }: &Hanging| {
            format!(
                "{whose} {piece}{square} {risk} (attackers {}; defenders {})",
                list(attackers),
                list(defenders)
            )
        };
        let pinned = |Pin { square, piece, color }: &Pin| {
            format!("pin: {color} {piece}{square} cannot move off the king's line")
        };

        let mut lines = Vec::new();
        if self.in_check {
            lines.push(format!("IN CHECK from {}", list(&self.checkers)));
        }
        lines.extend(self.hanging.yours.iter().map(|piece| loose("YOURS ", piece)));
        lines.extend(self.hanging.theirs.iter().map(|piece| loose("theirs", piece)));
        lines.extend(self.pins.iter().map(pinned));

        let move_lists = [
            ("checks you can give", &self.checks),
            ("captures you can make", &self.captures),
            ("checks in SAN", &self.checks_san),
            ("captures in SAN", &self.captures_san),
        ];
        for (label, moves) in move_lists {
            if !moves.is_empty() {
                lines.push(format!("{label}: {}", moves.join(" ")));
            }
        }
        lines
    }
}

fn names(squares: Bitboard) -> Vec<String> {
    let mut names: Vec<_> = squares.into_iter().map(|square| square.to_string()).collect();
    names.sort();
    names
}

fn hanging(board: &Board, color: Color) -> Vec<Hanging> {
    let describe = |loose: analysis::Hanging| Hanging {
        square: loose.square.to_string(),
        piece: loose.role.upper_char(),
        attackers: names(loose.attackers),
        defenders: names(loose.defenders),
        risk: loose.risk,
    };
    let mut pieces: Vec<_> = analysis::hanging(board, color).map(describe).collect();
    pieces.sort_by(|a, b| a.square.cmp(&b.square));
    pieces
}

fn pins(board: &Board) -> Vec<Pin> {
    let pinned = board.iter().filter(|&(square, _)| analysis::pinner(board, square).is_some());
    let mut pins: Vec<_> = pinned
        .map(|(square, piece)| Pin {
            square: square.to_string(),
            piece: piece.role.upper_char(),
            color: piece.color.into(),
        })
        .collect();
    pins.sort_by(|a, b| a.square.cmp(&b.square));
    pins
}
