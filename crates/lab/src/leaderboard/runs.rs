//! Adding the games of runs to their pools.

use std::{collections::BTreeMap, sync::Arc};

use game::{Both, Entrant, MatchStatus, Rung, SeatKind, Variant};
use games::Account;
use players::{label, needs_stockfish, quick_hash};
use stats::Anchor;
use store::{Listing, Reader, RunRecord, ScoredGame};

use super::{
    People, Pools,
    pool::{CountedGame, PoolTerms},
    roster::Applicant,
    source::SourceRun,
};
use crate::{
    Outcome, RunConfig,
    format::{self, Lineup},
    identity::{Identity, Versions},
    ladder::{self, Scales},
    outcome::Count,
    read_json,
    run::read_design,
};

/// One side of a game, before it has a row.
#[derive(Clone)]
pub(super) struct GameSide {
    pub applicant: Applicant,
    identity: String,
    is_rung: bool,
    /// A rung's rating, where the ladder's figures hold.
    anchor: Option<(Rung, Anchor)>,
}

impl Pools {
    pub(super) fn add_run(
        &mut self,
        reader: &Reader,
        record: &RunRecord,
        people: People,
    ) -> Result<(), store::Error> {
        let (config, versions) = read_design(record)?;
        if people == People::LeftOut && config.has(SeatKind::plays_at_board) {
            self.runs_of_people += 1;
            return Ok(());
        }
        let config = Arc::new(config);
        let pairings: Vec<_> = record.pairings.iter().zip(format::of(&config).lineups()).collect();
        let mut models = vec![None; config.players.len()];
        for (id, lineup) in &pairings {
            for (side, player) in Entrant::BOTH.into_iter().zip(lineup.players()) {
                models[player] = models[player].take().or(reader.spending(id, side)?.model);
            }
        }
        let side = |(player, model)| GameSide::of_player(&config, &versions, player, model, &self.scales);
        let mut sides: Vec<_> = models.into_iter().enumerate().map(side).collect();
        for (player, side) in sides.iter_mut().enumerate() {
            if config.is_nameless_agent(player) {
                self.roster.tell_apart(&mut side.applicant, &format!("{} {player}", record.id));
            }
        }
        let pool = self.pool_for(PoolTerms::of(&config));

        // The players of a removed run keep their names, so that removing it renames no other row.
        if record.listing == Listing::Removed {
            for side in sides.iter().filter(|side| !side.is_rung && record.played_games > 0) {
                self.roster.admit(&side.applicant);
            }
            if config.puzzles.is_none() {
                self.pools[pool].uncounted.removed += record.played_games as usize;
            }
            return Ok(());
        }

        let mut counted = BTreeMap::<_, usize>::new();
        for (id, lineup) in pairings {
            let with_outcome = |game: ScoredGame| read_json(&game.outcome).map(|outcome| (game, outcome));
            let games: Vec<_> =
                reader.scored_games(id)?.into_iter().map(with_outcome).collect::<Result<_, _>>()?;
            if games.is_empty() {
                continue;
            }
            if let Some(set) = &config.puzzles {
                let player = self.enter(pool, &sides[lineup.player]);
                self.pools[pool].field.add_puzzles(
                    player,
                    set.name(),
                    games.into_iter().map(|(_, outcome)| outcome),
                );
                continue;
            }
            let added = self.add_pairing(pool, (&config, &versions, &sides), lineup, games);
            if added > 0 {
                for player in lineup.players() {
                    *counted.entry(player).or_default() += added;
                }
            }
            if record.status != MatchStatus::Finished {
                self.add_unfinished(
                    pool,
                    lineup.players().map(|player| &sides[player]),
                    reader.unscored_games(id)?,
                );
            }
        }

        for (player, games) in counted {
            let number = self.enter(pool, &sides[player]);
            let (_, counts) = self.pools[pool].field.counts(number);
            let takes_a_budget = counts.get(Count::Requests) > 0 && counts.get(Count::Unpriced) == 0;
            let source = SourceRun {
                id: record.id.clone(),
                created: record.created,
                status: record.status,
                config: config.clone(),
                player,
                takes_a_budget,
                has_new_version: Account::tells_of_a_new_version(record.stopped.as_deref()),
                games,
            };
            self.pools[pool].runs.entry(number).or_default().push(source);
        }
        Ok(())
    }

