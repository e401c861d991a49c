//! The one thread that writes. Whatever is waiting goes into one transaction, and so shares one sync.

use std::{
    sync::mpsc,
    thread::{self, JoinHandle},
};

use app::{
    game::{Engine, Game},
    wire::{GameId, Side, Summary},
};
use jev::Preset;
use rusqlite::{Connection, params};
use serde::Serialize;
use tokio::sync::oneshot;

use super::{
    Change, Fault,
    format::{StoredEvent, StoredSettings, StoredSetup},
    read::{LAST_ALIVE, MAIN_TABLE, player_term},
};

struct Batch {
    changes: Vec<Change>,
    done: oneshot::Sender<Result<(), String>>,
}

pub struct Writer(Option<(mpsc::Sender<Batch>, JoinHandle<()>)>);

impl Writer {
    pub fn start(mut database: Connection) -> Self {
        let (sender, batches) = mpsc::channel::<Batch>();
        let thread = thread::spawn(move || {
            while let Ok(first) = batches.recv() {
                let waiting: Vec<_> = [first].into_iter().chain(batches.try_iter()).collect();
                let outcome = transact(&mut database, &waiting).map_err(|fault| fault.to_string());
                if let Err(fault) = &outcome {
                    tracing::error!("cannot save: {fault}");
                }
                for batch in waiting {
                    batch.done.send(outcome.clone()).ok();
                }
            }
        });
        Self(Some((sender, thread)))
    }

    pub async fn commit(&self, changes: Vec<Change>) -> Result<(), String> {
        let (done, outcome) = oneshot::channel();
        if let Some((sender, _)) = &self.0 {
            sender.send(Batch { changes, done }).ok();
        }
        outcome.await.unwrap_or_else(|_| Err("its writer has stopped".into()))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

fn transact(database: &mut Connection, batches: &[Batch]) -> Result<(), Fault> {
    let transaction = database.transaction()?;
    for change in batches.iter().flat_map(|batch| &batch.changes) {
        write(&transaction, change)?;
    }
    Ok(transaction.commit()?)
}

fn write(database: &Connection, change: &Change) -> Result<(), Fault> {
    match change {
        Change::Create(record) => {
            summarize(database, &record.id, &record.game)?;
            append(database, &record.id, 0, &StoredSetup::from(&**record))
        }
        Change::Append { id, game, revision, events } => {
            summarize(database, id, game)?;
            let mut numbered = (revision + 1..).zip(events);
            numbered.try_for_each(|(number, event)| append(database, id, number, &StoredEvent::from(event)))
        }
        Change::Settings(settings) => set(database, MAIN_TABLE, &StoredSettings::from(settings)),
        Change::Lab(change) => change.write(database),
        Change::Alive(moment) => set(database, LAST_ALIVE, &moment.0),
    }
}

fn append(database: &Connection, id: &GameId, number: u64, body: &impl Serialize) -> Result<(), Fault> {
    let mut insert =
        database.prepare_cached("INSERT INTO events VALUES ((SELECT seq FROM games WHERE id = ?), ?, ?)")?;
    insert.execute(params![&**id, number as i64, serde_json::to_string(body)?])?;
    Ok(())
}

fn set(database: &Connection, name: &str, value: &impl Serialize) -> Result<(), Fault> {
    let mut replace = database.prepare_cached("REPLACE INTO settings VALUES (?, ?)")?;
    replace.execute(params![name, serde_json::to_string(value)?])?;
    Ok(())
}

/// Writes the game's summary row.
fn summarize(database: &Connection, id: &GameId, game: &Game) -> Result<(), Fault> {
    let Summary { status, winner, plies, fen, last_uci, private, mock, roster, .. } = Summary::of(id, game);
    let (white, black) = (&game.seats().white, &game.seats().black);
    let terms = game.seats().iter().flat_map(|seat| {
        [
            Some(seat.title()),
            Some(seat.kind.as_str()),
            seat.playing_engine().map(Engine::as_str),
            seat.jev().map(|strategy| strategy.preset.as_str()),
        ]
    });
    let mut upsert = database.prepare_cached(
        "INSERT INTO games
         VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21,
                 ?22, ?23)
         ON CONFLICT (id) DO UPDATE SET
             white_name = ?6, black_name = ?7, white_engine = ?8, black_engine = ?9, white_level = ?10,
             black_level = ?11, players = ?12, status = ?13, winner = ?14, plies = ?15, fen = ?16, last_uci = ?17,
             active = ?18, white_strategy = ?19, black_strategy = ?20, mock = ?21",
    )?;
    let row = params![
        &**id,
        game.created().0 as i64,
        private,
        white.kind.as_str(),
        black.kind.as_str(),
        white.name.as_deref(),
        black.name.as_deref(),
        white.engine.as_str(),
        black.engine.as_str(),
        white.level.get(),
        black.level.get(),
        terms.flatten().map(player_term).collect::<String>(),
        status.as_str(),
        winner.map(Side::as_str),
        plies as i64,
        fen,
        last_uci,
        game.runs_by_itself(),
        roster.strategies.white.map(Preset::as_str),
        roster.strategies.black.map(Preset::as_str),
        mock,
        roster.rungs.white,
        roster.rungs.black,
    ];
    upsert.execute(row)?;
    Ok(())
}
