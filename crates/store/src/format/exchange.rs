//! A request to a seat's model.

use std::time::Duration;

use game::{Dialogue, Event, Exchange, Usage};
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::{DatabaseError, millis, word};

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredExchange {
    color: String,
    turn: u64,
    ply: usize,
    model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<String>,
    refused: Option<String>,
    usage: Usage,
    ms: u64,
    prompt: String,
    thinking: String,
    reply: String,
    objection: Option<String>,
}

impl StoredExchange {
    pub fn new(
        color: Color,
        Exchange { turn, ply, model, host, refused, usage, took }: Exchange,
        dialogue: &Dialogue,
    ) -> Self {
        let Dialogue { prompt, thinking, reply, objection } = dialogue.clone();
        Self {
            color: color.to_string(),
            turn,
            ply,
            model,
            host,
            refused: refused.map(|fault| fault.to_string()),
            usage,
            ms: millis(took),
            prompt,
            thinking,
            reply,
            objection,
        }
    }

    pub(super) fn read(self) -> Result<Event, DatabaseError> {
        let Self { color, turn, ply, model, host, refused, usage, ms, prompt, thinking, reply, objection } =
            self;
        let refused = refused.as_deref().map(word).transpose()?;
        let took = Duration::from_millis(ms);
        let exchange = Exchange { turn, ply, model, host, refused, usage, took };
        Ok(Event::Asked(word(&color)?, exchange, Dialogue { prompt, thinking, reply, objection }.into()))
    }
}
