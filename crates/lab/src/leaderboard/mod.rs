//! Every finished game of a data folder, in the pool of its terms and under its players' identities.

mod advice;
mod career;
mod downloads;
mod imported;
mod levels;
mod pgn_import;
mod pool;
mod roster;
mod rulings;
mod runs;
mod source;
mod table;

use std::sync::Arc;

pub use downloads::csv;
use game::{Moment, excerpt};
use games::storage_error;
use lab_wire::{Career, Leaderboard, LeaderboardQuery};
pub use pgn_import::{PgnImport, PoolChange};
pub use pool::{CountedGame, Pool};
use pool::{PoolTerms, STANDARD};
pub use roster::Roster;
use roster::Ruling;
pub use rulings::Decision;
use store::{Reader, Revision};
use wire::{ApiError, ErrorCode};

use crate::{Lab, ladder::Scales};

pub struct Pools {
    /// Every pool. The standard one is always there, and first.
    pools: Vec<Pool>,
    roster: Roster,
    /// The roster of imported players, kept apart because a name in another tool's PGN says nothing of which of our
    /// players it was.
    imported_roster: Roster,
    scales: Scales,
    /// How many runs were left out, since a person plays in them.
    pub runs_of_people: usize,
    revision: Revision,
}

/// What becomes of the runs in which a person plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum People {
    Counted,
    /// Each such run is left out whole, since its title and its command also name the person.
    LeftOut,
}

impl Pools {
    pub fn read(reader: &Reader) -> Result<Self, store::Error> {
        Self::read_with(reader, People::Counted)
    }

    pub fn read_with(reader: &Reader, people: People) -> Result<Self, store::Error> {
        reader.at_one_moment(|| {
            let rulings = Ruling::read_all(reader)?;
            let mut all = Self {
                pools: vec![Pool::new(PoolTerms::standard())],
                roster: Roster::new(&rulings),
                imported_roster: Roster::new(&rulings),
                scales: Scales::read(reader)?,
                runs_of_people: 0,
                revision: reader.results_revision()?,
            };
            for record in reader.runs_by_arrival()? {
                all.add_run(reader, &record, people)?;
            }
            for game in reader.imported_games()? {
                all.add_imported(game)?;
            }
            // A row's name may be that of a player that came later than the row's first.
            for pool in &mut all.pools {
                let roster = if pool.is_imported() { &all.imported_roster } else { &all.roster };
                pool.field.rename(|row| roster.name_of_row(row));
            }
            Ok(all)
        })
    }

    /// The pool with this id, or else the standard one.
    pub fn pool(&self, id: Option<&str>) -> Result<&Pool, ApiError> {
        let id = id.map(str::trim).filter(|id| !id.is_empty()).unwrap_or(STANDARD);
        let with_id = |id: &str| self.pools.iter().find(|pool| pool.terms.id.eq_ignore_ascii_case(id));
        with_id(id).or_else(|| with_id(&PoolTerms::imported_id(id))).ok_or_else(|| {
            let ids: Vec<_> = self.pools.iter().map(|pool| pool.terms.id.as_str()).collect();
            ApiError::field(
                "pool",
                format!("no pool is called {:?}; there are: {}", excerpt(id), ids.join(", ")),
            )
        })
    }

    pub fn roster_of(&self, pool: &Pool) -> &Roster {
        if pool.is_imported() { &self.imported_roster } else { &self.roster }
    }

    /// The pool with this id, or else the first in which the name leads to a row.
    pub fn pool_with(&self, id: Option<&str>, name: &str) -> Result<&Pool, ApiError> {
        let first = self.pools.iter().find(|pool| self.number_in(pool, name.trim()).is_some());
        match first {
            Some(pool) if id.is_none() => Ok(pool),
            _ => self.pool(id),
        }
    }

    /// The number of the pool with these terms, which is begun if need be.
    fn pool_for(&mut self, terms: PoolTerms) -> usize {
        self.pools.iter().position(|pool| pool.terms.id == terms.id).unwrap_or_else(|| {
            self.pools.push(Pool::new(terms));
            self.pools.len() - 1
        })
    }
}

impl Lab {
    /// The data folder's pools. They are read and fitted again only once something has changed.
    pub async fn pools(&self) -> Result<Arc<Pools>, ApiError> {
        self.games.check_confinement(None)?;
        let mut kept = self.pools.lock().await;
        let revision = self.games.store().read(Reader::results_revision).await.map_err(storage_error)?;
        if let Some(pools) = kept.as_ref().filter(|pools| pools.revision == revision) {
            return Ok(pools.clone());
        }
        let reader = self.games.store().another_reader().map_err(storage_error)?;
        let pools = apart(move || Pools::read(&reader).map_err(storage_error)).await?;
        Ok(kept.insert(pools.into()).clone())
    }

    pub async fn leaderboard(&self, query: LeaderboardQuery) -> Result<Leaderboard, ApiError> {
        let pools = self.pools().await?;
        apart(move || pools.leaderboard(&query)).await
    }

    /// The player that has this name or once had it, with the table in which it stands.
    pub async fn career(
        &self,
        name: String,
        query: LeaderboardQuery,
    ) -> Result<(Leaderboard, Career), ApiError> {
        let pools = self.pools().await?;
        apart(move || {
            let pool = pools.pool_with(query.pool.as_deref(), &name)?;
            let board =
                pools.leaderboard(&LeaderboardQuery { pool: Some(pool.terms.id.clone()), ..query })?;
            let career = pools.career(pool, &board, &name)?;
            Ok((board, career))
        })
        .await
    }
}

fn day_of(moment: Moment) -> String {
    format!("{:.10}", moment.to_string())
}

/// Does slow work where it holds up no game.
pub(crate) async fn apart<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| ErrorCode::Internal.saying(error))?
}
