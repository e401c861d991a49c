//! Which commands are allowed, and what follows from them.

use std::time::Duration;

use shakmaty::{Color, Move, Position};

use super::{
    BadMove, Clock, Command, Door, DrawAction, Ending, Event, ForfeitReason, Game, Guard, Hint, Moment,
    MoveReport, Notes, Pairing, Refusal, Score, SeatKind, Status,
    notation::{Flaw, read_move},
};

type Decision = Result<Vec<Event>, Refusal>;

impl Game {
    /// The most reads of the eval bar that a game records. Each is a stored event, and anyone may cause them.
    pub const MOST_EVAL_READS: usize = 100;

    /// The events that `command` causes, to be applied in order. There are none if it is already done.
    pub fn decide(&self, command: Command, now: Moment) -> Decision {
        if self.repeats_logged_move(&command) {
            return Ok(Vec::new());
        }
        if matches!(command, Command::Reopen) {
            let is_halted = self.status() == Status::Aborted && self.setup().pairing.is_some();
            return Ok(if is_halted { vec![Event::Reopened] } else { Vec::new() });
        }
        if self.is_over() {
            return Err(Refusal::GameOver(self.status()));
        }

        let flag_fell = self.clock().and_then(Clock::flag_falls).is_some_and(|deadline| deadline <= now);
        if flag_fell
            && !matches!(command, Command::CallFlag | Command::StopClock { .. } | Command::Explain(_))
        {
            return Err(Refusal::GameOver(Status::Timeout));
        }

        match command {
            Command::Undo(_) | Command::Draw(..) | Command::Adjust(..) if self.setup().pairing.is_some() => {
                Err(Refusal::MatchRules)
            }
            Command::Play { text, notes, guard, door } => self.play(&text, notes, guard, door, now),
            Command::Reply(found, report) => self.reply(found, report, now),
            Command::SpendTry(_) if self.machine_to_move().is_none() => Err(Refusal::NoMachineToMove),
            Command::SpendTry(bad_move) => Ok(self.spend_try(bad_move, None, now)),
            Command::Check(guard) => self.admit(guard).map(|_| Vec::new()),
            Command::Suggest { text, notes, guard } => self.suggest(&text, notes, guard, now),
            Command::SpendHint { hint, guard } => self.spend_hint(hint, guard),
            Command::WaiveHint { guard } => self.admit(guard).map(|_| vec![Event::HintWaived]),
            Command::Adjust(color, adjustment) => Ok(vec![Event::Adjusted(color, adjustment)]),
            Command::Resign(color) => Ok(self.end(Ending::won(Status::Resigned, !color), now)),
            Command::Abort => Ok(self.end(Ending::level(Status::Aborted), now)),
            Command::Adjourn => {
                Ok([self.end(Ending::level(Status::Aborted), now), vec![Event::Adjourned]].concat())
            }
            Command::Reopen => Ok(Vec::new()),
            Command::Forfeit(reason, guard) => self.admit(guard).map(|_| self.forfeit([reason], now)),
            Command::Explain(incident) => Ok(vec![Event::Explained(incident.into())]),
            Command::Adjudicate(winner) => Ok(self.end(Ending { status: Status::Adjudicated, winner }, now)),
            Command::Undo(color) => self.undo(color, now),
            Command::Draw(color, action) => self.draw(color, action, now),
            Command::WeighDraw(color, verdict) => Ok(vec![Event::DrawWeighed(color, verdict)]),
            Command::Pause => self.steer(self.stop_clock(now).into_iter().chain([Event::Paused]).collect()),
            Command::Resume => self.steer(vec![Event::Resumed]),
            Command::Step => self.steer(vec![Event::StepOrdered]),
            Command::StartClock if self.is_between_machines() && self.machine_to_move().is_none() => {
                Ok(Vec::new())
            }
            Command::StartClock => Ok(self.start_clock(now).into_iter().collect()),
            Command::StopClock { until } => Ok(self.stop_clock(until).into_iter().collect()),
            Command::CallFlag if flag_fell => Ok(self.end(self.loss_on_time(), now)),
            Command::CallFlag => Ok(Vec::new()),
            Command::RecordEval(score) => Ok(vec![Event::Evaluated(score)]),
            Command::NoteEvalRead if self.eval_reads.len() >= Self::MOST_EVAL_READS => Ok(Vec::new()),
            Command::NoteEvalRead => Ok(vec![Event::EvalRead]),
        }
    }

