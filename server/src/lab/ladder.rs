//! The rungs' measured ratings.

use std::sync::LazyLock;

use app::{
    game::{Engine, Rung},
    wire::ApiError,
};
use serde::{Deserialize, Serialize};
use stats::{Estimate, Meeting};
use utoipa::ToSchema;

use super::{NewMatch, Report, Terms};
use crate::machine::{EnginePaths, Engines, Recipe, failure};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Ladder {
    pub rungs: Vec<RatedRung>,
    /// The Stockfish that played the upper rungs when they were measured.
    pub stockfish: String,
    /// What measured them.
    pub command: String,
}

/// Elo above rung 0, which moves at random. It is not a human rating.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RatedRung {
    pub rung: u8,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub plays: String,
}

pub fn measured() -> &'static Ladder {
    static LADDER: LazyLock<Ladder> = LazyLock::new(|| {
        serde_json::from_str(include_str!("ladder.json")).expect("the build holds a sound table")
    });
    &LADDER
}

/// One for each rung.
pub(super) fn ratings() -> &'static [f64; Rung::COUNT] {
    static RATINGS: LazyLock<[f64; Rung::COUNT]> =
        LazyLock::new(|| std::array::from_fn(|rung| measured().rungs[rung].estimate.elo.unwrap_or_default()));
    &RATINGS
}

/// As the engine names itself.
pub async fn stockfish_version(paths: EnginePaths) -> Result<String, ApiError> {
    let process = uci::Process::start(&Engines::new(paths, 1).locate(Engine::Stockfish)?).await;
    Ok(process.map_err(|error| failure(Engine::Stockfish, error))?.name)
}

/// One of the matches that measure the ladder.
pub struct Trial {
    rungs: (Rung, Rung),
    pub terms: Terms,
}

/// Each rung plays `games` against the one below, and a quarter of that against the next. Every match has openings
/// of its own.
pub fn trials(games: u32, seed: u64) -> Result<Vec<Trial>, ApiError> {
    let player = |rung| format!("sparring:{rung}").parse().map_err(|fault| ApiError::field("rung", fault));
    let apart = |gap, games| Rung::all().skip(gap).zip(Rung::all()).map(move |rungs| (rungs, games));
    let trial = |(number, (rungs, games)): (u64, ((Rung, Rung), u32))| {
        let (games, seed) = (Some(games), Some(seed.wrapping_mul(1000).wrapping_add(number)));
        Ok(Trial {
            rungs,
            terms: NewMatch { games, seed, ..NewMatch::between(player(rungs.0)?, player(rungs.1)?) }
                .into_terms()?,
        })
    };
    (0..).zip(apart(1, games).chain(apart(2, games.div_ceil(8) * 2))).map(trial).collect()
}

/// `None` if the games leave a rung unbounded.
pub fn fit(results: &[(Trial, Report)]) -> Option<Vec<RatedRung>> {
    let meeting = |(Trial { rungs, .. }, Report { score, .. }): &(Trial, Report)| Meeting {
        players: (rungs.0.index(), rungs.1.index()),
        games: score.games.into(),
        points: score.points(),
    };
    let rated = |(rung, Estimate { elo, elo_low, elo_high }): (Rung, _)| {
        let [elo, elo_low, elo_high] = [elo, elo_low, elo_high].map(|part| part.map(f64::round));
        RatedRung {
            rung: rung.get(),
            estimate: Estimate { elo, elo_low, elo_high },
            plays: Recipe::of(rung).describe(),
        }
    };
    Some(
        Rung::all()
            .zip(stats::fit(Rung::COUNT, &results.iter().map(meeting).collect::<Vec<_>>())?)
            .map(rated)
            .collect(),
    )
}
