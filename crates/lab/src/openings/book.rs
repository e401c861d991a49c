//! Openings from a file.

use std::io::{self, BufRead, BufReader, Read};

use game::{
    Game, Moment, Seat, Setup,
    notation::uci,
    pgn::{Entry, Imported, LineFeeds, Reader},
    read_epd, write_fen,
};
use players::LineDigest;
use shakmaty::ByColor;

/// The longest match has as many pairs.
const MOST_KEPT: usize = 50_000;

/// Never empty.
#[derive(Debug, Clone)]
pub struct Book {
    openings: Vec<Imported>,
    size: usize,
    digest: String,
}

/// Where it stands, and the opening or what is wrong with it.
type Found = io::Result<(String, Result<Imported, String>)>;

impl Book {
    /// EPD or FEN, a position to a line, or else PGN. `skipped` hears of each entry that cannot be played.
    pub fn read(source: impl Read, skipped: impl FnMut(String)) -> io::Result<Self> {
        let (mut source, mut head) = (BufReader::new(LineFeeds::new(source)), String::new());
        let is_remark = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
        while head.lines().next_back().is_none_or(is_remark) && source.read_line(&mut head)? > 0 {}
        let first_word =
            head.lines().next_back().and_then(|line| line.split_whitespace().next()).unwrap_or_default();
        let (is_epd, source) = (
            first_word.matches('/').count() > 2 && !first_word.starts_with('['),
            head.as_bytes().chain(source),
        );
        if is_epd {
            let position = |(number, line): (usize, io::Result<String>)| {
                let start = read_epd(line?.trim()).map_err(|error| error.to_string());
                Ok((format!("line {number}"), start.map(|start| Imported { start, ..Imported::default() })))
            };
            let lines = (1..).zip(source.lines()).filter(|(_, line)| !line.as_deref().is_ok_and(is_remark));
            return Self::new(lines.map(position), skipped);
        }
        let game = |Entry { number, line, sheet }| {
            (
                format!("game {number}, line {line}"),
                sheet.and_then(|sheet| sheet.play()).map_err(|error| error.to_string()),
            )
        };
        Self::new(Reader::new(source).map(|entry| entry.map(game)), skipped)
    }

    fn new(entries: impl Iterator<Item = Found>, mut skipped: impl FnMut(String)) -> io::Result<Self> {
        let playable = |opening: Imported| match unplayed(&opening).finished() {
            Some(finished) => Err(format!("the game is already over ({})", finished.cause())),
            None => Ok(Imported { comments: Vec::new(), tags: Vec::new(), ..opening }),
        };
        let (mut openings, mut size, mut digest) = (Vec::new(), 0, LineDigest::default());
        for entry in entries {
            let (place, opening) = entry?;
            match opening.and_then(playable) {
                Ok(opening) => {
                    digest.add(
                        &(write_fen(&opening.start)
                            + &opening
                                .moves
                                .iter()
                                .map(|&played| uci(&opening.start, played))
                                .collect::<String>()),
                    );
                    size += 1;
                    openings.extend((size <= MOST_KEPT).then_some(opening));
                }
                Err(fault) => skipped(format!("{place}: {fault}")),
            }
        }
        if size == 0 {
            Err(io::Error::other("it holds no opening"))
        } else {
            Ok(Self { openings, size, digest: digest.finish() })
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The same for the same openings, however they were saved.
    pub fn digest(&self) -> String {
        self.digest.clone()
    }

    pub(super) fn most_plies(&self) -> usize {
        self.openings.iter().map(|opening| opening.moves.len()).max().unwrap_or(0)
    }

    /// In the file's order, and round again when it runs out.
    pub(super) fn opening(&self, pair: u32) -> Imported {
        self.openings[(pair as usize - 1) % self.openings.len()].clone()
    }
}

/// A game that has come as far as `line`, with no one at the table.
pub fn unplayed(line: &Imported) -> Game {
    let blank = Setup::new(ByColor::new_with(|_| Seat::agent()));
    let setup =
        Setup { start: line.start.clone(), opening: line.moves.clone(), max_plies: usize::MAX, ..blank };
    Game::new(setup, Moment::default())
}
