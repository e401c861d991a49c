//! Everything that can be done with games. The REST API, MCP and the viewer's site are thin adapters over this.

mod access;
mod account;
mod cache;
mod custody;
mod follow;
pub mod keys;
mod main_table;
mod rematch;
mod streams;
mod table;
mod time;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

pub use access::{AcceptedMove, GameAccess, machine_move};
pub use account::{Account, AccountEntry, Closure};
use cache::GameCache;
pub use custody::{Custodies, Custody};
pub use follow::Follower;
use futures::future::join_all;
use game::{Game, MatchId, Seat, Setup, Variant};
use main_table::MainTable;
pub use main_table::MainTableSettings;
use players::Registry;
use shakmaty::{ByColor, Color};
pub use store::Naming;
use store::{Change, Record, RecoveredState, Selection, StatusTest, Store};
use streams::StreamLimiter;
pub use streams::StreamPermit;
use table::Services;
pub use table::{Halt, Refereeing, SnapshotKey, Table, Watcher};
pub use time::{date, now};
use tokio::sync::watch;
use wire::{
    ApiError, Archive, ArchiveQuery, EngineSetting, ErrorCode, GameId, GameRef, NewGame, Patience, Role,
    Snapshot, StatusFilter, Summary, Tokens,
};

/// The time between rounds of upkeep. It is also the most that a running clock gains from a crash.
const UPKEEP_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The most unfinished games in memory.
    pub open_games: usize,
    /// The most event streams and long polls that may be open.
    pub streams: usize,
    /// How long an unfinished game that no one uses stays in memory.
    pub idle: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { open_games: 5000, streams: 5000, idle: Duration::from_secs(600) }
    }
}

pub struct Games {
    services: Arc<Services>,
    pub cache: GameCache,
    pub streams: StreamLimiter,
    main: MainTable,
    /// This lock is held while a rematch is offered or begun, so that two people never land in two games.
    rematching: tokio::sync::Mutex<()>,
    /// On the server of a command with an agent: the ids of the only run and pairings that requests may see.
    confinement: OnceLock<Vec<MatchId>>,
}

pub fn storage_error(error: store::Error) -> ApiError {
    ErrorCode::StorageUnavailable.saying(error)
}

impl Games {
    /// Takes up the recovered games, and returns once every game that was under way is under way again. The games
    /// of runs wait for their run.
    pub async fn open(
        store: Store,
        recovered: RecoveredState,
        players: Arc<Registry>,
        limits: Limits,
    ) -> Arc<Self> {
        let RecoveredState { settings, last_alive, games } = recovered;
        let settings = MainTableSettings::from(settings);
        let quality = watch::Sender::new(settings.quality);
        let services =
            Arc::new(Services { store, players, quality, last_alive, custodies: Custodies::default() });

        let cache = GameCache::new(services.clone(), limits);
        let tables: Vec<_> = games.into_iter().map(|record| cache.admit(record)).collect();
        join_all(tables.iter().map(|table| table.run(Vec::new()))).await;

        let current = tables.iter().find(|table| Some(&table.snapshot().id) == settings.main_game.as_ref());
        let main = MainTable::new(settings, current);
        Arc::new(Self {
            services,
            cache,
            rematching: Default::default(),
            main,
            streams: StreamLimiter::new(limits.streams),
            confinement: OnceLock::new(),
        })
    }

    /// Until `work` is done, lets go of idle games and engines, and notes that running clocks are running.
    pub async fn keep_up_during<T>(&self, work: impl Future<Output = T>) -> T {
        let upkeep = async {
            loop {
                self.tidy().await;
                tokio::time::sleep(UPKEEP_INTERVAL).await;
            }
        };
        let outcome = tokio::select! {
            outcome = work => outcome,
            never = upkeep => never,
        };
        self.tidy().await;
        self.players().resources.dismiss_all().await;
        outcome
    }

    async fn tidy(&self) {
        self.players().resources.dismiss_idle();
        if self.cache.sweep() && self.store().role == store::Role::Server {
            self.commit(vec![Change::Alive(now())]).await.ok();
        }
    }

    pub fn players(&self) -> &Registry {
        &self.services.players
    }

    pub fn custodies(&self) -> &Custodies {
        &self.services.custodies
    }

    pub fn store(&self) -> &Store {
        &self.services.store
    }

    pub async fn commit(&self, changes: Vec<Change>) -> Result<(), ApiError> {
        self.store().commit(changes).await.map_err(storage_error)
    }

    /// From here on, requests see only the games of these pairings.
    pub fn confine_to(&self, ids: Vec<MatchId>) {
        self.confinement.get_or_init(|| ids);
    }

    /// Refuses a request for anything but the run to which the server is confined. `id` is a run's or a pairing's.
    pub fn check_confinement(&self, id: Option<&str>) -> Result<(), ApiError> {
        match self.confinement.get() {
            Some(ids) if !ids.iter().any(|own| Some(&**own) == id) => Err(only_its_run()),
            _ => Ok(()),
        }
    }

