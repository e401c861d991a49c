//! The three ways of letting the judge choose.

use rand::seq::IndexedRandom;

use super::{
    answers::{JudgeAnswers, Preference},
    composite,
    judge_session::JudgeSession,
    questions, rounded,
    shortlist::Nominee,
};
use crate::{
    PerSignal, Signal,
    presets::{AUDIT_WEIGHT, Audit, MOST_VETOES},
    services::JudgeQuestion,
};

const NO_CHOICE: &str = "the judge gave no usable choice";

impl<'a> JudgeSession<'a> {
    /// Runs the shortlist-composite pipeline: one request, and then the weights decide.
    pub async fn weigh(&mut self, dimensions: &[Signal]) -> &'a Nominee {
        let shortlist = self.shortlist;
        let pool: Vec<_> = shortlist.nominees.iter().collect();
        let audits = if shortlist.turn.strategy.judge.audit_signals { Audit::ALL } else { &[] };
        let audit_id = |nominee: &Nominee, audit: Audit| format!("cand_{}_{audit}", nominee.id);
        let mut asked = self.choice_among(&pool);
        for nominee in &pool {
            asked.extend(dimensions.iter().filter_map(|&dimension| questions::dimension(nominee, dimension)));
            asked.extend(
                audits.iter().map(|&audit| questions::audit(audit_id(nominee, audit), nominee, audit)),
            );
        }

        let read = |answers: &mut JudgeAnswers| {
            let preference = answers.preference(&pool);
            let read = answers.read();
            let marks = pool.iter().map(|nominee| {
                let score = |&dimension| {
                    Some((dimension, answers.score(&questions::dimension_id(nominee, dimension))?))
                };
                let scores: PerSignal = dimensions.iter().filter_map(score).collect();
                let faults: Vec<_> =
                    audits.iter().filter_map(|&audit| answers.noul(&audit_id(nominee, audit))).collect();
                (scores, passing_mark(&faults))
            });
            (preference, read, marks.collect::<Vec<_>>())
        };
        if let Some((preference, read, marks)) = self.ask(shortlist.state(&pool), asked, read).await {
            self.record.read = read;
            if let Some(preference) = &preference {
                self.record_preference(&pool, preference);
            }
            for (nominee, (scores, audit)) in pool.iter().zip(marks) {
                let candidate = &mut self.record.candidates[nominee.rank];
                candidate.dimensions = scores;
                candidate.audit = audit;
            }
        }

