//! Keeping a game and the database in step: by writing where the game is this process's, and by reading where it is not.

use std::time::{Duration, Instant};

use game::{Clock, Command, Event, Game, Moment, Status};
use store::Change;
use wire::ApiError;

use super::{CommandBatch, SAVE_INTERVAL, TURN_START, Task};
use crate::{date, now, storage_error};

/// How often a table looks for the moves that another process has made.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);

impl Task {
    pub(super) fn may_write(&self) -> bool {
        if self.record.game.setup().pairing.is_some() {
            self.custody.strong_count() > 0
        } else {
            !self.is_barred
        }
    }

    pub(super) fn look_due(&self) -> Option<Moment> {
        let may_change = matches!(self.record.game.status(), Status::InProgress | Status::Aborted);
        (may_change && !self.may_write()).then(|| now() + LOOK_INTERVAL)
    }

    /// When the unsaved events must be saved. A quick move waits to be saved with the next. If that one is slow,
    /// other processes must not wait to see it.
    pub(super) fn save_due(&self) -> Option<Moment> {
        let is_waiting = !self.unsaved.is_empty() && self.may_write();
        is_waiting.then(|| now() + SAVE_INTERVAL.saturating_sub(self.saved_at.elapsed()))
    }

    /// Saves the unsaved events. If the disk refuses, that is tried again after another interval.
    pub(super) async fn save_what_waits(&mut self) {
        let game = self.record.game.clone();
        self.save(&game, Vec::new(), Vec::new()).await.ok();
        self.saved_at = Instant::now();
    }

    /// Reads what another process has stored, and takes the game over if its run is now this process's.
    pub(super) async fn catch_up(&mut self) -> Result<(), ApiError> {
        if self.may_write() {
            return Ok(());
        }

        let custody = self.services.custody_of(&self.record.game);
        let store = &self.services.store;
        // Events that could not be saved in time are void, since another process may have played on without them.
        let stored = if self.unsaved.is_empty() {
            store.catch_up(self.record.clone()).await.map(Some)
        } else {
            store.load(self.record.id.clone()).await
        };
        if let Some(record) = stored.map_err(storage_error)? {
            self.record = record;
            self.unsaved.clear();
        }
        self.custody = custody;

        // Nobody knows when the last owner ended, so the side to move gets its whole turn back.
        let clock_runs = self.record.game.clock().is_some_and(Clock::is_running);
        self.held_up_since = (clock_runs && self.may_write()).then_some(TURN_START);
        Ok(())
    }

    /// Carries out a batch, and tells whether the game changed. Memory changes only after the disk has, unless the
    /// batch may wait.
    pub(super) async fn commit(
        &mut self,
        CommandBatch { commands, alongside, at, thought, may_wait }: CommandBatch,
    ) -> Result<bool, ApiError> {
        let (game, mut events) = self.decide(commands, at, thought.unwrap_or(at.since(self.turn_began)))?;
        let count = events.len();
        if may_wait && !game.is_over() && self.saved_at.elapsed() < SAVE_INTERVAL {
            self.unsaved.append(&mut events);
        } else if let Err(error) = self.save(&game, events, alongside).await {
            // Whoever is to move cannot, and must not lose on time for it.
            self.held_up_since.get_or_insert(at);
            return Err(storage_error(error));
        }

        if game.position_changes() != self.record.game.position_changes() {
            self.turn_began = now();
        }
        self.record.game = game;
        self.record.revision += count as u64;
        Ok(count > 0)
    }

    /// The game after `commands` and any adjudication that follows, and the events that lead there.
    pub(super) fn decide(
        &self,
        commands: Vec<Command>,
        at: Moment,
        turn_took: Duration,
    ) -> Result<(Game, Vec<Event>), ApiError> {
        let mut game = self.record.game.clone();
        let mut events = Vec::new();
        let mut carry_out = |game: &mut Game, command| {
            for mut event in game.decide(command, at)? {
                event.stamp(date(), turn_took);
                game.apply(&event);
                events.push(event);
            }
            Ok::<_, ApiError>(())
        };

        for command in commands {
            carry_out(&mut game, command)?;
        }
        if !game.is_over()
            && let Some(refereeing) = &self.driver.refereeing
            && let Some(winner) = refereeing.adjudication.verdict(game.log())
        {
            carry_out(&mut game, Command::Adjudicate(winner))?;
        }
        Ok((game, events))
    }

    async fn save(
        &mut self,
        game: &Game,
        events: Vec<Event>,
        alongside: Vec<Change>,
    ) -> Result<(), store::Error> {
        let events: Vec<_> = self.unsaved.iter().cloned().chain(events).collect();
        let id = self.record.id.clone();
        let revision = self.record.revision - self.unsaved.len() as u64;
        let append =
            (!events.is_empty()).then(|| Change::Append { id, game: game.clone().into(), revision, events });
        let changes: Vec<_> = append.into_iter().chain(alongside).collect();

        if !changes.is_empty() {
            // The run stays this process's until the write is done.
            let _custody = self.custody.upgrade();
            if !self.may_write() {
                return Err(store::Error::Unwritable("another process may be playing this game".into()));
            }
            self.services.store.commit(changes).await?;
            self.unsaved = Vec::new();
            self.saved_at = Instant::now();
        }
        Ok(())
    }
}
