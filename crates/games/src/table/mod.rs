//! One task for each game in memory.

mod driver;
mod evaluator;
mod memo;
mod task;

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use futures::{FutureExt, future::BoxFuture};
use game::{Adjudication, Command, Event, Game, Moment, PlayerSpec, Seat};
use memo::Memo;
pub use memo::SnapshotKey;
use players::{Meter, Registry};
use shakmaty::{ByColor, Color};
use store::{Change, Hashes, Record, Store};
use tokio::sync::{mpsc, oneshot, watch};
use wire::{ApiError, ErrorCode, GameId, Quality, Rematch, Snapshot};

use crate::{Custodies, Custody, account::Commitment};

/// The rules that a run adds to a game. Without them a game of a run stands still, and so does its clock.
#[derive(Debug, Clone)]
pub struct Refereeing {
    /// The machines, under the run's limits. A fault of their own loses the game.
    pub machines: ByColor<Option<PlayerSpec>>,
    /// The time allowed for each move of an agent, or of an engine that is told no time.
    pub deadline: Duration,
    /// Whether the deadline binds a model too.
    pub models_have_deadline: bool,
    pub adjudication: Adjudication,
    pub custody: Arc<Custody>,
    /// For each side that calls a model, its entry in the run's account.
    pub entries: ByColor<Option<usize>>,
}

/// What every table uses.
pub struct Services {
    pub store: Store,
    pub players: Arc<Registry>,
    pub quality: watch::Sender<Quality>,
    /// When the previous server was last known to be up.
    pub last_alive: Moment,
    pub custodies: Custodies,
}

impl Services {
    /// This process's hold on the run that `game` belongs to, if it has one.
    pub fn custody_of(&self, game: &Game) -> Weak<Custody> {
        let custody = game.setup().pairing.as_ref().and_then(|pairing| self.custodies.of(&pairing.match_id));
        custody.as_ref().map(Arc::downgrade).unwrap_or_default()
    }

    /// Whether a game outside runs may only be looked at here. An imported game must start no stranger's program, send
    /// no key to a stranger's address, and spend nothing unasked.
    pub fn bars(&self, Record { game, is_imported, .. }: &Record) -> bool {
        let is_risky = |spec| {
            players::needs_the_operator(spec)
                || game.is_between_machines() && self.players.cost(spec).is_paid()
        };
        let is_foreign = *is_imported && game.seats().iter().filter_map(Seat::spec).any(is_risky);
        game.setup().pairing.is_none() && (is_foreign || self.is_played_elsewhere(game))
    }

    /// Whether only another process could change the game.
    pub fn is_played_elsewhere(&self, game: &Game) -> bool {
        match &game.setup().pairing {
            Some(pairing) => self.custodies.of(&pairing.match_id).is_none(),
            None => self.store.role == store::Role::Command,
        }
    }
}

/// What becomes of a game when its run stops playing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// The game stands still at its move.
    Pause,
    /// The game stands still and also reads as aborted, which tells an agent to leave it.
    Adjourn,
}

/// The handle of a game's task, which ends when the handle is dropped.
pub struct Table {
    /// The hashes of the game's tokens. They change when a match is resumed with new keys.
    pub token_hashes: watch::Sender<Hashes>,
    /// The JSON of the full state, as a spectator sees it.
    pub state_json: Memo<SnapshotKey>,
    /// The page's change between two snapshots, under the id that its reader asked for.
    pub change_json: Memo<(SnapshotKey, SnapshotKey, Option<GameId>)>,
    /// The game may only be looked at, and its machines are never started.
    pub(crate) is_barred: bool,
    orders: mpsc::UnboundedSender<TableMessage>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    watchers: watch::Sender<usize>,
}

enum TableMessage {
    Order(CommandOrder),
    /// An event that records spending on a model. The sender is answered once the game has the event.
    Spent(Box<Event>, oneshot::Sender<()>),
    Referee(Refereeing),
    Halt(Halt),
    Rematch(Rematch),
}

struct CommandOrder {
    commands: Vec<Command>,
    alongside: Vec<Change>,
    reply: oneshot::Sender<Result<Committed, ApiError>>,
}

pub struct Committed {
    /// The game just after the commands.
    pub snapshot: Arc<Snapshot>,
    /// Whether the commands changed the game. False if they had been carried out already.
    pub changed: bool,
}

