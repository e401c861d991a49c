//! What is shown of a run.

use std::{ops::Range, sync::Arc};

use game::{Both, Entrant, GameId, MatchId, MatchStatus, Round, SeatKind, Usage};
use lab_wire::{
    BuiltInBook, MatchView, PairingReport, Report, RunKind, RunState, RunView, Terms, TournamentReport,
    TournamentView,
};
use serde_json::json;
use stats::Estimate;

use super::{Run, RunProgress, entry_of};
use crate::{
    Outcome,
    format::{Fixture, Lineup},
    identity::Identity,
    report::{PlayerField, RatingOrigin, Tally},
};

/// A reader is told of these terms even where they have their default.
const ALWAYS_SHOWN: [&str; 3] = ["book", "max_plies", "tries"];

/// What an id names: a whole run, or one pairing of a tournament.
#[derive(Clone)]
pub struct RunPart {
    pub run: Arc<Run>,
    only_pairing: Option<usize>,
}

impl RunPart {
    pub fn whole(run: Arc<Run>) -> Self {
        Self { run, only_pairing: None }
    }

    pub fn named(run: Arc<Run>, id: &MatchId) -> Self {
        let only_pairing = run.pairings.iter().position(|pairing| pairing.id == *id && run.id != *id);
        Self { run, only_pairing }
    }

    pub fn id(&self) -> &MatchId {
        self.only_pairing.map_or(&self.run.id, |pairing| &self.run.pairings[pairing].id)
    }

    pub fn is_whole(&self) -> bool {
        self.only_pairing.is_none()
    }

    pub(super) fn pairings(&self) -> Range<usize> {
        self.only_pairing.map_or(0..self.run.pairings.len(), |pairing| pairing..pairing + 1)
    }

    pub(super) fn has_standings(&self) -> bool {
        self.is_whole() && self.run.format.has_standings()
    }

    /// The one pairing that this part consists of. A whole tournament has none.
    fn single_pairing(&self) -> Option<usize> {
        (!self.has_standings()).then(|| self.pairings().start)
    }

    pub fn view(&self) -> RunView {
        let run = &self.run;
        // The state is read first, so that a run which reads as finished has all its games in the report.
        let state = self.state();
        match self.single_pairing() {
            Some(pairing) => {
                let tournament = self.only_pairing.map(|_| run.id.clone());
                RunView::Match(MatchView { state, tournament, report: run.report(pairing) }.into())
            }
            None => {
                let gauntlet = run.config.terms.schedule.gauntlet();
                RunView::Tournament(TournamentView { state, gauntlet, report: run.standings() }.into())
            }
        }
    }

    fn state(&self) -> RunState {
        let run = &self.run;
        let standing = run.standing.borrow();
        let series = &standing.results.pairings[self.pairings()];
        let status = match self.only_pairing {
            Some(pairing) if run.has_ended(&standing, pairing) => MatchStatus::Finished,
            _ => standing.status,
        };
        let is_running = status == MatchStatus::Running;
        let mut usage = Usage::default();
        for pairing in self.pairings() {
            for side in Entrant::BOTH {
                usage += run.usage(pairing, side);
            }
        }

        let mut state = RunState {
            id: self.id().clone(),
            kind: run.config.kind,
            status,
            created: run.created.to_string(),
            planned_games: series.iter().map(|series| series.planned_games()).sum(),
            played_games: series.iter().map(|series| series.tally.games()).sum(),
            usage,
            deadline: run.config.deadline(),
            tries: run.config.terms.task.tries(),
            // The pairings of a tournament share the seed.
            seed: run.config.shown_seed(standing.status),
            waiting_for: Vec::new(),
            playing: Vec::new(),
            measuring: None,
            error: standing.error.clone(),
            stopped: standing.stopped.clone().filter(|_| status == MatchStatus::Stopped),
            complete: status == MatchStatus::Finished,
            budget: run.config.budget(),
            likely_cost_usd: None,
        };
        if is_running {
            state.playing = self.unfinished(&standing);
            state.waiting_for = self.absent_agents(&standing, &state.playing);
            state.measuring = standing.measuring.as_ref().and_then(|run| run.as_measurement());
            state.likely_cost_usd = self.likely_cost(&standing, &state);
        }
        state
    }

