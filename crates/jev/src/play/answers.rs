//! Reading the judge's answers, none of which is trusted.

use std::str::FromStr;

use game::excerpt;
use serde_json::Value;

use super::{questions, rounded, shortlist::Nominee};
use crate::{PositionRead, services::JudgeQuestion};

/// The answers to one request, and what was wrong with those read so far.
pub struct JudgeAnswers {
    answers: Value,
    min_confidence: f64,
    /// The ids of the answers that were missing or out of range.
    pub unusable: Vec<String>,
    /// How many answers fell below the confidence gate.
    pub unsure: usize,
    pub faults: Vec<String>,
}

/// The answer to `best_move`.
pub struct Preference {
    /// An index into the nominees that were offered.
    pub pick: usize,
    /// A probability for each nominee that was offered. Zero is an answer like any other.
    pub probabilities: Vec<f64>,
}

impl JudgeAnswers {
    pub fn new(answers: Value, min_confidence: f64) -> Self {
        Self { answers, min_confidence, unusable: Vec::new(), unsure: 0, faults: Vec::new() }
    }

    /// Reads a score, scaled to run from 0 to 1.
    pub fn score(&mut self, id: &str) -> Option<f64> {
        let score = self.fraction(id, "score", (JudgeQuestion::LEVELS - 1) as f64)?;
        self.is_sure(id).then_some(score)
    }

    /// Reads a noul, which is the probability of a yes. It carries no confidence, so the gate does not apply.
    pub fn noul(&mut self, id: &str) -> Option<f64> {
        self.fraction(id, "noul", 1.0)
    }

    pub fn preference(&mut self, offered: &[&Nominee]) -> Option<Preference> {
        let answer = &self.answers[questions::BEST_MOVE];
        let names: Vec<_> = offered.iter().map(|nominee| nominee.name()).collect();
        let named = names.iter().position(|name| answer["choice"] == *name);
        let spread = distribution(&answer["probabilities"], &names);
        let likeliest = spread
            .as_ref()
            .and_then(|spread| (0..spread.len()).rev().max_by(|&a, &b| spread[a].total_cmp(&spread[b])));

        if let Some(invented) = answer["choice"].as_str()
            && named.is_none()
        {
            let remedy = if likeliest.is_some() { "; its likeliest real option counts instead" } else { "" };
            self.faults.push(format!("chose {:?}, which was not on offer{remedy}", excerpt(invented)));
        } else if named.is_some() != spread.is_some() {
            self.faults.push("gave only half of a usable answer to best_move; that half counts".into());
        }

        let Some(pick) = named.or(likeliest) else {
            self.unusable.push(questions::BEST_MOVE.into());
            return None;
        };
        let probabilities =
            spread.unwrap_or_else(|| (0..names.len()).map(|index| f64::from(index == pick)).collect());
        self.is_sure(questions::BEST_MOVE).then_some(Preference { pick, probabilities })
    }

    pub fn read(&mut self) -> Option<PositionRead> {
        let read = PositionRead {
            standing: self.word(questions::STANDING),
            phase: self.word(questions::PHASE),
            plan: self.word(questions::AIM),
        };
        (read != PositionRead::default()).then_some(read)
    }

    fn word<T: FromStr>(&mut self, id: &str) -> Option<T> {
        let word = self.answers[id]["choice"].as_str().and_then(|word| word.parse().ok());
        if word.is_none() {
            self.unusable.push(id.into());
        }
        word
    }

    fn fraction(&mut self, id: &str, field: &str, most: f64) -> Option<f64> {
        let number = self.answers[id][field].as_f64().filter(|number| (0.0..=most).contains(number));
        if number.is_none() {
            self.unusable.push(id.into());
        }
        number.map(|number| rounded(number / most))
    }

    fn is_sure(&mut self, id: &str) -> bool {
        let confidence =
            self.answers[id]["confidence"].as_f64().filter(|confidence| (0.0..=1.0).contains(confidence));
        let is_sure = confidence.unwrap_or(0.0) >= self.min_confidence;
        self.unsure += usize::from(!is_sure);
        is_sure
    }
}

/// Reads a probability for each of `names`. Invented options are dropped, and the rest scaled to sum to 1.
fn distribution(probabilities: &Value, names: &[String]) -> Option<Vec<f64>> {
    let share = |name| {
        probabilities.get(name).map_or(Some(0.0), Value::as_f64).filter(|share| (0.0..=1.0).contains(share))
    };
    let shares: Vec<_> = names.iter().map(share).collect::<Option<_>>()?;
    let total: f64 = shares.iter().sum();
    (total > 0.0).then(|| shares.iter().map(|share| rounded(share / total)).collect())
}
