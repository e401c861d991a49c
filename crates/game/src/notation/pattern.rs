//! What a typed move says, before any position is consulted.

use shakmaty::{Bitboard, CastlingSide, Chess, File, Move, Position, Rank, Role, Square, attacks};

use super::endpoints;

#[derive(Debug, Clone, Copy)]
pub enum Pattern {
    Castle(CastlingSide),
    Step(StepPattern),
}

#[derive(Debug, Clone, Copy)]
pub struct StepPattern {
    /// The kind of piece that moves, or `None` when the origin square alone names the piece.
    pub role: Option<Role>,
    /// The squares that the piece may start from.
    pub from: Bitboard,
    pub to: Square,
    pub promotion: Option<Role>,
}

/// The ways to read a typed move. A leading `b` is a file or a bishop, so some texts read two ways.
pub enum MoveReadings {
    Plain(Pattern),
    /// The letter case points to the first reading; the second counts only if no piece fits the first.
    Preferably(Pattern, Pattern),
    /// The text is all capitals, so its case tells nothing.
    Either(Pattern, Pattern),
}

impl MoveReadings {
    pub fn of(text: &str) -> Option<Self> {
        const LONGEST: usize = 64;
        let text = text.trim();
        if text.len() > LONGEST {
            return None;
        }

        let plain: String = text.chars().map(to_ascii).collect();
        let word = undecorated(&plain);
        let symbols: String = word.chars().filter(|c| !" -xX:=>/()".contains(*c)).collect();
        let lower = symbols.to_ascii_lowercase();
        match lower.as_str() {
            "oo" => return Some(Self::Plain(Pattern::Castle(CastlingSide::KingSide))),
            "ooo" => return Some(Self::Plain(Pattern::Castle(CastlingSide::QueenSide))),
            // Zeros need their dashes: a run of them is the null move.
            "00" | "000" if word.contains('-') => {
                return Some(Self::Plain(Pattern::Castle(CastlingSide::from_king_side(lower.len() == 2))));
            }
            _ => {}
        }

        let captures = word.contains(['x', 'X', ':']);
        let by_square = StepPattern::parse(None, &lower, captures);
        let role = lower.chars().next().and_then(Role::from_char);
        let by_letter = role.and_then(|role| StepPattern::parse(Some(role), &lower[1..], captures));
        let (Some(by_square), Some(by_letter)) = (by_square, by_letter) else {
            return by_square.or(by_letter).map(|step| Self::Plain(Pattern::Step(step)));
        };

        let is_uci = by_square.role.is_none();
        let by_square = Pattern::Step(by_square);
        let by_letter = Pattern::Step(by_letter);
        Some(match (symbols.starts_with('b'), is_uci) {
            (true, true) => Self::Plain(by_square),
            (true, false) => Self::Preferably(by_square, by_letter),
            _ if !symbols.contains(char::is_lowercase) => Self::Either(by_square, by_letter),
            (false, true) => Self::Preferably(by_letter, by_square),
            (false, false) => Self::Plain(by_letter),
        })
    }
}

fn to_ascii(symbol: char) -> char {
    match symbol {
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' => 'P',
        '‐'..='―' | '−' | '→' => '-',
        '×' => 'x',
        '…' => '.',
        '‘' | '’' | '“' | '”' => '"',
        '\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' => ' ',
        space if space.is_whitespace() => ' ',
        other => other,
    }
}

/// Drops quotes, emphasis, the move number and the marks that follow a move.
fn undecorated(text: &str) -> &str {
    let trim = |text| str::trim_matches(text, |c| " \"'`*_[]().,;+#!?".contains(c));
    let text = trim(text);
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    let text = if unnumbered.starts_with('.') { trim(unnumbered) } else { text };
    trim(text.strip_suffix("e.p").or(text.strip_suffix("ep")).unwrap_or(text))
}

impl StepPattern {
    /// Reads `[file][rank]square[promotion]`, in lower case.
    fn parse(role: Option<Role>, symbols: &str, captures: bool) -> Option<Self> {
        let promotion = symbols.chars().next_back().and_then(Role::from_char);
        let squares = &symbols.as_bytes()[..symbols.len() - usize::from(promotion.is_some())];
        let (origin, to) = squares.split_last_chunk::<2>()?;
        let to = Square::from_ascii(to).ok()?;
        let pawn_by_default = role.or(Some(Role::Pawn));
        let (role, from) = match *origin {
            [] if pawn_by_default == Some(Role::Pawn) && !captures => (pawn_by_default, to.file().into()),
            [] if pawn_by_default == Some(Role::Pawn) => (pawn_by_default, !Bitboard::from(to.file())),
            [] => (role, Bitboard::FULL),
            [file @ b'a'..=b'h'] => (pawn_by_default, File::from_char(file.into())?.into()),
            [rank] => (Some(role?), Rank::from_char(rank.into())?.into()),
            _ => (role, Square::from_ascii(origin).ok()?.into()),
        };
        Some(Self { role, from, to, promotion })
    }

    /// The pieces of the side to move that this pattern names.
    pub fn pieces(self, position: &Chess) -> Bitboard {
        self.from & self.role.map_or(position.us(), |role| position.our(role))
    }
}

impl Pattern {
    pub fn between(from: Square, to: Square) -> Self {
        Self::Step(StepPattern { role: None, from: from.into(), to, promotion: None })
    }

    pub fn matches(self, candidate: Move) -> bool {
        let (from, to) = endpoints(candidate);
        match self {
            Self::Castle(side) => candidate.castling_side() == Some(side),
            Self::Step(step) => {
                // Castling may be spelled as the king's two steps or as king onto rook, but only square to square.
                let arrives = (step.to == to || step.to == candidate.to())
                    && (!candidate.is_castle() || step.from == from.into());
                arrives
                    && step.from.contains(from)
                    && step.role.is_none_or(|role| role == candidate.role())
                    && (step.promotion.is_none() || step.promotion == candidate.promotion())
            }
        }
    }

    /// The pieces that could make this move if their king's safety did not matter.
    pub fn movers(self, position: &Chess) -> Bitboard {
        let Self::Step(step) = self else { return Bitboard::EMPTY };
        step.pieces(position).into_iter().filter(|&from| reach(position, from).contains(step.to)).collect()
    }
}

fn reach(position: &Chess, from: Square) -> Bitboard {
    let board = position.board();
    let turn = position.turn();
    if !board.pawns().contains(from) {
        return board.attacks_from(from) & !position.us();
    }

    let targets = position.them() | position.maybe_ep_square().map_or(Bitboard::EMPTY, Bitboard::from);
    let advance = |squares: Bitboard| squares.shift(turn.fold_wb(8, -8)) & !board.occupied();
    let one_step = advance(from.into());
    let two_steps = advance(one_step & turn.relative_rank(Rank::Third));
    (attacks::pawn_attacks(turn, from) & targets) | one_step | two_steps
}
