//! The one game that `/api/game` means, and the settings that pass from each such game to the next.

use std::sync::Arc;

use game::{Adjustment, Command, Seat};
use shakmaty::{ByColor, Color};
use store::{Change, Record};
use tokio::sync::{Mutex, watch};
use wire::{ApiError, EngineSetting, ErrorCode, GameId, GameRef, NewGame, Quality};

use crate::{GameAccess, Games, Table, Watcher};

/// What outlasts the main table's games.
#[derive(Debug, Clone)]
pub struct MainTableSettings {
    pub main_game: Option<GameId>,
    pub sticky: ByColor<EngineSetting>,
    pub quality: Quality,
}

impl From<store::MainTableRecord> for MainTableSettings {
    fn from(store::MainTableRecord { main_game, sticky, eval_quality }: store::MainTableRecord) -> Self {
        Self { main_game, sticky, quality: eval_quality.parse().unwrap_or_default() }
    }
}

impl MainTableSettings {
    fn change(&self) -> Change {
        Change::Settings(store::MainTableRecord {
            main_game: self.main_game.clone(),
            sticky: self.sticky,
            eval_quality: self.quality.to_string(),
        })
    }
}

pub(super) struct MainTable {
    /// The main table counts as watched at all times, so that its transcript has evaluations.
    pub current: watch::Sender<Option<Watcher>>,
    /// This lock is held throughout a change, which must reach the game, the disk and this copy as one.
    memory: Mutex<MainTableState>,
}

#[derive(Clone)]
struct MainTableState {
    settings: MainTableSettings,
    /// The seats as last set, which can be done with no game in progress.
    seats: ByColor<Seat>,
}

impl MainTableState {
    fn seated(&self, seats: ByColor<Seat>) -> Self {
        Self {
            settings: MainTableSettings {
                sticky: seats.as_ref().map(|seat| seat.setting),
                ..self.settings.clone()
            },
            seats,
        }
    }
}

impl MainTable {
    pub fn new(settings: MainTableSettings, table: Option<&Arc<Table>>) -> Self {
        let seats = ByColor::new_with(|color| {
            let mut seat = table.map_or(Seat::agent(), |table| table.snapshot().game.seats()[color].clone());
            seat.set(settings.sticky[color]);
            seat
        });
        Self {
            current: watch::Sender::new(table.map(Table::watch)),
            memory: Mutex::new(MainTableState { settings, seats }),
        }
    }

    pub fn table(&self) -> Option<Arc<Table>> {
        self.current.borrow().as_ref().map(|watcher| watcher.table.clone())
    }
}

impl Games {
    /// Replaces the main table's game, which is kept, as aborted if it was unfinished.
    pub async fn start_main(&self, request: NewGame) -> Result<GameAccess, ApiError> {
        if request.private {
            return Err(ApiError::field("private", "the main table is open to all; use POST /api/games"));
        }
        let mut memory = self.main.memory.lock().await;
        let setup = self.setup(request, memory.settings.sticky)?;
        let (record, _) = self.new_record(setup).await?;
        let table = self.replace_main(&mut memory, record).await?;
        GameAccess::new(table, self.services.players.clone(), None)
    }

    /// Replaces the main table's game with `record`, but only if it is still `last`: a late rematch must not abort
    /// a game that someone else has started.
    pub(super) async fn succeed_at_main(
        &self,
        last: &GameId,
        record: Record,
    ) -> Result<Arc<Table>, ApiError> {
        let mut memory = self.main.memory.lock().await;
        if memory.settings.main_game.as_ref() != Some(last) {
            return Err(ErrorCode::GameInProgress.saying("the main table has another game by now"));
        }
        self.replace_main(&mut memory, record).await
    }

    async fn replace_main(
        &self,
        memory: &mut MainTableState,
        record: Record,
    ) -> Result<Arc<Table>, ApiError> {
        let mut next = memory.seated(record.game.seats().clone());
        next.settings.main_game = Some(record.id.clone());
        let changes = vec![Change::Create(record.clone().into()), next.settings.change()];
        self.commit_at_main(vec![Command::Abort], changes).await?;
        *memory = next;
        let table = self.cache.admit(record);
        self.main.current.send_replace(Some(table.watch()));
        Ok(table)
    }

    /// Changes names, levels or engines, and gives the seats as they then are.
    pub async fn adjust(
        &self,
        place: &GameRef,
        changes: Vec<(Color, Adjustment)>,
    ) -> Result<ByColor<Seat>, ApiError> {
        if place.game.is_none() {
            self.check_is_server()?;
        }
        let mut memory = if place.game.is_none() { Some(self.main.memory.lock().await) } else { None };
        let access = self.find(place).await?;

        let commands = changes.iter().map(|(color, adjustment)| {
            if let Some(access) = &access {
                access.check_adjustment(*color, adjustment)?;
            }
            Ok(Command::Adjust(*color, adjustment.clone()))
        });
        let commands = commands.collect::<Result<_, ApiError>>()?;
        let Some(memory) = &mut memory else {
            return Ok(self.access(place).await?.table.run(commands).await?.snapshot.game.seats().clone());
        };

        let mut seats = memory.seats.clone();
        for (color, adjustment) in changes {
            seats[color].adjust(adjustment);
        }
        let next = memory.seated(seats);
        let live_seats = self.commit_at_main(commands, vec![next.settings.change()]).await?;
        **memory = next;
        Ok(live_seats.unwrap_or_else(|| memory.seats.clone()))
    }

    /// Sets the quality of the eval bar, which is one setting for all games.
    pub async fn set_quality(&self, quality: Quality) -> Result<(), ApiError> {
        self.check_is_server()?;
        let mut memory = self.main.memory.lock().await;
        let settings = MainTableSettings { quality, ..memory.settings.clone() };
        self.commit(vec![settings.change()]).await?;
        memory.settings = settings;
        self.services.quality.send_replace(quality);
        if let Some(table) = self.main.table() {
            table.until(|snapshot| snapshot.quality == quality).await;
        }
        Ok(())
    }

    pub async fn settings(&self) -> MainTableSettings {
        self.main.memory.lock().await.settings.clone()
    }

    /// Stores `changes`, together with `commands` if a game is in progress. Gives that game's seats.
    async fn commit_at_main(
        &self,
        commands: Vec<Command>,
        changes: Vec<Change>,
    ) -> Result<Option<ByColor<Seat>>, ApiError> {
        if let Some(table) = self.main.table() {
            match table.run_with(commands, changes.clone()).await {
                Err(refusal) if refusal.code == ErrorCode::GameOver || table.is_barred => {}
                outcome => return Ok(Some(outcome?.snapshot.game.seats().clone())),
            }
        }
        self.commit(changes).await.map(|()| None)
    }
}
