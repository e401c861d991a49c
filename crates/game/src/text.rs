//! Free text from players, made safe to store and to show.

use std::{fmt, ops::Deref};

use unicode_segmentation::UnicodeSegmentation;

/// One non-empty line of at most `LIMIT` characters, free of control characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text<const LIMIT: usize>(Box<str>);

pub type Name = Text<40>;
pub type Chat = Text<240>;
pub type Reasoning = Text<1000>;

impl<const LIMIT: usize> Text<LIMIT> {
    pub const LIMIT: usize = LIMIT;

    /// Tidies `raw` and cuts it between two symbols. Gives `None` if nothing is left.
    pub fn new(raw: &str) -> Option<Self> {
        let printable: String = raw.chars().filter(|c| c.is_whitespace() || !c.is_control()).collect();
        let line = printable.split_whitespace().collect::<Vec<_>>().join(" ");
        let kept = head(&line, LIMIT).trim_end();
        (!kept.is_empty()).then(|| Self(kept.into()))
    }
}

impl<const LIMIT: usize> Deref for Text<LIMIT> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const LIMIT: usize> fmt::Display for Text<LIMIT> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

/// The longest run of whole symbols that has at most `limit` characters.
fn head(text: &str, limit: usize) -> &str {
    let Some((overflow, _)) = text.char_indices().nth(limit) else { return text };
    let starts = text.grapheme_indices(true).map(|(start, _)| start);
    &text[..starts.take_while(|&start| start <= overflow).last().unwrap_or(0)]
}

/// "1 game" or "2 games", for a noun whose plural ends in s.
pub fn counted(number: impl std::fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
