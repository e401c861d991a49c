//! A file of positions or games, whose first line tells what it holds.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use game::pgn::LineFeeds;

pub struct TextFile<R> {
    head: String,
    rest: BufReader<LineFeeds<R>>,
}

impl<R: Read> TextFile<R> {
    pub fn new(source: R) -> io::Result<Self> {
        let (mut rest, mut head) = (BufReader::new(LineFeeds::new(source)), String::new());
        while head.lines().next_back().is_none_or(is_remark) && rest.read_line(&mut head)? > 0 {}
        Ok(Self { head, rest })
    }

    /// The first that is neither blank nor a remark.
    pub fn first_line(&self) -> &str {
        self.head.lines().next_back().unwrap_or_default()
    }

    /// Only a position opens with ranks between slashes.
    pub fn is_epd(&self) -> bool {
        let word = self.first_line().split_whitespace().next().unwrap_or_default();
        word.matches('/').count() > 2 && !word.contains(['[', ',', ';'])
    }

    pub fn whole(self) -> impl BufRead {
        Cursor::new(self.head).chain(self.rest)
    }

    /// Each with its number, and without blank lines and remarks.
    pub fn lines(self) -> impl Iterator<Item = io::Result<(usize, String)>> {
        let numbered =
            (1..).zip(self.whole().lines()).filter(|(_, line)| !line.as_deref().is_ok_and(is_remark));
        numbered.map(|(number, line)| Ok((number, line?)))
    }
}

fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}
