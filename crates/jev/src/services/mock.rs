//! Imitations of both models. They answer in the real shapes, always alike for the same request, and at random.

use models::Prices;
use rand::{Rng, seq::IndexedRandom};
use serde_json::{Map, Value, json};

use super::{Brief, CHARACTERS_PER_TOKEN, Failure, Inquiry, JudgeQuestion, Reply, bill};
use crate::{PlanId, Posture, play::seeded_rng};

pub const JUDGE: &str = "mock-jev";
const FREE: Option<Prices> = Some((0.0, 0.0));
const PLANNER: &str = "mock-strategist";
const TOKENS_PER_QUESTION: usize = 24;

pub fn judge(Inquiry { state, questions }: &Inquiry) -> Reply<Value> {
    let state = sorted_text(state);
    let mut rng = seeded_rng(&state);
    let answers: Map<_, _> =
        questions.iter().map(|(id, question)| (id.clone(), answer(question, &mut rng))).collect();
    let tokens = state.len() / CHARACTERS_PER_TOKEN + TOKENS_PER_QUESTION * questions.len();
    Reply {
        model: JUDGE.into(),
        usage: bill(questions.len(), tokens as u64, 0, FREE),
        content: answers.into(),
    }
}

/// Writes JSON with its keys sorted. The text seeds the answer, which must not depend on the order in which the keys
/// were written.
fn sorted_text(json: &Value) -> String {
    let mut json = json.clone();
    json.sort_all_objects();
    json.to_string()
}

fn answer(question: &JudgeQuestion, rng: &mut impl Rng) -> Value {
    match question {
        JudgeQuestion::Choice { criteria, .. } => {
            let weights: Vec<_> =
                criteria.iter().map(|(name, _)| (name, rng.random_range(0.15..1.15))).collect();
            let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
            let (choice, weight) = weights.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unzip();
            let probabilities: Map<_, _> =
                weights.iter().map(|&(name, weight)| (name.clone(), (weight / total).into())).collect();
            json!({"type": "choice", "choice": choice, "confidence": weight.map(|weight| weight / total), "probabilities": probabilities})
        }
        JudgeQuestion::Score { .. } => {
            json!({"type": "score", "score": rng.random_range(0..JudgeQuestion::LEVELS as u32), "confidence": 0.85})
        }
        JudgeQuestion::Noul { .. } => {
            json!({"type": "noul", "noul": f64::from(rng.random_range(5..=95)) / 100.0})
        }
    }
}

pub fn planner(brief: &Brief) -> Reply<Result<Value, Failure>> {
    let situation = sorted_text(&brief.situation);
    let mut rng = seeded_rng(&situation);
    let targets = [rng.random_bool(0.5).then(|| ["c5", "d4", "d5", "e4", "e5", "f4"].choose(&mut rng))];
    let plan = json!({
        "plan": PlanId::ALL.choose(&mut rng),
        "risk": Posture::default(),
        "targets": targets.into_iter().flatten().collect::<Vec<_>>(),
        "weight_deltas": if rng.random_bool(0.5) { json!({"activity": 0.05}) } else { json!({}) },
        "review_after_plies": rng.random_range(3..=8),
        "commentary": "A mock plan, drawn at random.",
    });
    let tokens = (brief.instructions.len() + situation.len()) / CHARACTERS_PER_TOKEN;
    Reply { model: PLANNER.into(), usage: bill(0, tokens as u64, 0, FREE), content: Ok(plan) }
}
