//! `uci:PATH`: any engine.

use std::{path::Path, sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use game::{PlayerSpec, SpecError, Variant};
use shakmaty::{ByColor, Color};
use uci::Time;
use wire::{ArgumentInfo, KindInfo, Limits, OptionInfo};

use super::{DEPTH, MOVETIME, NODES};
use crate::{
    DrawAnswer, Fault, Meter, Player, PlayerKind, Ready, Registry, Turn, Version,
    engine::{EngineSource, UciEngine, job, limited_job},
    program::{self, ARG, DIR},
};

/// The time per move of an engine that has no limit and no clock.
const USUAL_MOVE_TIME: Duration = Duration::from_millis(100);
const OPTION: OptionInfo = OptionInfo::new("option.", "A UCI option, as option.Hash=64").for_the_operator();
const RESTART: OptionInfo =
    OptionInfo::new("restart", "true starts a new process for each game").incidental();

pub struct Uci;

struct Outside {
    process: UciEngine,
    limits: Limits,
}

impl PlayerKind for Uci {
    fn describe(&self) -> KindInfo {
        KindInfo {
            id: "uci",
            label: "Any UCI engine",
            argument: Some(ArgumentInfo { name: "PATH", examples: Vec::new(), is_path: true }),
            options: vec![DEPTH, NODES, MOVETIME, ARG, OPTION, DIR, RESTART],
            gives_scores: true,
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let resources = registry.resources.clone();
        let options =
            spec.settings().filter_map(|(key, value)| Some((key.split_once('.')?.1.into(), value.clone())));
        let process = UciEngine {
            resources,
            // Only a named engine can be asked for by a request, and so be seen by others.
            label: spec.name().map_or(spec.argument().into(), |name| name.to_string()),
            source: EngineSource::Given(program::of(spec)?),
            options: options.collect(),
            restarts: spec.option(RESTART.id).map_or(Ok(false), |typed| {
                switch(typed).ok_or_else(|| spec.error("restart: it is true or false"))
            })?,
        };
        Ok(Arc::new(Outside { process, limits: Limits::of(spec)? }))
    }

    fn typed_in(&self, spec: PlayerSpec, folder: &Path) -> PlayerSpec {
        spec.with(DIR.id, folder.join(spec.option(DIR.id).unwrap_or_default()).display())
    }
}

impl Player for Outside {
    fn check(&self) -> Result<(), Fault> {
        self.process.locate().map(drop)
    }

    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        self.process.version().boxed()
    }

    fn vet(&self, variant: Variant) -> BoxFuture<'_, Result<(), Fault>> {
        self.process.vet(variant).boxed()
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        let mut job = if self.limits.is_none() {
            job(&turn.game, Time::Move(USUAL_MOVE_TIME))
        } else {
            limited_job(&turn, self.limits)
        };
        if let Some(clocks) = clocks(&turn)
            && self.limits.movetime_ms.is_none()
        {
            job.time = clocks;
        }
        async move { self.process.prepare(&turn, job).await }.boxed()
    }

    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        async move { self.process.answer_draw(&turn, color).await }.boxed()
    }
}

/// The clocks to tell the engine, or `None` if the side to move is not timed. An opponent that is not timed is said to
/// have the same clock.
fn clocks(Turn { game, now, .. }: &Turn) -> Option<Time> {
    let timing = game.setup().timing;
    let side = |color| Some((game.clock()?.left(color, *now)?, timing.controls[color]?.increment));
    let own = side(game.turn())?;
    let sides = ByColor::new_with(|color| side(color).unwrap_or(own));
    let left = sides.map(|(left, _)| left);
    let increment = sides.map(|(_, increment)| increment);
    Some(Time::Clocks { left, increment, moves_to_go: game.moves_to_go(game.turn()), margin: timing.margin })
}

/// Reads a boolean option. cutechess and fastchess write `on` and `off`.
fn switch(typed: &str) -> Option<bool> {
    match typed.to_ascii_lowercase().as_str() {
        "true" | "on" => Some(true),
        "false" | "off" => Some(false),
        _ => None,
    }
}
