//! What this process has learnt of one model at one service.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use game::Usage;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::gate::Gate;

/// A question that fails this often is not asked again, however well the service answers others.
const MOST_FAILURES: u32 = 10;
const MOST_BILLED_FAILURES: u32 = 4;
const MOST_OCCASIONS: usize = 10_000;

#[derive(Debug, Default)]
pub struct ModelMemory {
    pub gate: Gate,
    /// What the service says of the model, where it says anything.
    pub listing: OnceCell<Value>,
    notes: Mutex<ModelNotes>,
}

#[derive(Debug, Default)]
struct ModelNotes {
    answered: Usage,
    thinks_unasked: bool,
    /// The failures of each question that has no answer yet, by its occasion.
    failures: HashMap<String, Failures>,
}

#[derive(Debug, Default)]
struct Failures {
    all: u32,
    billed: u32,
}

impl ModelMemory {
    pub fn note_answer(&self, occasion: Option<&str>, usage: Usage) {
        let mut notes = self.notes();
        notes.answered += usage;
        notes.failures.remove(occasion.unwrap_or_default());
    }

    /// Counts a failure, and tells whether the question may be asked again. If not, whoever asks it later starts
    /// afresh.
    pub fn note_failure(&self, occasion: &str, was_billed: bool) -> bool {
        let all_failures = &mut self.notes().failures;
        if all_failures.len() >= MOST_OCCASIONS {
            all_failures.clear();
        }

        let failures = all_failures.entry(occasion.into()).or_default();
        failures.all += 1;
        failures.billed += u32::from(was_billed);

        let has_hope = failures.all < MOST_FAILURES && failures.billed < MOST_BILLED_FAILURES;
        if !has_hope {
            all_failures.remove(occasion);
        }
        has_hope
    }

    /// The total usage of the requests that have been answered.
    pub fn answered(&self) -> Usage {
        self.notes().answered
    }

    pub fn note_unasked_thought(&self) {
        self.notes().thinks_unasked = true;
    }

    pub fn thinks_unasked(&self) -> bool {
        self.notes().thinks_unasked
    }

    fn notes(&self) -> MutexGuard<'_, ModelNotes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
