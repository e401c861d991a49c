//! Taking hold of a run, to begin it or to go on with it. A run has one owner at a time.

use std::{sync::Arc, time::Duration};

use game::{MatchId, MatchStatus};
use games::{date, storage_error};
use lab_wire::{MatchKeys, RunKind};
use store::{Hashes, Keeper, Listing, RunChange, RunLock, RunRecord};
use tokio::time::Instant;
use wire::{ApiError, ErrorCode};

use crate::{
    Book, Lab, OwnedRun, Run, RunConfig, format, identity::Versions, json, openings::Openings, run::Holder,
    runs::unknown,
};

const LOOK_INTERVAL: Duration = Duration::from_millis(50);

impl Lab {
    /// Checks that the run can be played, and stores it with its keys.
    pub async fn begin(
        &self,
        mut config: RunConfig,
        book: Option<Book>,
    ) -> Result<(OwnedRun, MatchKeys), ApiError> {
        let opening = Openings::new(&config, book.clone()).plies();
        if config.terms.game.max_plies() <= opening {
            return Err(ApiError::field(
                "max_plies",
                format!("must be above the {opening} plies of an opening"),
            ));
        }

        let (keys, hashes) = Holder::issue(&config, self.keeper() == Keeper::Server || config.has_outsider());
        let id = new_id();
        let taken = || ErrorCode::Internal.saying("a new run's id is in use");
        let lock = self.games.store().lock_run(&id).map_err(storage_error)?.ok_or_else(taken)?;

        let versions = Versions::of_new_run(&config, self.games.players()).await?;
        if config.kind == RunKind::Rating {
            config.known_levels = self.known_levels(config.clone(), versions.clone()).await?;
        }
        let record = self.new_record(id.clone(), &config, &versions, hashes);
        let changes = book.iter().map(Book::as_material).chain([RunChange::Run(record)]);
        self.games.commit(changes.map(Into::into).collect()).await?;
        let owned = OwnedRun { book, ..self.own(&id, lock).await? };
        self.register(&owned.run);
        Ok((owned, keys))
    }

    /// Takes hold of a stored run. Gives `None` if something else still holds the run once `patience` has passed.
    pub async fn take_over(&self, id: &MatchId, patience: Duration) -> Result<Option<OwnedRun>, ApiError> {
        let began = Instant::now();
        loop {
            let owned = self.try_take_over(id).await?;
            if owned.is_some() || began.elapsed() >= patience {
                return Ok(owned);
            }
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
    }

    async fn try_take_over(&self, id: &MatchId) -> Result<Option<OwnedRun>, ApiError> {
        // A run that this process has stopped stays in its hands until the last paid answer is in.
        if let Some(custody) = self.games.custodies().of(id) {
            let Ok(turn) = custody.turn.clone().try_lock_owned() else { return Ok(None) };
            let run = self.load(id).await?.with_account(custody.account.clone()).into();
            return Ok(Some(OwnedRun { run, custody, book: None, agents_are_playing: false, _turn: turn }));
        }
        match self.games.store().lock_run(id).map_err(storage_error)? {
            Some(lock) => self.own(id, lock).await.map(Some),
            None => Ok(None),
        }
    }

    async fn own(&self, id: &MatchId, lock: RunLock) -> Result<OwnedRun, ApiError> {
        let run = Arc::new(self.load(id).await?);
        let ids = run.pairings.iter().map(|pairing| &pairing.id).chain([&run.id]);
        let (custody, turn) = self.games.custodies().add(ids, lock, run.account.clone()).await;
        Ok(OwnedRun { run, custody, book: None, agents_are_playing: false, _turn: turn })
    }

    /// Sets a run going again, with `config` in place of its own. A command cannot know the agents' keys, and so
    /// issues new ones.
    pub async fn go_on(&self, owned: OwnedRun, config: RunConfig) -> Result<(OwnedRun, MatchKeys), ApiError> {
        let earlier = &owned.run;
        let versions = earlier.versions().confirmed(&config, self.games.players()).await?;
        Openings::of_run(self, &config, owned.book.clone()).await?;
        let mut record = RunRecord {
            status: MatchStatus::Running,
            stopped: None,
            config: json(&config),
            versions: json(&versions),
            keeper: self.keeper(),
            ..earlier.record()
        };
        let mut keys = MatchKeys::new();
        if record.keeper == Keeper::Command {
            let (issued, hashes) = Holder::issue(&config, config.has_outsider() && !earlier.has_stop_key());
            record.key_hashes.extend(hashes);
            keys = issued;
        }
        let changes = owned.book.iter().map(Book::as_material).chain([RunChange::Run(record)]);
        self.games.commit(changes.map(Into::into).collect()).await?;

        let account = owned.custody.account.clone();
        account.set_budget(config.budget());
        let run = Arc::new(self.load(&earlier.id).await?.with_account(account));
        self.register(&run);
        Ok((OwnedRun { run, ..owned }, keys))
    }

    /// Stores and takes hold of a run that serves another, and is in no list. Waits for any other process that is
    /// playing it.
    pub(crate) async fn take_up_aside(&self, id: MatchId, config: RunConfig) -> Result<OwnedRun, ApiError> {
        let lock = loop {
            match self.games.store().lock_run(&id).map_err(storage_error)? {
                Some(lock) => break lock,
                None => tokio::time::sleep(LOOK_INTERVAL).await,
            }
        };
        let versions = Versions::of_new_run(&config, self.games.players()).await?;
        let record = RunRecord {
            listing: Listing::Aside,
            ..self.new_record(id.clone(), &config, &versions, Hashes::new())
        };
        self.games.commit(vec![RunChange::Run(record).into()]).await?;
        self.own(&id, lock).await
    }

    fn new_record(
        &self,
        id: MatchId,
        config: &RunConfig,
        versions: &Versions,
        key_hashes: Hashes,
    ) -> RunRecord {
        let format = format::of(config);
        let pairing_id = |_| if format.has_standings() { new_id() } else { id.clone() };
        RunRecord {
            pairings: format.lineups().into_iter().map(pairing_id).collect(),
            id,
            created: date(),
            status: MatchStatus::Running,
            stopped: None,
            config: json(config),
            versions: json(versions),
            key_hashes,
            keeper: self.keeper(),
            listing: Listing::Shown,
            played_games: 0,
            revision: 0,
        }
    }

    pub(crate) async fn load(&self, id: &MatchId) -> Result<Run, ApiError> {
        let wanted = id.clone();
        let run = self.games.store().read(move |reader| Run::read(reader, &wanted)).await;
        run.map_err(storage_error)?.ok_or_else(|| unknown(id))
    }

    fn keeper(&self) -> Keeper {
        match self.games.store().role {
            store::Role::Server => Keeper::Server,
            store::Role::Command => Keeper::Command,
        }
    }
}

fn new_id() -> MatchId {
    MatchId::from_random_bits(rand::random())
}
