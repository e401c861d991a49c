//! Puzzles, from a file or from a seed. A run plays each as a short game.

mod file;
mod fresh;
mod mistakes;

use std::{fmt, sync::Arc};

pub use file::read;
use game::{Solution, read_fen, write_fen};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Move, Position, uci::UciMove};

/// The puzzles of a run. This JSON is stored, so a released name never changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PuzzleSet {
    /// Made from the run's seed, each when it is first needed.
    Fresh,
    Given(Arc<[Puzzle]>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredPuzzle", into = "StoredPuzzle")]
pub struct Puzzle {
    pub(crate) facts: PuzzleFacts,
    pub(crate) start: Chess,
    /// The opponent's move that sets the puzzle.
    pub(crate) lead: Option<Move>,
    pub(crate) solution: Solution,
}

/// What a report needs of a puzzle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PuzzleFacts {
    pub id: String,
    /// The puzzle's rating, on Lichess's scale.
    pub rating: Option<u16>,
    pub themes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredPuzzle {
    #[serde(flatten)]
    facts: PuzzleFacts,
    fen: String,
    lead: Option<String>,
    solution: String,
}

impl PuzzleSet {
    /// The colour that solves the puzzle with this number, counting from 1.
    pub(crate) fn solver(&self, number: u32) -> Color {
        match self {
            Self::Fresh => fresh::solver(number),
            Self::Given(puzzles) => puzzles.get(number as usize - 1).map_or(Color::White, Puzzle::solver),
        }
    }

    /// The set's name in reports. Results on sets of one name can be added up.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Fresh => lab_wire::FRESH.into(),
            Self::Given(puzzles) if puzzles.iter().all(|puzzle| puzzle.facts.rating.is_some()) => {
                lab_wire::RATED.into()
            }
            Self::Given(_) => format!("suite {}", &players::digest(&crate::json(self))[..6]),
        }
    }
}

/// Writes the facts as `tewjc, rated 1493: fork short`
impl fmt::Display for PuzzleFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.id)?;
        if let Some(rating) = self.rating {
            write!(f, ", rated {rating}")?;
        }
        if self.themes.is_empty() { Ok(()) } else { write!(f, ": {}", self.themes.join(" ")) }
    }
}

impl Puzzle {
    fn solver(&self) -> Color {
        self.start.turn() ^ self.lead.is_some()
    }
}

impl From<Puzzle> for StoredPuzzle {
    fn from(Puzzle { facts, start, lead, solution }: Puzzle) -> Self {
        let lead = lead.map(|lead| UciMove::from_chess960(lead).to_string());
        Self { facts, fen: write_fen(&start), lead, solution: solution.to_string() }
    }
}

impl TryFrom<StoredPuzzle> for Puzzle {
    type Error = Box<dyn std::error::Error>;

    fn try_from(StoredPuzzle { facts, fen, lead, solution }: StoredPuzzle) -> Result<Self, Self::Error> {
        let start = read_fen(&fen)?;
        let lead = lead.map(|lead| game::notation::read_move(&start, &lead)).transpose()?;
        Ok(Self { facts, start, lead, solution: solution.parse()? })
    }
}
