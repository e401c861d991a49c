//! One small request to each model, to try a key.

use serde_json::{Value, json};
use shakmaty::Chess;
use tokio::time::Instant;

use super::{facts, questions};
use crate::{
    Thinking,
    presets::MODELS_DEADLINE,
    services::{Brief, Failure, Inquiry, Judge, Planner, Reply},
};

pub async fn probe_judge(judge: &Judge) -> Result<Reply<Value>, Failure> {
    let (state, question) = questions::probe();
    judge.ask(&Inquiry { state, questions: vec![question] }, Instant::now() + MODELS_DEADLINE).await
}

pub async fn probe_planner(planner: &Planner) -> Result<Reply<Value>, Failure> {
    let brief = Brief {
        instructions: questions::planner_instructions(),
        situation: json!({"position": facts::position(&Chess::default())}),
        schema: questions::plan_schema(),
        thinking: Thinking::Low,
    };
    let Reply { model, usage, content } = planner.ask(&brief, Instant::now() + MODELS_DEADLINE).await?;
    Ok(Reply { model, usage, content: content? })
}
