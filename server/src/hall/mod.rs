//! Everything that can be done with games. The REST API and the viewer's site are thin adapters over this.

mod follow;
mod main_table;
mod switchboard;
mod visit;

use std::{sync::Arc, time::Duration};

use app::{
    game::{Game, Setup},
    wire::{ApiError, Archive, ErrorCode, GameId, NewGame, Patience, Place, Role, Snapshot, Tokens},
};
pub use follow::Follower;
use futures::future::join_all;
use main_table::MainTable;
use shakmaty::{ByColor, Color};
pub use switchboard::Line;
use switchboard::Switchboard;
use tokio::sync::watch;
pub use visit::{Played, Visit, machine_move};

use crate::{
    Limits,
    lab::Lab,
    machine::Machines,
    now,
    store::{Change, Inheritance, Record, Selection, Store},
    table::{Keys, Lobby, Services},
};

/// Also the most that a running clock gains from a crash.
const UPKEEP_INTERVAL: Duration = Duration::from_millis(500);

pub struct Hall {
    services: Arc<Services>,
    pub lobby: Lobby,
    pub lab: Lab,
    pub switchboard: Switchboard,
    main: MainTable,
}

impl Hall {
    /// Returns once every game that was under way is under way again.
    pub async fn open(
        store: Store,
        inheritance: Inheritance,
        machines: Machines,
        limits: Limits,
    ) -> Arc<Self> {
        let Inheritance { settings, last_alive, games } = inheritance;
        let quality = watch::Sender::new(settings.quality);
        let services = Arc::new(Services { store, machines: machines.into(), quality, last_alive });
        let lobby = Lobby::new(services.clone(), limits);
        let tables: Vec<_> = games.into_iter().map(|record| lobby.admit(record)).collect();
        join_all(tables.iter().map(|table| table.run(Vec::new()))).await;
        let current = tables.iter().find(|table| Some(&table.snapshot().id) == settings.main_game.as_ref());
        let main = MainTable::new(settings, current);
        Arc::new(Self {
            services,
            lobby,
            lab: Lab::new(limits),
            main,
            switchboard: Switchboard::new(limits.streams),
        })
    }

    /// Keeps house until `work` is done.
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
        outcome
    }

    async fn tidy(&self) {
        self.machines().engines.dismiss_idle();
        if self.lobby.sweep() {
            self.services.store.commit(vec![Change::Alive(now())]).await.ok();
        }
    }

    pub fn machines(&self) -> &Machines {
        &self.services.machines
    }

    pub fn store(&self) -> &Store {
        &self.services.store
    }

    /// `None` if `place` is the main table and it has had no game.
    pub async fn find(&self, place: &Place) -> Result<Option<Visit>, ApiError> {
        let table = match &place.game {
            Some(id) => Some(self.lobby.find(id).await?),
            None => self.main.table(),
        };
        table
            .map(|table| Visit::new(table, self.services.machines.clone(), place.token.as_deref()))
            .transpose()
    }

    /// For reading: the lack of a game is "not found".
    pub async fn look(&self, place: &Place) -> Result<Visit, ApiError> {
        self.find(place).await?.ok_or_else(|| ErrorCode::NoGame.saying(NO_GAME))
    }

    /// For acting: the lack of a game makes the request a bad one.
    pub async fn visit(&self, place: &Place) -> Result<Visit, ApiError> {
        self.find(place).await?.ok_or_else(|| ErrorCode::NotStarted.saying(NO_GAME))
    }

    /// Starts a game beside the main table.
    pub async fn start_beside(&self, request: NewGame) -> Result<(Visit, Tokens), ApiError> {
        self.open_beside(request.into_setup(ByColor::default())?).await
    }

    pub async fn open_beside(&self, setup: Setup) -> Result<(Visit, Tokens), ApiError> {
        self.lobby.check_room()?;
        let (record, tokens) = self.draw_up(setup)?;
        self.services.store.commit(vec![Change::Create(record.clone().into())]).await?;
        Ok((Visit::new(self.lobby.admit(record), self.services.machines.clone(), None)?, tokens))
    }

    fn draw_up(&self, setup: Setup) -> Result<(Record, Tokens), ApiError> {
        for seat in setup.seats.iter() {
            self.machines().engines.locate_for(seat)?;
        }
        let (keys, tokens) = Keys::issue(Role::of_game(&setup).filter(|_| setup.private));
        let id = GameId::from_random_bits(rand::random());
        Ok((Record { id, game: Game::new(setup, now()), revision: 0, keys }, tokens))
    }

    pub async fn archive(&self, selection: Selection) -> Result<Archive, ApiError> {
        let page = self.services.store.list(selection).await?;
        page.ok_or_else(|| {
            ApiError::field("before", "must be the id of a game, such as the last one of a page")
        })
    }

    /// The game once it calls on `color`, or as it stands when patience runs out.
    pub async fn await_turn(
        &self,
        visit: &Visit,
        color: Color,
        patience: Patience,
    ) -> Result<Arc<Snapshot>, ApiError> {
        if !visit.table.snapshot().game.calls_on(color) {
            let turn = visit.table.until(|now| now.game.calls_on(color));
            self.switchboard.admit()?.wait_for(tokio::time::timeout(patience.timeout(), turn)).await;
        }
        Ok(visit.table.snapshot())
    }
}

const NO_GAME: &str = "no game has started; start one with POST /api/game";
