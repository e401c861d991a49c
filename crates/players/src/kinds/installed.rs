//! `stockfish:LEVEL` and `gnuchess:LEVEL`.

use std::sync::Arc;

use futures::{FutureExt, future::BoxFuture};
use game::{Engine, Level, PlayerSpec, SpecError, Variant};
use shakmaty::Color;
use uci::{Job, Time};
use wire::{ArgumentInfo, KindInfo, Limits};

use super::{DEPTH, MOVETIME, NODES, limits_without_nodes, number};
use crate::{
    DrawAnswer, Fault, Meter, Player, PlayerKind, Ready, Registry, Turn, Version,
    engine::{UciEngine, job, limited_job, within_clock},
};

pub struct Installed(pub Engine);

struct AtLevel {
    engine: Engine,
    level: Level,
    /// The spec's own limits. Any of them takes the place of the level's own depth and time.
    limits: Limits,
    process: UciEngine,
}

impl PlayerKind for Installed {
    fn describe(&self) -> KindInfo {
        let examples = [0, 5, 10, 20].map(|level| level.to_string()).into();
        KindInfo {
            id: self.0.as_str(),
            label: self.0.label(),
            argument: Some(ArgumentInfo { name: "LEVEL", examples, is_path: false }),
            options: [DEPTH, MOVETIME]
                .into_iter()
                .chain((self.0 == Engine::Stockfish).then_some(NODES))
                .collect(),
            gives_scores: true,
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let resources = registry.resources.clone();
        let level = if spec.argument().is_empty() { Level::DEFAULT } else { number(spec, "level")? };
        let limits =
            if self.0 == Engine::Stockfish { Limits::of(spec)? } else { limits_without_nodes(spec)? };
        Ok(Arc::new(AtLevel {
            engine: self.0,
            level,
            limits,
            process: UciEngine::installed(resources, self.0, level),
        }))
    }
}

impl Player for AtLevel {
    fn check(&self) -> Result<(), Fault> {
        self.process.locate().map(drop)
    }

    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        self.process.version().boxed()
    }

    fn vet(&self, variant: Variant) -> BoxFuture<'_, Result<(), Fault>> {
        std::future::ready(self.process.check_variant(variant)).boxed()
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        let job = if self.limits.is_none() {
            Job { depth: self.level.depth(self.engine), ..job(&turn.game, Time::Move(self.level.time_cap())) }
        } else {
            limited_job(&turn, self.limits)
        };
        async move { self.process.prepare(&turn, within_clock(job, &turn)).await }.boxed()
    }

    /// Judges the position at full strength, whatever the player's level.
    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        let strongest = UciEngine::installed(self.process.resources.clone(), self.engine, Level::STRONGEST);
        async move { strongest.answer_draw(&turn, color).await }.boxed()
    }
}
