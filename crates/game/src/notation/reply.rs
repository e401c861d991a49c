//! Reading a model's reply as a fair referee would. Which move it means is settled before anyone asks whether that is
//! legal, so the reader never helps it to a move.

use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position, Square};

use super::{
    MoveError,
    mentions::{Mention, mentions},
    read_move,
};
use crate::{Log, excerpt};

const THINKING_TAGS: [(&str, &str); 8] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<seed:think>", "</seed:think>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
];
const ANSWER_TAGS: [&str; 5] = ["<move>", "<answer>", "[move]", "[answer]", "\\boxed{"];
/// Words that, before `move:` or `answer:`, make the move the writer's last word.
const FINAL: [&str; 4] = ["final", "corrected", "revised", "actual"];
/// Words that, before `move:` or `answer:`, make the move the writer's choice for now. After others, such as
/// "last", the move is no choice at all.
const OWN_CHOICE: [&str; 7] = ["", "my", "the", "best", "chosen", "selected", "next"];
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
/// Words that may stand before one of the [`DECISIONS`]. After others, such as "if", the phrase decides nothing.
const CONCLUDING: [&str; 7] = ["", "so", "therefore", "thus", "actually", "instead", "wait"];
/// A sentence that begins with one of these takes back what was said before it.
const SECOND_THOUGHTS: [&str; 6] = ["wait", "actually", "oops", "sorry", "correction", "hmm"];
/// A sentence that begins with one of these is about a later move.
const LATER_ON: [&str; 6] = ["if", "after", "then", "should", "next", "once"];
/// The most bytes of a statement that are read. An answer follows its label closely.
const LONGEST_STATEMENT: usize = 200;

/// Words that put a move forward, with what follows them.
#[derive(Debug, Clone, Copy)]
struct Statement<'a> {
    force: Force,
    /// How deep the statement lies in JSON. Statements that are deeper than others are alternatives.
    depth: usize,
    place: usize,
    said: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Force {
    /// A phrase such as "I will play".
    Decision,
    /// A label such as `Move:` or `"move":`.
    Label,
    /// A mark of the last word, such as `Final answer:`, `<move>` or `\boxed{`.
    Final,
}

/// The move that `reply` gives as the next of `log`.
///
/// Thinking is no answer. The most final statement wins, the last if there are several. A text that states nothing must
/// name exactly one move. Refusing costs a try, and playing another move may cost the game, so doubt refuses.
pub fn read_reply(log: &Log, reply: &str) -> Result<Move, MoveError> {
    let text = without_thinking(reply);
    let unreadable = || MoveError::Unreadable(excerpt(&text));
    let play = |meant: Option<String>| read_move(log.position(), &meant.ok_or_else(unreadable)?);

    let statements = statements(&text);
    let strongest = statements.iter().max_by_key(|one| (Reverse(one.depth), one.force, one.place));
    if let Some(strongest) = strongest {
        let is_in_doubt =
            |meant: &String| statements.iter().any(|other| takes_back(log, &text, other, strongest, meant));
        let is_regretted = |meant: &String| has_second_thoughts(log, &text[strongest.place..], meant);
        let meant = first_named(log, strongest.said);
        return play(meant.filter(|meant| !is_in_doubt(meant) && !is_regretted(meant)));
    }

    if let Some(meant) = alone_on_a_line(log, &text) {
        return play(Some(meant));
    }
    if let Some(meant) = only_named(log, &text)
        && !mentions(&text).has_prose
    {
        return play(Some(meant));
    }

    // A lone square in a sentence may be a mere place, so if no pawn can go there, that is no illegal move.
    let meant = only_named(log, &text);
    let is_square = meant.as_ref().is_some_and(|meant| meant.parse::<Square>().is_ok());
    play(meant).map_err(|error| if is_square { unreadable() } else { error })
}

