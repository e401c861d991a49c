//! Reading a model's reply as a fair referee would. Which move it means is settled before anyone asks whether that is
//! legal, so the reader never helps it to a move.

use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position};

use super::{
    MoveError,
    mentions::{Mention, mentions},
    read_move,
};
use crate::{Log, excerpt};

const THINKING_TAGS: [&str; 4] = ["think", "thinking", "thought", "reasoning"];
/// What may stand before `move:` or `answer:`. After others, such as "last", the move is not the writer's choice.
const OWN_CHOICE: [&str; 8] = ["", "final", "my", "the", "best", "chosen", "selected", "next"];
const DECISIONS: [&str; 8] = [
    "i will play",
    "i'll play",
    "i’ll play",
    "i play",
    "i choose",
    "my move is",
    "the best move is",
    "the answer is",
];
/// What may stand before one of those. After others, such as "if", it decides nothing.
const CONCLUDING: [&str; 7] = ["", "so", "therefore", "thus", "actually", "instead", "wait"];
/// In bytes. An answer follows its label closely.
const LONGEST_STATEMENT: usize = 200;

/// The move that `reply` gives as the next of `log`.
///
/// Thinking is no answer. A stated answer wins, the last if there are several. A text that states none must name
/// exactly one move.
pub fn read_reply(log: &Log, reply: &str) -> Result<Move, MoveError> {
    let text = without_thinking(reply);
    let meant = match labelled(&text).or_else(|| decided(&text)) {
        Some(statement) => first_named(log, statement),
        None => only_named(log, &text).or_else(|| alone_on_a_line(log, &text)),
    };
    read_move(log.position(), &meant.ok_or_else(|| MoveError::Unreadable(excerpt(&text)))?)
}

/// Some servers leave out the opening tag, and a reply that was cut off lacks the closing one.
fn without_thinking(reply: &str) -> String {
    THINKING_TAGS.iter().fold(reply.into(), |text: String, tag| {
        let (opening, closing) = (format!("<{tag}>"), format!("</{tag}>"));
        let (mut kept, mut rest) = (String::new(), text.as_str());
        while let Some((before, after)) = rest.split_once(&closing) {
            kept += before.split_once(&opening).map_or("", |(said, _)| said);
            rest = after;
        }
        kept + "\n" + rest.split(&opening).next().unwrap_or_default()
    })
}

/// What follows the last `Final answer:`, `"move":`, `<move>` or `\boxed{`. Those deep inside JSON are alternatives.
fn labelled(text: &str) -> Option<&str> {
    let lower = text.to_ascii_lowercase();
    let (mut depth, mut last) = (0_usize, None);
    for (at, symbol) in lower.char_indices() {
        match symbol {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {
                let said = end_of_label(&lower, at).map(|end| statement(&text[end..]));
                last = last.max(said.map(|said| (Reverse(depth.max(1)), at, said)));
            }
        }
    }
    last.map(|(_, _, said)| said)
}

fn end_of_label(lower: &str, at: usize) -> Option<usize> {
    let after_any = |labels: &[&str]| labels.iter().find_map(|label| lower[at..].strip_prefix(label));
    let named = || {
        let rest = after_any(&["move", "answer"])?;
        let value = rest.trim_start_matches([' ', '*', '"', '\'', '`']).strip_prefix([':', '：'])?;
        OWN_CHOICE.contains(&word_before(lower, at)).then_some(value)
    };
    let rest = after_any(&["<move>", "<answer>", "\\boxed{", "final answer is"]).or_else(named)?;
    Some(lower.len() - rest.len())
}

/// What follows the last "I will play" or its like, if that names a move.
fn decided(text: &str) -> Option<&str> {
    let lower = text.to_ascii_lowercase();
    let decisions = DECISIONS.iter().flat_map(|words| lower.match_indices(words));
    let concluding = decisions.filter(|&(at, _)| CONCLUDING.contains(&word_before(&lower, at)));
    let said = concluding.map(|(at, words)| (at, statement(&text[at + words.len()..])));
    said.filter(|(_, said)| !mentions(said).moves.is_empty()).max().map(|(_, said)| said)
}

/// Empty at the start of a line or a sentence.
fn word_before(lower: &str, at: usize) -> &str {
    let before = lower[..at].trim_end_matches([' ', '_', '*', ',']);
    &before[before.trim_end_matches(|c: char| c.is_alphabetic() || c == '’').len()..]
}

/// Up to the end of the line, or of the quotes, braces or tags that hold it.
fn statement(rest: &str) -> &str {
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || "*`\":".contains(c));
    let near = &rest[..rest.floor_char_boundary(LONGEST_STATEMENT)];
    near.split(['\n', '"', '}']).next().unwrap_or_default().split("</").next().unwrap_or_default()
}

fn first_named(log: &Log, statement: &str) -> Option<String> {
    let first = mentions(statement).moves.into_iter().find(|mention| !is_history(log, mention))?;
    (!first.is_denied && !first.has_alternative).then_some(first.text)
}

/// A numbered line that continues the game counts as naming its next move only.
fn only_named(log: &Log, text: &str) -> Option<String> {
    let found = mentions(text);
    let moves: Vec<_> = found.moves.into_iter().filter(|mention| !is_history(log, mention)).collect();
    let first = moves.first()?;
    let continues = !found.has_prose
        && (half_move(log.position())..).zip(&moves).all(|(next, mention)| mention.half_move == Some(next));
    let is_first =
        |mention: &Mention| !mention.is_denied && are_one(log.position(), &mention.text, &first.text);
    (continues || moves.iter().all(is_first)).then(|| first.text.clone())
}

/// A move that has the first or the last line to itself, where no other has a line.
fn alone_on_a_line(log: &Log, text: &str) -> Option<String> {
    let alone = |line: &str| only_named(log, line).filter(|_| !mentions(line).has_prose);
    let mut lines = text.trim().lines();
    let outer = lines.clone().next().and_then(alone).or_else(|| alone(lines.clone().next_back()?))?;
    lines.all(|line| alone(line).is_none_or(|other| are_one(log.position(), &other, &outer))).then_some(outer)
}

/// Whether it only repeats a move that has been played, under its number.
fn is_history(log: &Log, mention: &Mention) -> bool {
    let number = mention.half_move.and_then(|named| (named + 1).checked_sub(half_move(log.start())));
    let played = number.and_then(|number| log.get(number));
    played.is_some_and(|ply| ply.san.san.to_string() == mention.text.trim_end_matches(['+', '#']))
}

fn half_move(position: &Chess) -> usize {
    2 * (position.fullmoves().get() as usize - 1) + usize::from(position.turn().is_black())
}

/// As `Nf3` and `g1f3` are.
fn are_one(position: &Chess, one: &str, other: &str) -> bool {
    one == other || read_move(position, one).is_ok_and(|played| read_move(position, other) == Ok(played))
}
