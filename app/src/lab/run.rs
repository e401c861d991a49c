//! One run: its answer, its boards, its games and its terms.

use game::Round;
use lab_wire::{Entrant, Estimate, MatchStatus, MatchView, RunView, Score, ways_to_connect};
use leptos::prelude::*;
use wire::{GameId, Summary};

use super::{
    each, facts,
    plot::{llr_plot, plot},
    standings, words,
};
use crate::viewer::{listed_board, mock_label, words::sentence};

const SHOWN_BOARDS: usize = 12;

/// All that changes while the run is played.
pub struct Standing {
    pub view: RunView,
    pub boards: Vec<Summary>,
    /// Of a match: the estimate after so many games.
    pub history: Vec<(u32, Estimate)>,
    pub llr_path: Vec<(u32, f64)>,
    /// Of a match: the latest, newest first.
    pub games: Vec<ListedGame>,
    pub terms: Vec<(String, String)>,
}

pub struct ListedGame {
    pub round: Round,
    pub id: GameId,
    pub score: Score,
    pub rung: Option<game::Rung>,
    /// Which it was, in words.
    pub puzzle: Option<String>,
    pub ending: String,
}

/// What this reader may do.
pub struct Keys {
    /// Each agent's name and key.
    pub agents: Vec<(String, String)>,
    pub stop: Option<String>,
    /// The access token stands in for the stop key.
    pub is_trusted: bool,
    pub api: String,
}

pub fn page(standing: Standing, Keys { agents, stop, is_trusted, api }: Keys) -> AnyView {
    let (id, budget) = (standing.view.state().id.clone(), standing.view.state().budget);
    let tournament = if let RunView::Match(view) = &standing.view { view.tournament.clone() } else { None };
    let invitation = |(name, key): (String, String)| {
        let way = |(label, command)| view! { <dt>{label}</dt> <dd><code>{command}</code></dd> };
        view! {
            <section class="card connect while-running">
                <h3>"Connect " <bdi>{name}</bdi></h3>
                <dl>{each(ways_to_connect(&api, &id, &key), way)}</dl>
            </section>
        }
    };
    let needs_key = !is_trusted && stop.is_none();
    let key_field = || {
        needs_key.then(|| view! { <input type="password" name="key" aria-label="Stop key" placeholder="Stop key" required autocomplete="off" /> })
    };
    let key_note = match stop {
        Some(key) => view! { "To stop or resume it from another browser, keep its stop key: " <code>{key}</code> }.into_any(),
        None => needs_key.then_some("Whoever started it was shown its stop key. The server's operator can also stop it, with the runs command.").into_any(),
    };
    view! {
        <div class="match">
            <div class="title">
                <h2><bdi>{words::title(&standing.view)}</bdi></h2>
                {tournament.as_ref().map(|id| view! { <a class="button" href=format!("/matches/{id}")>"Its tournament"</a> })}
                <a class="button" href=format!("/matches/{id}/pgn") download>"Download PGN"</a>
                <form class="while-running" method="post" action=format!("/matches/{id}/stop")>{key_field()} <button class="danger">"Stop match"</button></form>
                {tournament.is_none().then(|| view! {
                    <form class="once-stopped" method="post" action=format!("/matches/{id}/resume")>
                        {key_field()}
                        {budget.map(|budget| view! { <input name="budget" aria-label="Budget, dollars" title="Budget, dollars" value=budget.to_string() inputmode="decimal" size="6" /> })}
                        <button>"Resume"</button>
                    </form>
                })}
            </div>
            {each(agents, invitation)}
            {live(standing)}
            <p class="muted unless-finished">{key_note}</p>
        </div>
    }
    .into_any()
}

pub fn live(Standing { view, boards, history, llr_path, games, terms }: Standing) -> AnyView {
    let state = view.state();
    let (is_mock, details, results) = match &view {
        RunView::Match(run) => {
            let llr = run.report.sprt.as_ref().and_then(|sprt| llr_plot(&llr_path, sprt));
            let plot = plot(&history, run.report.players.b == lab_wire::LADDER);
            let results = run
                .report
                .puzzles
                .is_none()
                .then(|| view! { <section class="card" aria-label="Elo">{plot} {llr}</section> })
                .into_any();
            (run.report.mock, (state.played_games > 0).then(|| facts(words::facts(&run.report))), results)
        }
        RunView::Tournament(run) => {
            let tables = standings::tables(&run.report.standings, None, &|_| None);
            let faults = run.report.incident_facts(words::ending);
            let results = view! {
                <div class="ranking wide">{tables} {standings::legend()} {standings::crosstable(&run.report)}</div>
                {(!faults.is_empty()).then(|| view! { <section class="card wide"><h3>"Engines' forfeits"</h3> {facts(faults)}</section> })}
            };
            (run.report.standings.iter().any(|ranked| ranked.mock), None, results.into_any())
        }
    };
    let board =
        |game: &Summary| view! { <li><a href=format!("/games/{}", game.id)>{listed_board(game)}</a></li> };
    let refresh = (state.status != MatchStatus::Finished).then(|| format!("/matches/{}/standing", state.id));
    let games = if let RunView::Match(run) = &view { game_list(run, games) } else { None };
    view! {
        <div class="standing-of-match" data-refresh=refresh data-slow={state.status == MatchStatus::Stopped} data-status=state.status.as_str()>
            <section class="card score" class:wide={!matches!(&view, RunView::Match(run) if run.report.puzzles.is_none())} aria-label="Result">
                <p class="answer"><bdi>{words::answer(&view)}</bdi> {is_mock.then(mock_label)}</p>
                <p class="muted progress">{words::progress(state)}</p>
                {(state.status == MatchStatus::Running).then(|| view! { <progress aria-label="Games played" value=state.played_games max=state.planned_games></progress> })}
                <p class="muted">{words::why_it_ended(&view)}</p>
                <p class="form-error">{state.error.as_deref().map(sentence)}</p>
                {details}
            </section>
            {results}
            <section class="live wide" aria-label="Games in play" hidden=boards.is_empty()><ul>{each(boards.iter().take(SHOWN_BOARDS), board)}</ul></section>
            <section class="card wide"><h3>"Terms"</h3> {facts(terms)}</section>
            {games}
        </div>
    }
    .into_any()
}

fn game_list(run: &MatchView, games: Vec<ListedGame>) -> Option<AnyView> {
    let earlier = (run.state.played_games as usize).saturating_sub(games.len());
    let row = |ListedGame { round, id, score, rung, puzzle, ending }| {
        let against = rung.map(|rung| format!(" against rung {rung}")).unwrap_or_default();
        let (title, about) = match puzzle {
            Some(puzzle) => (format!("Puzzle {}", round.pair), puzzle),
            None => (
                format!("Game {round}"),
                format!("{} with {}{against}", words::verb(score), Entrant::A.color(round)),
            ),
        };
        view! {
            <tr>
                <td><a href=format!("/games/{id}")>{title}</a></td>
                <td>{about}</td>
                <td>{words::ending(&ending)}</td>
            </tr>
        }
    };
    (!games.is_empty()).then(|| {
        view! {
            <section class="archive wide" aria-label="Games">
                <table class="card">
                    <thead><tr><th>"Round"</th><th><bdi>{run.report.puzzles.as_ref().map_or(run.report.players.a.clone(), |_| "Which".into())}</bdi></th><th>"Ending"</th></tr></thead>
                    <tbody>{each(games, row)}</tbody>
                </table>
                <p class="muted">{(earlier > 0).then(|| format!("And {earlier} earlier games, which the PGN holds."))}</p>
            </section>
        }
        .into_any()
    })
}