/// Removes the model's thinking from `reply`. Some servers leave out the opening tag, and a reply that was cut off
/// lacks the closing one.
pub(super) fn without_thinking(reply: &str) -> String {
    let mut text = reply.to_owned();
    for (opening, closing) in THINKING_TAGS {
        let mut kept = String::new();
        let mut rest = text.as_str();
        while let Some((before, after)) = rest.split_once(closing) {
            kept += before.split_once(opening).map_or("", |(said, _)| said);
            rest = after;
        }
        text = kept + "\n" + rest.split(opening).next().unwrap_or_default();
    }
    text
}

/// The statements in `text`. One that is not final counts only if it names a move, since "the move:" is also plain
/// prose.
fn statements(text: &str) -> Vec<Statement<'_>> {
    let lower = text.to_ascii_lowercase();
    let mut depth = 0_usize;
    let mut found = Vec::new();
    for (place, symbol) in lower.char_indices() {
        match symbol {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {
                if let Some((force, rest)) = opening_words(&lower, place) {
                    let said = up_to_its_end(&text[text.len() - rest.len()..]);
                    found.push(Statement { force, depth: depth.max(1), place, said });
                }
            }
        }
    }

    let has_content = |one: &Statement| {
        one.force == Force::Final && !one.said.is_empty() || !mentions(one.said).moves.is_empty()
    };
    // If there is no other statement, a label that gives no move, as `"move": "resign"`, is the answer.
    if found.iter().any(has_content) {
        found.retain(has_content);
    } else {
        found.retain(|one| one.force == Force::Label && !one.said.is_empty());
    }
    found
}

/// The force of the words that begin a statement at `place`, and the text after them.
fn opening_words(lower: &str, place: usize) -> Option<(Force, &str)> {
    let after_any = |openings: &[&str]| openings.iter().find_map(|words| lower[place..].strip_prefix(words));
    if let Some(rest) = after_any(&ANSWER_TAGS) {
        return Some((Force::Final, rest));
    }
    if let Some(rest) = after_any(&DECISIONS)
        && CONCLUDING.contains(&word_before(lower, place))
    {
        return Some((Force::Decision, rest));
    }

    let is_decoration = |symbol: char| " *\"'`".contains(symbol);
    let mut rest = after_any(&["move", "answer"])?.trim_start_matches(is_decoration);
    // Skip an aside in brackets, as in "Final answer (SAN):".
    let near = &rest[..rest.floor_char_boundary(LONGEST_STATEMENT)];
    if let Some(aside) = near.find("):")
        && rest.starts_with('(')
    {
        rest = &rest[aside + 1..];
    }

    let after_colon = rest.strip_prefix([':', '：']);
    match word_before(lower, place) {
        word if FINAL.contains(&word) => {
            let as_a_heading = || Some(rest).filter(|rest| rest.starts_with(['\r', '\n']));
            Some((Force::Final, after_colon.or(rest.strip_prefix("is")).or_else(as_a_heading)?))
        }
        word if OWN_CHOICE.contains(&word) => Some((Force::Label, after_colon?)),
        _ => None,
    }
}

/// Whether a later statement puts another move first, so that the writer may have changed its mind.
fn takes_back(log: &Log, text: &str, other: &Statement, strongest: &Statement, meant: &str) -> bool {
    let first_word = other.said.split_whitespace().find(|word| word.contains(char::is_alphabetic));
    let named = first_word
        .and_then(|_| first_named(log, other.said))
        .filter(|named| first_word.is_some_and(|word| word.contains(named)));
    let is_about_later =
        || sentence_starts(&text[..other.place]).last().is_some_and(|start| begins_with(start, &LATER_ON));
    other.place > strongest.place
        && other.depth == strongest.depth
        && named.is_some_and(|named| !are_one(log.position(), &named, meant))
        && !is_about_later()
}

/// Whether the text goes on as "Wait, no. Nf3 is better", with another move before any return to the one that is meant.
fn has_second_thoughts(log: &Log, text: &str, meant: &str) -> bool {
    let last_doubt =
        sentence_starts(text).skip(1).filter(|start| begins_with(start, &SECOND_THOUGHTS)).last();
    let named =
        last_doubt.and_then(|rest| first_named(log, &rest[..rest.floor_char_boundary(LONGEST_STATEMENT)]));
    named.is_some_and(|named| !are_one(log.position(), &named, meant))
}

