//! A line of an EPD file: a position, and operations such as `bm Ra8#;`.

use shakmaty::Chess;

use crate::{FenError, Variant, read_fen_as};

/// The standard's opcodes that cannot be taken for a move. One of them ends an operation that lacks its semicolon.
const OPCODES: [&str; 17] = [
    "acd", "acn", "acs", "am", "bm", "c0", "c9", "ce", "dm", "eco", "fmvn", "hmvc", "id", "nic", "pm", "pv",
    "sm",
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Semicolon,
}

/// Reads the position of an EPD line, whose operations may stand in place of a FEN's two counters.
pub fn read_epd(line: &str, variant: Variant) -> Result<Chess, FenError> {
    let is_number = |field: &&str| field.parse::<u32>().is_ok();
    let mut words = line.split([' ', '\t', ';']).filter(|field| !field.is_empty());
    let mut fields: Vec<_> = words.by_ref().take(4).collect();
    if fields.len() == 4 {
        let mut counters = words.take_while(is_number);
        for (opcode, usual) in [("hmvc", "0"), ("fmvn", "1")] {
            let stated = epd_operands(line, opcode).first().copied().filter(is_number);
            fields.push(counters.next().or(stated).unwrap_or(usual));
        }
    }
    read_fen_as(&fields.join(" "), variant)
}

/// The operands of `opcode`, without their quotes. There are none if the line lacks that operation.
pub fn epd_operands<'a>(line: &'a str, opcode: &str) -> Vec<&'a str> {
    let tokens = tokens(line);
    let mut rest = tokens.into_iter().skip_while(|&token| token != Token::Word(opcode)).skip(1).peekable();
    let mut operands = Vec::new();
    while let Some(token) = rest.next() {
        // `c1` is a pawn's move, but before a quoted text it is a comment's opcode.
        let is_before_a_text = matches!(rest.peek(), Some(Token::Quoted(_)));
        match token {
            Token::Semicolon => break,
            Token::Word(word) if is_before_a_text || OPCODES.contains(&word) => break,
            Token::Word(operand) | Token::Quoted(operand) => operands.push(operand),
        }
    }
    operands
}

fn tokens(line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for (index, part) in line.split(['"', '“', '”']).enumerate() {
        if index % 2 == 1 {
            tokens.push(Token::Quoted(part));
            continue;
        }
        for operation in part.split_inclusive(';') {
            tokens.extend(operation.trim_end_matches(';').split_whitespace().map(Token::Word));
            if operation.ends_with(';') {
                tokens.push(Token::Semicolon);
            }
        }
    }
    tokens
}
