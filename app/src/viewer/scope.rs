//! State that belongs to a game, a turn or the like, and ends with it. Nothing has to clear it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use leptos::prelude::*;

/// A stretch of the page's life. Once it has ended it never comes back, even if its facts do.
#[derive(Clone, Copy)]
pub struct Scope(Memo<ScopeStretch>);

#[derive(Clone, Copy, PartialEq)]
struct ScopeStretch {
    facts: u64,
    number: u32,
}

impl Scope {
    /// A scope that begins anew whenever `facts` change.
    pub fn new<F: Hash>(facts: impl Fn() -> F + Send + Sync + 'static) -> Self {
        Self::of_hash(Box::new(move || BuildHasherDefault::<DefaultHasher>::default().hash_one(facts())))
    }

    fn of_hash(hash: Box<dyn Fn() -> u64 + Send + Sync>) -> Self {
        Self(Memo::new(move |before: Option<&ScopeStretch>| {
            let facts = hash();
            ScopeStretch {
                facts,
                number: before.map_or(0, |before| before.number + u32::from(before.facts != facts)),
            }
        }))
    }

    /// The number of the current stretch, which tells it from every other.
    pub fn current(self) -> u32 {
        self.0.get().number
    }
}

/// A signal that is back at its default once its scope has begun anew.
pub struct Scoped<T> {
    scope: Scope,
    slot: RwSignal<(u32, T)>,
}

impl<T> Clone for Scoped<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Scoped<T> {}

impl<T: Clone + Default + Send + Sync + 'static> Scoped<T> {
    pub fn new(scope: Scope) -> Self {
        Self { scope, slot: RwSignal::default() }
    }

    pub fn get(self) -> T {
        let current = self.scope.current();
        // A request may outlive the panel that made it.
        self.slot
            .try_get()
            .filter(|&(set_in, _)| set_in == current)
            .map(|(_, value)| value)
            .unwrap_or_default()
    }

    pub fn set(self, value: T) {
        self.slot.set((untrack(|| self.scope.current()), value));
    }

    pub fn clear(self) {
        self.set(T::default());
    }
}
