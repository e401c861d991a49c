//! Openings from a file.

use std::{
    io::{self, Read},
    sync::Arc,
};

use game::{
    FenError, Game, Moment, Seat, Setup, Variant,
    notation::uci,
    pgn::{Entry, Imported, PgnError, Reader},
    read_epd, read_fen_as, write_fen,
};
use jev::play::seeded_rng;
use players::LineDigest;
use rand::Rng;
use shakmaty::{ByColor, Chess, Move, Position, uci::UciMove};
use store::RunChange;

use crate::{selection::SmallestByKey, text_file::TextFile};

/// The most openings that are kept of a file. The longest match has as many pairs.
const MOST_KEPT: usize = 50_000;

/// The openings of a file. A book is never empty.
#[derive(Debug, Clone)]
pub struct Book {
    openings: Arc<[(Chess, Vec<Move>)]>,
    size: usize,
    digest: String,
}

/// How a file's openings are to be taken.
#[derive(Debug, Clone, Copy)]
pub struct BookTerms {
    pub variant: Variant,
    /// The seed that shuffles the openings. Without one, they come in the file's order.
    pub shuffled_by: Option<u64>,
    pub plies: Option<usize>,
    /// How many openings are moved from the beginning of the book to its end.
    pub skipped: usize,
}

/// An entry's place in its file, and its opening or what is wrong with it.
type BookEntry = io::Result<(String, Result<Imported, OpeningError>)>;

enum OpeningError {
    Chess960,
    Other(String),
}

impl From<PgnError> for OpeningError {
    fn from(error: PgnError) -> Self {
        match error {
            PgnError::Fen(FenError::Chess960) => Self::Chess960,
            PgnError::Fen(error) => Self::Other(error.to_string()),
            error => Self::Other(error.to_string()),
        }
    }
}

const NEEDS_VARIANT: &str = "of Chess960, which takes --variant chess960";

impl Book {
    /// Reads a book of EPD or FEN, a position to a line, or else PGN. `skipped` hears of each entry that cannot be
    /// played.
    pub fn read(source: impl Read, terms: BookTerms, skipped: impl FnMut(String)) -> io::Result<Self> {
        let file = TextFile::new(source)?;
        if file.is_epd() {
            let position = |(number, line): (usize, String)| {
                let start = read_epd(line.trim(), terms.variant).map_err(|error| PgnError::Fen(error).into());
                (format!("line {number}"), start.map(|start| Imported { start, ..Imported::default() }))
            };
            return Self::new(file.lines().map(|line| line.map(position)), terms, skipped);
        }
        let game = |Entry { number, line, sheet }| {
            let opening = sheet.and_then(|sheet| sheet.play_as(terms.variant)).map_err(OpeningError::from);
            (format!("game {number}, line {line}"), opening)
        };
        Self::new(Reader::new(file.whole()).map(|entry| entry.map(game)), terms, skipped)
    }

