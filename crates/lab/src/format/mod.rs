//! What a run plays next. A format is a pure function of the results, so resuming is only reading them back.

mod pairs;
mod puzzles;
mod rating;
mod results;
mod tournament;

use game::{Round, Rung};
use lab_wire::RunKind;
pub use rating::USUAL_GAMES as RATING_GAMES;
pub use results::Results;

use crate::RunConfig;

pub trait Format: Send + Sync {
    /// Who may meet whom: one lineup for each of the run's pairings. A stored run relies on their order.
    fn lineups(&self) -> Vec<Lineup>;

    /// The rounds of a pairing that plays as many games as it may.
    fn rounds(&self) -> Vec<Round>;

    /// What this pairing plays next. `running` has the games of every pairing.
    fn next(&self, pairing: usize, done: &Results, running: &[Trial]) -> Next;

    /// Whether the result is a table of all the players, in which each pairing has an id of its own.
    fn has_standings(&self) -> bool {
        false
    }

    /// The margin in Elo at which a pairing ends, if it plays for one.
    fn margin(&self) -> Option<u32> {
        None
    }

    /// How many games a pairing usually plays, if it is likely to end before its rounds do.
    fn usual_games(&self) -> Option<f64> {
        None
    }

    /// How many games the pairing is likely to play in all, going by its games so far.
    fn likely_games(&self, _pairing: usize, _done: &Results) -> Option<f64> {
        self.usual_games()
    }
}

pub fn of(config: &RunConfig) -> Box<dyn Format> {
    match config.kind {
        RunKind::Match => Box::new(pairs::Pairs::of(config)),
        RunKind::Rating => Box::new(rating::Rating::of(config)),
        RunKind::Tournament => Box::new(tournament::Tournament::of(config)),
        RunKind::Puzzles => Box::new(puzzles::Puzzles::of(config)),
    }
}

/// The two sides of a pairing. A player is its place in the run, from 0, and the score is from `player`'s side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lineup {
    pub player: usize,
    pub rival: Rival,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rival {
    Player(usize),
    Ladder,
    Puzzles,
}

/// Who faces a pairing's player in one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opponent {
    Player(usize),
    Rung(Rung),
    /// The game replies by itself, from the puzzle's solution.
    Puzzle,
}

/// One game of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trial {
    pub fixture: Fixture,
    pub opponent: Opponent,
}

/// A game's place in its run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixture {
    pub pairing: usize,
    pub round: Round,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Play(Trial),
    /// Nothing can begin until a running game has ended.
    Wait,
    /// The pairing is over. Games that are still running no longer matter.
    Done,
}

impl Lineup {
    /// The players of the run that take part.
    pub fn players(self) -> impl Iterator<Item = usize> {
        [self.player].into_iter().chain(self.rival.player())
    }
}

impl Rival {
    pub fn player(self) -> Option<usize> {
        if let Self::Player(player) = self { Some(player) } else { None }
    }

    /// The opponent that this rival provides for one game. `rung` counts only on the ladder.
    pub fn opponent(self, rung: Option<Rung>) -> Opponent {
        match self {
            Self::Player(player) => Opponent::Player(player),
            Self::Ladder => Opponent::Rung(rung.unwrap_or_default()),
            Self::Puzzles => Opponent::Puzzle,
        }
    }
}

impl Opponent {
    pub fn rung(self) -> Option<Rung> {
        if let Self::Rung(rung) = self { Some(rung) } else { None }
    }
}

fn rounds_of(games: u32) -> Vec<Round> {
    (1..=games).map(Round::numbered).collect()
}

#[cfg(test)]
pub mod examples {
    use super::*;
    use crate::{Outcome, Points, Shard};

    pub fn schedule(format: &dyn Format) -> Results {
        Results::new(format, Shard::WHOLE, Default::default())
    }

    pub fn outcome(points: Points, rung: Option<Rung>) -> Outcome {
        Outcome {
            points,
            ending: "checkmate".into(),
            counts: Default::default(),
            rung,
            measured_rung: None,
            puzzle: None,
            incident: None,
        }
    }
}
