//! Every word that a model is sent. A style shows what it declares, and nothing else of the position.

use std::{collections::BTreeMap, io::Cursor};

use game::{
    BadMove, Log, Variant, color_name, keywords,
    notation::{MoveError, move_number, numbered_line},
    write_fen,
};
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value};
use serde_json::json;
use shakmaty::{Chess, Position, san::San};

/// Part of a model's identity: raise it with any change to these words.
pub const VERSION: u32 = 1;

/// For a template, which could otherwise loop for good, or buy a book for every move.
const MOST_STEPS: u64 = 200_000;
const LONGEST_QUESTION: usize = 100_000;

const CHESS960: &str = "This is Chess960. Castling is O-O or O-O-O, and leaves king and rook on the same squares as in standard chess.";

keywords! {
    #[derive(Default)]
    pub enum Style {
        /// The FEN, a diagram and the moves so far.
        #[default]
        Plain = "plain",
        /// Also the legal moves.
        Legal = "legal",
        /// And the answer is held to them.
        Choice = "choice",
        /// Only the moves so far.
        Blind = "blind",
        /// The game as a PGN, to be continued.
        Pgn = "pgn",
    }
}

impl Style {
    pub fn question(self, log: &Log) -> String {
        if self == Self::Pgn {
            return unfinished_pgn(log);
        }
        let position = log.position();
        let mut parts =
            vec![format!("You are playing chess as {}, and it is your move.", color_name(position.turn()))];
        if !Variant::of(position).is_standard() {
            parts.push(CHESS960.into());
        }
        if self != Self::Blind {
            parts.push(format!("The position in FEN: {}", write_fen(position)));
            parts.push(format!("The board, with White's pieces in capitals:\n{}", diagram(position)));
        }
        if write_fen(log.start()) != write_fen(&Chess::default()) {
            parts.push(format!("The game began from: {}", write_fen(log.start())));
        }
        parts.push(format!("The moves so far: {}", if log.is_empty() { "none".into() } else { moves(log) }));
        if matches!(self, Self::Legal | Self::Choice) {
            parts.push(format!("Your legal moves: {}", legal_moves(position).join(", ")));
        }
        parts.push(format!("Choose the best move. {}", self.how_to_answer()));
        parts.join("\n\n")
    }

    pub fn schema(self, position: &Chess) -> Option<serde_json::Value> {
        let choice = || json!({"type": "string", "enum": legal_moves(position)});
        (self == Self::Choice)
            .then(|| json!({"type": "object", "properties": {"move": choice()}, "required": ["move"]}))
    }

    /// `None` if the same question is simply put again, since a PGN has no place for an objection.
    pub fn objection(self, fault: BadMove, error: Option<&MoveError>) -> Option<String> {
        if self == Self::Pgn {
            return None;
        }
        let reason = match (fault, error) {
            (BadMove::CutOff, _) => "it was cut off by the limit on its length, so be briefer".into(),
            (BadMove::Unreadable, _) => "it does not state exactly one move".into(),
            (_, Some(error)) => error.without_help(),
            (_, None) => "it holds no move".into(),
        };
        Some(format!("Your answer was refused: {reason}. Try again. {}", self.how_to_answer()))
    }

    /// An example move would be copied, so there is none.
    fn how_to_answer(self) -> &'static str {
        if self == Self::Choice {
            "Answer with a JSON object whose \"move\" is one of the legal moves."
        } else {
            "End your answer with a line that has the words \"Final answer:\" and then one move, in standard algebraic notation."
        }
    }
}

/// The question that the operator's own template makes.
pub fn render(template: &str, log: &Log) -> Result<String, String> {
    let position = log.position();
    let variables = BTreeMap::from([
        ("color", Value::from(color_name(position.turn()))),
        ("variant", Variant::of(position).as_str().into()),
        ("fen", write_fen(position).into()),
        ("start_fen", write_fen(log.start()).into()),
        ("board", diagram(position).into()),
        ("moves", moves(log).into()),
        ("movetext", movetext_to_continue(log).into()),
        ("move_number", position.fullmoves().get().into()),
        ("legal_moves", legal_moves(position).into()),
    ]);
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(MOST_STEPS));

    let mut buffer = vec![0; LONGEST_QUESTION];
    let mut question = Cursor::new(buffer.as_mut_slice());
    let rendered = environment
        .template_from_str(template)
        .and_then(|template| template.render_captured_to(variables, &mut question).map(drop));
    rendered.map_err(|error| match error.kind() {
        ErrorKind::OutOfFuel => format!("it takes more than {MOST_STEPS} steps"),
        ErrorKind::WriteFailure => format!("it makes a question of more than {LONGEST_QUESTION} bytes"),
        _ => error.to_string(),
    })?;
    let length = question.position() as usize;
    let question = String::from_utf8_lossy(&buffer[..length]);
    if question.trim().is_empty() { Err("it makes an empty question".into()) } else { Ok(question.into()) }
}

/// A model imitates the game that the tags announce, so they tell of strong players, and that its own side wins.
fn unfinished_pgn(log: &Log) -> String {
    let position = log.position();
    let result = position.turn().fold_wb("1-0", "0-1");
    let mut tags = vec![("Event", "Match"), ("Result", result), ("WhiteElo", "2800"), ("BlackElo", "2800")];
    if !Variant::of(position).is_standard() {
        tags.push(("Variant", "Chess960"));
    }
    let start = write_fen(log.start());
    if start != write_fen(&Chess::default()) {
        tags.extend([("SetUp", "1"), ("FEN", &start)]);
    }

    let tags: String = tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
    format!("{tags}\n{}", movetext_to_continue(log))
}

/// The moves so far, and the number of the next where PGN writes one.
pub fn movetext_to_continue(log: &Log) -> String {
    let number = move_number(log.position());
    if log.is_empty() {
        number
    } else if log.position().turn().is_white() {
        format!("{} {number}", moves(log))
    } else {
        moves(log)
    }
}

fn diagram(position: &Chess) -> String {
    let squares = wire::board_ascii(position.board());
    let ranks: String =
        (1..=8).rev().zip(squares.lines()).map(|(rank, row)| format!("{rank} {row}\n")).collect();
    ranks + "  a b c d e f g h"
}

fn moves(log: &Log) -> String {
    numbered_line(log.start(), log.after(0).map(|ply| ply.played))
}

/// With no mark of a check or a mate, and in an order that tells nothing.
fn legal_moves(position: &Chess) -> Vec<String> {
    let mut moves: Vec<_> =
        position.legal_moves().iter().map(|&legal| San::from_move(position, legal).to_string()).collect();
    moves.sort();
    moves
}
