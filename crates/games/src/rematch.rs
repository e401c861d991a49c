//! The same game again, with the colours swapped. Between two people it is an offer, which the other accepts.

use std::sync::Arc;

use game::{Game, Setup, Timing};
use shakmaty::Color;
use store::{Change, Hashes, Record};
use wire::{ApiError, ErrorCode, GameRef, Rematch, Role};

use crate::{GameAccess, Games, Table};

impl Games {
    /// Gives the new game, or `None` while an offer waits. Whoever asks after it has begun is given the same game.
    ///
    /// In an open game `side` is the asker's, and none means one person at both sides. A private game goes by the token.
    pub async fn rematch(
        &self,
        place: &GameRef,
        side: Option<Color>,
        is_main: bool,
    ) -> Result<Option<Arc<Table>>, ApiError> {
        let _one_at_a_time = self.rematching.lock().await;
        let access = self.access(place).await?;
        let old = access.table.snapshot();
        access.check_rematch(&old.game)?;

        let offer = match &old.rematch {
            Some(Rematch::Game(id)) => return self.cache.find(id).await.map(Some),
            Some(Rematch::OfferedBy(side)) => Some(side.color()),
            _ => None,
        };
        if let Some(asker) = access.one_of_two_people(&old.game, side)?
            && offer != Some(!asker)
        {
            self.announce(&access.table, Rematch::OfferedBy(asker.into())).await?;
            return Ok(None);
        }

        let (record, _) = self.new_record(swapped(&old.game)).await?;
        let token_hashes = with_seats_swapped(&access.table.token_hashes.borrow());
        let record = Record { token_hashes, ..record };
        let table = match is_main {
            true => self.succeed_at_main(&old.id, record).await?,
            false => self.seat_beside(record).await?,
        };
        self.announce(&table, Rematch::Of(old.id.clone())).await?;
        self.announce(&access.table, Rematch::Game(table.snapshot().id.clone())).await?;
        Ok(Some(table))
    }

    /// Tells the game's followers of a rematch. It is stored first, since the other person may come back days later.
    async fn announce(&self, table: &Table, rematch: Rematch) -> Result<(), ApiError> {
        let json = serde_json::to_string(&rematch).map_err(|error| ErrorCode::Internal.saying(error))?;
        self.commit(vec![Change::Rematch(table.snapshot().id.clone(), json)]).await?;
        table.announce(rematch).await;
        Ok(())
    }
}

impl GameAccess {
    fn check_rematch(&self, game: &Game) -> Result<(), ApiError> {
        if game.setup().pairing.is_some() {
            return Err(ErrorCode::MatchRules.saying("a game of a match has no rematch"));
        }
        self.require(self.role.unwrap_or(Role::Owner))?;
        self.check_not_barred()?;
        if !game.is_over() {
            return Err(ErrorCode::GameInProgress.saying("a rematch has to wait for the end of the game"));
        }
        if game.setup().is_over_at_once() {
            return Err(ErrorCode::GameOver
                .saying("this game was over where it began, so there is nothing to play again"));
        }
        Ok(())
    }

    /// The asker's side, if another person must agree.
    fn one_of_two_people(&self, game: &Game, side: Option<Color>) -> Result<Option<Color>, ApiError> {
        if !game.seats().iter().all(|seat| seat.kind().plays_at_board()) {
            return Ok(None);
        }
        if !game.setup().private {
            return Ok(side);
        }
        let players_only = || ErrorCode::WrongToken.saying("a rematch is for the two players to agree on");
        self.role.and_then(Role::color).map(Some).ok_or_else(players_only)
    }
}

fn swapped(game: &Game) -> Setup {
    let timing = Timing { controls: game.setup().timing.controls.into_swapped(), ..game.setup().timing };
    Setup { seats: game.seats().clone().into_swapped(), timing, seed: None, ..game.setup().clone() }
}

/// Gives each token the other side's role, so that nobody gains another's seat, and nobody has to be sent a link again.
fn with_seats_swapped(hashes: &Hashes) -> Hashes {
    let swapped = |(role, hash): (&String, &String)| {
        Some((role.parse::<Role>().ok()?.swapped().to_string(), hash.clone()))
    };
    hashes.iter().filter_map(swapped).collect()
}
