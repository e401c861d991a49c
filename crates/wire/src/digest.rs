//! One turn in a few lines of text, for a model to read. The skill's script prints the same lines.

use std::fmt;

use game::{
    Game, Hint, Limit,
    notation::{san, uci},
};
use shakmaty::{Color, Move};

use super::{Analysis, Audience, ClockState, Progress, Side, Snapshot, SuggestionFate};

/// The longest that a digest should be, in characters. Tactics are left out to keep within it.
const LONGEST: usize = 999;
/// No more legal moves than this are listed unasked.
const FEW_MOVES: usize = 10;

const CHESS960: &str = "Chess960: castle with O-O or O-O-O, or in UCI as king takes rook";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// A digest without the board and the tactics.
    Brief,
    Usual,
    /// A digest with every legal move and every tactic.
    Whole,
}

pub struct Digest<'a> {
    game: &'a Game,
    progress: Progress,
    /// The side whose point of view the digest takes.
    reader: Option<Color>,
    extent: Extent,
}

impl<'a> Digest<'a> {
    pub fn new(snapshot: &'a Snapshot, audience: Audience, reader: Option<Color>, extent: Extent) -> Self {
        let progress = Progress::of(&snapshot.game, snapshot.engine_error.clone(), audience);
        Self { game: &snapshot.game, progress, reader, extent }
    }

    pub fn status(&self) -> String {
        let Progress { status, game_over, winner, turn, in_check, fullmove_number, .. } = self.progress;
        if game_over {
            let winner = winner.map_or("none (draw/abort)", Side::as_str);
            return format!("status: {status}  winner: {winner}  move {fullmove_number}");
        }
        let call = match self.reader {
            Some(reader) if reader == turn.color() => "  YOUR MOVE".into(),
            Some(_) => format!("  waiting on {turn}"),
            None => String::new(),
        };
        format!(
            "status: {status}  turn: {turn}{call}  move {fullmove_number}{}",
            if in_check { "  CHECK" } else { "" }
        )
    }

    fn board(&self) -> Vec<String> {
        let ranks = self.progress.board_ascii.lines().zip((1..=8).rev());
        let ranks = ranks.map(|(squares, rank)| format!("  {rank} {squares}"));
        ranks.chain(["    a b c d e f g h".into(), format!("fen: {}", self.progress.fen)]).collect()
    }

    fn budget(&self, color: Color) -> String {
        let left = |hint| match self.game.budget(color, hint).remaining() {
            Limit::AtMost(left) => format!("{hint} {left}"),
            Limit::Unlimited => format!("{hint} unlimited"),
        };
        format!("budget remaining: {}", Hint::ALL.map(left).join("; "))
    }

    fn legal(&self) -> Vec<String> {
        let moves = self.game.legal_moves();
        let list = |write: &dyn Fn(Move) -> String| {
            moves.iter().map(|&legal| write(legal)).collect::<Vec<_>>().join(" ")
        };
        if !self.game.shows_aids() {
            Vec::new()
        } else if self.extent == Extent::Whole || self.progress.in_check || moves.len() <= FEW_MOVES {
            let in_san = format!("legal in SAN: {}", list(&|legal| san(self.game.position(), legal)));
            vec![
                in_san,
                format!("legal ({}): {}", moves.len(), list(&|legal| uci(self.game.position(), legal))),
            ]
        } else {
            vec![format!("legal moves: {} (look with legal=true to list them)", moves.len())]
        }
    }

    /// The lines that only some games have, such as the clock or a draw offer.
    fn notices(&self) -> impl Iterator<Item = String> {
        let Progress { clock, draw_offer, undo_request, paused, engine_error, forfeit, solution, .. } =
            &self.progress;
        let minutes =
            |ms: Option<u64>| ms.map_or("none".into(), |ms| format!("{}:{:02}", ms / 60_000, ms / 1000 % 60));
        let on_move = self.reader == Some(self.game.turn());
        let pending = self.reader.and_then(|reader| self.progress.pending_suggestion[reader].as_ref());
        let fate = self.reader.and_then(|reader| self.progress.last_suggestion[reader].as_ref());
        [
            clock.map(|ClockState { white_ms, black_ms, .. }| {
                format!("clock: white {}  black {}", minutes(white_ms), minutes(black_ms))
            }),
            (on_move && self.progress.hint_owed)
                .then(|| "HINT OWED: ask for a hint before you move, or you forfeit.".into()),
            fate.filter(|_| pending.is_none()).map(|SuggestionFate { san, accepted, played }| {
                let fate = if *accepted { "accepted".into() } else { format!("overridden with {played}") };
                format!("your suggestion {san} was {fate}")
            }),
            pending.map(|offered| {
                format!("pending suggestion: {} ({}), until the person decides", offered.san, offered.uci)
            }),
            draw_offer.map(|side| format!("{side} offers a draw")),
            undo_request.map(|side| format!("{side} asks to undo")),
            forfeit.map(|reason| format!("forfeit: {reason}")),
            (!self.game.variant().is_standard()).then(|| CHESS960.into()),
            solution.as_ref().map(|solution| format!("solution: {}", solution.text)),
            paused.then(|| "the game is paused".into()),
            engine_error.as_ref().map(|error| format!("engine error: {error}")),
        ]
        .into_iter()
        .flatten()
    }

    /// The lines on tactics, as many as fit in `room` characters.
    fn tactics(&self, room: usize) -> Vec<String> {
        let found = Analysis::of(self.game, self.reader.unwrap_or(self.game.turn())).lines();
        let first = |shown: usize| {
            let mut lines: Vec<String> = Vec::new();
            if !found.is_empty() {
                lines.push("tactics:".into());
            }
            let rest = (shown < found.len())
                .then(|| format!("and {} more (listed with the legal moves)", found.len() - shown));
            for line in found[..shown].iter().chain(&rest) {
                lines.push(format!("  {line}"));
            }
            lines
        };

        let fits = |lines: &Vec<String>| self.extent == Extent::Whole || length(lines) <= room;
        (1..=found.len()).rev().map(first).find(fits).unwrap_or_else(|| first(0))
    }
}

/// The number of characters in `lines`, counting their line ends.
fn length(lines: &[String]) -> usize {
    lines.iter().map(|line| line.chars().count() + 1).sum()
}

impl fmt::Display for Digest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut head = vec![self.status()];
        if let Some(last) = &self.progress.last_move {
            head.push(format!("last: {last}"));
        }

        let mut tail = Vec::new();
        if self.progress.game_over {
            tail.push("The game is over. Do not submit a move.".into());
        } else {
            if let Some(reader) = self.reader {
                tail.push(self.budget(reader));
            }
            tail.extend(self.legal());
        }
        tail.extend(self.notices());

        if !self.progress.game_over && self.extent != Extent::Brief {
            head.extend(self.board());
            if self.game.shows_aids() {
                head.extend(self.tactics(LONGEST.saturating_sub(length(&head) + length(&tail))));
            }
        }
        f.write_str(&[head, tail].concat().join("\n"))
    }
}
