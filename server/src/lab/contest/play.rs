//! Playing a match's schedule, from wherever it had got to.

use std::sync::{Arc, Mutex, PoisonError};

use app::{
    game::{Command, Game, Round, Rung, Status},
    wire::{ApiError, ErrorCode, GameId, Role},
};
use futures::future::{OptionFuture, try_join_all};

use super::{
    Contest, Lane, MatchStatus, impact, is_settled,
    referee::{Referee, rule},
};
use crate::{
    hall::Hall,
    lab::{Entrant, Holder, Outcome, ladder, openings},
    now,
    store::{Change, LabChange, MatchGame, Record},
    table::{Keys, Table},
};

impl Contest {
    /// Dropping the future leaves the games as they stand, and a later call takes them up.
    pub async fn play(&self, hall: &Hall) -> Result<(), ApiError> {
        let is_unscored =
            |round: &Round| self.standing.borrow().games.get(round).is_none_or(|game| game.outcome.is_none());
        let queue = Mutex::new(self.terms.schedule().filter(is_unscored));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let lanes = (0..self.terms.concurrency).map(|_| async {
            let mut lane = Lane::default();
            while let Some(round) = next() {
                self.play_game(hall, &mut lane, round).await?;
            }
            Ok::<_, ApiError>(())
        });
        let closed = async {
            self.until(|standing| standing.closing.is_some()).await;
            self.ledger.lock().await
        };
        tokio::select! {
            biased;
            _ledger = closed => {}
            played = try_join_all(lanes) => drop(played?),
        }
        self.conclude(hall).await
    }

    async fn play_game(&self, hall: &Hall, lane: &mut Lane, round: Round) -> Result<(), ApiError> {
        let begun = self.standing.borrow().games.get(&round).map(|game| game.id.clone());
        let begun = OptionFuture::from(begun.as_ref().map(|id| hall.lobby.find(id))).await.transpose()?;
        // A match aborts its games as it ends. If it goes on after all, they are played afresh.
        let table = match begun.filter(|table| table.snapshot().game.status() != Status::Aborted) {
            Some(table) => table,
            None => self.begin(hall, round).await?,
        };
        table.keys.send_replace(self.seat_keys(round));
        self.standing.send_modify(|standing| drop(standing.tables.insert(round, table.clone())));

        let last = Referee::new(self, hall, &table, round).oversee(lane).await?;
        let finished =
            last.game.finished().ok_or_else(|| ErrorCode::Internal.saying("a game's table has stopped"))?;
        let mut outcome = Outcome::of(finished, round, self.terms.is_rating());
        for entrant in Entrant::BOTH.into_iter().filter(|&entrant| self.terms.players[entrant].has_judge()) {
            outcome.counts[entrant].absorb(&impact::measure(hall, lane, &last, entrant.color(round)).await);
        }
        self.score(hall, round, last.id.clone(), outcome).await
    }

    async fn begin(&self, hall: &Hall, round: Round) -> Result<Arc<Table>, ApiError> {
        let (seed, games_before) = (self.terms.seed, 2 * (round.pair - 1));
        let must_follow = if self.terms.is_rating() { games_before } else { 0 };
        self.until(|standing| {
            standing.present.a && standing.present.b && standing.tally.games() >= must_follow
        })
        .await;
        let opening = match &self.book {
            Some(book) => book.opening(round.pair),
            None => {
                hall.lab
                    .cores
                    .reserve()
                    .await?
                    .run(move |_| Some(openings::generate(seed, round.pair)))
                    .await?
            }
        };
        let setup = self.terms.setup(&self.id, round, opening, self.rung(round))?;
        let id = GameId::from_random_bits(rand::random());
        let game = MatchGame { id: id.clone(), outcome: None };

        let _ledger = self.open_ledger().await;
        let record = Record { id, game: Game::new(setup, now()), revision: 0, keys: self.seat_keys(round) };
        let entry = LabChange::Game(self.id.clone(), round, game.clone());
        hall.store().commit(vec![Change::Create(record.clone().into()), entry.into()]).await?;
        self.standing.send_modify(|standing| drop(standing.games.insert(round, game)));
        Ok(hall.lobby.admit(record))
    }

    /// Both games of a pair are against the same rung.
    fn rung(&self, round: Round) -> Rung {
        let standing = self.standing.borrow();
        let partner = standing.games.get(&Round { is_return: !round.is_return, ..round });
        let nearest = || Rung::all().nth(standing.tally.rated().next_rung(ladder::ratings()));
        let played = || partner?.outcome.as_ref()?.rung;
        self.terms.is_rating().then(|| played().or_else(nearest)).flatten().unwrap_or_default()
    }

    /// An agent's key is also its token in each of its games.
    fn seat_keys(&self, round: Round) -> Keys {
        let seat = |(holder, hash): (Holder, &str)| {
            Some((Role::seat(holder.entrant()?.color(round)), hash.to_owned()))
        };
        self.keys.hashes().filter_map(seat).collect()
    }

    async fn score(&self, hall: &Hall, round: Round, id: GameId, outcome: Outcome) -> Result<(), ApiError> {
        let _ledger = self.open_ledger().await;
        let game = MatchGame { id, outcome: Some(outcome.clone()) };
        hall.store().commit(vec![LabChange::Game(self.id.clone(), round, game.clone()).into()]).await?;
        self.standing.send_modify(|standing| {
            standing.tables.remove(&round);
            standing.games.insert(round, game);
            standing.tally.add(round.pair, &outcome);
            standing.closing = standing
                .closing
                .or(is_settled(&self.terms, &standing.tally).then_some(MatchStatus::Finished));
        });
        Ok(())
    }

    /// Never returns once the match is closing: nothing more may be entered.
    async fn open_ledger(&self) -> tokio::sync::MutexGuard<'_, ()> {
        let ledger = self.ledger.lock().await;
        if self.standing.borrow().closing.is_none() {
            return ledger;
        }
        drop(ledger);
        std::future::pending().await
    }

    async fn conclude(&self, hall: &Hall) -> Result<(), ApiError> {
        let (status, unscored): (_, Vec<_>) = {
            let standing = self.standing.borrow();
            let unscored = standing.games.values().filter(|game| game.outcome.is_none());
            (
                standing.closing.unwrap_or(MatchStatus::Finished),
                unscored.map(|game| game.id.clone()).collect(),
            )
        };
        for id in unscored {
            rule(&*hall.lobby.find(&id).await?, Command::Abort).await?;
        }
        hall.store().commit(vec![LabChange::Concluded(self.id.clone(), status).into()]).await?;
        self.standing.send_modify(|standing| {
            standing.status = status;
            standing.tables.clear();
        });
        Ok(())
    }
}
