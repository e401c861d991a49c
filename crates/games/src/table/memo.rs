//! Text that is written once for the many readers of a snapshot.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use wire::Snapshot;

/// Tells one snapshot from every other, without keeping its game.
pub struct SnapshotKey(Weak<Snapshot>);

impl SnapshotKey {
    pub fn of(snapshot: &Arc<Snapshot>) -> Self {
        Self(Arc::downgrade(snapshot))
    }
}

impl PartialEq for SnapshotKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

/// A cache of one text: the last that was written, with its key.
pub struct Memo<K>(Mutex<Option<(K, String)>>);

impl<K: PartialEq> Memo<K> {
    pub(super) fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn text(&self, key: K, write: impl FnOnce() -> String) -> String {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| *known != key);
        last.get_or_insert_with(|| (key, write())).1.clone()
    }
}
