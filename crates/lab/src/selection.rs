//! Keeping the first few of a stream that is too long to hold, in an order of the reader's.

use std::collections::BTreeMap;

pub struct SmallestByKey<K, T> {
    most: usize,
    kept: BTreeMap<K, T>,
}

impl<K: Ord, T> SmallestByKey<K, T> {
    pub fn new(most: usize) -> Self {
        Self { most, kept: BTreeMap::new() }
    }

    /// Whether an item with this key would be kept for now.
    pub fn has_room_for(&self, key: &K) -> bool {
        self.kept.len() < self.most || self.kept.last_key_value().is_some_and(|(last, _)| key < last)
    }

    pub fn offer(&mut self, key: K, item: T) {
        self.kept.insert(key, item);
        if self.kept.len() > self.most {
            self.kept.pop_last();
        }
    }

    /// The items that were kept, smallest key first.
    pub fn into_items(self) -> Vec<T> {
        self.kept.into_values().collect()
    }
}
