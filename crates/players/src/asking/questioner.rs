//! Putting a position to a player, in the way that its spec asks for.

use std::{path::Path, sync::Arc};

use game::{Dialogue, Log, PlayerSpec, SpecError, shortened};
use models::chat::{Message, Prompt};
use shakmaty::Chess;
use wire::OptionInfo;

use super::prompt::{self, Style};
use crate::{Failure, Resources, Turn, digest, options};

pub const PROMPT: OptionInfo = OptionInfo::new("prompt", "plain, legal, choice, blind or pgn");
pub const PROMPT_FILE: OptionInfo =
    OptionInfo::new("prompt_file", "A template of your own").for_the_operator();

/// In bytes. A refused reply goes back to the model, and must not fill its context.
const LONGEST_ECHO: usize = 4000;

#[derive(Clone)]
pub struct Questioner {
    pub(super) style: Style,
    /// The operator's own template, which takes the place of the style's question.
    template: Option<Arc<str>>,
}

impl Questioner {
    pub fn of(spec: &PlayerSpec, resources: &Resources) -> Result<Self, SpecError> {
        let style = match options::keyword(spec, PROMPT.id)? {
            None | Some(Style::Pgn) if spec.continues_pgn() => Style::Pgn,
            Some(_) if spec.continues_pgn() => {
                return Err(spec.error("api=completions takes prompt=pgn; a prompt_file can change its text"));
            }
            style => style.unwrap_or_default(),
        };
        let Some(path) = options::text(spec, PROMPT_FILE.id) else {
            return Ok(Self { style, template: None });
        };

        let template = resources
            .read_once(path)
            .map_err(|error| spec.error(format!("its prompt_file cannot be read: {error}")))?;
        prompt::render(&template, &Log::new(Chess::default()))
            .map_err(|error| spec.error(format!("its prompt_file: {error}")))?;
        Ok(Self { style, template: Some(template) })
    }

    /// `spec` with its template's path taken as relative to `folder`.
    pub fn typed_in(spec: PlayerSpec, folder: &Path) -> PlayerSpec {
        match options::text(&spec, PROMPT_FILE.id) {
            Some(file) => spec.with(PROMPT_FILE.id, folder.join(file).display()),
            None => spec,
        }
    }

    /// The questions' part of a player's identity.
    pub fn version(&self) -> String {
        let style = format!("prompt {} v{}", self.style, prompt::VERSION);
        match &self.template {
            Some(template) => format!("{style}, template {}", &digest(template)[..12]),
            None => style,
        }
    }

    pub fn question(&self, log: &Log) -> Result<String, Failure> {
        let Some(template) = &self.template else { return Ok(self.style.question(log)) };
        let question = prompt::render(template, log)
            .map_err(|error| Failure::Lasting(format!("the prompt_file: {error}")))?;
        // A move's token begins with its space, so a model that is given the space plays much worse.
        Ok(if self.style == Style::Pgn { question.trim_end().into() } else { question })
    }

    /// The turn's whole conversation: the question, and each refused answer with its objection.
    pub fn prompt(&self, Turn { id, game, .. }: &Turn) -> Result<Prompt, Failure> {
        let mut messages = vec![Message::User(self.question(game.log())?)];
        for (_, Dialogue { reply, objection, .. }) in game.own_refusals() {
            let Some(objection) = objection else { continue };
            // Some services refuse an empty message.
            let reply =
                if reply.trim().is_empty() { "(no answer)".into() } else { shortened(reply, LONGEST_ECHO) };
            messages.push(Message::Model(reply));
            messages.push(Message::User(objection.clone()));
        }
        Ok(Prompt {
            messages,
            schema: self.style.schema(game.position()),
            occasion: Some(format!("{id} {}", game.position_changes())),
        })
    }
}