    /// Whether a machine playing `color` takes a draw, given its own reading of the position. It does when
    /// it is a pawn down, or no better once the opening is long past or the board has thinned out.
    pub fn machine_takes_draw(&self, color: Color, reading: Score) -> bool {
        let position = self.position();
        let played_out = position.fullmoves().get() > 20 || position.board().occupied().count() <= 12;
        reading.lead(color) <= if played_out { 20 } else { -100 }
    }

    fn repeats_logged_move(&self, command: &Command) -> bool {
        let Command::Play { text, guard, .. } = command else { return false };
        guard.ply.and_then(|number| self.log().get(number)).is_some_and(|logged| {
            guard.color.is_none_or(|color| color == logged.color)
                && read_move(&self.log().position_after(logged.number - 1), text) == Ok(logged.played)
        })
    }

    /// Checks the guard, and gives the side to move.
    fn admit(&self, guard: Guard) -> Result<(Color, SeatKind), Refusal> {
        let turn = self.turn();
        let next = self.log().len() + 1;
        match guard {
            Guard { color: Some(color), .. } if color != turn => Err(Refusal::WrongTurn { turn }),
            Guard { ply: Some(sent), .. } if sent != next => Err(Refusal::StalePly { next, sent }),
            _ => Ok((turn, self.seats()[turn].kind())),
        }
    }

    fn play(&self, text: &str, notes: Notes, guard: Guard, door: Door, now: Moment) -> Decision {
        let (color, kind) = self.admit(guard)?;
        match door {
            _ if kind.is_machine() => return Err(Refusal::MachineToMove(color)),
            Door::Api if kind == SeatKind::Centaur => return Err(Refusal::CentaurSuggests(color)),
            Door::Board if !kind.plays_at_board() => return Err(Refusal::NotAtBoard(color, kind)),
            _ => {}
        }

        if self.skipped_duties(&notes).next().is_some() {
            return Ok(self.forfeit(self.skipped_duties(&notes), now));
        }

        match (read_move(self.position(), text), self.tries_left()) {
            (Ok(played), _) => Ok(self.moved(played, notes, None, now)),
            // A person's slip of the finger costs nothing.
            (Err(error), Some(_)) if !kind.plays_at_board() => {
                Ok(self.spend_try((&error).into(), error.flaw(), now))
            }
            (Err(error), _) => Err(error.into()),
        }
    }

    fn spend_try(&self, bad_move: BadMove, flaw: Option<Flaw>, now: Moment) -> Vec<Event> {
        let tries = self.setup().pairing.as_ref().map_or(Pairing::USUAL_TRIES, |pairing| pairing.tries);
        let mut events = vec![Event::TrySpent(bad_move, flaw)];
        if self.tries_spent + 1 >= tries {
            events.extend(self.forfeit([ForfeitReason::OutOfTries], now));
        }
        events
    }

    /// The events by which the side to move forfeits.
    fn forfeit(&self, forfeit_reasons: impl IntoIterator<Item = ForfeitReason>, now: Moment) -> Vec<Event> {
        let end = self.end(Ending::won(Status::Forfeited, !self.turn()), now);
        forfeit_reasons.into_iter().map(Event::Forfeited).chain(end).collect()
    }

    /// The duties that the side to move would skip by moving now with these notes.
    pub fn skipped_duties(&self, notes: &Notes) -> impl Iterator<Item = ForfeitReason> {
        let unexplained = self.seats()[self.turn()].kind() == SeatKind::ApiTrainee && !notes.has_reasoning();
        let mut skipped = Vec::new();
        if self.owes_hint() {
            skipped.push(ForfeitReason::NoHint);
        }
        if unexplained {
            skipped.push(ForfeitReason::NoReasoning);
        }
        skipped.into_iter()
    }

    fn reply(&self, found: Move, report: MoveReport, now: Moment) -> Decision {
        if self.machine_to_move().is_none() || !self.position().is_legal(found) {
            return Err(Refusal::NoMachineToMove);
        }
        Ok(self.moved(found, Notes::default(), Some(report), now))
    }

    fn moved(&self, played: Move, notes: Notes, report: Option<MoveReport>, at: Moment) -> Vec<Event> {
        let time_left = self.time_after_moving(at);
        self.and_then_turn(Event::Moved { played, notes, at, time_left, thought: None, report }, at)
    }

