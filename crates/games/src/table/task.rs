//! The task that owns a game: decide, store, apply, publish, answer.

use std::{
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use game::{Clock, Command, Event, ForfeitReason, Game, Guard, Moment, Status};
use players::Fault;
use store::{Change, Record};
use tokio::sync::{mpsc, watch};
use wire::{ApiError, ErrorCode, Quality, Snapshot};

use super::{
    Committed, Halt, Message, Order, Services, Table,
    driver::{Chosen, Driver, Step},
    evaluator::Evaluator,
};
use crate::{Custody, date, now, storage_error};

const RETRY_STORAGE_AFTER: Duration = Duration::from_secs(1);
/// In a run between machines nobody waits for an acknowledgement, and a lost move is simply played again. So moves
/// that come quicker than this are saved together.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// How often a table looks for the moves that another process has made.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);
/// Stopping a clock as of this moment gives the whole turn back.
const TURN_START: Moment = Moment(0);

pub struct Task {
    /// With the unsaved events applied.
    record: Record,
    unsaved: Vec<Event>,
    saved_at: Instant,
    services: Arc<Services>,
    publisher: watch::Sender<Arc<Snapshot>>,
    audience: watch::Receiver<usize>,
    quality: watch::Receiver<Quality>,
    driver: Driver,
    evaluator: Evaluator,
    /// Since then the game could not go on, through a restart or a full disk, and its clock has yet to be told.
    held_up_since: Option<Moment>,
    /// When the side to move could first move, or last could again.
    turn_began: Moment,
    /// After a failure to store, the clock's chores wait until then.
    rest_until: Moment,
    /// The hold on the game's run under which `record` is known to be whole. Without one, a game of a run is only read.
    custody: Weak<Custody>,
    /// The game is outside any run, and is not this process's to change.
    is_barred: bool,
    /// The run has stopped, and the game halts once the move that is being paid for is made.
    halting: Option<Halt>,
}

/// Commands, and how they are to be carried out.
struct Batch {
    commands: Vec<Command>,
    alongside: Vec<Change>,
    at: Moment,
    /// Of a machine's move.
    thought: Option<Duration>,
    may_wait: bool,
}

impl Batch {
    fn of(commands: impl IntoIterator<Item = Command>) -> Self {
        Self {
            commands: commands.into_iter().collect(),
            alongside: Vec::new(),
            at: now(),
            thought: None,
            may_wait: false,
        }
    }
}

impl Task {
    pub fn new(
        record: Record,
        custody: Weak<Custody>,
        services: Arc<Services>,
        audience: watch::Receiver<usize>,
    ) -> (Box<Self>, watch::Receiver<Arc<Snapshot>>) {
        let quality = services.quality.subscribe();
        let is_in_run = record.game.setup().pairing.is_some();
        let is_barred = services.bars(&record);
        let driver = Driver::new(record.id.clone(), services.players.clone(), is_barred);
        let evaluator = Evaluator::new(record.id.clone(), services.players.resources.clone());
        let (publisher, snapshots) =
            watch::channel(snapshot(&record, &driver, &evaluator, *quality.borrow()));
        let was_running = !is_in_run && !is_barred && record.game.clock().is_some_and(Clock::is_running);
        let task = Self {
            held_up_since: was_running.then(|| charged_until(&record.game, services.last_alive)),
            record,
            unsaved: Vec::new(),
            saved_at: Instant::now(),
            services,
            publisher,
            audience,
            quality,
            driver,
            evaluator,
            turn_began: now(),
            rest_until: Moment::default(),
            custody,
            is_barred,
            halting: None,
        };
        (Box::new(task), snapshots)
    }

    pub async fn run(mut self: Box<Self>, mut inbox: mpsc::UnboundedReceiver<Message>, table: Weak<Table>) {
        self.publish();
        loop {
            let chores_due = self.chores_due();
            let look_due = self.look_due();
            // The arms are boxed to keep an idle table small.
            tokio::select! {
                // A move that came in time goes ahead of its flag.
                biased;
                step = self.driver.next() => Box::pin(self.act_on(step, &table)).await,
                () = sleep_until(chores_due) => drop(Box::pin(self.do_chores()).await),
                () = sleep_until(look_due) => drop(Box::pin(self.catch_up()).await),
                reading = self.evaluator.next(&self.record.game) => {
                    // A reading that cannot be stored is merely missed.
                    Box::pin(self.carry_out(Batch::of(reading.map(Command::RecordEval)))).await.ok();
                }
                message = inbox.recv() => match message {
                    Some(message) => Box::pin(self.hear(message)).await,
                    None => return,
                },
                Ok(()) = self.audience.changed() => {}
                Ok(()) = self.quality.changed() => {}
            }
            self.publish();
            if !self.driver.is_paying()
                && let Some(halt) = self.halting.take()
            {
                Box::pin(self.halt(halt)).await;
                self.publish();
            }
        }
    }

    async fn hear(&mut self, message: Message) {
        let caught_up = self.catch_up().await;
        match message {
            Message::Order(Order { commands, alongside, reply }) => {
                let outcome = match caught_up {
                    Ok(()) => self.carry_out(Batch { alongside, ..Batch::of(commands) }).await,
                    Err(refusal) => Err(refusal),
                };
                self.publish();
                reply
                    .send(
                        outcome
                            .map(|changed| Committed { snapshot: self.publisher.borrow().clone(), changed }),
                    )
                    .ok();
            }
            // The money is gone whether or not the disk takes the news, so it is kept until it does.
            Message::Spent(spent, done) => {
                self.record.game.apply(&spent);
                self.record.revision += 1;
                self.unsaved.push(*spent);
                self.commit(Batch::of([])).await.ok();
                done.send(()).ok();
            }
            Message::Referee(refereeing) => {
                let was_halted = self.driver.refereeing.replace(refereeing).is_none();
                self.halting = None;
                if was_halted {
                    self.hold_up().await;
                }
            }
            Message::Halt(halt) => self.halting = Some(halt),
        }
    }

    async fn halt(&mut self, halt: Halt) {
        // The run's lock may go with the refereeing, and so is kept until all is saved.
        let _refereeing = self.driver.refereeing.take();
        self.hold_up().await;
        if halt == Halt::Adjourn {
            self.carry_out(Batch::of([Command::Adjourn])).await.ok();
        }
    }

    /// Charges the side to move no further, and lets its clock run again if it may move.
    async fn hold_up(&mut self) {
        self.held_up_since.get_or_insert(charged_until(&self.record.game, now()));
        self.do_chores().await.ok();
    }

    fn may_write(&self) -> bool {
        if self.record.game.setup().pairing.is_some() {
            self.custody.strong_count() > 0
        } else {
            !self.is_barred
        }
    }

    fn look_due(&self) -> Option<Moment> {
        let may_change = matches!(self.record.game.status(), Status::InProgress | Status::Aborted);
        (may_change && !self.may_write()).then(|| now() + LOOK_INTERVAL)
    }

    /// Reads what another process has stored, and takes the game over if its run is now this process's.
    async fn catch_up(&mut self) -> Result<(), ApiError> {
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

    async fn act_on(&mut self, step: Step, table: &Weak<Table>) {
        let (is_refereed, game) = (self.driver.refereeing.is_some(), &self.record.game);
        let may_wait = is_refereed && game.is_between_machines();
        match step {
            Step::Ready(ready) => {
                let has_started = table.upgrade().is_some_and(|table| self.driver.start(ready, game, &table));
                if has_started && game.clock().is_some() {
                    self.carry_out(Batch { may_wait, ..Batch::of([Command::StartClock]) }).await.ok();
                }
            }
            Step::Chosen(chosen) => {
                let Chosen { played, report, thought, at } = chosen.clone();
                // A move that was slow or paid for is not left waiting for the next.
                let may_wait = may_wait && thought < SAVE_INTERVAL && !self.driver.is_paying();
                let batch = Batch {
                    at,
                    thought: Some(thought),
                    may_wait,
                    ..Batch::of([Command::Reply(played, report)])
                };
                match self.carry_out(batch).await {
                    Err(refusal) if refusal.code != ErrorCode::GameOver => {
                        self.driver.offer_again(chosen, refusal)
                    }
                    _ => {}
                }
            }
            Step::Failed(Fault::Player(reason, _)) if is_refereed => {
                let forfeit = self.driver.explained(Command::Forfeit(reason, Guard::default()), game);
                if let Err(refusal) = self.carry_out(Batch::of(forfeit)).await {
                    self.driver.prepare_again(Fault::Infrastructure(refusal.error), &self.record.game);
                }
            }
            // Its clock stands still until the next request goes out.
            Step::Failed(Fault::BadAnswer(bad_move)) => {
                match self
                    .carry_out(Batch::of([Command::StopClock { until: now() }, Command::SpendTry(bad_move)]))
                    .await
                {
                    Ok(_) => self.driver.ask_again(&self.record.game),
                    Err(refusal) if refusal.code == ErrorCode::GameOver => {}
                    Err(refusal) => {
                        self.driver.prepare_again(Fault::Infrastructure(refusal.error), &self.record.game)
                    }
                }
            }
            Step::Failed(fault) => {
                self.held_up_since = Some(TURN_START);
                self.do_chores().await.ok();
                self.driver.search_again(fault, &self.record.game);
            }
            Step::CannotStart(fault) => self.driver.prepare_again(fault, game),
        }
    }

    async fn carry_out(&mut self, batch: Batch) -> Result<bool, ApiError> {
        if !self.may_write() {
            let (_, events) = self.decide(batch.commands, batch.at, Duration::ZERO)?;
            let refusal =
                ErrorCode::MatchRules.saying("this game can be watched here, but is not being played here");
            return if events.is_empty() { Ok(false) } else { Err(refusal) };
        }
        if self.held_up_since.is_some() || self.time_is_up().is_some_and(|moment| moment <= batch.at) {
            self.do_chores().await?;
        }
        self.commit(batch).await
    }

    fn flag_falls(&self) -> Option<Moment> {
        self.record.game.clock()?.flag_falls()
    }

    /// Whether a person or an agent is to move, and may.
    fn awaits_outsider(&self) -> bool {
        let game = &self.record.game;
        let is_halted = game.setup().pairing.is_some() && self.driver.refereeing.is_none();
        game.seats()[game.turn()].spec().is_none() && !game.is_over() && !is_halted
    }

    /// By the flag or by a run's deadline.
    fn time_is_up(&self) -> Option<Moment> {
        let refereeing = self.driver.refereeing.as_ref().filter(|_| self.awaits_outsider());
        self.flag_falls()
            .into_iter()
            .chain(refereeing.map(|refereeing| self.turn_began + refereeing.deadline))
            .min()
    }

    fn chores_due(&self) -> Option<Moment> {
        if !self.may_write() {
            None
        } else if self.held_up_since.is_some() {
            Some(self.rest_until)
        } else {
            Some(self.time_is_up()?.max(self.rest_until))
        }
    }

    /// What the passing of time demands, ahead of any command.
    async fn do_chores(&mut self) -> Result<(), ApiError> {
        let has_passed = |moment: Option<Moment>| moment.is_some_and(|moment| moment <= now());
        let commands = match self.held_up_since {
            _ if self.record.game.is_over() => Vec::new(),
            Some(until) => {
                self.turn_began = now();
                [Command::StopClock { until }]
                    .into_iter()
                    .chain(self.awaits_outsider().then_some(Command::StartClock))
                    .collect()
            }
            None if has_passed(self.time_is_up()) && !has_passed(self.flag_falls()) => {
                vec![Command::Forfeit(ForfeitReason::Deadline, Guard::default())]
            }
            None if has_passed(self.flag_falls()) => {
                self.driver.explained(Command::CallFlag, &self.record.game)
            }
            None => Vec::new(),
        };
        let outcome = self.commit(Batch::of(commands)).await;
        match outcome {
            Ok(_) => self.held_up_since = None,
            Err(_) => self.rest_until = now() + RETRY_STORAGE_AFTER,
        }
        outcome.map(drop)
    }

    /// Memory changes only after the disk has, unless the batch may wait. Tells whether the game changed.
    async fn commit(
        &mut self,
        Batch { commands, alongside, at, thought, may_wait }: Batch,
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
    fn decide(
        &self,
        commands: Vec<Command>,
        at: Moment,
        turn_took: Duration,
    ) -> Result<(Game, Vec<Event>), ApiError> {
        let (mut game, mut events) = (self.record.game.clone(), Vec::new());
        let mut carry_out = |game: &mut Game, command| {
            for mut event in game.decide(command, at)? {
                event.stamp(date(), turn_took);
                game.apply(&event);
                events.push(event);
            }
            Ok::<_, ApiError>(())
        };
        commands.into_iter().try_for_each(|command| carry_out(&mut game, command))?;
        let refereeing = self.driver.refereeing.as_ref().filter(|_| !game.is_over());
        if let Some(winner) = refereeing.and_then(|refereeing| refereeing.adjudication.verdict(game.log())) {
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
        let (id, revision) = (self.record.id.clone(), self.record.revision - self.unsaved.len() as u64);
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
            (self.unsaved, self.saved_at) = (Vec::new(), Instant::now());
        }
        Ok(())
    }

    fn publish(&mut self) {
        let quality = *self.quality.borrow();
        if self.record.game.is_over() {
            self.driver.refereeing = None;
        }
        self.driver.follow(&self.record.game);
        self.evaluator.follow(&self.record.game, quality, *self.audience.borrow() > 0 && !self.is_barred);
        self.publisher.send_if_modified(|published| {
            let differs = published.revision != self.record.revision
                || published.quality != quality
                || published.thinking_since != self.driver.since
                || published.engine_error != self.driver.error
                || published.is_stuck != self.driver.is_stuck
                || published.eval_error != self.evaluator.error
                || published.eval_source != self.evaluator.source;
            if differs {
                *published = snapshot(&self.record, &self.driver, &self.evaluator, quality);
            }
            differs
        });
    }
}

/// When a game is cut off at `moment`, a machine begins its search anew, so it gets its time back.
fn charged_until(game: &Game, moment: Moment) -> Moment {
    if game.machine_to_move().is_some() { TURN_START } else { moment }
}

fn snapshot(record: &Record, driver: &Driver, evaluator: &Evaluator, quality: Quality) -> Arc<Snapshot> {
    Arc::new(Snapshot {
        id: record.id.clone(),
        game: record.game.clone(),
        revision: record.revision,
        thinking_since: driver.since,
        engine_error: driver.error.clone(),
        is_stuck: driver.is_stuck,
        quality,
        eval_error: evaluator.error.clone(),
        eval_source: evaluator.source,
    })
}

async fn sleep_until(moment: Option<Moment>) {
    match moment {
        Some(moment) => tokio::time::sleep(moment.since(now())).await,
        None => std::future::pending().await,
    }
}
