//! Adding all that one database holds to another. Doing it again adds nothing, so a merge that is cut short is simply
//! repeated.

use std::{ops::AddAssign, path::Path};

use game::{GameId, MatchId, MatchStatus, Round};
use rusqlite::{Connection, OptionalExtension, params, params_from_iter, types::Value};
use serde::Serialize;

use super::{
    DatabaseError, Hashes, ImportedGame, Keeper, RunGame, RunLock, RunRecord, read::events_after, runs,
};

/// Other processes cannot write during a transaction, so games are copied so many at a time.
const GAMES_AT_A_TIME: usize = 50;
const CUT_OFF: &str = "it was unfinished when it was imported";

/// What a merge has added, and what it has not.
#[derive(Debug, Default, Serialize)]
pub struct Merged {
    /// New runs, and runs that gained something.
    pub runs: usize,
    /// Finished games of runs, and games outside runs.
    pub games: usize,
    /// Finished games that were left out, since this folder has played the same round of the same run differently.
    pub conflicting_games: usize,
    /// Runs that were left as they are, since they are being played here.
    pub busy_runs: Vec<MatchId>,
}

impl AddAssign for Merged {
    fn add_assign(&mut self, more: Self) {
        self.runs += more.runs;
        self.games += more.games;
        self.conflicting_games += more.conflicting_games;
        self.busy_runs.extend(more.busy_runs);
    }
}

/// A merge of `source` into `target`. Both databases must be up to date.
pub struct Merge<'a> {
    pub source: &'a Connection,
    pub target: &'a Connection,
    /// The data folder of `target`.
    pub folder: &'a Path,
    /// Who is taken to have played the source's runs.
    pub keeper: Keeper,
}

