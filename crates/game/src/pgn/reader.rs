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
    /// Both count from 1.
    pub number: usize,
    pub line: usize,
    pub sheet: Result<Sheet, PgnError>,
}

pub struct Reader<R> {
    source: BufReader<LineFeeds<R>>,
    lines: usize,
    games: usize,
    block: Block,
    ready: VecDeque<Entry>,
}

/// Lines that belong together, which is nearly always one game.
#[derive(Default)]
struct Block {
    text: String,
    /// The first that is neither blank nor a remark.
    first_line: Option<usize>,
    has_moves: bool,
    has_ended: bool,
    in_comment: bool,
    after_blank: bool,
}

impl Block {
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

    fn add(&mut self, line: &str, number: usize) {
        self.after_blank = line.is_empty();
        if line.is_empty() || !self.in_comment && line.starts_with([';', '%']) {
            return;
        }
        self.first_line.get_or_insert(number);
        if self.in_comment || tag_name(line).is_none() {
            self.has_moves |= !self.in_comment && !line.starts_with('[');
            self.has_ended = line.rsplit(' ').next().and_then(result).is_some();
            for byte in line.bytes() {
                match byte {
                    b'{' | b'}' => self.in_comment = byte == b'{',
                    b';' if !self.in_comment => break,
                    _ => {}
                }
            }
        }
        if self.text.len() <= LONGEST_GAME {
            self.text.extend([line, "\n"]);
        }
    }
}

fn tag_name(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(name)
}

impl<R: Read> Reader<R> {
    /// `source` is UTF-8.
    pub fn new(source: R) -> Self {
        Self {
            source: BufReader::new(LineFeeds::new(source)),
            lines: 0,
            games: 0,
            block: Block::default(),
            ready: VecDeque::new(),
        }
    }

    fn read_block(&mut self) -> io::Result<bool> {
        let mut buffer = String::new();
        loop {
            buffer.clear();
            let length = self.source.by_ref().take(LONGEST_GAME as u64).read_line(&mut buffer)?;
            if length == LONGEST_GAME {
                return Err(io::Error::other(format!(
                    "line {} is longer than {} MiB",
                    self.lines + 1,
                    LONGEST_GAME >> 20
                )));
            }
            let line = buffer.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let ended = (length == 0 || self.block.ends_before(line)).then(|| mem::take(&mut self.block));
            self.lines += 1;
            self.block.add(line, self.lines);
            if let Some(block) = ended {
                self.take_games(&block);
                return Ok(length > 0);
            }
        }
    }

    fn take_games(&mut self, Block { text, first_line, .. }: &Block) {
        let tokens = if text.len() > LONGEST_GAME { Err(PgnError::TooLong) } else { tokenize(text) };
        let sheets = tokens.map_or_else(
            |error| vec![Err(error)],
            |tokens| Sheet::split(tokens).into_iter().map(Ok).collect(),
        );
        for sheet in sheets {
            self.games += 1;
            self.ready.push_back(Entry { number: self.games, line: first_line.unwrap_or(1), sheet });
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.read_block() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
