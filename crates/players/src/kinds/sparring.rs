//! `sparring:RUNG`. No rung reads a clock, so none is weaker on a busy machine.

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, TryFutureExt, future::BoxFuture};
use game::{Engine, Level, MoveReport, PlayerSpec, Rung, SpecError};
use jev::play::seeded_rng;
use rand::{Rng, seq::IndexedRandom};
use search::Request;
use shakmaty::{Chess, Color, Move, Position};
use uci::{Job, Time};
use wire::{ArgumentInfo, KindInfo};

use crate::{
    DrawAnswer, Fault, Meter, Player, PlayerKind, Ready, Registry, Resources, Turn, Version,
    engine::{UciEngine, job, within_clock},
    own_search,
};

#[derive(Debug, Clone, Copy)]
enum RungRecipe {
    /// Our own search finds this share of the moves, and the rest are drawn by lot.
    Lottery {
        sound_percent: u32,
    },
    Stockfish {
        nodes: u64,
    },
}

const DEPTH: u8 = 2;
const PATIENCE: Duration = Duration::from_secs(30);

/// How each rung plays. Changing a rung, or the search under it, moves the scale: measure the ladder again.
const RECIPES: [RungRecipe; Rung::COUNT] = {
    const fn lottery(sound_percent: u32) -> RungRecipe {
        RungRecipe::Lottery { sound_percent }
    }
    const fn stockfish(nodes: u64) -> RungRecipe {
        RungRecipe::Stockfish { nodes }
    }
    [
        lottery(0),
        lottery(16),
        lottery(29),
        lottery(41),
        lottery(53),
        lottery(65),
        lottery(76),
        lottery(86),
        lottery(94),
        stockfish(100),
        stockfish(250),
        stockfish(500),
        stockfish(950),
        stockfish(1700),
        stockfish(3100),
        stockfish(5600),
        stockfish(10_000),
    ]
};

pub fn describe_rung(rung: Rung) -> String {
    match RECIPES[rung.index()] {
        RungRecipe::Lottery { sound_percent: 0 } => "random moves".into(),
        RungRecipe::Lottery { sound_percent } => {
            format!("{sound_percent}% searched to depth {DEPTH}, the rest random")
        }
        RungRecipe::Stockfish { nodes } => format!("Stockfish at {nodes} nodes"),
    }
}

pub fn needs_stockfish(rung: Rung) -> bool {
    matches!(RECIPES[rung.index()], RungRecipe::Stockfish { .. })
}

pub struct Sparring;

struct Partner {
    recipe: RungRecipe,
    resources: Arc<Resources>,
}

impl PlayerKind for Sparring {
    fn describe(&self) -> KindInfo {
        let examples = Rung::all().map(|rung| rung.to_string()).collect();
        let argument = Some(ArgumentInfo { name: "RUNG", examples, is_path: false });
        KindInfo { id: "sparring", label: "A rung of the ladder", argument, ..KindInfo::default() }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let resources = registry.resources.clone();
        Ok(Arc::new(Partner { recipe: RECIPES[super::number::<Rung>(spec, "rung")?.index()], resources }))
    }
}

impl Partner {
    fn stockfish(&self) -> UciEngine {
        UciEngine::installed(self.resources.clone(), Engine::Stockfish, Level::STRONGEST)
    }

    async fn get_ready(&self, turn: Turn) -> Result<Ready, Fault> {
        match self.recipe {
            RungRecipe::Lottery { sound_percent } => {
                let core = self.resources.core(turn.priority).await?;
                let log = turn.game.log();
                let (start, moves) = log.recent();
                let seed = format!("{} {}", turn.seed(), log.len());
                let search = move |_: &dyn Fn() -> bool| random_move(sound_percent, &start, &moves, &seed);
                Ok(Ready::new(|_| core.run(search).map_ok(|played| (played, MoveReport::default()))))
            }
            RungRecipe::Stockfish { nodes } => {
                let job = Job { nodes: Some(nodes), ..job(&turn.game, Time::Untold { patience: PATIENCE }) };
                let ready = self.stockfish().prepare(&turn, within_clock(job, &turn)).await?;
                // The ladder is our measure, so its failure must not become its opponent's win.
                Ok(Ready::new(|meter| {
                    ready.choose(meter).map_err(|fault| Fault::Infrastructure(fault.to_string()))
                }))
            }
        }
    }
}

impl Player for Partner {
    fn check(&self) -> Result<(), Fault> {
        match self.recipe {
            RungRecipe::Lottery { .. } => Ok(()),
            RungRecipe::Stockfish { .. } => self.stockfish().locate().map(drop),
        }
    }

    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        match self.recipe {
            RungRecipe::Lottery { .. } => std::future::ready(Ok(Version::Plain)).boxed(),
            RungRecipe::Stockfish { .. } => async { self.stockfish().version().await }.boxed(),
        }
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        self.get_ready(turn).boxed()
    }

    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        own_search::answer_draw(&self.resources, turn, color).boxed()
    }
}

/// Chooses the move after `moves`: by search in `sound_percent` of cases, and otherwise at random. `seed` fixes it.
fn random_move(sound_percent: u32, start: &Chess, moves: &[Move], seed: &str) -> Option<Move> {
    let mut rng = seeded_rng(seed);
    if rng.random_ratio(sound_percent, 100) {
        let report = Request { depth: DEPTH, ..Request::new(start, moves) }.run(&|| false);
        return Some(report.best.first()?.played);
    }

    let mut position = start.clone();
    for &played in moves {
        position.play_unchecked(played);
    }
    let mut legal = position.legal_moves();
    legal.sort_by_cached_key(|&candidate| game::uci(&position, candidate));
    legal.choose(&mut rng).copied()
}
