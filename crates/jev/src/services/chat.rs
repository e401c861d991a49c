//! Any chat model as the judge or the planner, held to the answer's shape by structured output.

use models::chat::{Answer, ChatModel, Finish, Prompt};
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::{Brief, Failure, Inquiry, JudgeQuestion, Reply};
use crate::Usage;

const INSTRUCTIONS: &str = "Answer each question about the state below, by itself. Reply with one JSON object that \
    has each question's id, and for it exactly one of that question's options.";
/// The answers to a yes-or-no question, from no to yes in even steps. A model's own figure for a probability would be
/// no finer.
const CERTAINTIES: [&str; 4] = ["no", "probably not", "probably", "yes"];

pub async fn judge(model: &ChatModel, inquiry: &Inquiry, deadline: Instant) -> Result<Reply<Value>, Failure> {
    let field = |(id, question): &(String, JudgeQuestion)| {
        (id.clone(), json!({"type": "string", "enum": options(question)}))
    };
    let fields: Map<_, _> = inquiry.questions.iter().map(field).collect();
    let schema =
        json!({"type": "object", "required": fields.keys().collect::<Vec<_>>(), "properties": fields});

    let questions: Vec<_> =
        inquiry.questions.iter().map(|(id, question)| format!("{id}: {}", in_words(question))).collect();
    let text = format!("{INSTRUCTIONS}\n\nState: {}\n\nQuestions:\n{}", inquiry.state, questions.join("\n"));

    let reply = ask(model, text, schema, deadline).await?;
    let given = reply.content.unwrap_or_default();
    let answer = |(id, question): &(String, JudgeQuestion)| {
        Some((id.clone(), as_answer(question, given[id].as_str()?)?))
    };
    Ok(Reply {
        model: reply.model,
        usage: Usage { questions: inquiry.questions.len() as u64, ..reply.usage },
        content: Value::Object(inquiry.questions.iter().filter_map(answer).collect()),
    })
}

pub async fn plan(
    model: &ChatModel,
    brief: &Brief,
    deadline: Instant,
) -> Result<Reply<Result<Value, Failure>>, Failure> {
    let mut schema = brief.schema.clone();
    let text = format!(
        "{}\n\n{}\n\nReply with one JSON object of this schema: {schema}",
        brief.instructions, brief.situation
    );
    drop_bounds(&mut schema);
    ask(model, text, schema, deadline).await
}

async fn ask(
    model: &ChatModel,
    text: String,
    schema: Value,
    deadline: Instant,
) -> Result<Reply<Result<Value, Failure>>, Failure> {
    let prompt = Prompt { schema: Some(schema), ..Prompt::of(text) };
    let asked = &model.settings().model;
    let Answer { model, text, finish, usage, .. } = model.ask_patiently(&prompt, deadline).await?;

    // A server that ignores the schema may put a fence or words around the object.
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    let json =
        object.filter(|_| finish == Finish::Whole).and_then(|object| serde_json::from_str(object).ok());
    let content = json.ok_or_else(|| Failure::Passing(format!("{asked} gave no whole JSON object")));
    Ok(Reply { model, usage, content })
}

fn options(question: &JudgeQuestion) -> Vec<String> {
    match question {
        JudgeQuestion::Choice { criteria, .. } => criteria.iter().map(|(name, _)| name.clone()).collect(),
        JudgeQuestion::Score { .. } => (0..JudgeQuestion::LEVELS).map(|level| level.to_string()).collect(),
        JudgeQuestion::Noul { .. } => CERTAINTIES.map(String::from).into(),
    }
}

fn in_words(question: &JudgeQuestion) -> String {
    let (instructions, meanings) = match question {
        JudgeQuestion::Choice { instructions, criteria } => {
            (instructions, criteria.iter().map(|(_, meaning)| meaning.as_str()).collect())
        }
        JudgeQuestion::Score { instructions, criteria } => (instructions, criteria.to_vec()),
        JudgeQuestion::Noul { instructions, criteria: [yes, no] } => (instructions, vec![*no, "", "", *yes]),
    };
    let options: Vec<_> = options(question)
        .iter()
        .zip(meanings)
        .map(|(name, meaning)| format!("\"{name}\" {meaning}"))
        .collect();
    format!("{instructions} Options: {}", options.join(" | "))
}

/// Puts a chat model's answer in the shape that TypeSafe gives. A chat model tells no confidence, so no answer is left
/// out for want of one.
fn as_answer(question: &JudgeQuestion, given: &str) -> Option<Value> {
    let options = options(question);
    let index = options.iter().position(|option| option.eq_ignore_ascii_case(given.trim()))?;
    Some(match question {
        JudgeQuestion::Choice { .. } => {
            json!({"choice": options[index], "probabilities": {&options[index]: 1}, "confidence": 1})
        }
        JudgeQuestion::Score { .. } => json!({"score": index, "confidence": 1}),
        JudgeQuestion::Noul { .. } => json!({"noul": index as f64 / (CERTAINTIES.len() - 1) as f64}),
    })
}

/// Removes the bounds from a schema. Anthropic refuses them, and a plan is held to its bounds anyway.
fn drop_bounds(schema: &mut Value) {
    if let Some(keywords) = schema.as_object_mut() {
        keywords.retain(|keyword, _| !["minimum", "maximum", "maxItems"].contains(&keyword.as_str()));
        keywords.values_mut().for_each(drop_bounds);
    }
}
