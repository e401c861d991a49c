//! `llm:PROVIDER/MODEL`: a language model. Each try is one request, and all waiting comes before it, off the clock.

mod options;
mod prompt;

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{FutureExt, future::BoxFuture};
use game::{
    BadMove, Dialogue, Exchange, ForfeitReason, Game, Log, MoveReport, PlayerSpec, SpecError,
    notation::read_reply, shortened,
};
use models::chat::{self, Answer, ChatModel, Finish, Message, Prompt, Unanswered};
use prompt::Style;
use shakmaty::{Chess, Color, Move};
use wire::{ArgumentInfo, KindInfo};

use crate::{
    Choice, Cost, DrawAnswer, Expense, Failure, Fault, Meter, Player, PlayerKind, Preview, Ready, Registry,
    Resources, Turn, Version, digest, own_search,
};

pub const ID: &str = "llm";
/// In bytes. A refused reply goes back to the model, and must not fill its context.
const LONGEST_ECHO: usize = 4000;

pub struct Llm;

#[derive(Clone)]
struct Model {
    chat: ChatModel,
    style: Style,
    template: Option<Arc<str>>,
    resources: Arc<Resources>,
}

impl PlayerKind for Llm {
    fn describe(&self) -> KindInfo {
        KindInfo {
            id: ID,
            label: "A language model",
            argument: Some(ArgumentInfo { name: "PROVIDER/MODEL", ..ArgumentInfo::default() }),
            options: options::ALL.into(),
            ..KindInfo::default()
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let resources = registry.resources.clone();
        let template = options::text(spec, "prompt_file").map(|path| {
            let template = resources
                .read_once(path)
                .map_err(|error| spec.error(format!("its prompt_file cannot be read: {error}")))?;
            let trial = prompt::render(&template, &Log::new(Chess::default()));
            trial.map(|_| template).map_err(|error| spec.error(format!("its prompt_file: {error}")))
        });
        Ok(Arc::new(Model {
            chat: chat_model(spec, &resources)?,
            style: options::style(spec)?,
            template: template.transpose()?,
            resources,
        }))
    }

    fn typed_in(&self, spec: PlayerSpec, folder: &Path) -> PlayerSpec {
        match options::text(&spec, "prompt_file") {
            Some(file) => spec.with("prompt_file", folder.join(file).display()),
            None => spec,
        }
    }
}

pub fn chat_model(spec: &PlayerSpec, resources: &Resources) -> Result<ChatModel, SpecError> {
    ChatModel::new(options::settings(spec)?, resources.models.chat.clone()).map_err(|fault| spec.error(fault))
}

impl Player for Model {
    fn check(&self) -> Result<(), Fault> {
        Ok(self.chat.check()?)
    }

    /// A request would cost money, so the version that answers is learnt from the first move.
    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        let own = self.template.as_ref().map(|template| format!(", template {}", &digest(template)[..12]));
        let identity = format!("prompt {} v{}{}", self.style, prompt::VERSION, own.unwrap_or_default());
        std::future::ready(self.check().map(|()| Version::Described(identity))).boxed()
    }

    fn cost(&self) -> Cost {
        Cost::ChatModel { may_be_priced: self.chat.may_be_priced() }
    }

    fn preview(&self, log: &Log) -> Option<Preview> {
        let usual_output = self.chat.settings().usual_output();
        Some(Preview { prompt: self.question(log).ok()?, quote: self.chat.quote(), usual_output })
    }

    fn dearest_move(&self) -> Option<f64> {
        self.chat.dearest_request()
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        async move {
            let (prompt, latest) = self.prompt(&turn)?;
            let slot = self.chat.wait_for_turn().await?;
            let model = self.clone();
            Ok(Ready::new(move |meter| model.choose(turn, (slot, prompt), latest, meter)))
        }
        .boxed()
    }

    /// The model is not asked.
    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        async move {
            Ok(DrawAnswer {
                accepts: own_search::takes_draw(&self.resources, &turn, color).await?,
                grounds: None,
            })
        }
        .boxed()
    }
}

impl Model {
    fn question(&self, log: &Log) -> Result<String, Failure> {
        match &self.template {
            Some(template) => prompt::render(template, log)
                .map_err(|error| Failure::Lasting(format!("the prompt_file: {error}"))),
            None => Ok(self.style.question(log)),
        }
    }

    /// The turn's whole conversation, and its last message.
    fn prompt(&self, Turn { id, game, .. }: &Turn) -> Result<(Prompt, String), Failure> {
        let mut latest = self.question(game.log())?;
        let mut messages = vec![Message::User(latest.clone())];
        for (_, Dialogue { reply, objection, .. }) in game.own_refusals() {
            // Some services refuse an empty message.
            let reply =
                if reply.trim().is_empty() { "(no answer)".into() } else { shortened(reply, LONGEST_ECHO) };
            latest = objection.clone().unwrap_or_default();
            messages.extend([Message::Model(reply), Message::User(latest.clone())]);
        }
        let occasion = Some(format!("{id} {}", game.position_changes()));
        Ok((Prompt { messages, schema: self.style.schema(game.position()), occasion }, latest))
    }

    async fn choose(
        self,
        Turn { game, deadline, .. }: Turn,
        (slot, prompt): (chat::Turn, Prompt),
        latest: String,
        meter: Meter,
    ) -> Choice {
        let used: Duration = game.own_refusals().map(|(exchange, _)| exchange.took).sum();
        let request = async move {
            let sent = Instant::now();
            match self.chat.ask(slot, &prompt).await {
                Ok(answer) => {
                    let took = sent.elapsed();
                    let (expense, reading) = self.judge(&game, latest, answer, took);
                    (Some(expense), Ok((reading, took)))
                }
                Err(Unanswered(failure, usage)) => (usage.map(Expense::Usage), Err(failure)),
            }
        };
        // A request that outlasts the deadline may yet turn out to be the service's failure, so it is heard out.
        let (reading, took) = meter.keep(request).await?;
        if deadline.is_some_and(|deadline| used + took > deadline) {
            return Err(Fault::Player(ForfeitReason::Deadline, ForfeitReason::Deadline.reason().into()));
        }
        Ok((reading.map_err(Fault::BadAnswer)?, MoveReport::default()))
    }

    fn judge(
        &self,
        game: &Game,
        prompt: String,
        answer: Answer,
        took: Duration,
    ) -> (Expense, Result<Move, BadMove>) {
        let Answer { model, host, text, thinking, finish, usage } = answer;
        let reading = match finish {
            Finish::CutOff => Err((BadMove::CutOff, None)),
            Finish::Declined => Err((BadMove::Declined, None)),
            Finish::Whole if text.trim().is_empty() => Err((BadMove::Empty, None)),
            Finish::Whole => read_reply(game.log(), &text).map_err(|error| ((&error).into(), Some(error))),
        };
        let objection =
            reading.as_ref().err().map(|(fault, error)| self.style.objection(*fault, error.as_ref()));
        let reading = reading.map_err(|(fault, _)| fault);
        let exchange = Exchange {
            turn: game.position_changes(),
            ply: game.log().len() + 1,
            model,
            host,
            refused: reading.err(),
            usage,
            took,
        };
        (Expense::Exchange(exchange, Dialogue { prompt, thinking, reply: text, objection }), reading)
    }
}