    fn time_after_moving(&self, at: Moment) -> Option<Duration> {
        let mut left = self.clock()?.left(self.turn(), at)?;
        let control = self.setup().timing.controls[self.turn()]?;
        if self.clocks_are_live() {
            left += control.increment;
        }
        if self.moves_to_go(self.turn()) == Some(1) {
            left += control.initial;
        }
        Some(left)
    }

    /// Gives `event`, followed by whatever the resulting turn brings: the end, a puzzle's reply, or the start of a
    /// clock.
    fn and_then_turn(&self, event: Event, now: Moment) -> Vec<Event> {
        let mut next = self.clone();
        next.apply(&event);
        let sequel = match next.verdict() {
            Some(ending) if matches!(event, Event::Moved { .. }) => Some(Event::Ended(ending)),
            _ if next.seats()[next.turn()].kind().is_machine() => next.given_reply(now),
            _ => next.start_clock(now),
        };
        [event].into_iter().chain(sequel).collect()
    }

    fn given_reply(&self, at: Moment) -> Option<Event> {
        let played = self.setup().solution.as_ref()?.move_due(self.plies_played(), self.position())?;
        Some(Event::Moved {
            played,
            notes: Notes::default(),
            at,
            time_left: None,
            thought: None,
            report: None,
        })
    }

    fn suggest(&self, text: &str, notes: Notes, guard: Guard, at: Moment) -> Decision {
        match self.admit(guard)? {
            (_, SeatKind::Centaur) if !notes.has_reasoning() => Err(Refusal::ReasoningRequired),
            (_, SeatKind::Centaur) => {
                Ok(vec![Event::Suggested { suggested: read_move(self.position(), text)?, notes, at }])
            }
            (color, kind) => Err(Refusal::NotCentaur(color, kind)),
        }
    }

    fn spend_hint(&self, hint: Hint, guard: Guard) -> Decision {
        match self.admit(guard)? {
            (color, kind) if !kind.is_agent() => Err(Refusal::NoHintsForSeat(color, kind)),
            (color, _) if self.budget(color, hint).is_spent() => Err(Refusal::BudgetSpent(color, hint)),
            _ => Ok(vec![Event::HintSpent(hint)]),
        }
    }

    fn undo(&self, color: Color, now: Moment) -> Decision {
        let agreeing = self.undo_request() == Some(!color);
        let asker = if agreeing { !color } else { color };
        let plies = self.log().last_by(asker).ok_or(Refusal::NothingToUndo(asker))?.number - 1;
        if agreeing || self.seats()[!color].kind().is_machine() {
            Ok(self.and_then_turn(Event::Undone { plies }, now))
        } else {
            Ok(vec![Event::UndoRequested(color)])
        }
    }

    fn draw(&self, color: Color, action: DrawAction, now: Moment) -> Decision {
        match (action, self.draw_offer() == Some(!color)) {
            (DrawAction::Offer | DrawAction::Accept, true) => {
                Ok(self.end(Ending::level(Status::DrawAgreed), now))
            }
            (DrawAction::Decline, true) => Ok(vec![Event::DrawDeclined]),
            (DrawAction::Accept | DrawAction::Decline, false) => Err(Refusal::NoDrawOffer(color)),
            (DrawAction::Offer, false) if self.offered_since_moving[color] => {
                Err(Refusal::DrawAlreadyOffered(color))
            }
            (DrawAction::Offer, false) => Ok(vec![Event::DrawOffered(color)]),
        }
    }

    fn steer(&self, events: Vec<Event>) -> Decision {
        if self.is_between_machines() { Ok(events) } else { Err(Refusal::NotTwoMachines) }
    }

    fn loss_on_time(&self) -> Ending {
        let other = !self.turn();
        let could_mate = !self.position().has_insufficient_material(other);
        Ending { status: Status::Timeout, winner: could_mate.then_some(other) }
    }

    fn end(&self, ending: Ending, now: Moment) -> Vec<Event> {
        self.stop_clock(now).into_iter().chain([Event::Ended(ending)]).collect()
    }

    /// Whether the clocks count yet. Each side's first move is free.
    fn clocks_are_live(&self) -> bool {
        self.plies_played() >= 2
    }

    fn start_clock(&self, at: Moment) -> Option<Event> {
        self.setup().timing.controls[self.turn()]?;
        (self.clocks_are_live() && !self.clock()?.is_running()).then_some(Event::ClockStarted(at))
    }

    fn stop_clock(&self, at: Moment) -> Option<Event> {
        self.clock()?.is_running().then_some(Event::ClockStopped(at))
    }
}
