//! Openings from a file.

use game::{
    Game, Moment, Seat, Setup,
    notation::uci,
    pgn::{self, Imported},
    read_epd, write_fen,
};
use players::digest;
use shakmaty::ByColor;

/// Never empty.
#[derive(Debug, Clone)]
pub struct Book(Vec<Imported>);

impl Book {
    /// One position a line, as EPD or FEN. Blank lines and those that begin with `#` are passed over.
    pub fn from_epd(text: &str) -> Result<Self, String> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let position = |line: &str| {
            read_epd(line)
                .map(|start| Imported { start, ..Imported::default() })
                .map_err(|error| error.to_string())
        };
        let wanted = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        Self::new("line", wanted.map(|(number, line)| (number, position(line))))
    }

    /// Each game's moves are an opening.
    pub fn from_pgn(text: &str) -> Result<Self, String> {
        let games = pgn::read_all(text).map_err(|error| error.to_string())?;
        Self::new("game", (1..).zip(games.map(|game| game.map_err(|error| error.to_string()))))
    }

    fn new(
        unit: &str,
        entries: impl Iterator<Item = (usize, Result<Imported, String>)>,
    ) -> Result<Self, String> {
        let playable = |opening: Imported| match unplayed(&opening).finished() {
            Some(finished) => Err(format!("the game is already over ({})", finished.cause())),
            None => Ok(Imported { comments: Vec::new(), tags: Vec::new(), ..opening }),
        };
        let checked = entries.map(|(number, entry)| {
            entry.and_then(playable).map_err(|fault| format!("{unit} {number}: {fault}"))
        });
        let openings: Vec<_> = checked.collect::<Result<_, _>>()?;
        if openings.is_empty() { Err("it holds no opening".into()) } else { Ok(Self(openings)) }
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The same for the same openings, however they were saved.
    pub fn digest(&self) -> String {
        let line = |opening: &Imported| {
            write_fen(&opening.start) + &opening.moves.iter().copied().map(uci).collect::<String>()
        };
        digest(&self.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    }

    pub(super) fn most_plies(&self) -> usize {
        self.0.iter().map(|opening| opening.moves.len()).max().unwrap_or(0)
    }

    /// In the file's order, and round again when it runs out.
    pub(super) fn opening(&self, pair: u32) -> Imported {
        self.0[(pair as usize - 1) % self.0.len()].clone()
    }
}

/// A game that has come as far as `line`, with no one at the table.
pub fn unplayed(line: &Imported) -> Game {
    let blank = Setup::new(ByColor::new_with(|_| Seat::agent()));
    let setup =
        Setup { start: line.start.clone(), opening: line.moves.clone(), max_plies: usize::MAX, ..blank };
    Game::new(setup, Moment::default())
}
