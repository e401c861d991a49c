//! What is shown of a run: to anyone, to its agents, and in its PGN.

use std::sync::Arc;

use game::{
    GameId, Round,
    pgn::{Format, Include},
};
use games::storage_error;
use lab_wire::{BuiltInBook, Entrant, MatchStatus, MatchView, MoveRow, Next, Report, RunState, Slot};
use stats::Estimate;
use wire::{ApiError, ErrorCode, Snapshot};

use super::{Run, Standing};
use crate::{
    Lab, Outcome, openings,
    report::{self, Tally},
};

impl Run {
    pub fn view(&self) -> MatchView {
        let (report, standing) = (self.report(), self.standing.borrow());
        let is_running = standing.status == MatchStatus::Running;
        let absent =
            Entrant::BOTH.into_iter().filter(|&entrant| is_running && standing.slots.is_absent(entrant));
        let mut usage = report.conduct.a.usage;
        usage += report.conduct.b.usage;
        let state = RunState {
            played_games: report.score.games,
            usage,
            id: self.id.clone(),
            status: standing.status,
            created: self.created.to_string(),
            planned_games: self.config.schedule().count(),
            deadline: self.config.deadline,
            tries: self.config.tries,
            seed: (!is_running).then_some(self.config.seed),
            waiting_for: absent.map(|entrant| report.players[entrant].clone()).collect(),
            playing: standing.tables.values().map(|table| table.snapshot().id.clone()).collect(),
            measuring: standing
                .measuring
                .as_ref()
                .filter(|_| is_running)
                .and_then(|run| run.as_measurement()),
            error: standing.error.clone(),
            stopped: standing.stopped.clone().filter(|_| !is_running),
            complete: standing.status == MatchStatus::Finished,
            budget: self.config.budget.map(|budget| budget.0),
            likely_cost_usd: self.likely_cost(&standing, &report).filter(|_| is_running),
        };
        MatchView { state, tournament: self.tournament.clone(), report }
    }

    /// A game in play counts as half of one.
    fn likely_cost(&self, Standing { results, tables, .. }: &Standing, report: &Report) -> Option<f64> {
        let spent: f64 = report.conduct.iter().map(|conduct| conduct.usage.cost_usd).sum::<Option<_>>()?;
        let played = f64::from(report.score.games) + tables.len() as f64 / 2.0;
        let planned = self.config.schedule().count() as f64;
        let games = self.format.likely_games(results).map_or(planned, |likely| likely.min(planned));
        (spent > 0.0 && report.score.games > 0).then(|| spent * (games / played).max(1.0))
    }

    /// For a reader. The seed is secret until the end.
    pub fn terms(&self, is_over: bool) -> Vec<(String, String)> {
        let config = &self.config;
        let limits = config
            .limit
            .options()
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{} {}", key.replace('_', " in "), value?)));
        let deadline = config.has_agent() || config.models_have_deadline;
        let terms = [
            (
                "Openings",
                Some(
                    if config.book.is_some() {
                        "From a file"
                    } else if !config.variant.is_standard() && config.openings != BuiltInBook::Generated {
                        "None: the starts of Chess960"
                    } else {
                        config.openings.in_words()
                    }
                    .into(),
                ),
            ),
            ("Seed", Some(if is_over { config.seed.to_string() } else { "Secret until the end".into() })),
            ("Ends", config.margin.map(|margin| format!("Once the rating is known to ±{margin}"))),
            ("Search limit", limits.reduce(|all, limit| format!("{all}, {limit}"))),
            (
                "Clock",
                Some(config.clock.map_or("None".into(), |clock| {
                    let period =
                        clock.moves.map(|moves| format!(" for each {moves} moves")).unwrap_or_default();
                    format!("{} s{period}, and {} s more for each move", clock.initial, clock.increment)
                })),
            ),
            ("Time margin", (config.time_margin_ms > 0).then(|| format!("{} ms", config.time_margin_ms))),
            ("Variant", (!config.variant.is_standard()).then(|| "Chess960".into())),
            ("Deadline", deadline.then(|| format!("{} s for each move", config.deadline))),
            ("Tries", Some(format!("An agent or a model loses by {} bad answers in one turn", config.tries))),
            ("Hints", config.has_agent().then(|| format!("{} of each kind in a game", config.hints))),
            ("Longest game", Some(format!("{} plies, and then it is drawn", config.max_plies))),
            ("Won at", config.win_score.map(|score| format!("A lead of {score} centipawns"))),
            ("Drawn at", config.draw_score.map(|score| format!("No lead above {score} centipawns"))),
            ("Games at a time", Some(format!("Up to {}", config.concurrency))),
            ("Budget", config.budget.map(|budget| format!("${}", budget.0))),
        ];
        let of_games = ["Openings", "Clock", "Hints", "Longest game"];
        let terms =
            terms.into_iter().filter(|(label, _)| config.puzzles.is_none() || !of_games.contains(label));
        terms.filter_map(|(label, text)| Some((label.to_owned(), text?))).collect()
    }

    pub fn boards(&self) -> Vec<Arc<Snapshot>> {
        self.standing.borrow().tables.values().map(|table| table.snapshot()).collect()
    }

