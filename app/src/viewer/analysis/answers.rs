//! What players have answered on the analysis board. An answer may have been paid for, so a reload keeps it.

use game::write_fen;
use leptos::prelude::*;
use shakmaty::Chess;
use wire::study::Consultation;

use crate::viewer::{
    browser::on_mount,
    storage::{Keep, Storage},
};

const KEY: &str = "analysis.answers";
const MOST_KEPT: usize = 200;

#[derive(Clone, Copy)]
pub struct KeptAnswers {
    /// Every answer, oldest first, each with the FEN of its position.
    all: RwSignal<Vec<(String, Consultation)>>,
    storage: Storage,
}

impl KeptAnswers {
    pub fn new() -> Self {
        let answers = Self { all: RwSignal::default(), storage: expect_context() };
        on_mount(move || answers.all.set(answers.storage.load(Keep::ForTab, KEY).unwrap_or_default()));
        answers
    }

    pub fn add(self, position: &Chess, answer: Consultation) {
        let mut all = self.all.write();
        all.push((write_fen(position), answer));
        self.storage.save(Keep::ForTab, KEY, &&all[all.len().saturating_sub(MOST_KEPT)..]);
    }

    /// The answers about `position`, newest first, each with a number of its own.
    pub fn about(self, position: &Chess) -> Vec<(usize, Consultation)> {
        let fen = write_fen(position);
        let all = self.all.read();
        let here = all.iter().enumerate().rev().filter(|(_, (asked, _))| *asked == fen);
        here.map(|(number, (_, answer))| (number, answer.clone())).collect()
    }
}
