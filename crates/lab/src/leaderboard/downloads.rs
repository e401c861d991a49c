//! A pool's table and games, as files for a reader to keep.

use std::io::{self, Write};

use game::{
    Entrant, color_name,
    pgn::{self, Format, Imported, Include},
};
use lab_wire::Ranked;
use serde_json::{Value, json};
use shakmaty::{ByColor, Color};
use store::Reader;

use super::{CountedGame, Pool};

const CSV_COLUMNS: [&str; 22] = [
    "player",
    "group",
    "elo",
    "elo_low",
    "elo_high",
    "above_next",
    "games",
    "wins",
    "draws",
    "losses",
    "legal_share",
    "mean_think_ms",
    "cost_per_game",
    "rung",
    "mock",
    "ladder_error",
    "landmarks",
    "identity",
    "rank",
    "provisional",
    "forfeit_share",
    "repeat_command",
];

/// The columns whose values are nested, each with its path in a player's JSON.
const NESTED_COLUMNS: [(&str, &str); 7] = [
    ("puzzle_rating", "/puzzles/rated/rating"),
    ("puzzle_rating_low", "/puzzles/rated/rating_low"),
    ("puzzle_rating_high", "/puzzles/rated/rating_high"),
    ("fresh_puzzles", "/puzzles/fresh/puzzles"),
    ("fresh_solved", "/puzzles/fresh/solved"),
    ("human_low", "/human/low"),
    ("human_high", "/human/high"),
];

pub fn csv(players: &[Ranked], file: impl Write) -> io::Result<()> {
    let mut file = csv::Writer::from_writer(file);
    file.write_record(CSV_COLUMNS.into_iter().chain(NESTED_COLUMNS.map(|(column, _)| column)))?;
    for player in players {
        let mut row = json!(player);
        row["elo"] = player.quotable_elo().into();
        let nested = NESTED_COLUMNS.map(|(_, place)| row.pointer(place).map(cell).unwrap_or_default());
        file.write_record(CSV_COLUMNS.map(|column| cell(&row[column])).into_iter().chain(nested))?;
    }
    file.flush()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would take it for a formula.
        Value::String(text) if text.starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}

impl Pool {
    pub fn names_in(&self, game: &CountedGame) -> ByColor<&str> {
        ByColor::new_with(|color| {
            self.name_of(game, if color == game.color_of_a { Entrant::A } else { Entrant::B })
        })
    }

    /// The game with its players under their names in the table. One of our own has its moves alone.
    pub fn sheet(&self, reader: &Reader, game: &CountedGame) -> Result<Imported, store::Error> {
        let unreadable = |fault: String| store::Error::Unreadable(format!("game {}: {fault}", game.id));
        let text = if self.is_imported() {
            reader.imported_pgn(&game.id)?
        } else {
            let ending = vec![("Ending".into(), game.ending.clone())];
            let played = reader.game(&game.id)?;
            played
                .finished()
                .map(|finished| wire::transcript(finished, Include::Moves, Format::Standard, ending))
        };
        let text = text.ok_or_else(|| unreadable("it is missing".into()))?;
        let mut sheet = pgn::read(&text).map_err(|fault| unreadable(fault.to_string()))?;
        for color in Color::ALL {
            sheet.set_tag(color_name(color), self.names_in(game)[color]);
        }
        if !self.is_imported() {
            sheet.set_tag("GameId", &game.id);
        }
        Ok(sheet)
    }

    pub fn pgn(&self, reader: &Reader, games: &[CountedGame]) -> Result<String, store::Error> {
        games.iter().map(|game| Ok(self.sheet(reader, game)?.write() + "\n")).collect()
    }
}
