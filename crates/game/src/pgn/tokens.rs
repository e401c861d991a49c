//! Splitting PGN into its parts.

use super::{Glyph, PgnError, glyphs::without_verdict};

const QUOTES: [char; 3] = ['"', '“', '”'];

pub enum Token<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    Move(&'a str),
    Comment(&'a str),
    /// The move number 1.
    MoveOne,
    Result(&'static str),
    Glyph(Glyph),
    VariationBegins,
    VariationEnds,
}

/// The tokens of the main line of `text`. Variations and annotations are passed over.
pub fn tokenize(text: &str) -> Result<Vec<Token<'_>>, PgnError> {
    scan(text, false)
}

pub fn tokenize_with_variations(text: &str) -> Result<Vec<Token<'_>>, PgnError> {
    scan(text, true)
}

fn scan(text: &str, is_whole: bool) -> Result<Vec<Token<'_>>, PgnError> {
    let mut tokens = Vec::new();
    let mut variations = 0_usize;
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
        let Some(first) = rest.chars().next() else {
            return if variations == 0 { Ok(tokens) } else { Err(PgnError::Unbalanced('(')) };
        };
        let (token, length) = match first {
            '{' => {
                let end = rest.find('}').ok_or(PgnError::Unbalanced('{'))?;
                (Some(Token::Comment(&rest[1..end])), end + 1)
            }
            ';' | '%' => {
                let end = rest.find(['\n', '\r']).unwrap_or(rest.len());
                ((first == ';').then(|| Token::Comment(&rest[1..end])), end)
            }
            '[' => tag(rest).map(|(tag, length)| (Some(tag), length)).ok_or(PgnError::Unbalanced('['))?,
            '(' => {
                variations += 1;
                (Some(Token::VariationBegins), 1)
            }
            ')' => {
                variations = variations.checked_sub(1).ok_or(PgnError::Unbalanced(')'))?;
                (Some(Token::VariationEnds), 1)
            }
            '}' => return Err(PgnError::Unbalanced('}')),
            _ => word(rest),
        };

        if let Some(token) = token {
            let is_main_line = variations == 0 && !matches!(token, Token::Glyph(_) | Token::VariationEnds);
            if is_whole || is_main_line {
                tokens.push(token);
            }
        }
        rest = &rest[length..];
    }
}

/// Reads `[Name "value"]`, where the value may hold brackets and escaped quotes.
fn tag(text: &str) -> Option<(Token<'_>, usize)> {
    let bracket = text.find([']', '\n', '\r']).filter(|&end| text[end..].starts_with(']'))?;
    let opening = text[..bracket].find(QUOTES).filter(|&at| !text[..at].ends_with('\\'));
    let end = opening.and_then(|at| Some(at + bracket_after_value(&text[at..])?)).unwrap_or(bracket);
    let (name, value) = text[1..end].trim().split_once(char::is_whitespace).unwrap_or_default();
    let value = value.trim().trim_start_matches(QUOTES);
    Some((Token::Tag { name, value: value.strip_suffix(QUOTES).unwrap_or(value) }, end + 1))
}

/// The index of the `]` that follows the quoted value with which `text` begins. The search ends at the next quote,
/// so a long line of tags takes linear time.
fn bracket_after_value(text: &str) -> Option<usize> {
    let closers = if text.starts_with('"') { &['"'][..] } else { &QUOTES };
    let mut is_escaped = false;
    let (end, _) = text.char_indices().skip(1).find(|(_, c)| {
        let ends = matches!(c, '\n' | '\r') || (!is_escaped && closers.contains(c));
        is_escaped = !is_escaped && *c == '\\';
        ends
    })?;
    let rest = text[end..].strip_prefix(closers)?.trim_start_matches([' ', '\t']);
    rest.starts_with(']').then_some(text.len() - rest.len())
}

fn word(text: &str) -> (Option<Token<'_>>, usize) {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.starts_with(['.', '…']) {
        // "1.e4": the move is read on the next round.
        let token = text.starts_with("1.").then_some(Token::MoveOne);
        let length = text.len() - after_number.trim_start_matches(['.', '…']).len();
        return (token, length);
    }

    let ends_word = |c: char| {
        matches!(c, '{' | '}' | '(' | ')' | '[' | ';' | '$' | ',') || c.is_whitespace() || c.is_control()
    };
    let first = text.chars().next().map_or(0, char::len_utf8);
    let word = &text[..text[first..].find(ends_word).map_or(text.len(), |at| first + at)];
    // "Qh4#0-1": the result is read on the next round.
    let word = match word.rfind(['#', '+']) {
        Some(at) if result(&word[at + 1..]).is_some() => &word[..=at],
        _ => word,
    };

    let token = match word.trim_end_matches('.') {
        mark if let Some(result) = result(mark) => Some(Token::Result(result)),
        "--" | "0000" => Some(Token::Move(word)),
        "e.p" | "ep" => None,
        mark if let Some(glyph) = Glyph::read(mark) => Some(Token::Glyph(glyph)),
        mark if mark.starts_with('$') || !mark.contains(char::is_alphanumeric) => None,
        _ if word.bytes().all(|byte| byte.is_ascii_digit()) => None,
        _ => {
            // A glued verdict is read on the next round.
            let bare = without_verdict(word);
            return (Some(Token::Move(bare.trim_start_matches(','))), bare.len());
        }
    };
    (token, word.len())
}

/// The game result that `word` gives, if any, in its usual spelling. `word` may have any kind of dash.
pub fn result(word: &str) -> Option<&'static str> {
    if !word.starts_with(['1', '0', '½', '*']) {
        return None;
    }
    match word.split_once(['-', '–', '—']).unwrap_or((word, "")) {
        ("1", "0") => Some("1-0"),
        ("0", "1") => Some("0-1"),
        ("1/2", "1/2" | "") | ("½", "½") => Some("1/2-1/2"),
        ("*", "") => Some("*"),
        _ => None,
    }
}
