//! What is shown of a match: to anyone, to its agents, and in its PGN.

use std::sync::Arc;

use app::{
    game::{
        Round,
        pgn::{self, Format, Include},
    },
    wire::{ApiError, ErrorCode, GameId, Patience, Side, Snapshot},
};
use serde::Serialize;
use stats::Estimate;
use utoipa::ToSchema;

use super::{Contest, MatchStatus, Standing};
use crate::{
    hall::Hall,
    lab::{Entrant, MatchId, Outcome, Report, Tally, report},
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MatchView {
    pub id: MatchId,
    pub status: MatchStatus,
    /// As `2026-08-08T14:03:27Z`.
    pub created: String,
    /// The most games that it will have.
    pub planned_games: usize,
    /// The seconds and the tries that an agent has for each move.
    pub deadline: u64,
    pub tries: u32,
    /// Null until the end.
    pub seed: Option<u64>,
    /// The agents that have yet to ask for a game.
    pub waiting_for: Vec<String>,
    /// The games in play.
    pub playing: Vec<GameId>,
    /// What is holding the match up. The server keeps trying.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub report: Report,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Next {
    /// Play this game under `/api/games/{id}`, with `token` as the Bearer token.
    Seat { game: GameId, color: Side, token: String, deadline: u64, tries: u32 },
    /// The match is over.
    Done { done: bool, report: Box<Report> },
    /// The time ran out: ask again.
    NotYet { done: bool },
}

impl Contest {
    pub fn view(&self) -> MatchView {
        let (report, standing) = (self.report(), self.standing.borrow());
        let is_running = standing.status == MatchStatus::Running;
        let absent = Entrant::BOTH.into_iter().filter(|&entrant| is_running && !standing.present[entrant]);
        MatchView {
            id: self.id.clone(),
            status: standing.status,
            created: self.created.to_string(),
            planned_games: self.terms.schedule().count(),
            deadline: self.terms.deadline,
            tries: self.terms.tries,
            seed: (!is_running).then_some(self.terms.seed),
            waiting_for: absent.map(|entrant| report.players[entrant].clone()).collect(),
            playing: standing.tables.values().map(|table| table.snapshot().id.clone()).collect(),
            error: standing.error.clone(),
            report,
        }
    }

    pub(crate) fn boards(&self) -> Vec<Arc<Snapshot>> {
        self.standing.borrow().tables.values().map(|table| table.snapshot()).collect()
    }

    /// The games that count, in the order of the schedule.
    pub fn results(&self) -> Vec<(Round, GameId, Outcome)> {
        let games = &self.standing.borrow().games;
        games
            .iter()
            .filter_map(|(&round, game)| Some((round, game.id.clone(), game.outcome.clone()?)))
            .collect()
    }

    /// The estimate after so many games, at about `most` points along the way.
    pub(crate) fn history(&self, most: usize) -> Vec<(u32, Estimate)> {
        let (results, mut tally) = (self.results(), Tally::default());
        let stride = 2 * results.len().div_ceil(2 * most).max(1);
        let after = |games: &[(Round, GameId, Outcome)]| {
            games.iter().for_each(|(round, _, outcome)| tally.add(round.pair, outcome));
            (tally.games(), tally.estimate())
        };
        results.chunks(stride).map(after).collect()
    }

    /// `None` until the game has been scored.
    pub async fn pgn(&self, hall: &Hall, round: Round) -> Result<Option<String>, ApiError> {
        let Some(game) = self.standing.borrow().games.get(&round).cloned() else { return Ok(None) };
        let Some(outcome) = game.outcome else { return Ok(None) };
        let (snapshot, tags) =
            (hall.lobby.find(&game.id).await?.snapshot(), report::tags(&self.terms, round, &outcome));
        Ok(snapshot
            .game
            .finished()
            .map(|finished| pgn::write_with_tags(finished, Include::All, Format::Standard, tags) + "\n"))
    }

    /// The agent's game once it has one, or the end. Asking again changes nothing, and wins no time.
    pub(crate) async fn next(
        &self,
        hall: &Hall,
        key: Option<&str>,
        patience: Patience,
    ) -> Result<Next, ApiError> {
        let not_a_player = || ErrorCode::WrongToken.saying("the stop key has no seat; send an agent's key");
        let entrant = self.holder(key)?.entrant().ok_or_else(not_a_player)?;
        self.standing.send_if_modified(|standing| !std::mem::replace(&mut standing.present[entrant], true));
        let seat = |standing: &Standing| {
            let snapshots = standing.tables.iter().map(|(&round, table)| (round, table.snapshot()));
            snapshots
                .filter(|(_, snapshot)| !snapshot.game.is_over())
                .map(|(round, snapshot)| (round, snapshot.id.clone()))
                .next()
        };
        let has_news =
            self.until(|standing| standing.status != MatchStatus::Running || seat(standing).is_some());
        hall.switchboard.admit()?.wait_for(tokio::time::timeout(patience.timeout(), has_news)).await;
        if self.status() != MatchStatus::Running {
            self.standing.send_modify(|standing| standing.owed_result[entrant] = false);
            return Ok(Next::Done { done: true, report: self.report().into() });
        }
        Ok(seat(&self.standing.borrow()).map_or(Next::NotYet { done: false }, |(round, game)| Next::Seat {
            game,
            color: entrant.color(round).into(),
            token: key.unwrap_or_default().into(),
            deadline: self.terms.deadline,
            tries: self.terms.tries,
        }))
    }
}

/// What to tell whoever runs an agent. `api` is the server's address, as `http://127.0.0.1:5003`.
pub fn ways_to_connect(api: &str, id: &MatchId, key: &str) -> [(&'static str, String); 4] {
    [
        ("Example agent", format!("python3 examples/random_agent.py {api} {id} {key}")),
        ("Script", format!("chess.py --url {api} next {id} --token {key}")),
        ("MCP", format!("next_match_game at {api}/mcp, with match {id} and token {key}")),
        ("REST", format!("curl -H 'Authorization: Bearer {key}' {api}/api/matches/{id}/next")),
    ]
}
