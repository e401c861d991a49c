//! A change that the page shows ahead of the server's word.

use leptos::{prelude::*, task::spawn_local};
use wire::Head;

use super::Session;
use crate::viewer::{
    actions::Action,
    scope::{Scope, Scoped},
};

/// A change that is on show until the server has refused it, or the game on the page has caught up with it.
pub struct Draft<T> {
    /// The change and, once the server has accepted it, the game's revision that holds it.
    change: Scoped<Option<(T, Option<u64>)>>,
    head: Memo<Option<Head>>,
}

impl<T> Clone for Draft<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Draft<T> {}

impl<T: Copy + PartialEq + Send + Sync + 'static> Draft<T> {
    pub fn new(scope: Scope, head: Memo<Option<Head>>) -> Self {
        Self { change: Scoped::new(scope), head }
    }

    pub fn get(self) -> Option<T> {
        let (value, revision) = self.change.get()?;
        let caught_up = |revision| self.head.read().as_ref().is_some_and(|head| head.revision >= revision);
        (!revision.is_some_and(caught_up)).then_some(value)
    }

    pub fn show(self, value: T) {
        self.change.set(Some((value, None)));
    }

    pub fn discard(self) {
        self.change.clear();
    }

    pub fn submit(self, value: T, session: Session, action: Action) {
        self.show(value);
        let performing = session.perform(action);
        spawn_local(async move {
            let receipt = performing.await;
            if self.get() == Some(value) {
                self.change.set(receipt.map(|receipt| (value, Some(receipt.revision))));
            }
        });
    }
}
