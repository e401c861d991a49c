//! The one game that `/api/game` means, and the settings that pass from each such game to the next.

use std::sync::Arc;

use app::{
    game::{Adjustment, Command, Seat, SeatKind, Setup},
    wire::{ApiError, ErrorCode, NewGame, Place, Quality, Sticky},
};
use shakmaty::{ByColor, Color};
use tokio::sync::{Mutex, watch};

use super::{Hall, Visit};
use crate::{
    store::{Change, Settings},
    table::{Table, Watcher},
};

pub(super) struct MainTable {
    /// The main table counts as watched at all times, so that its transcript has evaluations.
    pub current: watch::Sender<Option<Watcher>>,
    /// Held throughout a change, which must reach the game, the disk and this copy as one.
    memory: Mutex<Memory>,
}

#[derive(Clone)]
struct Memory {
    settings: Settings,
    /// The seats as last set, which can be done with no game in progress.
    seats: ByColor<Seat>,
}

impl Memory {
    fn seated(&self, seats: ByColor<Seat>) -> Self {
        Self {
            settings: Settings { sticky: seats.as_ref().map(Sticky::from), ..self.settings.clone() },
            seats,
        }
    }
}

impl MainTable {
    pub fn new(settings: Settings, table: Option<&Arc<Table>>) -> Self {
        let seats = ByColor::new_with(|color| {
            let Sticky { engine, level } = settings.sticky[color];
            let seat = table
                .map_or(Seat::new(SeatKind::ApiUser), |table| table.snapshot().game.seats()[color].clone());
            Seat { engine, level, ..seat }
        });
        Self {
            current: watch::Sender::new(table.map(Table::watch)),
            memory: Mutex::new(Memory { settings, seats }),
        }
    }

    pub fn table(&self) -> Option<Arc<Table>> {
        self.current.borrow().as_ref().map(|watcher| watcher.table.clone())
    }
}

impl Hall {
    /// Replaces the main table's game, which is kept, as aborted if it was unfinished.
    pub async fn start_main(&self, request: NewGame) -> Result<Visit, ApiError> {
        if request.private {
            return Err(ApiError::field("private", "the main table is open to all; use POST /api/games"));
        }
        let mut memory = self.main.memory.lock().await;
        let setup = request.into_setup(memory.settings.sticky)?;
        self.replace_main(&mut memory, setup).await
    }

    /// When both players ask for it, the second must not abort the game that the first has started.
    pub async fn rematch_main(&self, place: &Place) -> Result<Visit, ApiError> {
        let mut memory = self.main.memory.lock().await;
        let visit = self.visit(place).await?;
        if memory.settings.main_game.as_ref() != Some(&visit.table.snapshot().id) {
            return Err(ErrorCode::GameInProgress.saying("the main table has another game by now"));
        }
        self.replace_main(&mut memory, visit.rematch()?).await
    }

    async fn replace_main(&self, memory: &mut Memory, setup: Setup) -> Result<Visit, ApiError> {
        let (record, _) = self.draw_up(setup)?;
        let mut next = memory.seated(record.game.seats().clone());
        next.settings.main_game = Some(record.id.clone());
        let changes = vec![Change::Create(record.clone().into()), Change::Settings(next.settings.clone())];
        self.commit_at_main(vec![Command::Abort], changes).await?;
        *memory = next;
        let table = self.lobby.admit(record);
        self.main.current.send_replace(Some(table.watch()));
        Visit::new(table, self.services.machines.clone(), None)
    }

    /// Changes names, levels or engines, and gives the seats as they then are.
    pub async fn adjust(
        &self,
        place: &Place,
        changes: Vec<(Color, Adjustment)>,
    ) -> Result<ByColor<Seat>, ApiError> {
        let mut memory = if place.game.is_none() { Some(self.main.memory.lock().await) } else { None };
        let visit = self.find(place).await?;
        let commands = changes.iter().map(|(color, adjustment)| {
            visit.iter().try_for_each(|visit| visit.check_adjustment(*color, adjustment))?;
            Ok(Command::Adjust(*color, adjustment.clone()))
        });
        let commands = commands.collect::<Result<_, ApiError>>()?;
        let Some(memory) = &mut memory else {
            return Ok(self.visit(place).await?.table.run(commands).await?.snapshot.game.seats().clone());
        };
        let mut seats = memory.seats.clone();
        changes.into_iter().for_each(|(color, adjustment)| seats[color].adjust(adjustment));
        let next = memory.seated(seats);
        let live_seats = self.commit_at_main(commands, vec![Change::Settings(next.settings.clone())]).await?;
        **memory = next;
        Ok(live_seats.unwrap_or_else(|| memory.seats.clone()))
    }

    /// One setting for every game's eval bar.
    pub async fn set_quality(&self, quality: Quality) -> Result<(), ApiError> {
        let mut memory = self.main.memory.lock().await;
        let settings = Settings { quality, ..memory.settings.clone() };
        self.services.store.commit(vec![Change::Settings(settings.clone())]).await?;
        memory.settings = settings;
        self.services.quality.send_replace(quality);
        if let Some(table) = self.main.table() {
            table.until(|snapshot| snapshot.quality == quality).await;
        }
        Ok(())
    }

    pub async fn settings(&self) -> Settings {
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
                Err(refusal) if refusal.code == ErrorCode::GameOver => {}
                outcome => return Ok(Some(outcome?.snapshot.game.seats().clone())),
            }
        }
        self.services.store.commit(changes).await.map(|()| None)
    }
}
