//! Which games are in memory.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use game::{Clock, excerpt};
use store::Record;
use wire::{ApiError, ErrorCode, GameId};

use crate::{Limits, Services, Table, storage_error};

/// Long enough to serve a page and its stream from one reading of the store.
const FINISHED_GAME_STAY: Duration = Duration::from_secs(5);

pub struct GameCache {
    services: Arc<Services>,
    limits: Limits,
    tables: Mutex<HashMap<GameId, Resident>>,
    /// Held while a game is read from the store, so that no game ever gets two tables.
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

    /// Gives a stored game its table.
    pub fn admit(&self, record: Record) -> Arc<Table> {
        let mut tables = self.tables();
        let resident = tables.entry(record.id.clone()).or_insert_with(|| Resident {
            table: Table::open(record, self.services.clone()),
            last_used: Instant::now(),
        });
        resident.table.clone()
    }

    /// Wakes the game if it has left memory.
    pub async fn find(&self, id: &GameId) -> Result<Arc<Table>, ApiError> {
        if let Some(table) = self.resident(id) {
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
        Ok(self
            .admit(self.services.store.load(id.clone()).await.map_err(storage_error)?.ok_or_else(unknown)?))
    }

    pub fn check_room(&self) -> Result<(), ApiError> {
        let (tables, most) = (self.tables(), self.limits.open_games);
        let open = || tables.values().filter(|resident| !resident.table.snapshot().game.is_over()).count();
        if tables.len() >= most && open() >= most {
            let advice = "finish or abort one, or wait until idle ones leave memory";
            return Err(ErrorCode::TooManyGames.saying(format!("{most} games are open already; {advice}")));
        }
        Ok(())
    }

    /// Lets go of the games that no one needs. Tells whether any clock is running.
    pub fn sweep(&self) -> bool {
        let mut clock_runs = false;
        self.tables().retain(|_, resident| {
            let game = &resident.table.snapshot().game;
            clock_runs |= game.clock().is_some_and(Clock::is_running);
            if Arc::strong_count(&resident.table) > 1 || game.runs_by_itself() {
                resident.last_used = Instant::now();
                return true;
            }
            resident.last_used.elapsed() < if game.is_over() { FINISHED_GAME_STAY } else { self.limits.idle }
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
