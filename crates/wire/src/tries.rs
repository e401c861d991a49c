//! The requests to a seat's model.

use game::{Asked, Dialogue, Exchange, Game, Usage};
use serde::Serialize;
use shakmaty::Color;
use utoipa::ToSchema;

use super::Side;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Try {
    pub ply: usize,
    pub color: Side,
    /// How the answer was read: `legal`, `unreadable`, `illegal`, `ambiguous`, `cut_off`, `declined` or `empty`.
    pub verdict: &'static str,
    /// The version of the model that answered.
    pub model: String,
    /// The provider that served the request, at OpenRouter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    pub think_ms: u64,
    pub usage: Usage,
    /// `prompt`, `thinking` and `reply` come once the game is over. After a refused try, the model was also
    /// sent all that went before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinking: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
}

impl Try {
    pub fn of(game: &Game, asked: &Asked) -> Self {
        Self::new(asked.color, &asked.exchange, game.finished().map(|finished| finished.dialogue(asked)))
    }

    pub fn new(color: Color, exchange: &Exchange, dialogue: Option<&Dialogue>) -> Self {
        Self {
            ply: exchange.ply,
            color: color.into(),
            verdict: exchange.refused.map_or("legal", |fault| fault.as_str()),
            model: exchange.model.clone(),
            host: exchange.host.clone(),
            think_ms: exchange.took.as_millis() as u64,
            usage: exchange.usage,
            prompt: dialogue.map(|dialogue| dialogue.prompt.clone()),
            thinking: dialogue.map(|dialogue| dialogue.thinking.clone()),
            reply: dialogue.map(|dialogue| dialogue.reply.clone()),
        }
    }
}
