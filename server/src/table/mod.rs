//! One task for each game in memory, and the lobby that finds them.

mod keys;
mod lobby;
mod memo;
mod task;

use std::sync::Arc;

use app::{
    game::{Command, Moment},
    wire::{ApiError, ErrorCode, GameId, Quality, Snapshot},
};
pub use keys::Keys;
pub use lobby::Lobby;
pub use memo::Edition;
use memo::Memo;
use tokio::sync::{mpsc, oneshot, watch};

use crate::{
    machine::Machines,
    store::{Change, Record, Store},
};

/// What every table uses.
pub struct Services {
    pub store: Store,
    pub machines: Arc<Machines>,
    pub quality: watch::Sender<Quality>,
    /// When the previous server was last known to be up.
    pub last_alive: Moment,
}

/// The handle of a game's task, which ends when the handle is dropped.
pub struct Table {
    /// They change when a match is resumed with new keys.
    pub keys: watch::Sender<Keys>,
    /// The full state, as a spectator sees it.
    pub state_json: Memo<Edition>,
    /// The page's change between two snapshots, under the id that its reader asked for.
    pub change_json: Memo<(Edition, Edition, Option<GameId>)>,
    orders: mpsc::UnboundedSender<Order>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    watchers: watch::Sender<usize>,
}

struct Order {
    commands: Vec<Command>,
    alongside: Vec<Change>,
    reply: oneshot::Sender<Result<Committed, ApiError>>,
}

pub struct Committed {
    /// The game just after the commands.
    pub snapshot: Arc<Snapshot>,
    /// False if they had been carried out already.
    pub changed: bool,
}

impl Table {
    fn open(record: Record, services: Arc<Services>) -> Arc<Self> {
        let (orders, inbox) = mpsc::unbounded_channel();
        let (watchers, audience) = watch::channel(0);
        let keys = watch::Sender::new(record.keys.clone());
        let (task, snapshots) = task::Task::new(record, services, audience);
        tokio::spawn(task.run(inbox));
        Arc::new(Self {
            keys,
            state_json: Memo::new(),
            change_json: Memo::new(),
            orders,
            snapshots,
            watchers,
        })
    }

    /// Never waits for a move, a search or the disk.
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
        self.orders.send(Order { commands, alongside, reply }).ok();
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

/// While one exists, the game stays in memory and its eval bar is kept up.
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
