//! What the models are shown. All of it is checked by the rules; none of it is opinion.

use game::{endpoints, role_name, san, value, write_fen};
use serde_json::{Value, json};
use shakmaty::{Board, CastlingSide, Chess, Color, EnPassantMode, File, Move, Position, Rank, Role, Square};

use super::{
    questions,
    shortlist::{Nominee, Shortlist},
};
use crate::Pipeline;

const JUDGE_HISTORY: usize = 12;
const LISTED_CAPTURES: usize = 6;

impl Shortlist {
    /// The state that the judge is shown when it chooses among `nominees`.
    pub(super) fn state(&self, nominees: &[&Nominee]) -> Value {
        let strategy = self.turn.strategy;
        let describe = |nominee: &&Nominee| {
            let mut facts = self.candidate(nominee);
            // A diagram for each of all the legal moves would cost too many tokens.
            if strategy.pipeline() == Pipeline::Composite {
                facts["board_after_8_to_1"] = diagram(self.after(nominee.played).board());
            }
            if strategy.judge.capture_evidence {
                facts["opponent_captures_available"] = self.captures_after(nominee.played);
            }
            if strategy.judge.search_hints {
                facts["code_search_hint_centipawns"] = nominee.score.centipawns().into();
            }
            facts
        };
        self.framed(questions::CHOOSING, "candidates", nominees.iter().map(describe).collect())
    }

    pub(super) fn audit_state(&self, nominee: &Nominee) -> Value {
        let mut facts = self.candidate(nominee);
        facts["board_after_8_to_1"] = diagram(self.after(nominee.played).board());
        facts["capturable_replies_for_opponent"] = self.captures_after(nominee.played);
        self.framed(questions::AUDITING, "nomination", facts)
    }

    /// The state that the judge is shown for a draw offer. Unlike a move's, it has the search's score: the question is
    /// what to do about it.
    pub(super) fn draw_state(&self, offered_to: Color) -> Value {
        let lead = self.best.score.centipawns() * if offered_to == self.position.turn() { 1 } else { -1 };
        let offer = json!({"offered_to": offered_to.to_string(), "search_centipawns_for_that_side": lead});
        self.framed(questions::BARGAINING, "draw_offer", offer)
    }

    fn framed(&self, task: &str, name: &str, subject: Value) -> Value {
        json!({
            "game": "chess",
            "task": task,
            "conventions": {"board": questions::BOARD_CONVENTION, "note": questions::FACTS_NOTE},
            "position": position(&self.position),
            "recent_moves_san": self.history(JUDGE_HISTORY),
            name: subject,
        })
    }

    pub(super) fn history(&self, plies: usize) -> Vec<String> {
        let history = &self.turn.history;
        history[history.len().saturating_sub(plies)..].iter().map(ToString::to_string).collect()
    }

    fn candidate(&self, nominee: &Nominee) -> Value {
        let played = nominee.played;
        let after = self.after(played);
        let (from, to) = endpoints(played);
        json!({
            "id": nominee.id,
            "move_san": nominee.san,
            "how_the_move_reads": self.in_words(played),
            "piece": role_name(played.role()),
            "from": from.to_string(),
            "to": to.to_string(),
            "captures": played.capture().map(role_name),
            "is_castle": played.is_castle(),
            "promotes_to": played.promotion().map(role_name),
            "gives_check": after.is_check(),
            "opponent_legal_replies": after.legal_moves().len(),
            "material_after": material(after.board()),
        })
    }

    /// Describes a move and its effect, as "The knight on f3 takes the pawn on e5, with check. Replies: 3."
    pub(super) fn in_words(&self, played: Move) -> String {
        let after = self.after(played);
        let replies = after.legal_moves().len();
        let effect = match (after.is_check(), replies) {
            (true, 0) => ", with checkmate",
            (true, _) => ", with check",
            (false, 0) => ", with stalemate",
            (false, _) => "",
        };
        format!("{}{effect}. Replies: {replies}.", action(played))
    }

    fn after(&self, played: Move) -> Chess {
        let mut after = self.position.clone();
        after.play_unchecked(played);
        after
    }

    /// The opponent's captures after a move. The most valuable victims come first, so that cutting the list hides the
    /// least.
    fn captures_after(&self, played: Move) -> Value {
        let after = self.after(played);
        let mut captures = after.capture_moves();
        captures.sort_by_key(|capture| std::cmp::Reverse(capture.capture()));
        captures.iter().take(LISTED_CAPTURES).map(|&capture| san(&after, capture)).collect()
    }
}

/// Describes a move, as "The knight on f3 takes the pawn on e5".
pub fn action(played: Move) -> String {
    let (from, to) = endpoints(played);
    let mover = format!("The {} on {from}", role_name(played.role()));
    let action = match (played.castling_side(), played.capture()) {
        (Some(side), _) => format!("Castles {}", side_name(side)),
        (_, Some(_)) if played.is_en_passant() => {
            format!("{mover} takes a pawn en passant, landing on {to}")
        }
        (_, Some(victim)) => format!("{mover} takes the {} on {to}", role_name(victim)),
        (_, None) => format!("{mover} goes to {to}"),
    };
    let promotion = played.promotion().map(|role| format!(" and becomes a {}", role_name(role)));
    action + &promotion.unwrap_or_default()
}

pub fn position(position: &Chess) -> Value {
    let board = position.board();
    let rights = |color| {
        CastlingSide::ALL
            .into_iter()
            .filter(|&side| position.castles().has(color, side))
            .map(side_name)
            .collect::<Value>()
    };
    let pieces = |color: Color| {
        let squares = |role: Role| {
            board
                .by_piece(role.of(color))
                .into_iter()
                .map(move |square| format!("{}{square}", role.upper_char()))
        };
        Role::ALL.into_iter().rev().flat_map(squares).collect::<Value>()
    };

    let mut facts = json!({
        "fen": write_fen(position),
        "side_to_move": position.turn().to_string(),
        "move_number": position.fullmoves(),
        "in_check": position.is_check(),
        "can_castle": {"w": rights(Color::White), "b": rights(Color::Black)},
        "en_passant_target": position.ep_square(EnPassantMode::Legal).map(|square| square.to_string()),
        "material_balance": material(board),
        "pieces": {"w": pieces(Color::White), "b": pieces(Color::Black)},
        "board_8_to_1": diagram(board),
    });
    if position.castles().mode().is_chess960() {
        facts["variant"] = "Chess960".into();
    }
    facts
}

fn side_name(side: CastlingSide) -> &'static str {
    if side.is_king_side() { "kingside" } else { "queenside" }
}

fn material(board: &Board) -> String {
    let worth =
        |piece: shakmaty::Piece| i32::from(value(piece.role).unwrap_or(0)) * piece.color.fold_wb(1, -1);
    match board.iter().map(|(_, piece)| worth(piece)).sum::<i32>() {
        0 => "level".into(),
        lead => format!("{} is ahead by {}, counting a pawn as 1", Color::from_white(lead > 0), lead.abs()),
    }
}

fn diagram(board: &Board) -> Value {
    let row = |rank: Rank| {
        let cells = File::ALL
            .map(|file| board.piece_at(Square::from_coords(file, rank)).map_or('.', |piece| piece.char()));
        std::iter::once(rank.char()).chain(cells.into_iter().flat_map(|cell| [' ', cell])).collect::<String>()
    };
    let mut rows: Vec<String> = Rank::ALL.into_iter().rev().map(row).collect();
    rows.push("  a b c d e f g h".into());
    rows.join("\n").into()
}
