//! Does the judge understand chess? Five experiments on positions whose answers are known.

mod cases;
mod scoring;

use std::sync::LazyLock;

use cases::{Case, Theme};
use futures::{StreamExt, future::OptionFuture, stream};
use game::keywords;
use jev::{
    Mode, Signal, Usage,
    play::{Shape, TestCase},
    services::{Failure, Judge},
};
pub use scoring::{Findings, Measure};

const REQUESTS_AT_ONCE: usize = 4;

keywords! {
    pub enum Experiment {
        MateInOne = "mate-in-one",
        Material = "material",
        BlunderDetection = "blunder-detection",
        Agreement = "agreement",
        PromptShape = "prompt-shape",
    }
}

/// One experiment's questions, put in one shape of prompt.
struct QuestionSeries {
    experiment: Experiment,
    shape: Shape,
    test_cases: Vec<(Case, TestCase)>,
}

pub struct Suite {
    series: Vec<QuestionSeries>,
    seed: u64,
}

impl Suite {
    /// Generates the experiments' positions, which takes some seconds of search. The same seed gives the same
    /// positions.
    pub fn new(experiments: &[Experiment], positions: usize, seed: u64) -> Self {
        let found = |theme| LazyLock::new(move || cases::generate(theme, positions, seed));
        let [mates, material, blunders, any] =
            [Theme::MateInOne, Theme::Material, Theme::Blunder, Theme::Any].map(found);
        let mut series = Vec::new();
        for &experiment in Experiment::ALL.iter().filter(|experiment| experiments.contains(experiment)) {
            let (cases, dimension, shapes) = match experiment {
                Experiment::MateInOne => (mates.to_vec(), None, vec![Shape::USUAL]),
                Experiment::Material => (material.to_vec(), None, vec![Shape::USUAL]),
                Experiment::BlunderDetection => (blunders.to_vec(), Some(Signal::Safety), vec![Shape::USUAL]),
                Experiment::Agreement => (any.to_vec(), Some(Signal::Quality), vec![Shape::USUAL]),
                Experiment::PromptShape => {
                    let shapes = [true, false]
                        .map(|diagrams| [false, true].map(|captures| Shape { diagrams, captures }));
                    ([&mates[..positions / 2], &material[positions / 2..]].concat(), None, shapes.concat())
                }
            };
            for shape in shapes {
                let test_case = |case: &Case| {
                    let test_case =
                        TestCase::new(&case.position, &case.moves, dimension, shape, &seed.to_string())?;
                    Some((case.clone(), test_case))
                };
                series.push(QuestionSeries {
                    experiment,
                    shape,
                    test_cases: cases.iter().filter_map(test_case).collect(),
                });
            }
        }
        Self { series, seed }
    }

    pub fn expected_usage(&self, judge: &Judge) -> Usage {
        let mut usage = Usage::default();
        for (_, test_case) in self.series.iter().flat_map(|series| &series.test_cases) {
            usage += test_case.expected_usage(judge);
        }
        usage
    }

    /// Puts every question to the judge and scores its answers. `answered` is called after each request. If the very
    /// first fails, no more are made.
    pub async fn run(&self, judge: &Judge, answered: impl Fn()) -> Result<Findings, Failure> {
        let mut findings = Findings::new(judge.model(), judge.mode() == Mode::Mock, self.seed);
        let mut test_cases =
            self.series.iter().flat_map(|series| &series.test_cases).map(|(_, test_case)| test_case);
        let first =
            OptionFuture::from(test_cases.next().map(|test_case| test_case.sit(judge))).await.transpose()?;
        let rest = stream::iter(test_cases).map(|test_case| test_case.sit(judge)).buffered(REQUESTS_AT_ONCE);
        let responses: Vec<_> =
            stream::iter(first.map(Ok)).chain(rest).inspect(|_| answered()).collect().await;

        let mut responses = responses.into_iter();
        for QuestionSeries { experiment, shape, test_cases } in &self.series {
            findings.add(
                *experiment,
                *shape,
                test_cases.iter().map(|(case, _)| case).zip(responses.by_ref()),
            );
        }
        Ok(findings)
    }
}
