//! Finding the moves that a text names, in notation or in words. Whether they are legal plays no part.

use shakmaty::{Role, Square};

use super::{pattern::MoveReadings, role_name};

/// A square after one of these words is a place, and not a pawn's move.
const BEFORE_A_PLACE: [&str; 19] = [
    "the",
    "against",
    "of",
    "attack",
    "attacks",
    "attacking",
    "control",
    "controls",
    "controlling",
    "defend",
    "defends",
    "defending",
    "protect",
    "protects",
    "protecting",
    "supports",
    "supporting",
    "targets",
    "targeting",
];
const DENIALS: [&str; 10] =
    ["not", "cannot", "can't", "don't", "won't", "shouldn't", "never", "avoid", "than", "illegal"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// The move, in the form that [`super::read_move`] takes.
    pub text: String,
    /// The move's place in the game, if it is in a numbered line. It counts from 0 for White's first move.
    pub half_move: Option<usize>,
    /// Whether the sentence rejects the move, as in "not Nf3".
    pub is_denied: bool,
    /// Whether the next word is "or".
    pub has_alternative: bool,
}

#[derive(Default)]
pub struct Mentions {
    pub moves: Vec<Mention>,
    /// Whether the text has words that are neither moves nor their numbers.
    pub has_prose: bool,
}

struct Word {
    text: String,
    lower: String,
    /// The half-move that a number before the word, as in `2...`, stands for.
    half_move: Option<usize>,
    ends_sentence: bool,
}

/// What a sentence has said so far.
#[derive(Default)]
struct Sentence {
    role: Option<Role>,
    origin: Option<Square>,
    is_denied: bool,
    named_a_place: bool,
}

pub fn mentions(text: &str) -> Mentions {
    let words = words(text);
    let mut found = Mentions::default();
    let mut sentence = Sentence::default();
    let mut half_move = None;
    for (index, word) in words.iter().enumerate() {
        let neighbour = |step: isize| {
            let other = index.checked_add_signed(step).filter(|&other| other < words.len());
            let is_joined = |&other: &usize| {
                words[other.min(index)..other.max(index)].iter().all(|word| !word.ends_sentence)
            };
            other.filter(is_joined).map_or("", |other| words[other].lower.as_str())
        };

        half_move = word.half_move.or(half_move);
        if let Some(text) = sentence.read(word, neighbour) {
            let has_alternative = neighbour(1) == "or";
            found.moves.push(Mention { text, half_move, is_denied: sentence.is_denied, has_alternative });
            half_move = half_move.map(|number| number + 1);
        } else if !word.text.is_empty() {
            found.has_prose = true;
            half_move = None;
        }
        if word.ends_sentence {
            sentence = Sentence::default();
        }
    }
    found
}

fn words(text: &str) -> Vec<Word> {
    let is_gap = |c: char| c.is_whitespace() || ",;()[]{}<>\"“”*`_$\\|".contains(c);
    let pieces =
        text.lines().flat_map(|line| line.split(is_gap).filter(|piece| !piece.is_empty()).chain(["."]));
    let mut words = Vec::<Word>::new();
    for piece in pieces.flat_map(apart_at_a_dash).filter(|&piece| piece != "=") {
        let word = Word::new(piece);
        match words.last_mut() {
            Some(last) if last.goes_on_with(&word) => {
                let text = format!("{}{}", last.text, word.text);
                *last = Word { lower: text.to_lowercase(), text, half_move: last.half_move, ..word };
            }
            _ => words.push(word),
        }
    }
    words
}

/// Splits `piece` at its long dashes, unless it is one move.
fn apart_at_a_dash(piece: &str) -> impl Iterator<Item = &str> {
    let is_one_move = MoveReadings::of(piece).is_some();
    piece.split(move |c| !is_one_move && "–—".contains(c))
}