    /// The games that are in play, or that stand still while the run is stopped.
    pub fn unfinished_games(&self) -> Vec<GameId> {
        let standing = self.run.standing.borrow();
        if standing.status == MatchStatus::Finished { Vec::new() } else { self.unfinished(&standing) }
    }

    fn unfinished(&self, standing: &RunProgress) -> Vec<GameId> {
        let is_own = |fixture: &Fixture| self.pairings().contains(&fixture.pairing);
        if standing.is_played_here && standing.status == MatchStatus::Running {
            let tables = standing.tables.iter().filter(|(fixture, _)| is_own(fixture));
            return tables.map(|(_, table)| table.snapshot().id.clone()).collect();
        }
        let begun = standing
            .games
            .iter()
            .filter(|(fixture, _)| is_own(fixture) && standing.results.awaits(**fixture));
        begun.map(|(_, id)| id.clone()).collect()
    }

    /// The names of the agents that the run waits for. Only the process that plays a run knows its agents' slots. Any
    /// other goes by the games in play.
    fn absent_agents(&self, standing: &RunProgress, playing: &[GameId]) -> Vec<String> {
        let run = &self.run;
        if !run.config.has_outsider() || !standing.is_played_here && !playing.is_empty() {
            return Vec::new();
        }
        let open = self.pairings().filter(|&pairing| !run.has_ended(standing, pairing));
        let mut absent: Vec<_> = open.flat_map(|pairing| run.agents_in(pairing)).collect();
        absent.retain(|&agent| standing.slots.is_absent(agent));
        absent.sort_unstable();
        absent.dedup();
        absent.into_iter().map(|agent| run.names[agent].clone()).collect()
    }

    /// What the run is likely to have cost when it ends, in dollars. A game in play counts as half of one.
    fn likely_cost(&self, standing: &RunProgress, state: &RunState) -> Option<f64> {
        let spent = state.usage.cost_usd.filter(|&spent| spent > 0.0 && state.played_games > 0)?;
        let played = f64::from(state.played_games) + state.playing.len() as f64 / 2.0;
        let planned = state.planned_games as f64;
        let likely: Option<f64> =
            self.pairings().map(|pairing| self.run.format.likely_games(pairing, &standing.results)).sum();
        Some(spent * (likely.unwrap_or(planned).min(planned) / played).max(1.0))
    }

    /// The run's terms and players for a reader, each as a label and a text. The seed is secret until the end.
    pub fn terms(&self) -> Vec<(String, String)> {
        let config = &self.run.config;
        let game = &config.terms.game;
        let given = config.terms.fields();
        let mut terms = Vec::new();
        for term in Terms::declared(config.kind) {
            let text = match (term.name, given.get(term.name)) {
                ("seed", _) if config.shown_seed(self.run.status()).is_none() => {
                    "Secret while it is played".into()
                }
                ("book", _) if config.book.is_some() => "From a file".into(),
                ("book", _) if !game.variant().is_standard() && game.book() != BuiltInBook::Generated => {
                    "None: the starts of Chess960".into()
                }
                ("clock", _) if let Some(clock) = config.terms.task.clock => clock.to_string(),
                ("tries", _)
                    if config.has(SeatKind::plays_at_board)
                        && !config.players.iter().any(players::has_tries) =>
                {
                    continue;
                }
                (_, Some(value)) => term.in_words(value),
                (name, None) if ALWAYS_SHOWN.contains(&name) => term.in_words(&json!(term.usual)),
                _ => continue,
            };
            terms.push((term.label.to_owned(), text));
        }

        let versions = self.run.versions();
        for (player, name) in self.run.names.iter().enumerate() {
            let takes_part =
                |pairing: usize| self.run.pairings[pairing].lineup.players().any(|own| own == player);
            if self.pairings().any(takes_part) {
                terms.push((name.clone(), self.run.identity(&versions, player).to_string()));
            }
        }
        terms
    }

    /// The scored games of a single pairing, in the order of the schedule.
    pub fn results(&self) -> Vec<(Round, GameId, Outcome)> {
        let Some(pairing) = self.single_pairing() else { return Vec::new() };
        let RunProgress { results, games, .. } = &*self.run.standing.borrow();
        let with_game = |(&round, outcome): (&Round, &Outcome)| {
            Some((round, games.get(&Fixture { pairing, round })?.clone(), outcome.clone()))
        };
        results.pairings[pairing].outcomes.iter().filter_map(with_game).collect()
    }

