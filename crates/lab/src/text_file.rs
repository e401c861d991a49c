//! A file of positions or games, whose first lines tell what it holds.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use game::pgn::LineFeeds;

/// A title and a few more lines may stand before the first position.
const MOST_LINES_OF_A_HEAD: usize = 10;

pub struct TextFile<R> {
    head: String,
    is_epd: bool,
    rest: BufReader<LineFeeds<R>>,
}

impl<R: Read> TextFile<R> {
    pub fn new(source: R) -> io::Result<Self> {
        let mut file =
            Self { head: String::new(), is_epd: false, rest: BufReader::new(LineFeeds::new(source)) };
        let mut lines = 0;
        while lines < MOST_LINES_OF_A_HEAD && file.rest.read_line(&mut file.head)? > 0 {
            let line = file.head.lines().next_back().unwrap_or_default();
            if is_remark(line) {
                continue;
            }
            file.is_epd = opens_with_a_position(line);
            if file.is_epd || is_of_pgn_or_csv(line) {
                break;
            }
            lines += 1;
        }
        Ok(file)
    }

    /// The lines that told what the file holds, without remarks.
    pub fn head(&self) -> String {
        self.head.lines().filter(|line| !is_remark(line)).collect()
    }

    pub fn is_epd(&self) -> bool {
        self.is_epd
    }

    pub fn whole(self) -> impl BufRead {
        Cursor::new(self.head).chain(self.rest)
    }

    /// The file's lines, each with its number, without blank lines and remarks.
    pub fn lines(self) -> impl Iterator<Item = io::Result<(usize, String)>> {
        let numbered =
            (1..).zip(self.whole().lines()).filter(|(_, line)| !line.as_deref().is_ok_and(is_remark));
        numbered.map(|(number, line)| Ok((number, line?)))
    }
}

fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// Whether the line begins with a FEN. Only a position has ranks between slashes.
fn opens_with_a_position(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    word.matches('/').count() > 2 && !word.contains(['[', ',', ';', ':'])
}

/// Whether the line shows the file to be PGN or CSV. A comment in PGN, and a row under a header, may open with a
/// position too.
fn is_of_pgn_or_csv(line: &str) -> bool {
    let is_header =
        line.split([',', ';', '\t']).any(|cell| cell.trim_matches([' ', '"']).eq_ignore_ascii_case("FEN"));
    is_header || line.trim_start().starts_with('[') || line.contains('{')
}