    fn new(
        entries: impl Iterator<Item = BookEntry>,
        terms: BookTerms,
        mut skipped: impl FnMut(String),
    ) -> io::Result<Self> {
        let mut kept = SmallestByKey::new(MOST_KEPT);
        let mut digest = LineDigest::default();
        let mut size = 0;
        let mut of_chess960 = 0;
        let mut rng = terms.shuffled_by.map(|seed| seeded_rng(&format!("book {seed}")));
        for entry in entries {
            let (place, opening) = entry?;
            match opening.and_then(|opening| terms.playable(opening)) {
                Ok(Imported { start, moves, .. }) => {
                    let line: String = moves.iter().map(|&played| uci(&start, played)).collect();
                    digest.add(&(write_fen(&start) + &line));
                    let lot = rng.as_mut().map_or(u64::from(size < terms.skipped), Rng::random);
                    kept.offer((lot, size), Box::new((start, moves)));
                    size += 1;
                }
                Err(OpeningError::Chess960) => {
                    of_chess960 += 1;
                    skipped(format!("{place}: its castling is that {NEEDS_VARIANT}"));
                }
                Err(OpeningError::Other(fault)) => skipped(format!("{place}: {fault}")),
            }
        }

        if of_chess960 > size {
            return Err(io::Error::other(format!("it is a book {NEEDS_VARIANT}")));
        }
        if size == 0 {
            return Err(io::Error::other("it holds no opening"));
        }
        if terms.skipped >= size {
            return Err(io::Error::other(format!(
                "it has only {size} openings, so --book-start lies beyond its end"
            )));
        }

        let mut openings = kept.into_items();
        if rng.is_some() {
            let turn = terms.skipped % openings.len();
            openings.rotate_left(turn);
        }
        if terms.shuffled_by.is_some() || terms.skipped > 0 {
            digest.add(&crate::json(&(terms.shuffled_by, terms.skipped)));
        }
        Ok(Self {
            openings: openings.into_iter().map(|opening| *opening).collect(),
            size,
            digest: digest.finish(),
        })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A digest that is the same for the same openings, however they were saved.
    pub fn digest(&self) -> String {
        self.digest.clone()
    }

    /// The change that stores the book with its runs, so that they can go on without its file. Each line is a FEN, and
    /// moves after tabs.
    pub(crate) fn as_material(&self) -> RunChange {
        let line = |(start, moves): &(Chess, Vec<Move>)| {
            let moves = moves.iter().map(|&played| format!("\t{}", UciMove::from_chess960(played)));
            write_fen(start) + &String::from_iter(moves) + "\n"
        };
        RunChange::Material(material_name(&self.digest), self.openings.iter().map(line).collect())
    }

    pub(super) fn load(
        reader: &store::Reader,
        digest: String,
        variant: Variant,
    ) -> Result<Option<Self>, store::Error> {
        let Some(text) = reader.material(&material_name(&digest))? else { return Ok(None) };
        let opening = |line: &str| {
            let mut words = line.split('\t');
            let start = read_fen_as(words.next()?, variant).ok()?;
            let mut position = start.clone();
            let play = |word: &str| {
                let played = word.parse::<UciMove>().ok()?.to_move(&position).ok()?;
                position.play_unchecked(played);
                Some(played)
            };
            Some((start, words.map(play).collect::<Option<_>>()?))
        };
        let openings: Option<Arc<[_]>> = text.lines().map(opening).collect();
        let damaged = || store::Error::Unreadable("a run's book is damaged".into());
        let openings = openings.filter(|openings| !openings.is_empty()).ok_or_else(damaged)?;
        Ok(Some(Self { size: openings.len(), openings, digest }))
    }

    pub(super) fn most_plies(&self) -> usize {
        self.openings.iter().map(|(_, moves)| moves.len()).max().unwrap_or(0)
    }

    /// The opening of a pair. The book is taken in order, and begins again when it runs out.
    pub(super) fn opening(&self, pair: u32) -> Imported {
        let (start, moves) = self.openings[(pair as usize - 1) % self.openings.len()].clone();
        Imported { start, moves, ..Imported::default() }
    }
}

fn material_name(digest: &str) -> String {
    format!("book {digest}")
}

impl BookTerms {
    fn playable(self, mut opening: Imported) -> Result<Imported, OpeningError> {
        opening.moves.truncate(self.plies.unwrap_or(usize::MAX));
        match unplayed(&opening).finished() {
            _ if Variant::of(&opening.start) != self.variant => Err(OpeningError::Chess960),
            Some(finished) => {
                Err(OpeningError::Other(format!("the game is already over ({})", finished.cause())))
            }
            None => Ok(opening),
        }
    }
}

/// A game that has come as far as `line`, with no one at the table.
pub fn unplayed(line: &Imported) -> Game {
    let blank = Setup::new(ByColor::new_with(|_| Seat::agent()));
    let setup =
        Setup { start: line.start.clone(), opening: line.moves.clone(), max_plies: usize::MAX, ..blank };
    Game::new(setup, Moment::default())
}
