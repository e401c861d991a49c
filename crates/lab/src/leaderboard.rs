//! Every finished run of a data folder, fitted together by the players' identities.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use game::{GameId, Round, Rung, excerpt};
use lab_wire::{Both, Entrant, Leaderboard, MatchStatus};
use players::{label, needs_stockfish, program_in, quick_hash, rung_in, shown};
use store::{Peek, RunRecord, ScoredGame};
use wire::{ApiError, ErrorCode};

use crate::{
    Lab, Outcome, Points, RunConfig, ladder,
    operator::{self, read_json},
    report::{Field, Origin},
    run::{Identities, with_model},
};

#[derive(Default)]
pub struct FinishedRuns {
    field: Field,
    /// Newest run first.
    pub games: Vec<CountedGame>,
    runs: usize,
    repeated_games: usize,
    /// Why some folders are missing.
    pub faults: Vec<store::Error>,
}

pub struct CountedGame {
    pub folder: Arc<Path>,
    pub id: GameId,
    pub round: Round,
    players: Both<usize>,
    /// From A's side.
    pub points: Points,
    pub ending: String,
}

struct FinishedRun {
    folder: Arc<Path>,
    record: RunRecord,
    config: RunConfig,
    identities: Both<String>,
    games: Vec<(ScoredGame, Outcome)>,
}

impl FinishedRuns {
    pub fn read(home: &Path) -> Self {
        let (mut all, mut runs, mut seen) = (Self::default(), Vec::new(), HashSet::new());
        for folder in operator::folders(home) {
            match finished_runs(home, folder) {
                Ok(found) => runs.extend(found),
                Err(fault) => all.faults.push(fault),
            }
        }
        // A player goes by the name that it had last.
        runs.sort_by(|one, other| {
            (other.record.created, &other.record.id).cmp(&(one.record.created, &one.record.id))
        });
        runs.into_iter().for_each(|run| all.add(home, run, &mut seen));
        all
    }

    fn add(&mut self, home: &Path, run: FinishedRun, seen: &mut HashSet<u64>) {
        let FinishedRun { folder, config, identities, games, .. } = run;
        let before = self.games.len();
        // The oldest run comes last, so that trying a puzzle again gains nothing.
        if let Some(set) = &config.puzzles {
            let (name, identity) = entry(&config, &identities, Entrant::A, rung_in(&identities.a));
            let player = self.field.enter(&identity, &name, Some(&identity), Some(home));
            return self.field.add_puzzles(player, set.name(), games.into_iter().map(|(_, outcome)| outcome));
        }
        let mut known = [None; Rung::COUNT];
        for (ScoredGame { round, id: game, end, .. }, outcome) in games {
            let players = *known[outcome.rung.unwrap_or_default().index()].get_or_insert_with(|| {
                let entries = Both::new_with(|entrant| {
                    let rung =
                        outcome.rung.filter(|_| entrant == Entrant::B).or(rung_in(&identities[entrant]));
                    entry(&config, &identities, entrant, rung)
                });
                // Games against itself say nothing of where a player stands.
                (entries.a.1 != entries.b.1).then(|| {
                    Both::new_with(|entrant| {
                        let (name, identity) = &entries[entrant];
                        self.field.enter(identity, name, Some(identity), Some(home))
                    })
                })
            });
            let Some(players) = players else { continue };
            let by_color = if round.is_return { (players.b, players.a) } else { (players.a, players.b) };
            let (seed, score) = (config.book.is_none().then_some(config.seed), outcome.points.score());
            let whites_wins = if round.is_return { score.losses } else { score.wins };
            // The same seed or book gives deterministic players the same games, which are no new evidence.
            if !seen.insert(quick_hash((by_color, seed, round.pair, end, whites_wins, score.draws))) {
                self.repeated_games += 1;
                continue;
            }
            self.field.add(players, score, &outcome.counts);
            let Outcome { points, ending, .. } = outcome;
            self.games.push(CountedGame { folder: folder.clone(), id: game, round, players, points, ending });
        }
        self.runs += usize::from(self.games.len() > before);
    }

    pub fn players_of(&self, game: &CountedGame) -> Both<&str> {
        Both::new_with(|entrant| self.field.name(game.players[entrant]))
    }

    /// `anchor` is `NAME=ELO`.
    pub fn leaderboard(&self, anchor: Option<&str>) -> Result<Leaderboard, ApiError> {
        if self.field.players() > Field::MOST_PLAYERS {
            let advice = "remove some runs, or use another data folder";
            return Err(ErrorCode::TooManyGames
                .saying(format!("a leaderboard has at most {} players; {advice}", Field::MOST_PLAYERS)));
        }
        let (origin, anchor) = anchor
            .filter(|typed| !typed.trim().is_empty())
            .map(|typed| self.origin(typed))
            .transpose()?
            .unzip();
        Ok(Leaderboard {
            players: self.field.rank(origin.unwrap_or(Origin::Ladder)),
            runs: self.runs,
            games: self.games.len(),
            repeated_games: self.repeated_games,
            unreadable_folders: self.faults.len(),
            anchor,
        })
    }

