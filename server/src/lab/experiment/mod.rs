//! Does the judge understand chess? Five experiments on positions whose answers are known.

mod cases;
mod scoring;

use std::sync::LazyLock;

use cases::{Case, Theme};
use futures::{StreamExt, future::OptionFuture, stream};
use jev::{
    Mode, Signal, Usage,
    play::{Exam, Shape},
    services::{Failure, Judge},
};
pub use scoring::{Findings, Measure};
use vocabulary::keywords;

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

/// One row of questions, put in one shape.
struct Series {
    experiment: Experiment,
    shape: Shape,
    exams: Vec<(Case, Exam)>,
}

pub struct Syllabus {
    series: Vec<Series>,
    seed: u64,
}

impl Syllabus {
    /// It searches for some seconds. The same seed gives the same positions.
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
                let exam = |case: &Case| {
                    Some((
                        case.clone(),
                        Exam::new(&case.position, &case.moves, dimension, shape, &seed.to_string())?,
                    ))
                };
                series.push(Series { experiment, shape, exams: cases.iter().filter_map(exam).collect() });
            }
        }
        Self { series, seed }
    }

    pub fn expected_usage(&self, judge: &Judge) -> Usage {
        let mut usage = Usage::default();
        self.series
            .iter()
            .flat_map(|series| &series.exams)
            .for_each(|(_, exam)| usage += exam.expected_usage(judge));
        usage
    }

    /// `answered` is called after each request. If the very first fails, no more are made.
    pub async fn run(&self, judge: &Judge, answered: impl Fn()) -> Result<Findings, Failure> {
        let mut findings = Findings::new(judge.model(), judge.mode() == Mode::Mock, self.seed);
        let mut exams = self.series.iter().flat_map(|series| &series.exams).map(|(_, exam)| exam);
        let first = OptionFuture::from(exams.next().map(|exam| exam.sit(judge))).await.transpose()?;
        let rest = stream::iter(exams).map(|exam| exam.sit(judge)).buffered(REQUESTS_AT_ONCE);
        let papers: Vec<_> = stream::iter(first.map(Ok)).chain(rest).inspect(|_| answered()).collect().await;
        let mut papers = papers.into_iter();
        for Series { experiment, shape, exams } in &self.series {
            findings.add(*experiment, *shape, exams.iter().map(|(case, _)| case).zip(papers.by_ref()));
        }
        Ok(findings)
    }
}