        self.record.audit_weight = (!audits.is_empty()).then_some(AUDIT_WEIGHT);
        composite::blend(shortlist, &mut self.record);
        if composite::was_judged(&self.record) {
            self.draw_within_band(&pool)
        } else {
            self.fall_back(&pool, NO_CHOICE)
        }
    }

    fn draw_within_band(&mut self, pool: &[&'a Nominee]) -> &'a Nominee {
        let composite = |nominee: &Nominee| self.record.candidates[nominee.rank].composite.unwrap_or(0.0);
        let ranked =
            |a: &&Nominee, b: &&Nominee| composite(a).total_cmp(&composite(b)).then(b.rank.cmp(&a.rank));
        let top = pool.iter().copied().max_by(ranked).unwrap_or(self.shortlist.favourite());

        let band = self.shortlist.turn.strategy.band();
        let near = |nominee: &&Nominee| band > 0.0 && rounded(composite(top) - composite(nominee)) <= band;
        let near: Vec<_> = pool.iter().copied().filter(near).collect();
        let chosen = near.choose(&mut self.shortlist.rng.clone()).copied().unwrap_or(top);
        if chosen.rank != top.rank {
            self.note(format!(
                "Drawn at random from the {} moves within {band} of the best composite, {}'s.",
                near.len(),
                top.san
            ));
        }
        chosen
    }

    /// Runs the pure-choice pipeline: the judge picks one of all the moves.
    pub async fn pick(&mut self) -> &'a Nominee {
        let pool: Vec<_> = self.shortlist.nominees.iter().collect();
        match self.nominate(&pool).await {
            Some(nominee) => nominee,
            None => self.fall_back(&pool, NO_CHOICE),
        }
    }

    /// Runs the nominate-verify pipeline: a vetoed move leaves the pool, and the judge picks again.
    pub async fn pick_and_verify(&mut self) -> &'a Nominee {
        let mut pool: Vec<_> = self.shortlist.nominees.iter().collect();
        for _ in 0..=MOST_VETOES {
            let Some(nominee) = self.nominate(&pool).await else { return self.fall_back(&pool, NO_CHOICE) };
            if self.passes_audit(nominee).await {
                return nominee;
            }
            pool.retain(|other| other.rank != nominee.rank);
            if let [last] = pool[..] {
                self.note(format!("Only {} was not vetoed.", last.san));
                return last;
            }
        }
        self.fall_back(&pool, "the judge vetoed all its own picks")
    }

    async fn nominate(&mut self, pool: &[&'a Nominee]) -> Option<&'a Nominee> {
        let is_first_round = self.is_whole(pool);
        let read = |answers: &mut JudgeAnswers| {
            let preference = answers.preference(pool);
            let read = if is_first_round { answers.read() } else { None };
            (preference, read)
        };
        let (preference, read) = self.ask(self.shortlist.state(pool), self.choice_among(pool), read).await?;

        self.record.read = self.record.read.or(read);
        let preference = preference?;
        if is_first_round {
            self.record_preference(pool, &preference);
            composite::blend(self.shortlist, &mut self.record);
        }
        Some(pool[preference.pick])
    }

    /// Has the judge audit a move, and tells whether the move stands. An audit that gets no answer counts as passed.
    async fn passes_audit(&mut self, nominee: &Nominee) -> bool {
        let asked =
            Audit::ALL.iter().map(|&audit| questions::audit(audit.to_string(), nominee, audit)).collect();
        let read = |answers: &mut JudgeAnswers| {
            Audit::ALL
                .iter()
                .filter_map(|&audit| Some((audit, answers.noul(audit.as_str())?)))
                .collect::<Vec<_>>()
        };
        let findings = self.ask(self.shortlist.audit_state(nominee), asked, read).await.unwrap_or_default();
        if findings.is_empty() {
            self.note(format!("{} could not be audited, and stands.", nominee.san));
        }
        let faults: Vec<_> = findings.iter().map(|&(_, probability)| probability).collect();
        self.record.candidates[nominee.rank].audit = passing_mark(&faults);

        let mut passes = true;
        for (audit, probability) in findings {
            if probability < audit.threshold() {
                continue;
            }
            let verdict = if audit.vetoes() { "Vetoed" } else { "Warned of" };
            self.note(format!("{verdict} {}: {audit} is {probability:.2}.", nominee.san));
            passes &= !audit.vetoes();
        }
        passes
    }

    /// The questions for a choice among `pool`. The position is read only along with the first choice.
    fn choice_among(&self, pool: &[&Nominee]) -> Vec<(String, JudgeQuestion)> {
        let options =
            pool.iter().map(|nominee| (nominee.name(), self.shortlist.in_words(nominee.played))).collect();
        let mut asked = vec![questions::best_move(options)];
        if self.is_whole(pool) {
            asked.extend(questions::read_of_position());
        }
        asked
    }

    fn is_whole(&self, pool: &[&Nominee]) -> bool {
        pool.len() == self.shortlist.nominees.len()
    }

    fn record_preference(&mut self, pool: &[&Nominee], preference: &Preference) {
        for (nominee, &probability) in pool.iter().zip(&preference.probabilities) {
            self.record.candidates[nominee.rank].choice_probability = Some(probability);
        }
    }
}

/// One less the mean probability of a fault.
fn passing_mark(faults: &[f64]) -> Option<f64> {
    (!faults.is_empty()).then(|| rounded(1.0 - faults.iter().sum::<f64>() / faults.len() as f64))
}