impl Merge<'_> {
    /// Carries out the merge. `progress` is told how many games have been looked at, and how many there are.
    pub fn run(&self, progress: &dyn Fn(usize, usize)) -> Result<Merged, DatabaseError> {
        let mut merged = Merged::default();
        let mut select = self.source.prepare("SELECT id FROM games ORDER BY seq")?;
        let games: Vec<GameId> =
            select.query_map([], |row| row.get::<_, String>(0).map(Into::into))?.collect::<Result<_, _>>()?;
        // The games come first, so that a run never shows without them.
        for (number, some) in games.chunks(GAMES_AT_A_TIME).enumerate() {
            progress(number * GAMES_AT_A_TIME, games.len());
            merged.games +=
                self.in_transaction(|| some.iter().map(|id| self.add_game(id)).sum::<Result<usize, _>>())?;
        }
        self.in_transaction(|| self.add_the_rest())?;
        merged.games += self.add_imported_games()?;

        for theirs in runs::runs(self.source, "TRUE ORDER BY seq", [])? {
            let lock = RunLock::take(self.folder, &theirs.id)
                .map_err(|error| DatabaseError::Record(error.to_string()))?;
            match lock {
                Some(_held) => merged += self.in_transaction(|| self.add_run(theirs))?,
                None => merged.busy_runs.push(theirs.id),
            }
        }
        Ok(merged)
    }

    fn in_transaction<T>(&self, work: impl FnOnce() -> Result<T, DatabaseError>) -> Result<T, DatabaseError> {
        let transaction = self.target.unchecked_transaction()?;
        let outcome = work()?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// Copies a game that the target lacks. Gives 1 if it has added a game that is in no run, and else 0.
    fn add_game(&self, id: &GameId) -> Result<usize, DatabaseError> {
        if self.target.prepare_cached("SELECT 1 FROM games WHERE id = ?")?.exists([&**id])? {
            return Ok(0);
        }
        self.copy_summary(id)?;
        self.copy_events(id, 0)?;
        let is_in_run: bool =
            self.source.query_row("SELECT in_run FROM games WHERE id = ?", [&**id], |row| row.get(0))?;
        Ok(usize::from(!is_in_run))
    }

    fn copy_summary(&self, id: &GameId) -> Result<(), DatabaseError> {
        let names = Vec::from_iter(
            self.target.prepare_cached("SELECT * FROM games")?.column_names().map(String::from),
        );
        let columns: Vec<_> = names.into_iter().filter(|name| name != "seq").collect();
        let list = columns.join(", ");
        let mut select = self.source.prepare_cached(&format!("SELECT {list} FROM games WHERE id = ?"))?;
        let values: Vec<Value> =
            select.query_row([&**id], |row| (0..columns.len()).map(|column| row.get(column)).collect())?;

        let marks = vec!["?"; columns.len()].join(", ");
        let updates =
            Vec::from_iter(columns.iter().map(|name| format!("{name} = excluded.{name}"))).join(", ");
        let upsert =
            format!("INSERT INTO games ({list}) VALUES ({marks}) ON CONFLICT (id) DO UPDATE SET {updates}");
        self.target.prepare_cached(&upsert)?.execute(params_from_iter(values))?;
        if self.keeper == Keeper::Elsewhere {
            self.target
                .prepare_cached("UPDATE games SET imported = 1, active = 0 WHERE id = ?")?
                .execute([&**id])?;
        }
        Ok(())
    }

    /// Copies a game's events from number `first` on. Number 0 is the setup.
    fn copy_events(&self, id: &GameId, first: usize) -> Result<(), DatabaseError> {
        let mut insert = self
            .target
            .prepare_cached("INSERT INTO filed_events VALUES ((SELECT seq FROM games WHERE id = ?), ?, ?)")?;
        let first = first as i64;
        for (number, body) in (first..).zip(events_after(self.source, id, first - 1)?) {
            insert.execute(params![&**id, number, body])?;
        }
        Ok(())
    }

    /// Copies the games that came as PGN, and gives how many were new.
    fn add_imported_games(&self) -> Result<usize, DatabaseError> {
        let mut select = self.source.prepare("SELECT * FROM imported_games ORDER BY seq")?;
        let with_pgn = |row: &rusqlite::Row| Ok((ImportedGame::read(row)?, row.get::<_, String>("pgn")?));
        let mut games = select.query_map([], with_pgn)?.peekable();
        let mut added = 0;
        while games.peek().is_some() {
            let some: Vec<_> = games.by_ref().take(ImportedGame::AT_A_TIME).collect::<Result<_, _>>()?;
            let write = |(game, pgn): &(ImportedGame, String)| game.write(self.target, pgn);
            added += self.in_transaction(|| some.iter().map(write).sum::<Result<usize, _>>())?;
        }
        Ok(added)
    }

    /// Copies reviews, rematches, materials and the main table's settings, where the target has none of its own.
    fn add_the_rest(&self) -> Result<(), DatabaseError> {
        for table in ["reviews", "rematches", "materials", "settings"] {
            let mut insert = self.target.prepare(&format!("INSERT OR IGNORE INTO {table} VALUES (?, ?)"))?;
            let mut select = self.source.prepare(&format!("SELECT * FROM {table}"))?;
            for row in select.query_map([], |row| Ok([row.get::<_, String>(0)?, row.get(1)?]))? {
                insert.execute(row?)?;
            }
        }
        Ok(())
    }

    fn add_run(&self, theirs: RunRecord) -> Result<Merged, DatabaseError> {
        let ours = runs::run(self.target, &theirs.id)?;
        let mut merged = Merged::default();
        // Only the measurement of a rung has the same id wherever it is begun, and each folder keeps its own.
        if let Some(ours) = &ours
            && (ours.created != theirs.created || ours.pairings != theirs.pairings)
        {
            return Ok(merged);
        }

        let adopted = self.adopted(theirs);
        if ours.is_none() {
            adopted.write(self.target)?;
        }

        let mut has_gained = false;
        for pairing in &adopted.pairings {
            let our_games = runs::games_of(self.target, pairing)?;
            for (round, game) in runs::games_of(self.source, pairing)? {
                has_gained |= self.add_round(pairing, round, &game, our_games.get(&round), &mut merged)?;
            }
            self.add_spending(pairing)?;
        }

        // The copy that has come further says how the run stands.
        if let Some(ours) = &ours {
            let has_finished =
                adopted.status == MatchStatus::Finished && ours.status != MatchStatus::Finished;
            let is_ahead = adopted.played_games >= ours.played_games;
            has_gained |= has_finished && is_ahead && !self.has_unscored(ours)?;
            if has_gained && is_ahead {
                adopted.write(self.target)?;
            }
        }
        merged.runs = usize::from(ours.is_none() || has_gained);
        Ok(merged)
    }

    /// Whether the target has unscored games of the run. A run that was given more games here has begun some
    /// that the other copy knows nothing of.
    fn has_unscored(&self, run: &RunRecord) -> Result<bool, DatabaseError> {
        let unscored = "SELECT 1 FROM pairings JOIN match_games ON match = pairings.id WHERE run = ? AND outcome IS NULL";
        Ok(self.target.prepare_cached(unscored)?.exists([&*run.id])?)
    }

    /// The run as the target is to keep it. A run from elsewhere never goes on by itself, and its keys open
    /// nothing here.
    fn adopted(&self, mut run: RunRecord) -> RunRecord {
        run.keeper = self.keeper;
        run.key_hashes = Hashes::new();
        if self.keeper == Keeper::Elsewhere && run.status == MatchStatus::Running {
            run.status = MatchStatus::Stopped;
            run.stopped = Some(CUT_OFF.into());
        }
        run
    }

    /// Merges one round of a pairing, and tells whether the target has gained anything.
    fn add_round(
        &self,
        pairing: &MatchId,
        round: Round,
        theirs: &RunGame,
        ours: Option<&RunGame>,
        merged: &mut Merged,
    ) -> Result<bool, DatabaseError> {
        let is_scored = theirs.outcome.is_some();
        let is_taken = match ours {
            Some(ours) if ours.outcome.is_some() => {
                merged.conflicting_games +=
                    usize::from(is_scored && (ours.id != theirs.id || !self.is_same_game(&ours.id)?));
                return Ok(false);
            }
            Some(ours) if ours.id != theirs.id && !is_scored => return Ok(false),
            _ => match self.add_later_events(&theirs.id)? {
                Some(added) => added > 0 || is_scored || ours.is_none(),
                None => {
                    merged.conflicting_games += usize::from(is_scored);
                    false
                }
            },
        };
        if is_taken {
            theirs.write(self.target, pairing, round)?;
            merged.games += usize::from(is_scored);
        }
        Ok(is_taken)
    }

    fn is_same_game(&self, id: &GameId) -> Result<bool, DatabaseError> {
        let end = |database: &Connection| {
            let mut select = database.prepare_cached("SELECT fen FROM games WHERE id = ?")?;
            select.query_row([&**id], |row| row.get::<_, String>(0))
        };
        Ok(end(self.target)? == end(self.source)?)
    }

    /// Copies the events that the target's copy of a game lacks, and gives their number. `None` if the two
    /// copies have diverged.
    fn add_later_events(&self, id: &GameId) -> Result<Option<usize>, DatabaseError> {
        let ours = events_after(self.target, id, -1)?;
        let theirs = events_after(self.source, id, -1)?;
        if !theirs.starts_with(&ours) {
            return Ok(ours.starts_with(&theirs).then_some(0));
        }
        if theirs.len() > ours.len() {
            self.copy_summary(id)?;
            self.copy_events(id, ours.len())?;
        }
        Ok(Some(theirs.len() - ours.len()))
    }

    /// Merges what each player of a pairing has spent. Of two copies of one bill, that with more requests is right.
    fn add_spending(&self, pairing: &MatchId) -> Result<(), DatabaseError> {
        const SELECT: &str = "SELECT * FROM match_usage WHERE match = ? AND is_a = ?";
        let row = |database: &Connection, is_a: bool| -> Result<Option<(i64, Vec<Value>)>, DatabaseError> {
            let read = |row: &rusqlite::Row| {
                let values = (0..row.as_ref().column_count()).map(|column| row.get(column));
                Ok((row.get("requests")?, values.collect::<Result<_, _>>()?))
            };
            Ok(database.prepare_cached(SELECT)?.query_row(params![&**pairing, is_a], read).optional()?)
        };
        for is_a in [true, false] {
            let Some((requests, values)) = row(self.source, is_a)? else { continue };
            if row(self.target, is_a)?.is_none_or(|(ours, _)| ours < requests) {
                let marks = vec!["?"; values.len()].join(", ");
                self.target.execute(
                    &format!("REPLACE INTO match_usage VALUES ({marks})"),
                    params_from_iter(values),
                )?;
            }
        }
        Ok(())
    }
}
