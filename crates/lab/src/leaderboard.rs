//! Every finished run of a data folder, fitted together by the players' identities.

use std::collections::HashSet;

use game::{Both, Entrant, GameId, MatchStatus, Name, Round, Rung, excerpt};
use games::storage_error;
use lab_wire::Leaderboard;
use players::{label, needs_stockfish, quick_hash};
use store::{Reader, RunRecord, ScoredGame};
use wire::{ApiError, ErrorCode};

use crate::{
    Lab, Outcome, Points, RunConfig,
    format::{self, Lineup},
    identity::Identity,
    ladder::{self, Course, Scales},
    read_json,
    report::{Field, Origin},
    run::read_design,
};

#[derive(Default)]
pub struct FinishedRuns {
    field: Field,
    scales: Scales,
    /// Newest run first.
    pub games: Vec<CountedGame>,
    seen: HashSet<u64>,
    runs: usize,
    repeated_games: usize,
}

pub struct CountedGame {
    pub id: GameId,
    pub round: Round,
    players: Both<usize>,
    /// From A's side.
    pub points: Points,
    pub ending: String,
}

/// A name and an identity.
type Contender = (String, Identity);

impl FinishedRuns {
    pub fn read(reader: &Reader) -> Result<Self, store::Error> {
        reader.at_one_moment(|| {
            let mut all = Self {
                scales: Scales::read(reader)?,
                field: Field::on(Some(Course::Named)),
                ..Self::default()
            };
            // A player goes by the name that it had last.
            for record in reader.shown_runs(None, u32::MAX)? {
                if record.status == MatchStatus::Finished {
                    all.add_run(reader, &record)?;
                }
            }
            Ok(all)
        })
    }

    fn add_run(&mut self, reader: &Reader, record: &RunRecord) -> Result<(), store::Error> {
        let (config, versions) = read_design(record)?;
        for (id, Lineup { player, rival }) in record.pairings.iter().zip(format::of(&config).lineups()) {
            let contender = |player: usize, side| -> Result<Contender, store::Error> {
                let identity = Identity::of(&config, &versions, player, reader.spending(id, side)?.model);
                Ok((label(&config.players[player]), identity))
            };
            let a = contender(player, Entrant::A)?;
            let b = rival.player().map(|rival| contender(rival, Entrant::B)).transpose()?;
            let with_outcome =
                |game: ScoredGame| read_json::<Outcome>(&game.outcome).map(|outcome| (game, outcome));
            let games: Vec<_> =
                reader.scored_games(id)?.into_iter().map(with_outcome).collect::<Result<_, _>>()?;

            // The oldest run comes last, so that trying a puzzle again gains nothing.
            if let Some(set) = &config.puzzles {
                let player = self.enter(&a);
                self.field.add_puzzles(player, set.name(), games.into_iter().map(|(_, outcome)| outcome));
                continue;
            }
            let before = self.games.len();
            let mut known = [None; Rung::COUNT];
            for (game, outcome) in games {
                let rung = outcome.rung.unwrap_or_default();
                let players = *known[rung.index()].get_or_insert_with(|| {
                    let b = b
                        .clone()
                        .unwrap_or_else(|| (String::new(), Identity::of_rung(&config, &versions, rung)));
                    // Games against itself say nothing of where a player stands.
                    (row_of(&a).1 != row_of(&b).1).then(|| Both { a: self.enter(&a), b: self.enter(&b) })
                });
                if let Some(players) = players {
                    self.add_game(&config, players, game, outcome);
                }
            }
            self.runs += usize::from(self.games.len() > before);
        }
        Ok(())
    }

    fn enter(&mut self, contender: &Contender) -> usize {
        let (name, identity) = row_of(contender);
        self.field.enter(
            &identity.clone(),
            &name,
            Some(identity),
            self.scales.anchor_of(&contender.1, Course::Named),
        )
    }

    fn add_game(&mut self, config: &RunConfig, players: Both<usize>, game: ScoredGame, outcome: Outcome) {
        let ScoredGame { round, id, end, .. } = game;
        let by_color = if round.is_return { (players.b, players.a) } else { (players.a, players.b) };
        let seed = config.book.is_none().then(|| config.seed());
        let score = outcome.points.score();
        let whites_wins = if round.is_return { score.losses } else { score.wins };
        // The same seed or book gives deterministic players the same games, which are no new evidence.
        if !self.seen.insert(quick_hash((by_color, seed, round.pair, end, whites_wins, score.draws))) {
            self.repeated_games += 1;
            return;
        }
        self.field.add_game(players, &outcome);
        self.games.push(CountedGame { id, round, players, points: outcome.points, ending: outcome.ending });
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
        let origin = match (self.field.number_of(name), Course::Named.landmark(name)) {
            (Some(number), _) if self.field.has_rating(number) => Origin::Player { number, elo },
            (Some(_), _) => {
                return Err(ApiError::field("anchor", format!("{name} has no rating from games to anchor")));
            }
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

/// The name and the identity of a player's row. A rung is the same player under any clock, and under any build of one
/// Stockfish.
fn row_of((name, identity): &Contender) -> (String, String) {
    let fitted = |name: &str| Name::new(name).as_deref().unwrap_or_default().to_owned();
    let Some(rung) = identity.spec.rung() else {
        let name =
            if identity.variant.is_standard() { fitted(name) } else { format!("{} (960)", fitted(name)) };
        return (name, identity.to_string());
    };
    let spec = rung.spec().to_string();
    match identity
        .version
        .program()
        .filter(|&name| needs_stockfish(rung) && name != ladder::measured_stockfish())
    {
        Some(stockfish) => {
            (fitted(&format!("{spec}, {stockfish}")), format!("{spec} ({stockfish}, sha256 any)"))
        }
        None => (spec.clone(), spec),
    }
}

impl Lab {
    pub async fn leaderboard(&self, anchor: Option<String>) -> Result<Leaderboard, ApiError> {
        self.games.check_confinement(None)?;
        let _alone = self.ranking.lock().await;
        let reader = self.games.store().another_reader().map_err(storage_error)?;
        let work = tokio::task::spawn_blocking(move || {
            FinishedRuns::read(&reader).map_err(storage_error)?.leaderboard(anchor.as_deref())
        });
        work.await.map_err(|error| ErrorCode::Internal.saying(error))?
    }
}
