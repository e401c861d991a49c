//! `jev:PRESET`: our search proposes moves, and a model judges them.

use std::sync::Arc;

use futures::{FutureExt, future::BoxFuture};
use game::{Amendment, DrawVerdict, MoveReport, PlayerSpec, SpecError, endpoints};
use jev::{Judgement, Mode, Pipeline, Preset, Signal, Strategy, presets::Planning};
use shakmaty::Color;
use wire::{ArgumentInfo, KindInfo, OptionInfo};

use super::{DEPTH, MOVETIME, limits_without_nodes};
use crate::{
    Cost, DrawAnswer, Fault, Meter, Player, PlayerKind, Ready, Registry, Resources, Turn, engine::score_for,
    own_search,
};

const BUDGET: OptionInfo =
    OptionInfo::new("budget_ms", "The longest that the search takes to reach its depth");
const SETTINGS: [OptionInfo; 8] = [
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

struct Judged {
    strategy: Strategy,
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
        Ok(Arc::new(Judged { strategy: wire::strategy_of(spec)?, resources }))
    }

    /// A time for each move used to leave the preset's depth in force.
    fn upgrade(&self, spec: PlayerSpec) -> PlayerSpec {
        let Some(time) = spec.option(BUDGET.id).or(spec.option(MOVETIME.id)) else { return spec };
        spec.amended(&Amendment {
            argument: None,
            dropped: vec![MOVETIME.id.into()],
            options: vec![(BUDGET.id.into(), time.into())],
        })
    }
}

impl Judged {
    fn has_judge(&self) -> bool {
        self.strategy.pipeline() != Pipeline::CodeOnly
    }
}

impl Player for Judged {
    fn check(&self) -> Result<(), Fault> {
        Ok(())
    }

    fn identity(&self) -> BoxFuture<'_, Result<Option<String>, Fault>> {
        let models = &self.resources.models;
        let judge =
            if models.judge.mode() == Mode::Mock { Mode::Mock.as_str() } else { models.judge.model() };
        let plans = self.strategy.preset.recipe().planning != Planning::None;
        let planner = if plans { format!(", planner {}", models.planner.model()) } else { String::new() };
        std::future::ready(Ok(self.has_judge().then(|| format!("judge {judge}{planner}")))).boxed()
    }

    fn cost(&self) -> Cost {
        if self.has_judge() { Cost::Metered } else { Cost::Free }
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        let (strategy, resources) = (self.strategy, self.resources.clone());
        async move {
            let (core, color) = (resources.core(turn.priority).await?, turn.game.turn());
            Ok(Ready::new(move |meter| async move {
                let turn = jev_turn(&turn, strategy, color, meter);
                let decision =
                    core.run(|cancelled| turn.shortlist(cancelled)).await?.decide(&resources.models).await;
                Ok((decision.played, report(&decision.judgement, color)))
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
                let (core, turn) =
                    (self.resources.core(turn.priority).await?, jev_turn(&turn, self.strategy, color, meter));
                core.run(|cancelled| turn.shortlist(cancelled))
                    .await?
                    .answer_draw(color, &self.resources.models.judge)
                    .await
            } else {
                DrawVerdict::certain(own_search::takes_draw(&self.resources, &turn, color).await?)
            };
            Ok(DrawAnswer { accepts: verdict.accepts(), grounds: Some(verdict) })
        }
        .boxed()
    }
}

fn jev_turn(turn: &Turn, strategy: Strategy, color: Color, meter: Meter) -> jev::play::Turn {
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
        meter,
    }
}

fn report(judgement: &Judgement, color: Color) -> MoveReport {
    MoveReport {
        score: judgement.chosen().map(|chosen| score_for(color, uci::Score::Centipawns(chosen.search_cp))),
        depth: Some(judgement.depth),
        mock: judgement.involves_mock(),
        detail: serde_json::to_string(judgement).ok().map(Into::into),
    }
}