    fn origin(&self, typed: &str) -> Result<(Origin, String), ApiError> {
        let parts = typed
            .rsplit_once('=')
            .and_then(|(name, elo)| Some((name.trim(), elo.trim().parse::<f64>().ok()?)));
        let (name, elo) = parts
            .filter(|(_, elo)| elo.abs() <= 100_000.0)
            .ok_or_else(|| ApiError::field("anchor", "it is NAME=ELO, as gnuchess:2=1500"))?;
        let origin = match (self.field.number_of(name), ladder::landmark(name)) {
            (Some(number), _) => Origin::Player { number, elo },
            (None, Some(rating)) => Origin::Shifted(elo - rating),
            (None, None) => {
                let fault =
                    format!("no player of the leaderboard, landmark or rung is called {:?}", excerpt(name));
                return Err(ApiError::field("anchor", fault));
            }
        };
        Ok((origin, format!("{name} is {elo}")))
    }
}

/// A name and an identity. The name is without what a match adds to tell two apart.
fn entry(
    config: &RunConfig,
    identities: &Both<String>,
    entrant: Entrant,
    rung: Option<Rung>,
) -> (String, String) {
    if let Some(rung) = rung {
        return as_rung(rung, &identities[entrant]);
    }
    let name = game::Name::new(&label(&config.players[entrant]))
        .map_or_else(|| config.names()[entrant].clone(), |name| name.to_string());
    (if config.variant.is_standard() { name } else { format!("{name} (960)") }, identities[entrant].clone())
}

/// A rung is the same player under any clock, and under any build of one Stockfish.
fn as_rung(rung: Rung, identity: &str) -> (String, String) {
    let spec = rung.spec().to_string();
    match program_in(identity).filter(|&name| needs_stockfish(rung) && name != ladder::measured().stockfish) {
        Some(stockfish) => {
            let name = game::Name::new(&format!("{spec}, {stockfish}")).as_deref().unwrap_or(&spec).into();
            (name, format!("{spec} ({stockfish}, sha256 any)"))
        }
        None => (spec.clone(), spec),
    }
}

fn finished_runs(home: &Path, folder: PathBuf) -> Result<Vec<FinishedRun>, store::Error> {
    let (Some(peek), folder) = (Peek::open(&folder)?, Arc::<Path>::from(folder)) else {
        return Ok(Vec::new());
    };
    let read = |(record, config): (RunRecord, RunConfig)| {
        let known = match &record.identities {
            Some(json) => read_json::<Identities>(json)?.players,
            None => Both::new_with(|entrant| older_identity(&config, entrant)),
        };
        let identity = |entrant| {
            Ok(with_model(&known[entrant], peek.model(&record.id, entrant == Entrant::A)?.as_deref()))
        };
        let identities = Both { a: identity(Entrant::A)?, b: identity(Entrant::B)? };
        let with_outcome = |game: ScoredGame| read_json(&game.outcome).map(|outcome| (game, outcome));
        let games = peek.scored_games(&record.id)?.into_iter().map(with_outcome).collect::<Result<_, _>>()?;
        Ok(FinishedRun { folder: folder.clone(), record, config, identities, games })
    };
    let runs = operator::listed_runs(home, &peek)?.into_iter();
    runs.filter(|(record, _)| record.status == MatchStatus::Finished.as_str()).map(read).collect()
}

/// All that a run from before format 6 tells of a player.
fn older_identity(config: &RunConfig, entrant: Entrant) -> String {
    let spec = &config.players[entrant];
    let who = if config.is_agent(entrant) { label(spec) } else { shown(spec).to_string() };
    let limits =
        config.limit.options().into_iter().filter_map(|(key, value)| Some(format!(", {key} {}", value?)));
    let clock = config.clock.map(|clock| format!(", at {clock}"));
    format!("{who}{}, of unknown version", String::from_iter(limits.chain(clock)))
}

impl Lab {
    pub async fn leaderboard(&self, anchor: Option<String>) -> Result<Leaderboard, ApiError> {
        let (_alone, home) = (self.ranking.lock().await, self.settings.home_dir.clone());
        let work =
            tokio::task::spawn_blocking(move || FinishedRuns::read(&home).leaderboard(anchor.as_deref()));
        work.await.map_err(|error| ErrorCode::Internal.saying(error))?
    }
}