    /// Adds one pairing's games to a pool, and gives how many of them count.
    fn add_pairing(
        &mut self,
        pool: usize,
        (config, versions, sides): (&RunConfig, &Versions, &[GameSide]),
        Lineup { player, rival }: Lineup,
        games: Vec<(ScoredGame, Outcome)>,
    ) -> usize {
        let a = self.enter(pool, &sides[player]);
        let mut rivals = [None; Rung::COUNT];
        let games_before = self.pools[pool].games.len();
        for (ScoredGame { round, id, end, .. }, outcome) in games {
            let rung = outcome.rung.unwrap_or_default();
            let b = *rivals[rung.index()].get_or_insert_with(|| match rival.player() {
                Some(rival) => self.enter(pool, &sides[rival]),
                None => {
                    let identity = Identity::of_rung(config, versions, rung);
                    let side = GameSide::of_rung(config, &identity, rung, &self.scales);
                    self.enter(pool, &side)
                }
            });
            // A player that errs by chance can forfeit in the same position twice, and both times are evidence.
            let occasion = outcome.forfeiter().map(|_| (config.seed(), round.pair));
            let winner = outcome.points.winner(Entrant::A.color(round));
            let game = CountedGame {
                id,
                players: Both { a, b },
                color_of_a: Entrant::A.color(round),
                points: outcome.points,
                ending: outcome.ending.clone(),
            };
            self.pools[pool].add_game(game, &outcome, quick_hash((end, winner, occasion)));
        }
        self.pools[pool].games.len() - games_before
    }

    fn add_unfinished<'a>(&mut self, pool: usize, sides: impl Iterator<Item = &'a GameSide>, games: u32) {
        self.pools[pool].uncounted.unfinished += games as usize;
        for side in sides {
            let player = self.enter(pool, side);
            self.pools[pool].field.add_unfinished(player, games);
        }
    }

    /// Enters a player in the pool's field if it is new there, and gives its number.
    fn enter(&mut self, pool: usize, side: &GameSide) -> usize {
        let field = &mut self.pools[pool].field;
        if side.is_rung {
            field.enter(&side.identity, &side.identity, Some(side.identity.clone()), side.anchor)
        } else {
            let row = self.roster.admit(&side.applicant);
            field.enter(&row, &row, Some(side.identity.clone()), None)
        }
    }
}

impl GameSide {
    pub fn of_player(
        config: &RunConfig,
        versions: &Versions,
        player: usize,
        model: Option<String>,
        scales: &Scales,
    ) -> Self {
        let identity = Identity::of(config, versions, player, model);
        if let Some(rung) = identity.spec.rung() {
            return Self::of_rung(config, &identity, rung, scales);
        }
        // The variant is the pool's, so a player has one name in all pools.
        let anywhere = Identity { variant: Variant::Standard, ..identity.clone() };
        let spec = &config.players[player];
        let applicant =
            Applicant::new(&anywhere.to_string(), spec.name().as_deref(), label(spec), identity.traits());
        Self { applicant, identity: identity.to_string(), is_rung: false, anchor: None }
    }

    /// The side that a rung plays. A rung is the same player under any name or clock, and under any build of one
    /// Stockfish.
    fn of_rung(config: &RunConfig, identity: &Identity, rung: Rung, scales: &Scales) -> Self {
        let is_another = |name: &&str| needs_stockfish(rung) && *name != ladder::measured_stockfish();
        let name = match identity.version.program().filter(is_another) {
            Some(stockfish) => format!("{}, {stockfish}", rung.spec()),
            None => rung.spec().to_string(),
        };
        Self {
            applicant: Applicant::new(&name, None, name.clone(), Vec::new()),
            identity: name,
            is_rung: true,
            anchor: config.course().and_then(|course| scales.anchor_of(identity, course)),
        }
    }
}
