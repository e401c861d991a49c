//! Reading PGN from any tool, for a data folder to keep.

use std::collections::{BTreeMap, HashMap, HashSet};

use game::{Both, GameId, Variant, excerpt, pgn::Imported, write_fen};
use players::digest;
use serde::Serialize;
use shakmaty::{CastlingMode, Color, Position};
use store::{ImportedGame, Reader, RunChange};

use super::{
    Pools,
    imported::{ImportedPlayer, ImportedSummary, printable},
    pool::{IMPORTED, PoolTerms},
};
use crate::{Outcome, Points, ScoreSheet, Scorer, report::PlayerField};

/// The most games in one import, since they are held in memory until all have been read.
const MOST_GAMES: usize = 500_000;
/// With the players and the moves, these tags tell one game from another.
const OCCASION: [&str; 6] = ["Event", "Site", "Date", "Round", "UTCTime", "GameStartTime"];

pub struct PgnImport {
    /// The pool that the operator has named for all the games.
    chosen: Option<String>,
    games: Vec<(ImportedGame, String)>,
    /// By pool, the keys of its players, with those that it has already.
    players: HashMap<String, HashSet<String>>,
    /// How often the present file has had each game.
    occurrences: HashMap<String, u32>,
    /// How many games go on with a move that cannot be played.
    pub broken_off: usize,
    /// Why nothing can be imported.
    pub refusal: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct PoolChange {
    pub id: String,
    /// How many games are added to the pool, or taken out of it.
    pub games: usize,
}

impl PgnImport {
    /// Begins an import. `pool` names one pool for all the games. With none, they are pooled by their variant and time
    /// control.
    pub fn new(pools: &Pools, pool: Option<&str>) -> Result<Self, String> {
        let players = |pool: &super::Pool| (pool.terms.id.clone(), pool.field.keys().cloned().collect());
        Ok(Self {
            chosen: pool.map(pool_name).transpose()?,
            games: Vec::new(),
            players: pools.pools.iter().map(players).collect(),
            occurrences: HashMap::new(),
            broken_off: 0,
            refusal: None,
        })
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// Restarts the numbering of identical games. A file of bare results has the same text for many games, so those are
    /// numbered, from each file's start.
    pub fn begin_file(&mut self) {
        self.occurrences.clear();
    }

    /// The changes that add the games that the folder lacks, or with `is_undone` take out those that it has.
    pub fn changes(
        self,
        reader: &Reader,
        is_undone: bool,
    ) -> Result<(Vec<RunChange>, Vec<PoolChange>), store::Error> {
        let mut kept: HashSet<_> =
            reader.imported_games()?.into_iter().map(|game| (game.pool, game.id)).collect();
        let mut counts = BTreeMap::<_, usize>::new();
        let mut changes = Vec::new();
        for (game, pgn) in self.games {
            let count = counts.entry(game.pool.clone()).or_default();
            let place = (game.pool.clone(), game.id.clone());
            let change = match is_undone {
                true => kept.remove(&place).then_some(RunChange::UndoImport(game)),
                false => kept.insert(place).then_some(RunChange::Import(game, pgn)),
            };
            if let Some(change) = change {
                *count += 1;
                changes.push(change);
            }
        }
        Ok((changes, counts.into_iter().map(|(id, games)| PoolChange { id, games }).collect()))
    }

    /// The id of the game's pool, and what sets that apart, in words.
    fn pool_of(&self, game: &Imported) -> (String, String) {
        let is_standard = Variant::of(&game.start).is_standard();
        let mut id = vec![IMPORTED.to_owned()];
        let mut words = vec![if is_standard { "standard chess" } else { "Chess960" }.to_owned()];
        if let Some(chosen) = &self.chosen {
            id.push(chosen.clone());
        }
        if !is_standard {
            id.push("chess960".into());
        }

        let control =
            game.tag("TimeControl").map(str::trim).filter(|control| !["", "?", "-"].contains(control));
        if let Some(control) = control
            && self.chosen.is_none()
        {
            let plain =
                |symbol: char| if symbol.is_ascii_alphanumeric() || symbol == '.' { symbol } else { '-' };
            id.push(control.chars().take(30).map(plain).collect());
            words.push(format!("time control {}", excerpt(&printable(control))));
        }
        (id.join("-").to_lowercase(), words.join("; "))
    }

    fn id_of(&mut self, sheet: &ScoreSheet, game: &Imported, summary: &ImportedSummary) -> GameId {
        let moves: Vec<_> =
            game.moves.iter().map(|played| played.to_uci(CastlingMode::Chess960).to_string()).collect();
        let occasion = OCCASION.map(|name| sheet.tag(name));
        let whole = (&summary.players, occasion, write_fen(&game.start), moves, summary.outcome.points);
        let hash = digest(&crate::json(&whole));
        let occurrence = self.occurrences.entry(hash.clone()).or_default();
        *occurrence += 1;
        digest(&format!("{hash} {occurrence}"))[..16].to_owned().into()
    }

    fn check_limits(&mut self, pool: &str, summary: &ImportedSummary) {
        let players = self.players.entry(pool.into()).or_default();
        players.extend(summary.players.iter().map(|player| player.applicant().key));
        if players.len() > PlayerField::MOST_PLAYERS {
            self.refusal = Some(format!(
                "a pool has at most {} players, and {pool} would have more",
                PlayerField::MOST_PLAYERS
            ));
        } else if self.games.len() >= MOST_GAMES {
            self.refusal = Some(format!("one import takes at most {MOST_GAMES} games; import them in parts"));
        }
    }
}

impl Scorer for PgnImport {
    fn count(&mut self, sheet: &ScoreSheet) -> Result<(), String> {
        sheet.check_is_a_game()?;
        let (white, black) = sheet.names()?;
        let winner = sheet.winner()?;
        // Some tools write down the illegal move that lost a game. Without such games, a table would flatter the loser.
        let (mut game, fault) = sheet.0.play_leading(Variant::Standard).map_err(|fault| fault.to_string())?;
        if fault.is_some() {
            self.broken_off += 1;
            let rest: Vec<_> = sheet.0.moves().skip(game.moves.len()).map(|(typed, _)| typed).collect();
            game.set_tag("UnplayableMoves", &rest.join(" "));
        }
        game.set_tag("Result", winner.map_or("1/2-1/2", |winner| winner.fold_wb("1-0", "0-1")));

        let player =
            |name: &str, color| ImportedPlayer { name: name.into(), identity: sheet.identity(color) };
        let (pool, terms) = self.pool_of(&game);
        let mut summary = ImportedSummary {
            players: Both { a: player(white, Color::White), b: player(black, Color::Black) },
            outcome: Outcome {
                points: Points::of(Color::White, winner),
                ending: sheet.ending(),
                counts: Both { a: sheet.counts(Color::White), b: sheet.counts(Color::Black) },
                rung: None,
                measured_rung: None,
                puzzle: None,
                incident: None,
            },
            likeness: String::new(),
            terms,
        };
        let id = self.id_of(sheet, &game, &summary);
        // A forfeit can come by chance in the same position twice, and a bare result shows nothing of its game.
        let is_its_own = game.moves.is_empty() || fault.is_some() || summary.outcome.forfeiter().is_some();
        summary.likeness = if is_its_own { id.to_string() } else { likeness(&game, summary.outcome.points) };

        self.check_limits(&pool, &summary);
        self.games.push((ImportedGame { pool, id, summary: crate::json(&summary) }, game.write()));
        Ok(())
    }

    fn has_given_up(&self) -> bool {
        self.refusal.is_some()
    }
}

fn likeness(game: &Imported, points: Points) -> String {
    let mut end = game.start.clone();
    for &played in &game.moves {
        end.play_unchecked(played);
    }
    digest(&format!("{} {} {points}", game.moves.len(), write_fen(&end)))[..16].into()
}

fn pool_name(typed: &str) -> Result<String, String> {
    let name = typed.trim().to_lowercase();
    let name = name.strip_prefix(&PoolTerms::imported_id("")).unwrap_or(&name);
    let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "-_.".contains(symbol);
    if (1..=40).contains(&name.len()) && name.chars().all(is_plain) {
        Ok(name.into())
    } else {
        Err("a pool's name is up to 40 letters, digits, dots and dashes, as club-2025".into())
    }
}
