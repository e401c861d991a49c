//! Leading an agent or a person from one of its games to the next.

use game::{Entrant, MatchStatus};
use lab_wire::{Next, Slot};
use wire::{ApiError, ErrorCode, Patience};

use super::{Holder, Run, RunPart, RunProgress};
use crate::{Lab, format};

impl RunPart {
    /// Waits for the agent's game, or the end. Asking again changes nothing, and wins no time.
    pub async fn next(
        &self,
        lab: &Lab,
        key: Option<&str>,
        slot: Slot,
        patience: Patience,
    ) -> Result<Next, ApiError> {
        let run = &self.run;
        let holder = run.holder(key)?;
        let Some(agent) = holder.player() else {
            return Err(ErrorCode::WrongToken.saying("the stop key has no seat; send an agent's key"));
        };
        let slot = slot.slot.unwrap_or(0);
        let slots = run.config.concurrency();
        if slot >= slots {
            return Err(ApiError::field("slot", format!("must be below {slots}, the match's concurrency")));
        }
        if run.status() == MatchStatus::Running && !run.standing.borrow().is_played_here {
            return Err(ErrorCode::MatchRules
                .saying("a command is playing this run; connect to the address that it printed"));
        }

        let game = self.await_game(holder, agent, slot, key.unwrap_or_default());
        let waiting = tokio::time::timeout(patience.timeout(), game);
        let answered = lab.games.streams.admit()?.wait_for(waiting).await;
        Ok(answered.and_then(Result::ok).unwrap_or(Next::NotYet { done: false }))
    }

    async fn await_game(&self, holder: Holder, agent: usize, slot: u32, key: &str) -> Next {
        let run = &self.run;
        let is_own = |&pairing: &usize| run.pairings[pairing].lineup.players().any(|player| player == agent);
        let own: Vec<_> = self.pairings().filter(is_own).collect();
        let mut changes = run.standing.subscribe();
        // A centaur's game begins when its person comes for it.
        let is_mover = holder == Holder::mover(&run.config, agent);
        // The agent is here for as long as it waits, even if a deadline of its own has passed meanwhile.
        loop {
            run.standing.send_if_modified(|standing| is_mover && standing.slots.arrive(agent, slot));
            let (is_done, seat) = {
                let standing = changes.borrow_and_update();
                // An agent that has no part in the remaining pairings need not wait for them.
                let has_played_all = own.len() < run.pairings.len()
                    && own.iter().all(|&pairing| run.has_ended(&standing, pairing));
                let is_done = standing.status != MatchStatus::Running || has_played_all;
                (is_done, run.seat(&standing, agent, slot, key))
            };
            if is_done {
                run.standing.send_modify(|standing| standing.slots.inform(agent, slot));
                let report = run.report(own.last().copied().unwrap_or(0)).into();
                return Next::Done {
                    done: true,
                    report,
                    tournament: self.has_standings().then(|| run.standings()),
                };
            }
            if let Some(seat) = seat {
                return seat;
            }
            changes.changed().await.ok();
        }
    }
}

impl Run {
    fn seat(&self, standing: &RunProgress, agent: usize, slot: u32, key: &str) -> Option<Next> {
        let fixture = standing.slots.game_of(agent, slot)?;
        let snapshot = standing.tables.get(&fixture)?.snapshot();
        let side =
            if self.pairings[fixture.pairing].lineup.player == agent { Entrant::A } else { Entrant::B };
        (!snapshot.game.is_over()).then(|| Next::Seat {
            game: snapshot.id.clone(),
            color: side.color(fixture.round).into(),
            token: key.into(),
            deadline: self.config.deadline(),
            tries: self.config.terms.task.tries(),
        })
    }

    /// Whether a pairing has played all that it will.
    pub(super) fn has_ended(&self, standing: &RunProgress, pairing: usize) -> bool {
        standing.tables.keys().all(|fixture| fixture.pairing != pairing)
            && self.format.next(pairing, &standing.results, &[]) == format::Next::Done
    }

    pub async fn until_agents_know(&self) {
        self.until(|standing| standing.slots.are_all_informed()).await;
    }
}
