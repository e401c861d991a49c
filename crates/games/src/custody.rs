//! Which runs this process may write to. It only reads the games of any other run.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use game::MatchId;
use store::RunLock;
use tokio::sync::OwnedMutexGuard;

use crate::Account;

/// This process's hold on a run. A request that is in flight shares it, so its answer can be stored even after a stop.
#[derive(Debug)]
pub struct Custody {
    pub account: Arc<Account>,
    /// Within this process, whoever holds this lock plays the run.
    pub turn: Arc<tokio::sync::Mutex<()>>,
    _lock: RunLock,
}

/// This process's holds on runs, by the id of each run and of each of its pairings.
#[derive(Default)]
pub struct Custodies(Mutex<HashMap<String, Weak<Custody>>>);

impl Custodies {
    /// Takes custody of a run under all of `ids`. The caller gets the first turn to play it.
    pub async fn add<'a>(
        &self,
        ids: impl Iterator<Item = &'a MatchId>,
        lock: RunLock,
        account: Arc<Account>,
    ) -> (Arc<Custody>, OwnedMutexGuard<()>) {
        let custody = Arc::new(Custody { account, turn: Arc::default(), _lock: lock });
        let turn = custody.turn.clone().lock_owned().await;
        let mut held = self.held();
        held.retain(|_, custody| custody.strong_count() > 0);
        held.extend(ids.map(|id| (id.to_string(), Arc::downgrade(&custody))));
        (custody, turn)
    }

    pub fn of(&self, id: &str) -> Option<Arc<Custody>> {
        self.held().get(id)?.upgrade()
    }

    /// Lets no run begin another paid move, and gives the accounts that have some under way.
    pub fn freeze(&self) -> Vec<Arc<Account>> {
        let mut accounts: Vec<Arc<Account>> = Vec::new();
        for custody in self.held().values().filter_map(Weak::upgrade) {
            custody.account.freeze();
            let is_listed = accounts.iter().any(|account| Arc::ptr_eq(account, &custody.account));
            if custody.account.moves_under_way() > 0 && !is_listed {
                accounts.push(custody.account.clone());
            }
        }
        accounts
    }

    fn held(&self) -> MutexGuard<'_, HashMap<String, Weak<Custody>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
