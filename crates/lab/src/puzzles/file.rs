//! Puzzles from the Lichess database's CSV, or from an EPD suite.

use std::{
    error::Error,
    io::{self, Read},
};

use csv::{ReaderBuilder, StringRecord};
use game::{
    Demand, FenError, Solution, Variant, epd_operands, excerpt, notation::read_move, read_epd, read_fen,
};
use jev::play::seeded_rng;
use lab_wire::{MOST_PUZZLES, USUAL_PUZZLES};
use rand::Rng;
use shakmaty::{Move, Position};

use super::{Puzzle, PuzzleFacts};
use crate::{selection::SmallestByKey, text_file::TextFile};

/// The columns that are read, with their places in a file that has no header.
const COLUMNS: [(&str, usize); 5] = [("PuzzleId", 0), ("FEN", 1), ("Moves", 2), ("Rating", 3), ("Themes", 7)];
const HIGHEST_RATING: f64 = 4000.0;
const MOST_THEMES: usize = 20;

type PuzzleEntry = Result<Puzzle, Box<dyn Error>>;

/// Reads a sample of `count` puzzles, which `seed` fixes. By default a suite is taken whole. `skipped` hears of each
/// entry that would have been drawn and cannot be played.
pub fn read(
    source: impl Read,
    count: Option<u32>,
    seed: u64,
    mut skipped: impl FnMut(String),
) -> io::Result<Vec<Puzzle>> {
    let file = TextFile::new(source)?;
    let mut rng = seeded_rng(&format!("puzzles {seed}"));
    let is_suite = file.is_epd();
    let usual = if is_suite { MOST_PUZZLES } else { USUAL_PUZZLES };
    let mut sample = SmallestByKey::new(count.unwrap_or(usual) as usize);

    // Of millions of rows, only the few thousand that enter the sample have their moves checked.
    let mut offer = |line: usize, read: &dyn Fn() -> PuzzleEntry| {
        let lot = (rng.random::<u64>(), line);
        if !sample.has_room_for(&lot) {
            return;
        }
        match read() {
            Ok(puzzle) => sample.offer(lot, (line, puzzle)),
            Err(fault) => skipped(format!("line {line}: {fault}")),
        }
    };
    if is_suite {
        for line in file.lines() {
            let (number, line) = line?;
            offer(number, &|| of_a_suite(line.trim(), number));
        }
    } else {
        read_rows(file, offer)?;
    }

    let mut drawn = sample.into_items();
    if is_suite {
        drawn.sort_by_key(|&(line, _)| line);
    }
    if drawn.is_empty() {
        let expected = "Lichess's CSV, with its columns FEN, Moves and Rating, or EPD with bm or am";
        return Err(io::Error::other(format!("it holds no puzzle; it must be {expected}")));
    }
    Ok(drawn.into_iter().map(|(_, puzzle)| puzzle).collect())
}

fn read_rows(
    file: TextFile<impl Read>,
    mut offer: impl FnMut(usize, &dyn Fn() -> PuzzleEntry),
) -> io::Result<()> {
    // Spreadsheets separate by what their language does not use for decimals.
    let separator =
        [b'\t', b';', b','].into_iter().max_by_key(|&symbol| file.head().matches(char::from(symbol)).count());
    let mut rows = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator.unwrap_or(b','))
        .from_reader(file.whole());

    let mut row = StringRecord::new();
    let mut places = COLUMNS.map(|(_, place)| Some(place));
    while rows.read_record(&mut row).map_err(as_io_error)? {
        let place = |name: &str| row.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
        if place("FEN").is_some() {
            places = COLUMNS.map(|(name, _)| place(name));
        } else if row.iter().any(|cell| !cell.trim().is_empty()) {
            let cells =
                || places.map(|place| place.and_then(|place| row.get(place)).unwrap_or_default().trim());
            offer(row.position().map_or(0, |position| position.line() as usize), &|| of_lichess(cells()));
        }
    }
    Ok(())
}

/// Converts a CSV error. `InvalidData` stands for text that is not UTF-8, so a failed read keeps its own kind.
fn as_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::new(io::ErrorKind::InvalidData, error),
    }
}

/// Reads a puzzle from a row of Lichess's CSV. The first of the moves is the opponent's.
fn of_lichess([id, fen, moves, rating, themes]: [&str; 5]) -> PuzzleEntry {
    let start = read_fen(fen).map_err(fen_fault)?;
    let mut position = start.clone();
    let play = |typed| read_move(&position, typed).inspect(|&played| position.play_unchecked(played));
    let moves: Vec<_> = moves.split_whitespace().map(play).collect::<Result<_, _>>()?;
    let (&lead, line) = moves
        .split_first()
        .filter(|(_, line)| line.len() % 2 == 1)
        .ok_or("its Moves must begin with the opponent's move and end with the solver's")?;

    let number = rating.parse().ok().filter(|number| (100.0..=HIGHEST_RATING).contains(number));
    let rating: f64 = number.ok_or_else(|| {
        format!("its Rating must be a number from 100 to {HIGHEST_RATING}, not {:?}", excerpt(rating))
    })?;
    let facts = PuzzleFacts {
        id: name(id).unwrap_or_else(|| players::digest(fen)[..8].into()),
        rating: Some(rating.round() as u16),
        themes: themes.split_whitespace().filter_map(name).take(MOST_THEMES).collect(),
    };
    Ok(Puzzle { facts, start, lead: Some(lead), solution: Solution::new(Demand::Line, line) })
}

fn of_a_suite(line: &str, number: usize) -> PuzzleEntry {
    let start = read_epd(line, Variant::Standard).map_err(fen_fault)?;
    let moves = |opcode| -> Result<Vec<Move>, _> {
        let typed = epd_operands(line, opcode).into_iter().flat_map(|operand| operand.split([',', ' ']));
        // A mark such as `+` or `!` may stand apart from its move.
        let is_a_move = |word: &&str| word.contains(char::is_alphanumeric) && *word != "e.p.";
        typed.filter(is_a_move).map(|word| read_move(&start, word)).collect()
    };
    let solution = match (moves("bm")?, moves("am")?) {
        (best, _) if !best.is_empty() => Solution::new(Demand::AnyOf, &best),
        (_, avoided) if !avoided.is_empty() => Solution::new(Demand::NoneOf, &avoided),
        _ => return Err("it has neither bm nor am".into()),
    };
    let id = name(&epd_operands(line, "id").join(" "));
    let facts =
        PuzzleFacts { id: id.unwrap_or_else(|| format!("line {number}")), rating: None, themes: Vec::new() };
    Ok(Puzzle { facts, start, lead: None, solution })
}

/// Rewords the error for a Chess960 position, since the usual advice names a flag that puzzles lack.
fn fen_fault(error: FenError) -> Box<dyn Error> {
    match error {
        FenError::Chess960 => "its castling is that of Chess960, and puzzles are of standard chess".into(),
        error => error.into(),
    }
}

fn name(text: &str) -> Option<String> {
    game::Name::new(text).map(|name| name.to_string())
}
