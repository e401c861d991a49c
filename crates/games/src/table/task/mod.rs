//! The task that owns a game: decide, store, apply, publish, answer.

mod saving;
mod timekeeping;

use std::{
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use game::{Clock, Command, Event, Guard, Moment};
use players::Fault;
use store::{Change, Record};
use timekeeping::charged_until;
use tokio::sync::{mpsc, watch};
use wire::{ApiError, ErrorCode, Quality, Snapshot};

use super::{
    CommandOrder, Committed, Halt, Services, Table, TableMessage,
    driver::{ChosenMove, Driver, DriverStep},
    evaluator::Evaluator,
};
use crate::{Custody, now};

/// In a run between machines nobody waits for an acknowledgement, and a lost move is simply played again. So moves
/// that come quicker than this are saved together.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// Stopping a clock as of this moment gives the whole turn back.
const TURN_START: Moment = Moment(0);

pub struct Task {
    /// The game's record, with the unsaved events applied.
    record: Record,
    unsaved: Vec<Event>,
    saved_at: Instant,
    services: Arc<Services>,
    publisher: watch::Sender<Arc<Snapshot>>,
    audience: watch::Receiver<usize>,
    quality: watch::Receiver<Quality>,
    driver: Driver,
    evaluator: Evaluator,
    /// The moment since which the game could not go on, through a restart or a full disk. It is set until the clock
    /// has been told.
    held_up_since: Option<Moment>,
    /// When the side to move could first move, or last could again.
    turn_began: Moment,
    /// The moment until which the clock's chores wait, after a failure to store.
    rest_until: Moment,
    /// The hold on the game's run under which `record` is known to be whole. Without one, a game of a run is only read.
    custody: Weak<Custody>,
    /// The game is outside any run, and is not this process's to change.
    is_barred: bool,
    /// The run has stopped, and the game halts once the move that is being paid for is made.
    halting: Option<Halt>,
}

/// Commands, and how they are to be carried out.
struct CommandBatch {
    commands: Vec<Command>,
    alongside: Vec<Change>,
    at: Moment,
    /// How long the machine thought, if the batch is a machine's move.
    thought: Option<Duration>,
    /// Whether the events may wait in memory, to be saved with later ones.
    may_wait: bool,
}

impl CommandBatch {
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

        let rematch = record.rematch.as_deref().and_then(|json| serde_json::from_str(json).ok());
        let first = Snapshot { rematch, ..snapshot(&record, &driver, &evaluator, *quality.borrow()) };
        let (publisher, snapshots) = watch::channel(Arc::new(first));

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

    pub async fn run(
        mut self: Box<Self>,
        mut inbox: mpsc::UnboundedReceiver<TableMessage>,
        table: Weak<Table>,
    ) {
        self.publish();
        loop {
            let chores_due = self.chores_due();
            let look_due = self.look_due();
            let save_due = self.save_due();
            // The arms are boxed to keep an idle table small.
            tokio::select! {
                // A move that came in time goes ahead of its flag.
                biased;
                step = self.driver.next() => Box::pin(self.act_on(step, &table)).await,
                () = sleep_until(chores_due) => drop(Box::pin(self.do_chores()).await),
                () = sleep_until(look_due) => drop(Box::pin(self.catch_up()).await),
                () = sleep_until(save_due) => Box::pin(self.save_what_waits()).await,
                reading = self.evaluator.next(&self.record.game) => {
                    // A reading that cannot be stored is merely missed.
                    Box::pin(self.carry_out(CommandBatch::of(reading.map(Command::RecordEval)))).await.ok();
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

    async fn hear(&mut self, message: TableMessage) {
        let caught_up = self.catch_up().await;
        match message {
            TableMessage::Order(CommandOrder { commands, alongside, reply }) => {
                let outcome = match caught_up {
                    Ok(()) => self.carry_out(CommandBatch { alongside, ..CommandBatch::of(commands) }).await,
                    Err(refusal) => Err(refusal),
                };
                self.publish();
                let committed =
                    outcome.map(|changed| Committed { snapshot: self.publisher.borrow().clone(), changed });
                reply.send(committed).ok();
            }
            // The money is gone whether or not the disk takes the news, so it is kept until it does.
            TableMessage::Spent(spent, done) => {
                self.record.game.apply(&spent);
                self.record.revision += 1;
                self.unsaved.push(*spent);
                self.commit(CommandBatch::of([])).await.ok();
                done.send(()).ok();
            }
            TableMessage::Referee(refereeing) => {
                let was_halted = self.driver.refereeing.replace(refereeing).is_none();
                self.halting = None;
                if was_halted {
                    self.hold_up().await;
                }
            }
            TableMessage::Halt(halt) => self.halting = Some(halt),
            TableMessage::Rematch(rematch) => {
                self.publisher.send_modify(|published| {
                    *published = Snapshot { rematch: Some(rematch), ..(**published).clone() }.into()
                });
            }
        }
    }

    async fn halt(&mut self, halt: Halt) {
        // The run's lock may go with the refereeing, and so is kept until all is saved.
        let _refereeing = self.driver.refereeing.take();
        self.hold_up().await;
        if halt == Halt::Adjourn {
            self.carry_out(CommandBatch::of([Command::Adjourn])).await.ok();
        }
    }

    async fn act_on(&mut self, step: DriverStep, table: &Weak<Table>) {
        let is_refereed = self.driver.refereeing.is_some();
        let game = &self.record.game;
        let may_wait = is_refereed && game.is_between_machines();
        match step {
            DriverStep::Ready(ready, money) => {
                let has_started =
                    table.upgrade().is_some_and(|table| self.driver.start(ready, money, game, &table));
                if has_started && game.clock().is_some() {
                    self.carry_out(CommandBatch { may_wait, ..CommandBatch::of([Command::StartClock]) })
                        .await
                        .ok();
                }
            }
            DriverStep::Chosen(chosen) => {
                let ChosenMove { played, report, thought, at } = chosen.clone();
                // A move that was slow or paid for is not left waiting for the next.
                let may_wait = may_wait && thought < SAVE_INTERVAL && !self.driver.is_paying();
                let batch = CommandBatch {
                    at,
                    thought: Some(thought),
                    may_wait,
                    ..CommandBatch::of([Command::Reply(played, report)])
                };
                match self.carry_out(batch).await {
                    Err(refusal) if refusal.code != ErrorCode::GameOver => {
                        self.driver.offer_again(chosen, refusal)
                    }
                    _ => {}
                }
            }
            DriverStep::Failed(Fault::Player(reason, _)) if is_refereed => {
                let forfeit = self.driver.explained(Command::Forfeit(reason, Guard::default()), game);
                if let Err(refusal) = self.carry_out(CommandBatch::of(forfeit)).await {
                    self.driver.prepare_again(Fault::Infrastructure(refusal.error), &self.record.game);
                }
            }
            // The machine's clock stands still until the next request goes out.
            DriverStep::Failed(Fault::BadAnswer(bad_move)) => {
                let batch =
                    CommandBatch::of([Command::StopClock { until: now() }, Command::SpendTry(bad_move)]);
                match self.carry_out(batch).await {
                    Ok(_) => self.driver.ask_again(&self.record.game),
                    Err(refusal) if refusal.code == ErrorCode::GameOver => {}
                    Err(refusal) => {
                        self.driver.prepare_again(Fault::Infrastructure(refusal.error), &self.record.game)
                    }
                }
            }
            DriverStep::Failed(fault) => {
                self.held_up_since = Some(TURN_START);
                self.do_chores().await.ok();
                self.driver.search_again(fault, &self.record.game);
            }
            DriverStep::CannotStart(fault) => self.driver.prepare_again(fault, game),
        }
    }

    async fn carry_out(&mut self, batch: CommandBatch) -> Result<bool, ApiError> {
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
                let rematch = published.rematch.clone();
                *published =
                    Snapshot { rematch, ..snapshot(&self.record, &self.driver, &self.evaluator, quality) }
                        .into();
            }
            differs
        });
    }
}

fn snapshot(record: &Record, driver: &Driver, evaluator: &Evaluator, quality: Quality) -> Snapshot {
    Snapshot {
        id: record.id.clone(),
        game: record.game.clone(),
        revision: record.revision,
        thinking_since: driver.since,
        engine_error: driver.error.clone(),
        is_stuck: driver.is_stuck,
        quality,
        eval_error: evaluator.error.clone(),
        eval_source: evaluator.source,
        rematch: None,
    }
}

async fn sleep_until(moment: Option<Moment>) {
    match moment {
        Some(moment) => tokio::time::sleep(moment.since(now())).await,
        None => std::future::pending().await,
    }
}
