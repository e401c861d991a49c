//! The engine processes of one game after another.

use std::collections::{HashMap, hash_map::Entry};

use uci::{Answer, Job, Process, Program};

use crate::lab::Entrant;

/// Unlike a pool, it never tries again: in a match a failure loses the game.
#[derive(Default)]
pub struct Lane(HashMap<Option<Entrant>, Process>);

impl Lane {
    /// Starts the engine if need be. One that plays for no entrant is the yardstick.
    pub async fn prepare(&mut self, user: Option<Entrant>, program: &Program) -> Result<(), uci::Error> {
        if let Entry::Vacant(place) = self.0.entry(user) {
            place.insert(Process::start(program).await?);
        }
        Ok(())
    }

    /// The process ends if it fails, or if the future is dropped.
    pub async fn search(
        &mut self,
        user: Option<Entrant>,
        program: &Program,
        job: &Job,
    ) -> Result<Answer, uci::Error> {
        self.prepare(user, program).await?;
        let mut process = self.0.remove(&user).ok_or(uci::Error::Ended)?;
        let answer = process.search(job, std::future::pending()).await?;
        self.0.insert(user, process);
        Ok(answer)
    }
}
