//! Putting a chosen set of moves to the judge, to measure the judge and not to play.

use game::write_fen;
use search::Rated;
use shakmaty::{Chess, san::San};
use tokio::time::Instant;

use super::{
    Shortlist, Turn,
    answers::JudgeAnswers,
    facts::action,
    questions, seeded_rng,
    shortlist::{Nominee, nominate},
};
use crate::{
    JudgeOptions, Signal, Strategy, Usage,
    presets::MODELS_DEADLINE,
    services::{Failure, Inquiry, Judge, Models},
};

/// What the judge is shown beside the position and the moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub diagrams: bool,
    pub captures: bool,
}

impl Shape {
    /// The shape that the judge is shown in a game.
    pub const USUAL: Self = Self { diagrams: true, captures: false };
}

pub struct TestCase {
    /// The moves, in shuffled order.
    nominees: Vec<Nominee>,
    dimension: Option<Signal>,
    inquiry: Inquiry,
}

/// The judge's answers to a test case, indexed by the order in which the moves were given.
#[derive(Debug, Clone, Default)]
pub struct Response {
    pub pick: Option<usize>,
    pub scores: Vec<Option<f64>>,
    pub usage: Usage,
}

impl TestCase {
    /// Builds a case that asks for a choice among `moves`, and for each one's score on `dimension`. Nothing in it tells
    /// of a check or a mate. Returns `None` if there are no moves.
    pub fn new(
        position: &Chess,
        moves: &[Rated],
        dimension: Option<Signal>,
        shape: Shape,
        seed: &str,
    ) -> Option<Self> {
        let mut rng = seeded_rng(&format!("{seed} {}", write_fen(position)));
        let nominees =
            nominate(moves.iter(), |played| San::from_move(position, played).to_string(), &mut rng);
        let judge = JudgeOptions { capture_evidence: shape.captures, ..JudgeOptions::default() };
        let turn = Turn {
            strategy: Strategy { judge, ..Strategy::default() },
            start: position.clone(),
            moves: Vec::new(),
            history: Vec::new(),
            last_landing: None,
            ply: 1,
            seed: seed.into(),
            past: Vec::new(),
            meter: Default::default(),
            allowance: None,
            patience: MODELS_DEADLINE,
        };
        let best = *moves.first()?;
        let now = Instant::now();
        let shortlist = Shortlist {
            turn,
            position: position.clone(),
            nominees,
            best,
            left_off: 0,
            depth: 0,
            rng,
            began: now,
            deadline: now,
        };

        let pool: Vec<_> = shortlist.nominees.iter().collect();
        let mut state = shortlist.state(&pool);
        for (facts, nominee) in state["candidates"].as_array_mut().into_iter().flatten().zip(&pool) {
            facts["how_the_move_reads"] = action(nominee.played).into();
            if let Some(facts) = facts.as_object_mut() {
                facts.remove("gives_check");
                facts.remove("opponent_legal_replies");
                if !shape.diagrams {
                    facts.remove("board_after_8_to_1");
                }
            }
        }

        let choice = questions::best_move(
            pool.iter().map(|nominee| (nominee.name(), action(nominee.played))).collect(),
        );
        let scales = pool.iter().filter_map(|nominee| questions::dimension(nominee, dimension?));
        let inquiry = Inquiry { state, questions: [choice].into_iter().chain(scales).collect() };
        Some(Self { nominees: shortlist.nominees, dimension, inquiry })
    }

    pub fn expected_usage(&self, judge: &Judge) -> Usage {
        judge.quote(&self.inquiry)
    }

    pub async fn sit(&self, judge: &Judge) -> Result<Response, Failure> {
        let patience = Models { judge: judge.clone(), ..Models::default() }.patience();
        let reply = judge.ask(&self.inquiry, Instant::now() + patience).await?;

        let mut answers = JudgeAnswers::new(reply.content, 0.0);
        let pool: Vec<_> = self.nominees.iter().collect();
        let mut scores = vec![None; pool.len()];
        for nominee in &pool {
            scores[nominee.rank] = self
                .dimension
                .and_then(|dimension| answers.score(&questions::dimension_id(nominee, dimension)));
        }
        Ok(Response {
            pick: answers.preference(&pool).map(|preference| pool[preference.pick].rank),
            scores,
            usage: reply.usage,
        })
    }
}
