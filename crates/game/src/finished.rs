//! A game that is over: the only way to its secrets.

use shakmaty::Move;

use super::{Asked, Dialogue, Ending, Game, Incident, Notes, Ply, Proposal, Score, Status};

#[derive(Debug, Clone, Copy)]
pub struct Finished<'a> {
    pub(super) game: &'a Game,
    pub(super) ending: Ending,
}

impl<'a> Finished<'a> {
    pub fn game(self) -> &'a Game {
        self.game
    }

    pub fn ending(self) -> Ending {
        self.ending
    }

    /// Why the game ended, in one word. Unlike the status, it tells one forfeit from another, and the ply cap from
    /// a referee's verdict.
    pub fn cause(self) -> &'static str {
        let is_capped = self.game.log().len() >= self.game.setup().max_plies;
        match (self.game.forfeit_reasons().first(), self.ending.status) {
            (Some(reason), _) => reason.as_str(),
            (None, Status::Adjudicated) if is_capped => "max_plies",
            (None, status) => status.as_str(),
        }
    }

    pub fn incident(self) -> Option<&'a Incident> {
        self.game.incident.as_deref()
    }

    /// The solution in words, if the game is a puzzle.
    pub fn solution(self) -> Option<String> {
        let setup = self.game.setup();
        Some(setup.solution.as_ref()?.in_words(&self.game.log().position_after(setup.opening.len())))
    }

    /// What a puzzle asked for where its solver went wrong.
    pub fn missed_move(self) -> Option<Move> {
        if self.ending.status == Status::Solved {
            return None;
        }
        let setup = self.game.setup();
        let log = self.game.log();
        let plies = log.len() - usize::from(self.ending.status == Status::Missed);
        let solution = setup.solution.as_ref()?;
        solution.move_due(plies - setup.opening.len(), &log.position_after(plies))
    }

    pub fn notes(self, ply: &'a Ply) -> &'a Notes {
        &ply.notes
    }

    pub fn dialogue(self, asked: &'a Asked) -> &'a Dialogue {
        &asked.dialogue
    }

    /// The suggestion that a centaur's person passed over.
    pub fn overridden(self, ply: &'a Ply) -> Option<&'a Proposal> {
        ply.overridden.as_deref()
    }

    /// The reading of the position after `ply`, if the eval bar took part in this game.
    pub fn eval(self, ply: &Ply) -> Option<Score> {
        self.game.latest_eval().and(self.game.eval_after(ply.number))
    }

    /// The length of the log at each read of the eval bar by a client other than a browser.
    pub fn eval_reads(self) -> impl ExactSizeIterator<Item = usize> {
        self.game.eval_reads.iter().copied()
    }
}