    /// The estimate after so many games, at about `most` points along the way.
    pub fn history(&self, most: usize) -> Vec<(u32, Estimate)> {
        self.path(most, Tally::estimate)
    }

    /// A sequential test's log-likelihood ratio after so many games, at about `most` points along the way.
    pub fn llr_path(&self, most: usize) -> Vec<(u32, f64)> {
        let sprt = self.run.config.terms.extent.sprt;
        sprt.map(|terms| self.path(most, |tally| tally.sprt(terms).llr)).unwrap_or_default()
    }

    fn path<T>(&self, most: usize, measure: impl Fn(&Tally) -> T) -> Vec<(u32, T)> {
        let results = self.results();
        let stride = 2 * results.len().div_ceil(2 * most).max(1);
        let mut tally = Tally::on(self.run.config.course().unwrap_or_default());
        let after = |games: &[(Round, GameId, Outcome)]| {
            for (round, _, outcome) in games {
                tally.add(round.pair, outcome);
            }
            (tally.games(), measure(&tally))
        };
        results.chunks(stride).map(after).collect()
    }
}

impl RunProgress {
    /// The games of a pairing that were begun, and may yet end.
    fn unfinished_in(&self, pairing: usize) -> u32 {
        if self.status == MatchStatus::Finished {
            return 0;
        }
        let first = |pairing| Fixture { pairing, round: Round::numbered(1) };
        let begun = self.games.range(first(pairing)..first(pairing + 1));
        begun.filter(|(fixture, _)| self.results.awaits(**fixture)).count() as u32
    }
}

impl Run {
    fn usage(&self, pairing: usize, side: Entrant) -> Usage {
        Usage { questions: 0, ..self.account.spending(entry_of(pairing, side)).usage }
    }

    pub fn report(&self, pairing: usize) -> Report {
        let standing = self.standing.borrow();
        let tally =
            standing.results.pairings[pairing].tally.clone().with_unfinished(standing.unfinished_in(pairing));
        let mut report = tally.report(self.names_in(pairing), self.config.terms.extent.sprt);
        for side in Entrant::BOTH {
            report.conduct[side].usage = self.usage(pairing, side);
        }

        let has_agent =
            self.agents_in(pairing).into_iter().any(|player| self.config.kind_of(player).is_agent());
        Report {
            identities: Some(self.identities_in(&standing.versions, pairing)),
            aids: has_agent.then(|| self.config.terms.task.aids()),
            ..report
        }
    }

    pub(super) fn standings(&self) -> TournamentReport {
        let pairing_report = |pairing: usize| PairingReport {
            id: Some(self.pairings[pairing].id.clone()),
            report: self.report(pairing),
        };
        let pairings = (0..self.pairings.len()).map(pairing_report).collect();

        let standing = self.standing.borrow();
        let course = self.config.course();
        let anchor_of = |identity: &Identity| standing.scales.anchor_of(identity, course?);
        let mut field = PlayerField::on(course);
        for (player, name) in self.names.iter().enumerate() {
            let identity = self.identity(&standing.versions, player);
            // A rung that is being rated is a player like any other.
            let anchor = anchor_of(&identity).filter(|_| self.config.kind != RunKind::Rating);
            field.enter(name, name, Some(identity.to_string()), anchor);
        }

        for (pairing, series) in standing.results.pairings.iter().enumerate() {
            let Lineup { player, rival } = series.lineup;
            if let Some(rival) = rival.player() {
                field.add_tally(Both { a: player, b: rival }, &series.tally);
            }
            for outcome in series.outcomes.values() {
                let Some(rung) = outcome.rung else { continue };
                let name = rung.spec().to_string();
                let anchor = outcome.rung_rating(course.unwrap_or_default()).map(|anchor| (rung, anchor));
                let b = field.enter(&format!("rung {rung}"), &name, Some(name.clone()), anchor);
                field.add_game(Both { a: player, b }, outcome);
            }
            for player in series.lineup.players() {
                field.add_unfinished(player, standing.unfinished_in(pairing));
            }
        }

        let mut standings = field.rank(RatingOrigin::Ladder);
        standings.retain(|row| row.rung.is_none() || self.config.kind != RunKind::Rating);
        TournamentReport { standings, pairings }
    }
}