impl Table {
    pub(crate) fn open(record: Record, custody: Weak<Custody>, services: Arc<Services>) -> Arc<Self> {
        let (orders, inbox) = mpsc::unbounded_channel();
        let (watchers, audience) = watch::channel(0);
        let token_hashes = watch::Sender::new(record.token_hashes.clone());
        let is_barred = services.bars(&record);
        let (task, snapshots) = task::Task::new(record, custody, services, audience);
        let state_json = Memo::new();
        let change_json = Memo::new();
        let table =
            Arc::new(Self { token_hashes, state_json, change_json, is_barred, orders, snapshots, watchers });
        tokio::spawn(task.run(inbox, Arc::downgrade(&table)));
        table
    }

    /// Sets a game of a run going.
    pub fn referee(&self, refereeing: Refereeing) {
        self.orders.send(TableMessage::Referee(refereeing)).ok();
    }

    /// Publishes news of a rematch, and returns once everyone who follows the game can see it.
    pub(crate) async fn announce(&self, rematch: Rematch) {
        self.orders.send(TableMessage::Rematch(rematch.clone())).ok();
        self.until(|snapshot| snapshot.rematch.as_ref() == Some(&rematch)).await;
    }

    /// Halts a game of a run, and saves it. A move that is being paid for is made first, however long that takes.
    pub fn halt(&self, halt: Halt) {
        self.orders.send(TableMessage::Halt(halt)).ok();
    }

    /// A meter that records what `color` spends on models. It keeps the game in memory until the last request that
    /// it counts has been answered.
    pub(crate) fn meter(self: &Arc<Self>, color: Color, commitment: Option<Arc<Commitment>>) -> Meter {
        let table = self.clone();
        Meter::new(move |expense| {
            let event = expense.into_event(color);
            let (done, recorded) = oneshot::channel();
            let verdict = commitment.as_ref().map_or(Ok(()), |commitment| commitment.charge(&event));
            table.orders.send(TableMessage::Spent(event.into(), done)).ok();
            recorded.map(|_| verdict).boxed()
        })
    }

    /// The latest snapshot. This never waits for a move, a search or the disk.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// Carries out all of the commands or none, and returns once that is stored.
    pub async fn run(&self, commands: Vec<Command>) -> Result<Committed, ApiError> {
        self.run_with(commands, Vec::new()).await
    }

    /// Like [`Table::run`], storing `alongside` in the same transaction.
    pub async fn run_with(
        &self,
        commands: Vec<Command>,
        alongside: Vec<Change>,
    ) -> Result<Committed, ApiError> {
        let (reply, outcome) = oneshot::channel();
        self.orders.send(TableMessage::Order(CommandOrder { commands, alongside, reply })).ok();
        outcome.await.unwrap_or_else(|_| Err(ErrorCode::Internal.saying("the game's table has stopped")))
    }

    /// The first snapshot, from the current one on, that passes `test`.
    pub async fn until(&self, test: impl Fn(&Snapshot) -> bool) -> Arc<Snapshot> {
        let mut snapshots = self.snapshots.clone();
        let passed = snapshots.wait_for(|snapshot| test(snapshot)).await.map(|snapshot| snapshot.clone());
        passed.unwrap_or_else(|_| self.snapshot())
    }

    pub fn watch(self: &Arc<Self>) -> Watcher {
        self.watchers.send_modify(|count| *count += 1);
        let mut snapshots = self.snapshots.clone();
        snapshots.mark_changed();
        Watcher { table: self.clone(), snapshots }
    }
}

/// A subscription to a game's snapshots. While one exists, the game stays in memory and its eval bar is kept up.
pub struct Watcher {
    pub table: Arc<Table>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
}

impl Watcher {
    pub fn catch_up(&mut self) {
        self.snapshots.mark_unchanged();
    }

    /// The current snapshot at first, then the newest after each change.
    pub async fn next(&mut self) -> Option<Arc<Snapshot>> {
        self.snapshots.changed().await.ok()?;
        Some(self.snapshots.borrow_and_update().clone())
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.table.watchers.send_modify(|count| *count -= 1);
    }
}

/// Work that may or may not be under way. Replacing or clearing it cancels it.
type Work<T> = Option<BoxFuture<'static, T>>;

/// Waits for the work's result, or for ever if there is no work. Safe to cancel.
async fn outcome<T>(work: &mut Work<T>) -> T {
    let Some(running) = work else { return std::future::pending().await };
    let result = running.await;
    *work = None;
    result
}