    pub(crate) async fn find_for_request(&self, id: &GameId) -> Result<Arc<Table>, ApiError> {
        let table = self.cache.find(id).await?;
        let snapshot = table.snapshot();
        let match_id = snapshot.game.setup().pairing.as_ref().map(|pairing| &*pairing.match_id);
        self.check_confinement(match_id)?;
        Ok(table)
    }

    /// The caller's access to the game at `place`. `None` if `place` is the main table and it has had no game.
    pub async fn find(&self, place: &GameRef) -> Result<Option<GameAccess>, ApiError> {
        let table = match &place.game {
            Some(id) => Some(self.find_for_request(id).await?),
            None => self.main.table(),
        };
        table
            .map(|table| GameAccess::new(table, self.services.players.clone(), place.token.as_deref()))
            .transpose()
    }

    /// Finds a game in order to read it: the lack of a game is "not found".
    pub async fn look(&self, place: &GameRef) -> Result<GameAccess, ApiError> {
        self.find(place).await?.ok_or_else(|| ErrorCode::NoGame.saying(NO_GAME))
    }

    /// Finds a game in order to act on it: the lack of a game makes the request a bad one.
    pub async fn access(&self, place: &GameRef) -> Result<GameAccess, ApiError> {
        self.find(place).await?.ok_or_else(|| ErrorCode::NotStarted.saying(NO_GAME))
    }

    /// Starts a game beside the main table.
    pub async fn start_beside(&self, request: NewGame) -> Result<(GameAccess, Tokens), ApiError> {
        let (record, tokens) = self.new_record(self.setup(request, ByColor::default())?).await?;
        let table = self.seat_beside(record).await?;
        Ok((GameAccess::new(table, self.services.players.clone(), None)?, tokens))
    }

    async fn seat_beside(&self, record: Record) -> Result<Arc<Table>, ApiError> {
        self.cache.check_room()?;
        self.commit(vec![Change::Create(record.clone().into())]).await?;
        Ok(self.cache.admit(record))
    }

    fn setup(&self, request: NewGame, last: ByColor<EngineSetting>) -> Result<Setup, ApiError> {
        request.into_setup(last, rand::random(), &|spec| self.players().resolve_seat(spec))
    }

    /// Fails on a command's own server, which offers nothing but the command's run.
    pub fn check_is_server(&self) -> Result<(), ApiError> {
        if self.store().role == store::Role::Command {
            return Err(only_its_run());
        }
        Ok(())
    }

    async fn new_record(&self, setup: Setup) -> Result<(Record, Tokens), ApiError> {
        self.check_is_server()?;
        for spec in setup.seats.iter().filter_map(Seat::spec) {
            self.players().check_spending(spec)?;
            let machine = self.players().machine(spec)?;
            machine.check()?;
            machine.vet(Variant::of(&setup.start)).await?;
        }

        let (tokens, token_hashes) = keys::issue(Role::of_game(&setup).filter(|_| setup.private));
        let id = GameId::from_random_bits(rand::random());
        let game = Game::new(setup, date());
        let record = Record { id, game, revision: 0, token_hashes, is_imported: false, rematch: None };
        Ok((record, tokens))
    }

    /// Lists one page of stored games. `in_run` keeps only the games of runs, or only the others.
    pub async fn archive(
        &self,
        query: ArchiveQuery,
        naming: Naming,
        in_run: Option<bool>,
    ) -> Result<Archive, ApiError> {
        self.check_confinement(None)?;
        let ArchiveQuery { status, player, limit, before } = query;
        let status = match status {
            Some(StatusFilter::Is(status)) => StatusTest::Is(status),
            Some(StatusFilter::Finished) => StatusTest::Finished,
            None => StatusTest::Any,
        };
        let limit = limit.unwrap_or(ArchiveQuery::DEFAULT_LIMIT);
        let selection = Selection { status, player, naming, in_run, before, limit: limit + 1 };

        let found = self.store().list(selection).await;
        let unknown =
            || ApiError::field("before", "must be the id of a game, such as the last one of a page");
        let found = found.map_err(storage_error)?.ok_or_else(unknown)?;
        let next_before = (found.len() > limit).then(|| found[limit - 1].id.clone());
        Ok(Archive { games: found.into_iter().take(limit).map(Summary::from).collect(), next_before })
    }

    /// The game once it calls on `color`, or as it stands when patience runs out.
    pub async fn await_turn(
        &self,
        access: &GameAccess,
        color: Color,
        patience: Patience,
    ) -> Result<Arc<Snapshot>, ApiError> {
        if !access.table.snapshot().game.calls_on(color) {
            let turn = access.table.until(|now| now.game.calls_on(color));
            self.streams.admit()?.wait_for(tokio::time::timeout(patience.timeout(), turn)).await;
        }
        Ok(access.table.snapshot())
    }
}

fn only_its_run() -> ApiError {
    ErrorCode::MatchRules.saying(
        "this server belongs to a command, and offers only its run; `computer-chess serve` offers the rest",
    )
}

const NO_GAME: &str = "no game has started; start one with POST /api/game";
