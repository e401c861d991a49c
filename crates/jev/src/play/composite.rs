//! Blending the search's score with the judge's.

use search::Score;

use super::{rounded, shortlist::Shortlist};
use crate::{Candidate, Judgement, Signal, presets::SEARCH_SCALE_CP};

/// Gives each candidate the weighted mean of the signals that it has; with no weight on any, their plain mean.
pub fn blend(shortlist: &Shortlist, record: &mut Judgement) {
    for nominee in &shortlist.nominees {
        let candidate = &record.candidates[nominee.rank];
        let mut signals = candidate.dimensions;
        signals[Signal::Search] = Some(search_signal(nominee.score, shortlist.best.score));
        signals[Signal::Choice] = choice_signal(candidate, &record.candidates);

        let weighed = signals.iter().map(|(signal, value)| (record.weights[signal].unwrap_or(0.0), value));
        let terms: Vec<_> = weighed.chain(record.audit_weight.zip(candidate.audit)).collect();
        let composite =
            mean(terms.iter().copied()).or_else(|| mean(terms.iter().map(|&(_, value)| (1.0, value))));
        record.candidates[nominee.rank].composite = composite.map(rounded);
    }
}

pub fn was_judged(record: &Judgement) -> bool {
    record.candidates.iter().any(|candidate| {
        candidate.choice_probability.or(candidate.audit).is_some()
            || candidate.dimensions.iter().next().is_some()
    })
}

/// A candidate's probability relative to that of the judge's likeliest move, which has 1.
pub fn choice_signal(candidate: &Candidate, all: &[Candidate]) -> Option<f64> {
    let largest = all.iter().filter_map(|other| other.choice_probability).fold(0.0, f64::max);
    Some(candidate.choice_probability? / largest)
}

fn search_signal(score: Score, best: Score) -> f64 {
    match score.mate() {
        Some(moves) => f64::from(moves > 0),
        None => 1.0 / (1.0 + (f64::from(best.centipawns() - score.centipawns()) / SEARCH_SCALE_CP).exp()),
    }
}

/// The weighted mean of pairs of a weight and a value, or `None` if there is no weight.
fn mean(terms: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut weights = 0.0;
    let mut sum = 0.0;
    for (weight, value) in terms {
        weights += weight;
        sum += weight * value;
    }
    (weights > 0.0).then(|| sum / weights)
}
