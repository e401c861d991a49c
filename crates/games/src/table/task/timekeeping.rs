//! What the passing of time does to a game: flags, deadlines, and the time that nobody is charged for.

use std::time::Duration;

use game::{Command, ForfeitReason, Game, Guard, Moment};
use wire::ApiError;

use super::{CommandBatch, TURN_START, Task};
use crate::now;

const RETRY_STORAGE_AFTER: Duration = Duration::from_secs(1);

impl Task {
    /// Charges the side to move no further, and lets its clock run again if it may move.
    pub(super) async fn hold_up(&mut self) {
        self.held_up_since.get_or_insert(charged_until(&self.record.game, now()));
        self.do_chores().await.ok();
    }

    /// When the side to move loses on time. Only a request's end shows whether the model was slow or its service
    /// has failed, so the flag waits for that.
    fn flag_falls(&self) -> Option<Moment> {
        if self.driver.awaits_a_service {
            return None;
        }
        self.record.game.clock()?.flag_falls()
    }

    /// Whether a person or an agent is to move, and may.
    fn awaits_outsider(&self) -> bool {
        let game = &self.record.game;
        let is_halted = game.setup().pairing.is_some() && self.driver.refereeing.is_none();
        game.seats()[game.turn()].spec().is_none() && !game.is_over() && !is_halted
    }

    /// When the side to move runs out of time, by the flag or by a run's deadline. A person has no deadline.
    pub(super) fn time_is_up(&self) -> Option<Moment> {
        let game = &self.record.game;
        let has_deadline = self.awaits_outsider() && !game.seats()[game.turn()].kind().plays_at_board();
        let deadline = match &self.driver.refereeing {
            Some(refereeing) if has_deadline => Some(self.turn_began + refereeing.deadline),
            _ => None,
        };
        [self.flag_falls(), deadline].into_iter().flatten().min()
    }

    pub(super) fn chores_due(&self) -> Option<Moment> {
        if !self.may_write() {
            None
        } else if self.held_up_since.is_some() {
            Some(self.rest_until)
        } else {
            Some(self.time_is_up()?.max(self.rest_until))
        }
    }

    /// Does what the passing of time demands, ahead of any command.
    pub(super) async fn do_chores(&mut self) -> Result<(), ApiError> {
        let has_passed = |moment: Option<Moment>| moment.is_some_and(|moment| moment <= now());
        let commands = match self.held_up_since {
            _ if self.record.game.is_over() => Vec::new(),
            Some(until) => {
                self.turn_began = now();
                let mut commands = vec![Command::StopClock { until }];
                if self.awaits_outsider() {
                    commands.push(Command::StartClock);
                }
                commands
            }
            None if has_passed(self.time_is_up()) && !has_passed(self.flag_falls()) => {
                vec![Command::Forfeit(ForfeitReason::Deadline, Guard::default())]
            }
            None if has_passed(self.flag_falls()) => {
                self.driver.explained(Command::CallFlag, &self.record.game)
            }
            None => Vec::new(),
        };

        let outcome = self.commit(CommandBatch::of(commands)).await;
        match outcome {
            Ok(_) => self.held_up_since = None,
            Err(_) => self.rest_until = now() + RETRY_STORAGE_AFTER,
        }
        outcome.map(drop)
    }
}

/// The moment up to which the side to move is charged, if the game is cut off at `moment`. A machine begins its
/// search anew, so it gets its time back.
pub(super) fn charged_until(game: &Game, moment: Moment) -> Moment {
    if game.machine_to_move().is_some() { TURN_START } else { moment }
}
