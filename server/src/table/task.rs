//! The task that owns a game: decide, store, apply, publish, answer.

use std::{sync::Arc, time::Duration};

use app::{
    game::{Clock, Command, Game, Moment},
    wire::{ApiError, Quality, Snapshot},
};
use tokio::sync::{mpsc, watch};

use super::{Committed, Order, Services};
use crate::{
    machine::{Evaluator, Thinker, Thought},
    now,
    store::{Change, Record},
};

const RETRY_STORAGE_AFTER: Duration = Duration::from_secs(1);

pub struct Task {
    record: Record,
    services: Arc<Services>,
    publisher: watch::Sender<Arc<Snapshot>>,
    audience: watch::Receiver<usize>,
    quality: watch::Receiver<Quality>,
    thinker: Thinker,
    evaluator: Evaluator,
    /// The clock was running when the last server stopped, and has yet to be told.
    must_recover: bool,
    /// After a failure to store, the clock's chores wait until then.
    rest_until: Moment,
}

impl Task {
    pub fn new(
        record: Record,
        services: Arc<Services>,
        audience: watch::Receiver<usize>,
    ) -> (Box<Self>, watch::Receiver<Arc<Snapshot>>) {
        let quality = services.quality.subscribe();
        let thinker = Thinker::new(record.id.clone(), services.machines.clone());
        let evaluator = Evaluator::new(record.id.clone(), services.machines.clone());
        let (publisher, snapshots) =
            watch::channel(snapshot(&record, &thinker, &evaluator, *quality.borrow()));
        let must_recover = record.game.clock().is_some_and(Clock::is_running);
        let rest_until = Moment::default();
        let task = Self {
            record,
            services,
            publisher,
            audience,
            quality,
            thinker,
            evaluator,
            must_recover,
            rest_until,
        };
        (Box::new(task), snapshots)
    }

    pub async fn run(mut self: Box<Self>, mut orders: mpsc::UnboundedReceiver<Order>) {
        self.publish();
        loop {
            let chores_due = self.chores_due();
            // The arms are boxed to keep an idle table small.
            tokio::select! {
                order = orders.recv() => match order {
                    Some(order) => Box::pin(self.serve(order)).await,
                    None => return,
                },
                thought = self.thinker.next() => Box::pin(self.act_on(thought)).await,
                reading = self.evaluator.next(&self.record.game) => {
                    // A reading that cannot be stored is merely missed.
                    Box::pin(self.carry_out(reading.map(Command::RecordEval), Vec::new())).await.ok();
                }
                () = sleep_until(chores_due) => drop(Box::pin(self.do_chores()).await),
                Ok(()) = self.audience.changed() => {}
                Ok(()) = self.quality.changed() => {}
            }
            self.publish();
        }
    }

    async fn serve(&mut self, Order { commands, alongside, reply }: Order) {
        let outcome = self.carry_out(commands, alongside).await;
        self.publish();
        reply
            .send(outcome.map(|changed| Committed { snapshot: self.publisher.borrow().clone(), changed }))
            .ok();
    }

    async fn act_on(&mut self, thought: Result<Thought, ApiError>) {
        let outcome = match thought {
            Ok(Thought::Ready(means)) => {
                let started = self.carry_out([Command::StartClock], Vec::new()).await;
                started.map(|_| self.thinker.search(means, &self.record.game, now()))
            }
            Ok(Thought::Found(found, judgement)) => {
                self.carry_out([Command::Reply(found, judgement)], Vec::new()).await.map(drop)
            }
            Err(error) => Err(error),
        };
        if let Some(error) = outcome.err().filter(|_| !self.record.game.is_over()) {
            self.carry_out([Command::StopClock], Vec::new()).await.ok();
            self.thinker.retry(error, &self.record.game, now());
        }
    }

    async fn carry_out(
        &mut self,
        commands: impl IntoIterator<Item = Command>,
        alongside: Vec<Change>,
    ) -> Result<bool, ApiError> {
        if self.must_recover || self.flag_falls().is_some_and(|moment| moment <= now()) {
            self.do_chores().await?;
        }
        self.commit(commands, alongside).await
    }

    fn flag_falls(&self) -> Option<Moment> {
        self.record.game.clock()?.flag_falls()
    }

    fn chores_due(&self) -> Option<Moment> {
        if self.must_recover { Some(self.rest_until) } else { Some(self.flag_falls()?.max(self.rest_until)) }
    }

    /// What the passing of time demands, ahead of any command.
    async fn do_chores(&mut self) -> Result<(), ApiError> {
        let recover = self.must_recover.then_some(Command::Recover { last_alive: self.services.last_alive });
        let outcome = self.commit(recover.into_iter().chain([Command::CallFlag]), Vec::new()).await;
        match outcome {
            Ok(_) => self.must_recover = false,
            Err(_) => self.rest_until = now() + RETRY_STORAGE_AFTER,
        }
        outcome.map(drop)
    }

    /// Memory changes only after the disk has. Tells whether the game changed.
    async fn commit(
        &mut self,
        commands: impl IntoIterator<Item = Command>,
        alongside: Vec<Change>,
    ) -> Result<bool, ApiError> {
        let mut game: Game = self.record.game.clone();
        let mut events = Vec::new();
        for command in commands {
            for event in game.decide(command, now())? {
                game.apply(&event);
                events.push(event);
            }
        }
        let (Record { id, revision, .. }, count) = (&self.record, events.len() as u64);
        let append = (count > 0).then(|| Change::Append {
            id: id.clone(),
            game: game.clone().into(),
            revision: *revision,
            events,
        });
        let changes: Vec<_> = append.into_iter().chain(alongside).collect();
        if !changes.is_empty() {
            self.services.store.commit(changes).await?;
        }
        self.record.game = game;
        self.record.revision += count;
        Ok(count > 0)
    }

    fn publish(&mut self) {
        let quality = *self.quality.borrow();
        self.thinker.follow(&self.record.game, now());
        self.evaluator.follow(&self.record.game, quality, *self.audience.borrow() > 0);
        self.publisher.send_if_modified(|published| {
            let differs = published.revision != self.record.revision
                || published.quality != quality
                || published.thinking_since != self.thinker.since
                || published.engine_error != self.thinker.error
                || published.eval_error != self.evaluator.error
                || published.eval_source != self.evaluator.source;
            if differs {
                *published = snapshot(&self.record, &self.thinker, &self.evaluator, quality);
            }
            differs
        });
    }
}

fn snapshot(record: &Record, thinker: &Thinker, evaluator: &Evaluator, quality: Quality) -> Arc<Snapshot> {
    Arc::new(Snapshot {
        id: record.id.clone(),
        game: record.game.clone(),
        revision: record.revision,
        thinking_since: thinker.since,
        engine_error: thinker.error.clone(),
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
