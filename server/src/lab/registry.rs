//! Starting matches, finding them, and keeping them going.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use app::{
    game::{Engine, Rung, excerpt},
    wire::{ApiError, ErrorCode, within},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Book, Contest, Holder, MatchId, MatchStatus, MatchView, Player, Terms, openings, player::Kind};
use crate::{
    hall::Hall,
    now,
    store::{LabChange, MatchRecord},
    table::Keys,
};

const RETRY_AFTER: Duration = Duration::from_secs(2);

/// Shown once: only their hashes are kept.
pub type MatchKeys = BTreeMap<Holder, String>;

#[derive(Debug, Serialize, ToSchema)]
pub struct NewKeys {
    /// `a` and `b` for the players that are agents, and `stop`. They are shown this once.
    #[schema(value_type = BTreeMap<String, String>)]
    pub keys: MatchKeys,
    #[serde(flatten)]
    pub view: MatchView,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct MatchListQuery {
    /// How many matches, up to 50. Default 20.
    #[serde(deserialize_with = "within::<_, _, 1, 50>")]
    pub limit: Option<u32>,
    /// Only matches older than the one with this id.
    #[param(value_type = Option<String>)]
    pub before: Option<MatchId>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MatchList {
    /// Newest first.
    pub matches: Vec<MatchView>,
    /// The `before` that gives the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_before: Option<MatchId>,
}

impl Hall {
    /// For a request: the match plays by itself from here on.
    pub(crate) async fn start_match(self: &Arc<Self>, terms: Terms) -> Result<NewKeys, ApiError> {
        if terms.is_local() {
            return Err(ApiError::field(
                "player",
                "a request cannot name a program; uci plays only on the command line",
            ));
        }
        self.check_terms(&terms, None)?;
        let (mut running, most) = (self.lab.running.lock().await, self.lab.limits.match_boards);
        if running.values().map(|contest| contest.terms.concurrency).sum::<u32>() + terms.concurrency > most {
            let advice = "stop a match, wait for one to end, or ask for less concurrency";
            return Err(
                ErrorCode::TooManyGames.saying(format!("matches may use {most} boards at a time; {advice}"))
            );
        }
        let (contest, keys) = self.enter(terms, None, None).await?;
        running.insert(contest.id.clone(), contest.clone());
        tokio::spawn(self.clone().keep_playing(contest.clone()));
        Ok(NewKeys { keys, view: contest.view() })
    }

    /// For a command, which plays the match itself. It goes on with the one that this database holds, if any.
    pub async fn host_match(
        &self,
        terms: Terms,
        book: Option<Book>,
    ) -> Result<(Arc<Contest>, MatchKeys), ApiError> {
        self.check_terms(&terms, book.as_ref())?;
        for player in terms.players.iter() {
            self.try_engine(player).await?;
        }
        let earlier = self.store().list_matches(None, 1).await?.pop();
        let (contest, keys) = self.enter(terms, book, earlier).await?;
        self.lab.running.lock().await.insert(contest.id.clone(), contest.clone());
        Ok((contest, keys))
    }

    /// Takes up the matches that the last server left running.
    pub(crate) async fn resume_matches(self: &Arc<Self>) -> Result<(), ApiError> {
        for record in
            self.store().running_matches().await?.into_iter().filter(|record| !record.terms.is_local())
        {
            let contest = Contest::new(record, None);
            self.lab.running.lock().await.insert(contest.id.clone(), contest.clone());
            tokio::spawn(self.clone().keep_playing(contest));
        }
        Ok(())
    }

    pub(crate) async fn find_match(&self, id: &MatchId) -> Result<Arc<Contest>, ApiError> {
        if let Some(contest) = self.lab.running.lock().await.get(id) {
            return Ok(contest.clone());
        }
        let unknown = || {
            ErrorCode::NoMatch
                .saying(format!("no match has the id {:?}; GET /api/matches lists them", excerpt(id)))
        };
        Ok(Contest::new(self.store().load_match(id.clone()).await?.ok_or_else(unknown)?, None))
    }

    pub(crate) async fn list_matches(&self, query: MatchListQuery) -> Result<MatchList, ApiError> {
        let limit = query.limit.unwrap_or(20);
        let mut records = self.store().list_matches(query.before, limit + 1).await?;
        let has_more = records.len() > limit as usize;
        records.truncate(limit as usize);
        let running = self.lab.running.lock().await.clone();
        let view = |record: MatchRecord| {
            running.get(&record.id).cloned().unwrap_or_else(|| Contest::new(record, None)).view()
        };
        let matches: Vec<_> = records.into_iter().map(view).collect();
        Ok(MatchList {
            next_before: matches.last().filter(|_| has_more).map(|last| last.id.clone()),
            matches,
        })
    }

    fn check_terms(&self, terms: &Terms, book: Option<&Book>) -> Result<(), ApiError> {
        let opening = book.map_or(openings::PLIES, Book::most_plies);
        if terms.max_plies <= opening {
            return Err(ApiError::field(
                "max_plies",
                format!("must be above the {opening} plies of an opening"),
            ));
        }
        let engines = &self.machines().engines;
        for player in terms.players.iter() {
            engines.locate_for(&player.seat(terms.limit, Rung::TOP))?;
        }
        if let Some(missing) =
            engines.locate(Engine::Stockfish).err().filter(|_| terms.players.iter().any(Player::has_judge))
        {
            tracing::warn!("the report will count Jev's departures but not judge them: {missing}");
        }
        Ok(())
    }

    /// An outside program that is no engine would otherwise lose every game.
    async fn try_engine(&self, player: &Player) -> Result<(), ApiError> {
        let Kind::Uci { program, .. } = &player.kind else { return Ok(()) };
        let fault = |error| {
            ErrorCode::EngineUnavailable
                .saying(format!("{} is no UCI engine: {error}", program.path.display()))
        };
        uci::Process::start(program).await.map(drop).map_err(fault)
    }

    async fn enter(
        &self,
        terms: Terms,
        book: Option<Book>,
        earlier: Option<MatchRecord>,
    ) -> Result<(Arc<Contest>, MatchKeys), ApiError> {
        let is_needed =
            |holder: &Holder| holder.entrant().is_none_or(|entrant| terms.players[entrant].is_agent());
        let (keys, shown) = Keys::issue(Holder::ALL.iter().copied().filter(is_needed));
        let (id, created, mut games) = match earlier {
            Some(record) => (record.id, record.created, record.games),
            None => (MatchId::from_random_bits(rand::random()), now(), BTreeMap::new()),
        };
        games.retain(|round, _| round.number() <= terms.games);
        let record = MatchRecord { id, created, status: MatchStatus::Running, terms, keys, games };
        self.store().commit(vec![LabChange::Match(record.clone().into()).into()]).await?;
        Ok((Contest::new(record, book), shown))
    }

    async fn keep_playing(self: Arc<Self>, contest: Arc<Contest>) {
        while let Err(error) = contest.play(&self).await {
            tracing::warn!("match {}: {error}", contest.id);
            contest.show_error(Some(error.error));
            tokio::time::sleep(RETRY_AFTER).await;
            contest.show_error(None);
        }
        self.lab.running.lock().await.remove(&contest.id);
    }
}
