//! One request to the model in a seat, and its answer.

use std::{sync::Arc, time::Duration};

use shakmaty::Color;

use super::{BadMove, Usage};

/// The public facts of one request to a model. What was said is in its [`Dialogue`].
#[derive(Debug, Clone, PartialEq)]
pub struct Exchange {
    /// The game's count of position changes when the model was asked. The answer may come after the turn has passed.
    pub turn: u64,
    /// The number of the move that was asked for.
    pub ply: usize,
    /// The version of the model that answered. It is empty if that is unknown, as when a filter has refused the
    /// question.
    pub model: String,
    /// The host that served the request, at a service that has many hosts.
    pub host: Option<String>,
    /// Why the answer was refused, or `None` if it gave a legal move.
    pub refused: Option<BadMove>,
    pub usage: Usage,
    pub took: Duration,
}

/// What was said to a model, and by it, in one request. Like any private reasoning, it is secret until the game ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialogue {
    /// The last message sent to the model. After a refused answer this is the objection to that answer, which was
    /// sent after all that had been said in the turn.
    pub prompt: String,
    pub thinking: String,
    pub reply: String,
    /// What the model is told of a refused answer.
    pub objection: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Asked {
    pub color: Color,
    pub exchange: Exchange,
    /// The dialogue is secret, so other crates read it through [`crate::Finished::dialogue`].
    pub(super) dialogue: Arc<Dialogue>,
}

impl Dialogue {
    /// The most bytes that are kept of each of the prompt, the thinking and the reply.
    pub const LIMIT: usize = 200_000;

    /// Cuts the middle out of each text that is longer than [`Self::LIMIT`], and marks the cut.
    pub fn within_limit(self) -> Self {
        let [prompt, thinking, reply] =
            [self.prompt, self.thinking, self.reply].map(|text| shortened(&text, Self::LIMIT));
        Self { prompt, thinking, reply, ..self }
    }
}

/// Cuts the middle out of `text`, keeping at most `most` bytes. Both ends are kept, since an answer stands at one
/// or the other.
pub fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.into();
    }
    let head = text.floor_char_boundary(most / 2);
    let tail = text.ceil_char_boundary(text.len() - most / 2);
    format!("{} [{} bytes left out] {}", &text[..head], tail - head, &text[tail..])
}
