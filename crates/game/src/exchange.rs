//! One request to the model in a seat, and its answer.

use std::{sync::Arc, time::Duration};

use shakmaty::Color;

use super::{BadMove, Usage};

/// What anyone may know of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Exchange {
    /// The game's count of position changes when it was asked. The answer may come after the turn has passed.
    pub turn: u64,
    /// The number of the move that was asked for.
    pub ply: usize,
    /// The version that answered. It is empty if that is unknown, as when a filter has refused the question.
    pub model: String,
    /// Who served it, at a service that has many hosts.
    pub host: Option<String>,
    /// `None` for a legal move.
    pub refused: Option<BadMove>,
    pub usage: Usage,
    pub took: Duration,
}

/// What was said. Like any private reasoning, it is secret until the game ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialogue {
    /// After a refused answer it is that one's objection, which followed all that had been said in the turn.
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
    /// `Finished` hands it out.
    pub(super) dialogue: Arc<Dialogue>,
}

impl Dialogue {
    /// In bytes, for each text.
    pub const LIMIT: usize = 200_000;

    /// A longer text loses its middle, and says so.
    pub fn within_limit(self) -> Self {
        let [prompt, thinking, reply] =
            [self.prompt, self.thinking, self.reply].map(|text| shortened(&text, Self::LIMIT));
        Self { prompt, thinking, reply, ..self }
    }
}

/// Both ends of `text`, with `most` bytes between them: an answer stands at the one or the other.
pub fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(most / 2), text.ceil_char_boundary(text.len() - most / 2));
    format!("{} [{} bytes left out] {}", &text[..head], tail - head, &text[tail..])
}