/// The text from the start of each of its sentences. The stop after a move's number ends none.
fn sentence_starts(text: &str) -> impl Iterator<Item = &str> {
    let is_numbering = |before: &str| {
        let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        word.chars().all(|c| c.is_ascii_digit() || c == '.')
    };
    let ends = text.match_indices(['\n', '.', '!', '?']).filter(move |&(at, mark)| {
        mark != "." || !is_numbering(&text[text.floor_char_boundary(at.saturating_sub(8))..at])
    });
    [text].into_iter().chain(ends.map(|(at, _)| &text[at + 1..]))
}

fn begins_with(sentence: &str, words: &[&str]) -> bool {
    let near = &sentence[..sentence.floor_char_boundary(20)];
    let first = near.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    first.is_some_and(|first| words.iter().any(|word| word.eq_ignore_ascii_case(first)))
}

/// The word that comes before the index `at`. It is empty at the start of a line or a sentence.
fn word_before(lower: &str, at: usize) -> &str {
    let before = lower[..at].trim_end_matches([' ', '_', '*', ',']);
    &before[before.trim_end_matches(|c: char| c.is_alphabetic() || c == '’').len()..]
}

/// The statement that begins `rest`: up to the end of the line, or of the quotes, braces or tags that hold it.
fn up_to_its_end(rest: &str) -> &str {
    let is_gap = |c: char| c.is_whitespace() || "*\":".contains(c);
    let rest = rest.trim_start_matches(is_gap);
    // A block of code may begin with the name of its language.
    let block =
        rest.strip_prefix("```").map(|block| block.trim_start_matches(|c: char| c.is_ascii_alphabetic()));
    let rest = block.filter(|block| block.starts_with(['\r', '\n'])).unwrap_or(rest);
    let rest = rest.trim_start_matches(|c| is_gap(c) || c == '`');
    let near = &rest[..rest.floor_char_boundary(LONGEST_STATEMENT)];
    near.split(['\n', '"', '}']).next().unwrap_or_default().split("</").next().unwrap_or_default().trim()
}

fn first_named(log: &Log, statement: &str) -> Option<String> {
    let first = mentions(statement).moves.into_iter().find(|mention| !is_history(log, mention))?;
    (!first.is_denied && !first.has_alternative).then_some(first.text)
}

/// The move that `text` names, if it names only one. A numbered line that continues the game counts as naming its
/// next move only.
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

/// A move that has a line to itself, where no other has: the first, the last, or any that bears the move's number.
fn alone_on_a_line(log: &Log, text: &str) -> Option<String> {
    let alone = |line: &str| only_named(log, line).filter(|_| !mentions(line).has_prose);
    let is_numbered = |line: &&str| {
        mentions(line).moves.iter().any(|mention| mention.half_move == Some(half_move(log.position())))
    };
    let lines: Vec<_> = text.trim().lines().collect();
    let outer = lines.first().into_iter().chain(lines.last()).copied();
    let meant = outer.chain(lines.iter().copied().filter(is_numbered)).find_map(alone)?;
    let mut others = lines.into_iter().filter_map(alone);
    others.all(|other| are_one(log.position(), &other, &meant)).then_some(meant)
}

/// Whether `mention` only repeats a move that has been played, under its number.
fn is_history(log: &Log, mention: &Mention) -> bool {
    let number = mention.half_move.and_then(|named| (named + 1).checked_sub(half_move(log.start())));
    let played = number.and_then(|number| log.get(number));
    played.is_some_and(|ply| ply.san.san.to_string() == mention.text.trim_end_matches(['+', '#']))
}

fn half_move(position: &Chess) -> usize {
    2 * (position.fullmoves().get() as usize - 1) + usize::from(position.turn().is_black())
}

/// Whether two texts name the same move, as `Nf3` and `g1f3` do.
fn are_one(position: &Chess, one: &str, other: &str) -> bool {
    one == other || read_move(position, one).is_ok_and(|played| read_move(position, other) == Ok(played))
}
