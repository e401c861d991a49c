//! The one thread that writes. Whatever is waiting goes into one transaction, and so shares one sync.

use std::{
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use game::GameId;
use rusqlite::{Connection, params};
use serde::Serialize;
use tokio::{runtime::Handle, sync::oneshot};

use super::{
    Change, DatabaseError,
    format::{StoredEvent, StoredSettings, StoredSetup},
    read::{LAST_ALIVE, LAST_PROBE, MAIN_TABLE},
    spending, summary,
};

/// How many recent events gather before they are filed. Loading a game looks through all of them.
const MOST_RECENT_EVENTS: i64 = 2000;

struct PendingCommit {
    changes: Vec<Change>,
    done: oneshot::Sender<Result<(), String>>,
}

pub struct Writer {
    thread: Option<(mpsc::Sender<PendingCommit>, JoinHandle<()>)>,
    /// When a write last succeeded, or `None` if the latest one failed.
    last_success: Arc<Mutex<Option<Instant>>>,
}

impl Writer {
    pub fn start(mut database: Connection) -> Self {
        let (sender, batches) = mpsc::channel::<PendingCommit>();
        let runtime = Handle::current();
        // Opening the database has just written to it.
        let last_success = Arc::new(Mutex::new(Some(Instant::now())));
        let noted = last_success.clone();
        let thread = thread::spawn(move || {
            while let Ok(first) = batches.recv() {
                let waiting: Vec<_> = [first].into_iter().chain(batches.try_iter()).collect();
                let outcome = transact(&mut database, &waiting).map_err(|fault| fault.to_string());
                *noted.lock().unwrap_or_else(PoisonError::into_inner) = outcome.is_ok().then(Instant::now);
                if let Err(fault) = &outcome {
                    tracing::error!("cannot save: {fault}");
                }
                // Every move waits for this thread, so it leaves waking the callers to another.
                runtime.spawn(async move {
                    for batch in waiting {
                        batch.done.send(outcome.clone()).ok();
                    }
                });
            }
        });
        Self { thread: Some((sender, thread)), last_success }
    }

    pub fn succeeded_within(&self, span: Duration) -> bool {
        self.last_success
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_some_and(|when| when.elapsed() < span)
    }

    pub async fn commit(&self, changes: Vec<Change>) -> Result<(), String> {
        let (done, outcome) = oneshot::channel();
        if let Some((sender, _)) = &self.thread {
            sender.send(PendingCommit { changes, done }).ok();
        }
        outcome.await.unwrap_or_else(|_| Err("its writer has stopped".into()))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

fn transact(database: &mut Connection, batches: &[PendingCommit]) -> Result<(), DatabaseError> {
    let transaction = database.transaction()?;
    for change in batches.iter().flat_map(|batch| &batch.changes) {
        write(&transaction, change)?;
    }
    Ok(transaction.commit()?)
}

fn write(database: &Connection, change: &Change) -> Result<(), DatabaseError> {
    match change {
        Change::Create(record) => {
            summary::write(database, &record.id, &record.game)?;
            begin(database, &record.id, &StoredSetup::from(&**record))
        }
        Change::Append { id, game, revision, events } => {
            summary::update(database, id, game, events)?;
            for event in events {
                spending::add(database, game, event)?;
            }
            for (number, event) in (revision + 1..).zip(events) {
                append(database, id, number, &StoredEvent::from(event))?;
            }
            Ok(())
        }
        Change::Rematch(id, body) => {
            database.execute("REPLACE INTO rematches VALUES (?, ?)", params![&**id, body])?;
            Ok(())
        }
        Change::Settings(settings) => set(database, MAIN_TABLE, &StoredSettings::from(settings)),
        Change::Run(change) => change.write(database),
        Change::Alive(moment) => set(database, LAST_ALIVE, &moment.0),
        Change::Probe(moment) => set(database, LAST_PROBE, &moment.0),
    }
}

/// Stores a new game's setup. It is filed at once: it may be long, and a new game's place is at the end anyway.
fn begin(database: &Connection, id: &GameId, setup: &StoredSetup) -> Result<(), DatabaseError> {
    let mut insert = database
        .prepare_cached("INSERT INTO filed_events VALUES ((SELECT seq FROM games WHERE id = ?), 0, ?)")?;
    insert.execute(params![&**id, serde_json::to_string(setup)?])?;
    Ok(())
}

fn append(database: &Connection, id: &GameId, number: u64, event: &StoredEvent) -> Result<(), DatabaseError> {
    let mut insert = database
        .prepare_cached("INSERT INTO recent_events VALUES ((SELECT seq FROM games WHERE id = ?), ?, ?)")?;
    insert.execute(params![&**id, number as i64, serde_json::to_string(event)?])?;
    // Row ids begin again at 1 in an emptied table.
    if database.last_insert_rowid() >= MOST_RECENT_EVENTS {
        database.execute_batch(
            "INSERT OR IGNORE INTO filed_events SELECT * FROM recent_events; DELETE FROM recent_events",
        )?;
    }
    Ok(())
}

fn set(database: &Connection, name: &str, value: &impl Serialize) -> Result<(), DatabaseError> {
    let mut replace = database.prepare_cached("REPLACE INTO settings VALUES (?, ?)")?;
    replace.execute(params![name, serde_json::to_string(value)?])?;
    Ok(())
}
