//! What makes a game a puzzle: its player must find certain moves, and the replies are given.

use std::{fmt, str::FromStr};

use shakmaty::{Chess, Move, Position, uci::UciMove};

use crate::{Ending, Log, Status, keywords, notation};

keywords! {
    pub enum Demand {
        /// The solver's moves and the replies, in turn. It ends with the solver's.
        Line = "line",
        AnyOf = "any",
        NoneOf = "not",
    }
}

/// The moves that a puzzle demands. It is stored as text, such as `line e2e4 e7e5 g1f3`, in which castling is
/// written as king takes rook.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Solution {
    demand: Demand,
    moves: Vec<UciMove>,
}

impl Solution {
    pub fn new(demand: Demand, moves: &[Move]) -> Self {
        Self { demand, moves: moves.iter().copied().map(UciMove::from_chess960).collect() }
    }

    /// The ending, if the last move of `log` has solved or missed the puzzle. The solver began after the first
    /// `given` plies. Any mate is right.
    pub(crate) fn verdict(&self, log: &Log, given: usize) -> Option<Ending> {
        let step = log.len().checked_sub(given + 1)?;
        let solver = log.color_of(given + 1);
        let played = UciMove::from_chess960(log.last().filter(|ply| ply.color == solver)?.played);
        let (is_right, is_last) = match self.demand {
            Demand::Line => (self.moves.get(step) == Some(&played), step + 1 >= self.moves.len()),
            Demand::AnyOf => (self.moves.contains(&played), true),
            Demand::NoneOf => (!self.moves.contains(&played), true),
        };

        if log.position().is_checkmate() || is_right && is_last {
            Some(Ending::won(Status::Solved, solver))
        } else if is_right {
            None
        } else {
            Some(Ending::won(Status::Missed, !solver))
        }
    }

    /// The move that is due in `position`, `step` plies into the solution.
    pub fn move_due(&self, step: usize, position: &Chess) -> Option<Move> {
        if self.demand == Demand::NoneOf {
            return None;
        }
        self.moves.get(step)?.to_move(position).ok()
    }

    /// One way to solve the puzzle from `position`, where the solver begins. It is empty for a move to avoid.
    pub fn line(&self, position: &Chess) -> Vec<Move> {
        let length = match self.demand {
            Demand::Line => self.moves.len(),
            Demand::AnyOf => 1,
            Demand::NoneOf => 0,
        };
        notation::legal_line(position, self.moves.iter().copied().take(length))
    }

    /// The solution in SAN, for a person to read. `position` is where the solver begins.
    pub fn in_words(&self, position: &Chess) -> String {
        let choices = self.moves.iter().filter_map(|uci| uci.to_move(position).ok());
        let choices = choices.map(|choice| notation::san(position, choice)).collect::<Vec<_>>().join(" or ");
        match self.demand {
            Demand::AnyOf => choices,
            Demand::NoneOf => format!("any move but {choices}"),
            Demand::Line => notation::numbered_line(position, self.line(position)),
        }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.demand.fmt(f)?;
        self.moves.iter().try_for_each(|uci| write!(f, " {uci}"))
    }
}

impl FromStr for Solution {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut words = text.split(' ');
        let demand = words.next().and_then(|word| word.parse().ok());
        let moves = words.map(|word| word.parse().ok()).collect::<Option<_>>();
        demand.zip(moves).map(|(demand, moves)| Self { demand, moves }).ok_or("it is no solution")
    }
}
