//! How a player behaved, from its counts.

use std::collections::BTreeMap;

use game::Usage;
use lab_wire::{Conduct, Impact};
use stats::Moments;

use crate::{
    outcome::{Count, Counts},
    tenths,
};

pub fn conduct(counts: &Counts, forfeits: BTreeMap<String, u32>) -> Conduct {
    let moves = counts.get(Count::Moves);
    let has_judge = counts.get(Count::Tries) == 0
        && [Count::Requests, Count::Fallbacks].iter().any(|&count| counts.get(count) > 0);
    Conduct {
        moves,
        mean_think_ms: (moves > 0).then(|| tenths(counts.get(Count::ThinkMs) as f64 / moves as f64)),
        unreadable: counts.get(Count::Unreadable),
        illegal: counts.get(Count::Illegal),
        ambiguous: counts.get(Count::Ambiguous),
        cut_off: counts.get(Count::CutOff),
        declined: counts.get(Count::Declined),
        empty: counts.get(Count::Empty),
        usage: usage(counts),
        hints: counts.get(Count::Hints),
        forfeits,
        impact: has_judge.then(|| impact(counts)),
    }
}

fn usage(counts: &Counts) -> Usage {
    let count = |count| counts.get(count).unsigned_abs();
    Usage {
        requests: count(Count::Requests),
        questions: 0,
        input_tokens: count(Count::InputTokens),
        output_tokens: count(Count::OutputTokens),
        reasoning_tokens: count(Count::ReasoningTokens),
        cost_usd: (count(Count::Unpriced) == 0).then(|| count(Count::NanoDollars) as f64 / 1e9),
        lost_requests: count(Count::LostRequests),
        estimated_usd: count(Count::EstimatedNanoDollars) as f64 / 1e9,
    }
}

fn impact(counts: &Counts) -> Impact {
    let number = |count| counts.get(count) as f64;
    let costs = Moments {
        count: number(Count::Better) + number(Count::Same) + number(Count::Worse),
        sum: number(Count::CostCp),
        sum_of_squares: number(Count::CostSquared),
    };
    let (low, high) = costs.interval().unzip();
    Impact {
        departures: counts.get(Count::Departures),
        better: counts.get(Count::Better),
        same: counts.get(Count::Same),
        worse: counts.get(Count::Worse),
        mean_cost_cp: costs.mean().map(tenths),
        mean_cost_low: low.map(tenths),
        mean_cost_high: high.map(tenths),
        fallbacks: counts.get(Count::Fallbacks),
        requests: counts.get(Count::Requests),
        input_tokens: counts.get(Count::InputTokens),
        output_tokens: counts.get(Count::OutputTokens),
        cost_usd: usage(counts).cost_usd,
    }
}
