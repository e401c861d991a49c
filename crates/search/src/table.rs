//! The transposition table.

use shakmaty::{Move, zobrist::Zobrist64};

use crate::score::rebase;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Default)]
pub struct TableEntry {
    key: Zobrist64,
    pub best: Option<Move>,
    score: i16,
    depth: u8,
    bound: Bound,
}

impl TableEntry {
    /// The stored score, if it decides a search of this depth and window.
    pub fn settles(self, depth: i32, ply: usize, alpha: i32, beta: i32) -> Option<i32> {
        let score = rebase(self.score.into(), -(ply as i32));
        let decides = match self.bound {
            Bound::Upper => score <= alpha,
            Bound::Lower => score >= beta,
            Bound::Exact => true,
        };
        (decides && i32::from(self.depth) >= depth).then_some(score)
    }
}

/// The table has two parts. Most nodes are near the leaves, where a cache miss costs more than a hit saves, so they use
/// a small part of their own.
pub struct Table {
    shallow: Vec<TableEntry>,
    /// The part for the deeper nodes. It grows with the search, so a short search never pays for clearing a large
    /// table.
    deep: Vec<TableEntry>,
}

impl Table {
    const SHALLOW_DEPTH: i32 = 2;
    const SHALLOW_ENTRIES: usize = 1 << 12;
    /// This many entries take 12 MiB.
    const MOST_DEEP_ENTRIES: usize = 1 << 19;

    pub fn new() -> Self {
        Self {
            shallow: vec![TableEntry::default(); Self::SHALLOW_ENTRIES],
            deep: vec![TableEntry::default(); 1 << 8],
        }
    }

    /// Grows the deep part for a search of `nodes` nodes. Doubling by a copy leaves every entry where the longer index
    /// looks for it.
    pub fn make_room(&mut self, nodes: u64) {
        while self.deep.len() < Self::MOST_DEEP_ENTRIES && (self.deep.len() as u64) < nodes / 4 {
            self.deep.extend_from_within(..);
        }
    }

    pub fn get(&self, key: Zobrist64, depth: i32) -> Option<TableEntry> {
        let find = |part: &[TableEntry]| Some(part[index(part, key)]).filter(|entry| entry.key == key);
        if depth > Self::SHALLOW_DEPTH
            && let Some(entry) = find(&self.deep)
        {
            return Some(entry);
        }
        find(&self.shallow)
    }

    pub fn put(
        &mut self,
        key: Zobrist64,
        depth: i32,
        ply: usize,
        score: i32,
        bound: Bound,
        best: Option<Move>,
    ) {
        let entry =
            TableEntry { key, best, score: rebase(score, ply as i32) as i16, depth: depth as u8, bound };
        let part = if depth > Self::SHALLOW_DEPTH { &mut self.deep } else { &mut self.shallow };
        let index = index(part, key);
        part[index] = entry;
    }
}

fn index(part: &[TableEntry], key: Zobrist64) -> usize {
    key.0 as usize & (part.len() - 1)
}
