//! Marking the judge's answers against what guessing would give.

use std::fmt;

use jev::{
    Usage,
    play::{Response, Shape},
    services::Failure,
};
use serde::Serialize;
use stats::{Moments, spearman};

use super::{
    Experiment,
    cases::{Case, OPTIONS},
};

#[derive(Debug, Serialize)]
pub struct Findings {
    model: String,
    mock: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
    seed: u64,
    results: Vec<Measure>,
    /// Requests that got no answer. They count in no score.
    failed_requests: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_error: Option<String>,
    usage: Usage,
}

#[derive(Debug, Serialize)]
pub struct Measure {
    experiment: Experiment,
    measure: String,
    /// How many positions the judge answered.
    positions: usize,
    score: Option<f64>,
    /// The score's 95% interval; null if every answer scored alike.
    low: Option<f64>,
    high: Option<f64>,
    chance: Option<f64>,
    /// The score on the positions whose best move takes nothing.
    quiet_score: Option<f64>,
}

/// What an answer scored, and what a guess would have on average.
type MarkingRule = fn(&Case, &Response) -> (f64, f64);

/// The lowest that a mean of marks can be. The highest is 1.
const LOWEST_SHARE: f64 = 0.0;
const LOWEST_CORRELATION: f64 = -1.0;

/// Scores whether the judge picked the best move. A move that the search finds as good as its best counts too.
fn picks_best(case: &Case, response: &Response) -> (f64, f64) {
    let best = case.moves.iter().take_while(|rated| rated.score == case.moves[0].score).count();
    (response.pick.is_some_and(|pick| pick < best).into(), best as f64 / OPTIONS as f64)
}

/// Scores whether the judge finds the blunder less safe than the best move. A tie, or no answer, is a guess.
fn fears_blunder(_: &Case, response: &Response) -> (f64, f64) {
    let scores = response.scores[0].zip(response.scores[OPTIONS - 1]).filter(|(best, worst)| best != worst);
    (scores.map_or(0.5, |(best, worst)| (worst < best).into()), 0.5)
}

fn ranks_alike(case: &Case, response: &Response) -> (f64, f64) {
    let point =
        |(rated, score): (&search::Rated, &Option<f64>)| Some((rated.score.centipawns().into(), (*score)?));
    let points: Vec<_> = case.moves.iter().zip(&response.scores).filter_map(point).collect();
    (spearman(&points).unwrap_or(0.0), 0.0)
}

impl Findings {
    pub(super) fn new(model: &str, mock: bool, seed: u64) -> Self {
        let warning =
            mock.then_some("The judge is a mock that answers at random: these results are meaningless.");
        Self {
            model: model.into(),
            mock,
            warning,
            seed,
            results: Vec::new(),
            failed_requests: 0,
            first_error: None,
            usage: Usage::default(),
        }
    }

    pub(super) fn add<'a>(
        &mut self,
        experiment: Experiment,
        shape: Shape,
        responses: impl Iterator<Item = (&'a Case, Result<Response, Failure>)>,
    ) {
        let mut answered = Vec::new();
        for (case, response) in responses {
            match response {
                Ok(response) => {
                    self.usage += response.usage;
                    answered.push((case, response));
                }
                Err(failure) => {
                    self.failed_requests += 1;
                    self.first_error.get_or_insert(failure.to_string());
                }
            }
        }

        let switch = |on| if on { "on" } else { "off" };
        let shape = format!("diagrams {}, captures {}", switch(shape.diagrams), switch(shape.captures));
        let marks: &[(&str, MarkingRule, f64)] = match experiment {
            Experiment::MateInOne => &[("picks the mate", picks_best, LOWEST_SHARE)],
            Experiment::Material => &[("picks the winning move", picks_best, LOWEST_SHARE)],
            Experiment::BlunderDetection => &[("finds the blunder less safe", fears_blunder, LOWEST_SHARE)],
            Experiment::Agreement => &[
                ("picks the search's move", picks_best, LOWEST_SHARE),
                ("rank correlation", ranks_alike, LOWEST_CORRELATION),
            ],
            Experiment::PromptShape => &[(&shape, picks_best, LOWEST_SHARE)],
        };

        for &(measure, mark, lowest) in marks {
            let marked = || answered.iter().map(|(case, response)| (case.is_quiet(), mark(case, response)));
            let scores: Moments = marked().map(|(_, (score, _))| score).collect();
            let chances: Moments = marked().map(|(_, (_, chance))| chance).collect();
            let quiet_scores: Moments =
                marked().filter_map(|(quiet, (score, _))| quiet.then_some(score)).collect();
            let (low, high) = scores.interval().unzip();
            self.results.push(Measure {
                experiment,
                measure: measure.into(),
                positions: answered.len(),
                score: scores.mean(),
                low: low.map(|low| low.max(lowest)),
                high: high.map(|high| high.min(1.0)),
                chance: chances.mean(),
                quiet_score: quiet_scores.mean(),
            });
        }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |number: Option<f64>| number.map_or("-".into(), |number| format!("{number:.2}"));
        if let Some(warning) = self.warning {
            writeln!(f, "{warning}")?;
        }
        writeln!(f, "{:<47}positions  score  chance  quiet  95% interval", self.model)?;
        for Measure { experiment, measure, positions, score, low, high, chance, quiet_score } in &self.results
        {
            let [score, low, high, chance, quiet] =
                [score, low, high, chance, quiet_score].map(|part| number(*part));
            writeln!(
                f,
                "{:<19}{measure:<28}{positions:>9}{score:>7}{chance:>8}{quiet:>7}  {low} to {high}",
                experiment.as_str()
            )?;
        }

        if let Some(error) = &self.first_error {
            writeln!(f, "{} requests failed; the first: {error}", self.failed_requests)?;
        }
        let Usage { requests, input_tokens, cost_usd, .. } = self.usage;
        write!(f, "{requests} requests, {input_tokens} tokens in, {}", game::Dollars(cost_usd))
    }
}
