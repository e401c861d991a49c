//! The games of a file of any size, one at a time. It is cut into games by its lines first, so that a damaged game
//! costs only itself.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    mem,
};

use super::{
    LineFeeds, PgnError, Sheet,
    tokens::{result, tokenize},
};

/// The most bytes that one game, or one line, may have.
const LONGEST_GAME: usize = 8 << 20;

pub struct Entry {
    /// The game's number in the file, counted from 1.
    pub number: usize,
    /// The line on which the game begins, counted from 1. Games that only their tokens tell apart share one.
    pub line: usize,
    pub sheet: Result<Sheet, PgnError>,
}

pub struct Reader<R> {
    source: BufReader<LineFeeds<R>>,
    lines: usize,
    games: usize,
    block: LineBlock,
    ready: VecDeque<Entry>,
}

/// Lines that belong together, which is nearly always one game.
#[derive(Default)]
struct LineBlock {
    text: String,
    /// The number of the first line that is neither blank nor a remark.
    first_line: Option<usize>,
    has_moves: bool,
    has_ended: bool,
    in_comment: bool,
    after_blank: bool,
}

impl LineBlock {
    fn ends_before(&self, line: &str) -> bool {
        let Some(name) = tag_name(line) else {
            return self.has_ended && !self.in_comment && line.starts_with("1.");
        };
        // A game may have no moves at all, and then only its tags tell it from the next.
        let is_repeated = || self.text.lines().any(|earlier| tag_name(earlier.trim()) == Some(name));
        match (self.in_comment, self.has_moves) {
            (true, _) => self.after_blank,
            (false, true) => true,
            (false, false) => (self.after_blank || name == "Event") && is_repeated(),
        }
    }

    /// Where in `line` a tag begins that follows moves. Files that are joined end to end may have one game's moves
    /// and the next one's first tag on the same line.
    fn start_of_glued_tag(&self, line: &str) -> Option<usize> {
        if line.starts_with(['[', '%']) || !line.ends_with(']') {
            return None;
        }
        let (_, bracket) = scan(line, self.in_comment);
        bracket.filter(|&at| tag_name(&line[at..]).is_some())
    }

    fn add(&mut self, line: &str, number: usize) {
        self.after_blank = line.is_empty();
        if line.is_empty() || !self.in_comment && line.starts_with([';', '%']) {
            return;
        }

        self.first_line.get_or_insert(number);
        if self.in_comment || tag_name(line).is_none() {
            self.has_moves |= !self.in_comment && !line.starts_with('[');
            self.has_ended = line.rsplit(' ').next().and_then(result).is_some();
            (self.in_comment, _) = scan(line, self.in_comment);
        }
        if self.text.len() <= LONGEST_GAME {
            self.text.extend([line, "\n"]);
        }
    }
}

/// Reads a line of moves. Gives whether a comment is open at its end, and where its first `[` outside comments is.
fn scan(line: &str, mut in_comment: bool) -> (bool, Option<usize>) {
    let mut bracket = None;
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'{' | b'}' => in_comment = byte == b'{',
            b';' if !in_comment => break,
            b'[' if !in_comment => bracket = bracket.or(Some(at)),
            _ => {}
        }
    }
    (in_comment, bracket)
}

fn trimmed(line: &str) -> &str {
    line.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}')
}

fn tag_name(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(name)
}

impl<R: Read> Reader<R> {
    /// Reads games from `source`, which must be UTF-8.
    pub fn new(source: R) -> Self {
        Self {
            source: BufReader::new(LineFeeds::new(source)),
            lines: 0,
            games: 0,
            block: LineBlock::default(),
            ready: VecDeque::new(),
        }
    }

    /// Reads one line, and tells whether there was one to read.
    fn read_line(&mut self, buffer: &mut String) -> io::Result<bool> {
        buffer.clear();
        let length = self.source.by_ref().take(LONGEST_GAME as u64).read_line(buffer)?;
        self.lines += 1;
        if length == LONGEST_GAME {
            let fault = format!("line {} is longer than {} MiB", self.lines, LONGEST_GAME >> 20);
            return Err(io::Error::other(fault));
        }
        if length == 0 {
            self.end_block();
            return Ok(false);
        }

        let line = trimmed(buffer);
        match self.block.start_of_glued_tag(line) {
            Some(at) => {
                self.add_line(trimmed(&line[..at]));
                self.add_line(&line[at..]);
            }
            None => self.add_line(line),
        }
        Ok(true)
    }

    fn add_line(&mut self, line: &str) {
        if self.block.ends_before(line) {
            self.end_block();
        }
        self.block.add(line, self.lines);
    }

    fn end_block(&mut self) {
        let LineBlock { text, first_line, .. } = &mem::take(&mut self.block);
        let tokens = if text.len() > LONGEST_GAME { Err(PgnError::TooLong) } else { tokenize(text) };
        let sheets: Vec<Result<Sheet, PgnError>> = match tokens {
            Ok(tokens) => Sheet::split(tokens).into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        };
        for sheet in sheets {
            self.games += 1;
            self.ready.push_back(Entry { number: self.games, line: first_line.unwrap_or(1), sheet });
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut buffer = String::new();
        while self.ready.is_empty() {
            match self.read_line(&mut buffer) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