    /// The games that count, in the order of the schedule.
    pub fn results(&self) -> Vec<(Round, GameId, Outcome)> {
        let Standing { results, games, .. } = &*self.standing.borrow();
        results
            .outcomes
            .iter()
            .filter_map(|(&round, outcome)| Some((round, games.get(&round)?.clone(), outcome.clone())))
            .collect()
    }

    /// The estimate after so many games, at about `most` points along the way.
    pub fn history(&self, most: usize) -> Vec<(u32, Estimate)> {
        self.path(most, Tally::estimate)
    }

    /// Likewise the log-likelihood ratio, in a sequential test.
    pub fn llr_path(&self, most: usize) -> Vec<(u32, f64)> {
        self.config.sprt.map(|terms| self.path(most, |tally| tally.sprt(terms).llr)).unwrap_or_default()
    }

    fn path<T>(&self, most: usize, measure: impl Fn(&Tally) -> T) -> Vec<(u32, T)> {
        let (results, mut tally) = (self.results(), Tally::default());
        let stride = 2 * results.len().div_ceil(2 * most).max(1);
        let after = |games: &[(Round, GameId, Outcome)]| {
            games.iter().for_each(|(round, _, outcome)| tally.add(round.pair, outcome));
            (tally.games(), measure(&tally))
        };
        results.chunks(stride).map(after).collect()
    }

    /// `None` until the game has been scored. It gives the game no table.
    pub async fn pgn(&self, lab: &Lab, round: Round, format: Format) -> Result<Option<String>, ApiError> {
        let scored = |standing: &Standing| {
            let identities = self.identities(standing);
            let tags = report::tags(
                &self.config,
                identities.as_ref(),
                round,
                standing.results.outcomes.get(&round)?,
            );
            Some((standing.games.get(&round)?.clone(), tags))
        };
        let Some((id, mut tags)) = scored(&self.standing.borrow()) else { return Ok(None) };
        let record = lab.games.store().load(id).await.map_err(storage_error)?;
        let finished = record.as_ref().and_then(|record| record.game.finished());
        let is_named = self.config.book.is_none() && self.config.openings == BuiltInBook::Named;
        let opening = finished.and_then(|finished| openings::name_of(&finished.game().setup().opening));
        tags.extend(opening.filter(|_| is_named).map(|name| ("Opening".into(), name.into())));
        Ok(finished.map(|finished| wire::transcript(finished, Include::All, format, tags) + "\n"))
    }

    /// None until the game has been scored.
    pub async fn rows(
        &self,
        lab: &Arc<Lab>,
        round: Round,
        with_review: bool,
    ) -> Result<Vec<MoveRow>, ApiError> {
        let scored = |Standing { results, games, .. }: &Standing| {
            results.outcomes.get(&round).and(games.get(&round)).cloned()
        };
        let Some(id) = scored(&self.standing.borrow()) else { return Ok(Vec::new()) };
        let review = match with_review {
            true => Some(lab.await_review(lab.games.cache.find(&id).await?.snapshot()).await?),
            false => None,
        };
        let record = lab.games.store().load(id.clone()).await.map_err(storage_error)?;
        let finished = record.as_ref().and_then(|record| record.game.finished());
        Ok(finished.map(|finished| MoveRow::all(&id, finished, review.as_ref())).unwrap_or_default())
    }

    /// Waits for the agent's game, or the end. Asking again changes nothing, and wins no time.
    pub(super) async fn next(&self, key: Option<&str>, Slot { slot }: Slot) -> Result<Next, ApiError> {
        let not_a_player = || ErrorCode::WrongToken.saying("the stop key has no seat; send an agent's key");
        let entrant = self.holder(key)?.entrant().ok_or_else(not_a_player)?;
        let (slot, slots) = (slot.unwrap_or(0), self.config.concurrency);
        if slot >= slots {
            return Err(ApiError::field("slot", format!("must be below {slots}, the match's concurrency")));
        }
        let seat = |standing: &Standing| {
            let snapshots = standing.tables.iter().map(|(&round, table)| (round, table.snapshot()));
            snapshots
                .filter(|(round, snapshot)| {
                    !snapshot.game.is_over() && standing.slots.taken.get(round) == Some(&slot)
                })
                .map(|(round, snapshot)| (round, snapshot.id.clone()))
                .next()
        };
        let mut changes = self.standing.subscribe();
        // The agent is here for as long as it waits, even if a deadline of its own has passed meanwhile.
        loop {
            self.standing.send_if_modified(|standing| standing.slots.arrive(entrant, slot));
            let seat = seat(&changes.borrow_and_update());
            if self.status() != MatchStatus::Running {
                self.standing.send_modify(|standing| standing.slots.inform(entrant, slot));
                return Ok(Next::Done { done: true, report: self.report().into(), tournament: None });
            }
            if let Some((round, game)) = seat {
                let (color, token) = (entrant.color(round).into(), key.unwrap_or_default().into());
                return Ok(Next::Seat {
                    game,
                    color,
                    token,
                    deadline: self.config.deadline,
                    tries: self.config.tries,
                });
            }
            changes.changed().await.ok();
        }
    }
}
