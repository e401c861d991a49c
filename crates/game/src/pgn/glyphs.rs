//! Annotation glyphs, as `$2` or `$16`, and the signs that people write for them.

/// Each glyph's number and its signs. The first sign is the one that is shown.
const SIGNS: [(u8, &[&str]); 25] = [
    (1, &["!"]),
    (2, &["?"]),
    (3, &["!!"]),
    (4, &["??"]),
    (5, &["!?"]),
    (6, &["?!"]),
    (7, &["□"]),
    (10, &["="]),
    (13, &["∞"]),
    (14, &["⩲", "+=", "+/="]),
    (15, &["⩱", "=+", "=/+"]),
    (16, &["±", "+/-", "+/−"]),
    (17, &["∓", "-/+", "−/+"]),
    (18, &["+−", "+-"]),
    (19, &["−+", "-+"]),
    (22, &["⨀"]),
    (23, &["⨀"]),
    (32, &["⟳"]),
    (36, &["↑"]),
    (37, &["↑"]),
    (40, &["→"]),
    (41, &["→"]),
    (44, &["=/∞", "=∞"]),
    (132, &["⇆"]),
    (146, &["N", "TN"]),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glyph(pub u8);

impl Glyph {
    /// Reads a glyph from its number, as `$16`, or from a sign such as `±`.
    pub fn read(text: &str) -> Option<Self> {
        match text.strip_prefix('$') {
            Some(number) => number.parse().ok().map(Self),
            None if is_plain_move(text) => None,
            None => SIGNS.iter().find(|(_, signs)| signs.contains(&text)).map(|&(number, _)| Self(number)),
        }
    }

    /// The sign that is shown for this glyph, or its number if it has no common sign.
    pub fn sign(self) -> String {
        let known = SIGNS.iter().find(|&&(number, _)| number == self.0);
        known.map_or_else(|| format!("${}", self.0), |(_, signs)| signs[0].into())
    }

    /// Whether this glyph judges a move, as the first six do. The others judge a position.
    pub fn judges_the_move(self) -> bool {
        (1..=6).contains(&self.0)
    }

    pub fn is_mistake(self) -> bool {
        matches!(self.0, 2 | 4)
    }
}

/// `word` without the verdict on the position that is glued to its end, as in `c4+/=`.
pub(super) fn without_verdict(word: &str) -> &str {
    if is_plain_move(word) {
        return word;
    }
    let verdicts = SIGNS.iter().filter(|&&(number, _)| !Glyph(number).judges_the_move());
    // A letter at a move's end names the piece of a promotion.
    let signs = verdicts.flat_map(|(_, signs)| *signs).filter(|sign| !sign.contains(char::is_alphabetic));
    let moves = signs.filter_map(|sign| word.strip_suffix(sign));
    moves.min_by_key(|rest| rest.len()).unwrap_or(word)
}

/// Whether `word` ends in a rank, with a check at most. No sign ends so, and nearly every word of a PGN does, which
/// spares them the search of [`SIGNS`].
fn is_plain_move(word: &str) -> bool {
    word.strip_suffix('+').unwrap_or(word).ends_with(|last: char| last.is_ascii_digit())
}
