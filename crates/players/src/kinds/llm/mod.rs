//! `llm:PROVIDER/MODEL`: a language model. Each try is one request, and all waiting comes before it, off the clock.

mod settings;

use std::{path::Path, sync::Arc, time::Instant};

use futures::{FutureExt, future::BoxFuture};
use game::{Log, PlayerSpec, SpecError};
use models::chat::{self, ChatModel, Prompt, Unanswered};
use shakmaty::Color;
use wire::{ArgumentInfo, KindInfo};

use crate::{
    Choice, Cost, DrawAnswer, Expense, Fault, Meter, Player, PlayerKind, Preview, Ready, Registry, Resources,
    Turn, Version, asking::Questioner, own_search, public_version,
};

pub const ID: &str = "llm";

pub struct Llm;

#[derive(Clone)]
struct LlmPlayer {
    chat: ChatModel,
    questioner: Questioner,
    resources: Arc<Resources>,
}

impl PlayerKind for Llm {
    fn describe(&self) -> KindInfo {
        KindInfo {
            id: ID,
            label: "A language model",
            argument: Some(ArgumentInfo { name: "PROVIDER/MODEL", ..ArgumentInfo::default() }),
            options: settings::OPTIONS.into(),
            ..KindInfo::default()
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let resources = registry.resources.clone();
        let questioner = Questioner::of(spec, &resources)?;
        Ok(Arc::new(LlmPlayer { chat: chat_model(spec, &resources)?, questioner, resources }))
    }

    fn typed_in(&self, spec: PlayerSpec, folder: &Path) -> PlayerSpec {
        Questioner::typed_in(spec, folder)
    }
}

pub fn chat_model(spec: &PlayerSpec, resources: &Resources) -> Result<ChatModel, SpecError> {
    ChatModel::new(settings::of(spec)?, resources.models.chat.clone()).map_err(|fault| spec.error(fault))
}

impl Player for LlmPlayer {
    fn check(&self) -> Result<(), Fault> {
        Ok(self.chat.check()?)
    }

    /// Describes only the prompt. A request would cost money, so the version that answers is learnt from the first
    /// move.
    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        let version = self.check().map(|()| Version::Described(self.questioner.version()));
        std::future::ready(version).boxed()
    }

    fn cost(&self) -> Cost {
        Cost::ChatModel { may_be_priced: self.chat.may_be_priced() }
    }

    fn preview(&self, log: &Log) -> Option<Preview> {
        let usual_output = self.chat.settings().usual_output();
        Some(Preview { prompt: self.questioner.question(log).ok()?, quote: self.chat.quote(), usual_output })
    }

    fn highest_cost_of_a_try(&self) -> Option<f64> {
        self.chat.highest_cost()
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        async move {
            let prompt = self.questioner.prompt(&turn)?;
            let slot = self.chat.wait_for_turn().await?;
            let model = self.clone();
            Ok(Ready::new(move |meter| model.choose(turn, slot, prompt, meter)))
        }
        .boxed()
    }

    /// Answers by our own search. The model is not asked.
    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        own_search::answer_draw(&self.resources, turn, color).boxed()
    }
}

impl LlmPlayer {
    async fn choose(self, turn: Turn, slot: chat::RequestPermit, prompt: Prompt, meter: Meter) -> Choice {
        let request = async move {
            let sent = Instant::now();
            let is_in_a_run = turn.game.setup().pairing.is_some();
            let outcome = tokio::select! {
                outcome = self.chat.ask(slot, &prompt) => outcome,
                () = self.resources.giving_up.cancelled(), if is_in_a_run => Err(self.chat.give_up(&prompt)),
            };
            match outcome {
                Ok(mut answer) => {
                    answer.model = public_version(&answer.model);
                    let (expense, verdict) =
                        self.questioner.judge(&turn, prompt.latest(), answer, sent.elapsed());
                    (Some(expense), Ok(verdict))
                }
                Err(Unanswered(failure, usage)) => (usage.map(Expense::Usage), Err(failure)),
            }
        };
        // A request that outlasts the deadline may yet turn out to be the service's failure, so it is heard out.
        meter.keep(request).await?.into_choice()
    }
}
