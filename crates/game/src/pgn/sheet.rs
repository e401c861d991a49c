//! A game as it is written down, before its moves are played.

use std::ops::Range;

use super::tokens::Token;

#[derive(Debug, Clone, Default)]
pub struct Sheet {
    /// The tags, as names and values.
    pub tags: Vec<(String, String)>,
    /// The result that closes the moves, as `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: Option<&'static str>,
    /// Each move and then its comments.
    text: String,
    moves: Vec<Range<usize>>,
}

impl Sheet {
    /// Splits tokens into games. A game ends at its result or, where that is left out, when tags or move numbers
    /// begin again.
    pub(super) fn split(tokens: Vec<Token>) -> Vec<Self> {
        let mut sheets = Vec::<Self>::new();
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            let begins = match (&token, sheets.last()) {
                (Token::Comment(_) | Token::Glyph(_) | Token::VariationBegins | Token::VariationEnds, _)
                | (Token::Result(_), Some(_)) => false,
                (_, None) => true,
                (Token::Tag { name, .. }, Some(last)) => {
                    last.result.is_some()
                        || !last.moves.is_empty()
                        || last.ends_before_tag(name, tokens.as_slice())
                }
                (Token::MoveOne, Some(last)) => last.result.is_some() || last.moves.len() >= 2,
                (Token::Move(_), Some(last)) => last.result.is_some(),
            };
            if begins {
                sheets.push(Self::default());
            }
            if let Some(sheet) = sheets.last_mut() {
                sheet.add(token);
            }
        }
        sheets
    }

    /// Whether the tag `name` begins another game, though this one has had only tags. Some programs write a tag twice
    /// in one game, so a repeated tag begins another only if a player is about to be named again.
    fn ends_before_tag(&self, name: &str, following: &[Token]) -> bool {
        const MOST_TAGS_AHEAD: usize = 50;
        let is_player = |name: &&str| ["White", "Black"].iter().any(|side| side.eq_ignore_ascii_case(name));
        let tag_name = |token| if let &Token::Tag { name, .. } = token { Some(name) } else { None };
        let ahead = following.iter().map_while(tag_name).take(MOST_TAGS_AHEAD);
        let next_player = [name].into_iter().chain(ahead).find(is_player);
        next_player.is_some_and(|player| self.tag(player).is_some()) && self.tag(name).is_some()
    }

    pub(super) fn add(&mut self, token: Token) {
        match token {
            Token::Tag { name, value } => self.tags.push((name.into(), unescape(value))),
            Token::Move(typed) => {
                self.moves.push(self.text.len()..self.text.len() + typed.len());
                self.text.push_str(typed);
            }
            Token::Comment(comment) => self.text.extend([comment, " "]),
            Token::Result(result) => self.result = Some(result),
            Token::MoveOne | Token::Glyph(_) | Token::VariationBegins | Token::VariationEnds => {}
        }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Each move as it was typed, with its comments.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.moves.iter().enumerate().map(|(index, typed)| {
            let end = self.moves.get(index + 1).map_or(self.text.len(), |next| next.start);
            (&self.text[typed.clone()], &self.text[typed.end..end])
        })
    }
}

fn unescape(value: &str) -> String {
    if !value.contains('\\') {
        return value.into();
    }
    value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join(r"\")
}
