//! Which games are in memory.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use game::{Clock, excerpt};
use store::Record;
use wire::{ApiError, ErrorCode, GameId};

use crate::{Custody, Limits, Services, Table, storage_error};

/// How long an unused game stays in memory if it is over or belongs to a run. That is long enough to serve a page
/// and its stream from one reading of the store.
const SHORT_STAY: Duration = Duration::from_secs(5);

pub struct GameCache {
    services: Arc<Services>,
    limits: Limits,
    tables: Mutex<HashMap<GameId, Resident>>,
    /// This lock is held while a game is read from the store, so that no game ever gets two tables.
    loading: tokio::sync::Mutex<()>,
}

struct Resident {
    table: Arc<Table>,
    last_used: Instant,
}

impl GameCache {
    pub(crate) fn new(services: Arc<Services>, limits: Limits) -> Self {
        Self { services, limits, tables: Mutex::default(), loading: tokio::sync::Mutex::default() }
    }

    /// Gives a game that has just been stored its table.
    pub fn admit(&self, record: Record) -> Arc<Table> {
        let custody = self.services.custody_of(&record.game);
        self.seat(record, custody)
    }

    /// Gives the game's table, and opens one if it has none. `custody` is the hold under which the record is known
    /// to be whole.
    fn seat(&self, record: Record, custody: Weak<Custody>) -> Arc<Table> {
        let mut tables = self.tables();
        let resident = tables.entry(record.id.clone()).or_insert_with(|| Resident {
            table: Table::open(record, custody, self.services.clone()),
            last_used: Instant::now(),
        });
        resident.table.clone()
    }

    /// Gives the game's table, and loads the game from the store if it has left memory.
    pub async fn find(&self, id: &GameId) -> Result<Arc<Table>, ApiError> {
        if let Some(table) = self.resident(id) {
            // Another process may have played on since the table last looked.
            if self.services.is_played_elsewhere(&table.snapshot().game) {
                table.run(Vec::new()).await?;
            }
            return Ok(table);
        }

        let _one_at_a_time = self.loading.lock().await;
        if let Some(table) = self.resident(id) {
            return Ok(table);
        }
        let unknown = || {
            ErrorCode::NoGame
                .saying(format!("no game has the id {:?}; GET /api/games lists them", excerpt(id)))
        };
        let record = self.services.store.load(id.clone()).await.map_err(storage_error)?;
        Ok(self.seat(record.ok_or_else(unknown)?, Weak::new()))
    }

    pub fn check_room(&self) -> Result<(), ApiError> {
        let tables = self.tables();
        let most = self.limits.open_games;
        let open = || tables.values().filter(|resident| !resident.table.snapshot().game.is_over()).count();
        if tables.len() >= most && open() >= most {
            let advice = "finish or abort one, or wait until idle ones leave memory";
            return Err(ErrorCode::TooManyGames.saying(format!("{most} games are open already; {advice}")));
        }
        Ok(())
    }

    /// Lets go of the games that no one needs. Tells whether any clock outside a run is running.
    pub fn sweep(&self) -> bool {
        let mut clock_runs = false;
        self.tables().retain(|_, resident| {
            let game = &resident.table.snapshot().game;
            let is_in_run = game.setup().pairing.is_some();
            clock_runs |= !is_in_run && game.clock().is_some_and(Clock::is_running);
            if Arc::strong_count(&resident.table) > 1 || !is_in_run && game.runs_by_itself() {
                resident.last_used = Instant::now();
                return true;
            }

            // A run holds the tables of the games that it is playing.
            let stay = if game.is_over() || is_in_run { SHORT_STAY } else { self.limits.idle };
            resident.last_used.elapsed() < stay
        });
        clock_runs
    }

    fn resident(&self, id: &GameId) -> Option<Arc<Table>> {
        let mut tables = self.tables();
        let resident = tables.get_mut(id)?;
        resident.last_used = Instant::now();
        Some(resident.table.clone())
    }

    fn tables(&self) -> MutexGuard<'_, HashMap<GameId, Resident>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