impl Word {
    /// Whether this word and `next` are one move: a piece's letter belongs to the square beside it, as in `**N**f3`
    /// or `bxa8(Q)`.
    fn goes_on_with(&self, next: &Self) -> bool {
        let is_letter = |word: &Self| ["K", "Q", "R", "B", "N"].contains(&word.text.as_str());
        let is_pawns_last_step = self.text.starts_with(char::is_lowercase) && self.text.ends_with(['1', '8']);
        let may_belong = is_letter(self) && next.text.starts_with(char::is_lowercase)
            || is_pawns_last_step && is_letter(next);
        may_belong
            && !self.ends_sentence
            && MoveReadings::of(&format!("{}{}", self.text, next.text)).is_some()
    }

    fn new(piece: &str) -> Self {
        let (digits, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len()));
        let is_numbering = rest.is_empty() || rest.starts_with(['.', '…']);
        let number = digits.parse::<u16>().ok().filter(|&number| number > 0 && is_numbering);
        let half_move = number.map(|number| {
            2 * usize::from(number - 1) + usize::from(rest.starts_with('…') || rest.starts_with(".."))
        });

        let text = if number.is_some() { rest } else { piece }.trim_matches(|c| ".…!?:'‘’#-–—".contains(c));
        let ends_sentence = piece.ends_with(['.', '!', '?']) && !(number.is_some() && text.is_empty());
        Self { text: text.into(), lower: text.to_lowercase().replace('’', "'"), half_move, ends_sentence }
    }
}

impl Sentence {
    /// Takes in `word`, and gives the move that ends with it, if any. `neighbour` gives the word at an offset from it.
    fn read<'a>(&mut self, word: &Word, neighbour: impl Fn(isize) -> &'a str) -> Option<String> {
        self.is_denied |= DENIALS.contains(&word.lower.as_str());
        if let Some(role) = role_named(&word.lower) {
            self.role = Some(role);
            self.origin = None;
        }
        if let Ok(square) = word.lower.parse() {
            return self.read_square(square, neighbour);
        }

        let is_notation =
            word.text.contains(|c: char| c.is_ascii_digit() || c == '-' || ('‐'..='―').contains(&c));
        match (word.lower.as_str(), neighbour(1)) {
            ("castle" | "castles", "kingside" | "king-side" | "short") => Some("O-O".into()),
            ("castle" | "castles", "queenside" | "queen-side" | "long") => Some("O-O-O".into()),
            _ if is_notation && MoveReadings::of(&word.text).is_some() => Some(word.text.clone()),
            _ => None,
        }
    }

    fn read_square<'a>(&mut self, square: Square, neighbour: impl Fn(isize) -> &'a str) -> Option<String> {
        let takes = |word| ["takes", "captures", "take", "capture", "x"].contains(&word);
        let before = neighbour(-1);
        let after = neighbour(1);

        let is_capture = takes(before) || (before == "on" && takes(neighbour(-2)));
        if is_capture || before == "to" || (role_named(before).is_some() && after != "to" && !takes(after)) {
            let role = self.role.map(|role| role.upper_char().to_string()).filter(|letter| letter != "P");
            let origin = self.origin.take().map(|origin| origin.to_string());
            let cross = if is_capture { "x" } else { "" };
            return Some(format!(
                "{}{}{cross}{square}",
                role.unwrap_or_default(),
                origin.unwrap_or_default()
            ));
        }

        let leads_on = (after == "to" || takes(after)) && neighbour(2).parse::<Square>().is_ok();
        if leads_on || ["from", "on", "at"].contains(&before) {
            self.origin = Some(square);
            return None;
        }

        self.named_a_place = BEFORE_A_PLACE.contains(&before)
            || (before == "and" && self.named_a_place)
            || ["square", "squares"].contains(&after)
            || role_named(after).is_some();
        // The piece may be named after the square, as in "f3 with the knight".
        let mover =
            [2, 3].into_iter().find_map(|step| role_named(neighbour(step))).filter(|_| after == "with");
        let letter = mover.filter(|&role| role != Role::Pawn).map(Role::upper_char);
        (!self.named_a_place).then(|| format!("{}{square}", String::from_iter(letter)))
    }
}

fn role_named(word: &str) -> Option<Role> {
    Role::ALL.into_iter().find(|&role| role_name(role) == word)
}
