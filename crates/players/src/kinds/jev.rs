//! `jev:PRESET`: our search proposes moves, and a model judges them.

use std::sync::Arc;

use futures::{FutureExt, future::BoxFuture};
use game::{DrawVerdict, MoveReport, PlayerSpec, SpecError, endpoints};
use jev::{
    Judgement, Mode, Pipeline, Preset, Signal, Strategy,
    presets::Planning,
    services::{Judge, Models, Planner},
};
use models::chat::ChatModel;
use shakmaty::Color;
use wire::{ArgumentInfo, KindInfo, OptionInfo};

use super::{DEPTH, MOVETIME, limits_without_nodes};
use crate::{
    Cost, DrawAnswer, Fault, Meter, Player, PlayerKind, Ready, Registry, Resources, Turn, Version, own_search,
};

const BUDGET: OptionInfo =
    OptionInfo::new("budget_ms", "The longest that the search takes to reach its depth");
const JUDGE: OptionInfo =
    OptionInfo::new("judge", "A chat model to judge: the name of an llm player, or PROVIDER/MODEL");
const PLANNER: OptionInfo = OptionInfo::new("planner", "A chat model to plan, likewise");
const SETTINGS: [OptionInfo; 10] = [
    JUDGE,
    PLANNER,
    DEPTH,
    MOVETIME,
    BUDGET,
    OptionInfo::new("band", "The move is drawn from the candidates this close to the best"),
    OptionInfo::new("search_hints", "true shows the judge the search's scores"),
    OptionInfo::new("capture_evidence", "true shows the judge what could be captured"),
    OptionInfo::new("audit_signals", "true audits every candidate"),
    OptionInfo::new("min_confidence", "Answers given with less are left out"),
];

pub struct Jev;

struct JevPlayer {
    strategy: Strategy,
    models: Models,
    /// Each chat model that the spec has chosen, with its role, as `judge is …`.
    chosen: Vec<String>,
    resources: Arc<Resources>,
}

impl PlayerKind for Jev {
    fn describe(&self) -> KindInfo {
        let weights =
            Signal::ALL.iter().map(|signal| OptionInfo::new(signal.as_str(), "A weight, from 0 to 1"));
        let examples = Preset::ALL.iter().map(ToString::to_string).collect();
        KindInfo {
            id: "jev",
            label: "Jev",
            argument: Some(ArgumentInfo { name: "PRESET", examples, is_path: false }),
            options: SETTINGS.into_iter().chain(weights).collect(),
            gives_scores: true,
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let resources = registry.resources.clone();
        limits_without_nodes(spec)?;
        let mut models = resources.models.clone();
        let mut chosen = Vec::new();
        let mut choose = |part: OptionInfo| {
            let Some(typed) = spec.option(part.id) else { return Ok(None) };
            let (model, identity) = registry.chat_model(typed).map_err(|fault| fault.about(spec))?;
            chosen.push(format!("{} is {identity}", part.id));
            Ok::<_, SpecError>(Some(model))
        };
        models.judge = choose(JUDGE)?.map_or(models.judge, Judge::Chat);
        models.planner = choose(PLANNER)?.map_or(models.planner, Planner::Chat);
        Ok(Arc::new(JevPlayer { strategy: wire::strategy_of(spec)?, models, chosen, resources }))
    }
}

impl JevPlayer {
    fn has_judge(&self) -> bool {
        self.strategy.pipeline() != Pipeline::CodeOnly
    }

    fn has_planner(&self) -> bool {
        self.strategy.preset.recipe().planning != Planning::None
    }

    fn calls_a_service(&self) -> bool {
        let Models { judge, planner, .. } = &self.models;
        judge.mode() == Mode::Live || self.has_planner() && planner.mode() == Mode::Live
    }
}

impl Player for JevPlayer {
    fn check(&self) -> Result<(), Fault> {
        Ok(self.models.chat_models().try_for_each(ChatModel::check)?)
    }

    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        let models = &self.models;
        let judge =
            if models.judge.mode() == Mode::Mock { Mode::Mock.as_str() } else { models.judge.model() };
        let planner =
            if self.has_planner() { format!(", planner {}", models.planner.model()) } else { String::new() };
        let chosen: String = self.chosen.iter().map(|model| format!("; {model}")).collect();
        let version = if self.has_judge() {
            Version::Described(format!("judge {judge}{planner}{chosen}"))
        } else {
            Version::Plain
        };
        std::future::ready(self.check().map(|()| version)).boxed()
    }

    fn cost(&self) -> Cost {
        match (self.has_judge(), self.chosen.is_empty()) {
            (false, _) => Cost::Free,
            (true, true) if self.calls_a_service() => Cost::Metered,
            (true, true) => Cost::Mocked,
            (true, false) => {
                Cost::ChatModel { may_be_priced: self.models.chat_models().all(ChatModel::may_be_priced) }
            }
        }
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        let strategy = self.strategy;
        let models = self.models.clone();
        async move {
            let core = self.resources.core(turn.priority).await?;
            let color = turn.game.turn();
            Ok(Ready::new(move |meter| async move {
                let hurry = turn.hurry.clone();
                let turn = jev_turn(&turn, strategy, &models, color, meter);
                let shortlist =
                    core.run(move |cancelled| turn.shortlist(&|| cancelled() || hurry.is_cancelled()));
                let decision = shortlist.await?.decide(&models).await;
                match decision.obstacle {
                    Some(failure) => Err(failure.into()),
                    None => Ok((decision.played, report(&decision.judgement, color))),
                }
            }))
        }
        .boxed()
    }

    fn answer_draw(
        &self,
        turn: Turn,
        color: Color,
        meter: Meter,
    ) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        async move {
            let verdict = if self.has_judge() {
                let core = self.resources.core(turn.priority).await?;
                let turn = jev_turn(&turn, self.strategy, &self.models, color, meter);
                let shortlist = core.run(|cancelled| turn.shortlist(cancelled)).await?;
                shortlist.answer_draw(color, &self.models.judge).await
            } else {
                DrawVerdict::certain(own_search::takes_draw(&self.resources, &turn, color).await?)
            };
            Ok(DrawAnswer { accepts: verdict.accepts(), grounds: Some(verdict) })
        }
        .boxed()
    }
}

fn jev_turn(turn: &Turn, strategy: Strategy, models: &Models, color: Color, meter: Meter) -> jev::play::Turn {
    let log = turn.game.log();
    let (start, moves) = log.recent();
    let plans = strategy.preset.recipe().planning != Planning::None;
    let past = log.own_reports(turn.game.turn()).filter(|_| plans);
    jev::play::Turn {
        strategy,
        start,
        moves,
        history: log.after(log.len().saturating_sub(jev::play::Turn::HISTORY)).map(|ply| ply.san).collect(),
        last_landing: log.last().map(|ply| endpoints(ply.played).1),
        ply: log.len() + 1,
        seed: turn.seed(),
        past: past.filter_map(|report| serde_json::from_str(report.detail.as_ref()?).ok()).collect(),
        allowance: turn.allowance(color),
        patience: models.patience(),
        meter,
    }
}

fn report(judgement: &Judgement, color: Color) -> MoveReport {
    MoveReport {
        score: judgement
            .chosen()
            .map(|chosen| own_search::score(color, search::Score::from_centipawns(chosen.search_cp))),
        depth: Some(judgement.depth),
        mock: judgement.involves_mock(),
        detail: serde_json::to_string(judgement).ok().map(Into::into),
    }
}
