//! One run: its answer, its boards, its games and its terms.

use game::Round;
use lab_wire::{
    Entrant, Estimate, ExtentTerms, Input, MatchStatus, MatchView, Neighbours, Ranked, RunState, RunView,
    Score, Section, Term, ways_to_connect,
};
use leptos::prelude::*;
use wire::{ErrorCode, GameId, Summary};

use super::{
    each, facts,
    field::{self, FormError},
    forms::RefusedForm,
    person,
    plot::{llr_plot, plot},
    standings, words,
};
use crate::viewer::{listed_board, mock_label, words::sentence};

pub const KEY: &str = "key";

/// All that changes while the run is played.
pub struct LiveRun {
    pub view: RunView,
    pub boards: Vec<Summary>,
    /// A match's estimate after so many games, at points along the way.
    pub history: Vec<(u32, Estimate)>,
    /// A sequential test's log-likelihood ratio after so many games.
    pub llr_path: Vec<(u32, f64)>,
    /// A match's latest games, newest first.
    pub games: Vec<ListedGame>,
    pub terms: Vec<(String, String)>,
    /// The players who are rated near the person, if this run is a person's rating.
    pub neighbours: Neighbours,
}

pub struct ListedGame {
    pub round: Round,
    pub id: GameId,
    pub score: Score,
    pub rung: Option<game::Rung>,
    /// A description of the puzzle, if the game was one.
    pub puzzle: Option<String>,
    pub ending: String,
}

/// What this reader may do with the run.
pub struct Controls {
    /// Each agent's name and key.
    pub agents: Vec<(String, String)>,
    /// Each person's name and key.
    pub people: Vec<(String, String)>,
    pub stop_key: Option<String>,
    /// Whether the reader must type the stop key.
    pub needs_key: bool,
    pub api: String,
    /// Whether the run could be given more games.
    pub can_grow: bool,
    /// The reader's last stop or resumption, if it was refused.
    pub refused: Option<RefusedForm>,
}

pub fn page(standing: LiveRun, controls: Controls) -> AnyView {
    let Controls { agents, people, stop_key, needs_key, api, can_grow, refused } = controls;
    let state = standing.view.state().clone();
    let id = &state.id;
    let tournament = if let RunView::Match(view) = &standing.view { view.tournament.clone() } else { None };

    let invitation = |(name, key): (String, String)| {
        let way = |(label, command)| view! { <dt>{label}</dt> <dd><code>{command}</code></dd> };
        view! {
            <section class="card connect while-running">
                <h3>"Connect " <bdi>{name}</bdi></h3>
                <dl>{each(ways_to_connect(&api, id, &key), way)}</dl>
            </section>
        }
    };

    let fault = refused.as_ref().map(fault);
    let is_running = state.status == MatchStatus::Running;
    // The forms that stop and resume each have a key field, and only the form on show is marked as at fault.
    let key_field = |is_on_show: bool| {
        let input = view! { <input type="password" name=KEY required autocomplete="off" /> }.into_any();
        needs_key
            .then(|| field::labelled("Stop key", KEY, input, fault.as_ref().filter(|_| is_on_show)))
            .into_any()
    };
    let key_note = match stop_key {
        Some(key) => view! { "To stop or resume it from another browser, keep its stop key: " <code>{key}</code> }.into_any(),
        None => needs_key.then_some("Whoever started it was shown its stop key. The server's operator can also stop or resume it, with the runs command.").into_any(),
    };

    view! {
        <div class="match">
            <div class="title">
                <h2><bdi>{words::title(&standing.view)}</bdi></h2>
                {tournament.as_ref().map(|id| view! { <a class="button" href=format!("/matches/{id}")>{if state.kind == lab_wire::RunKind::Rating { "All its players" } else { "Its tournament" }}</a> })}
                <a class="button" href=format!("/matches/{id}/pgn") download>"Download PGN"</a>
                <form class="while-running" method="post" action=format!("/matches/{id}/stop")>{key_field(is_running)} <button class="danger">"Stop match"</button></form>
            </div>
            {field::general_fault(fault.as_ref())}
            {tournament.is_none().then(|| resumption(&state, can_grow, refused.as_ref(), key_field(!is_running)))}
            {each(people, |(name, key)| person::seat(&state, name, key))}
            {each(agents, invitation)}
            {live(standing)}
            <p class="muted unless-finished">{key_note}</p>
        </div>
    }
    .into_any()
}

fn fault(RefusedForm { typed, refusal }: &RefusedForm) -> FormError {
    if matches!(refusal.code, ErrorCode::WrongToken | ErrorCode::TokenRequired) && typed.get(KEY).is_some() {
        return FormError::at(KEY, &refusal.error);
    }
    let terms = ExtentTerms::declared();
    let sent: Vec<_> = terms.iter().map(|term| term.name).filter(|name| typed.get(name).is_some()).collect();
    FormError::read(&refusal.error, &sent, &terms)
}

/// The form that goes on with a run that has stopped, or extends one that has finished.
fn resumption(
    state: &RunState,
    can_grow: bool,
    refused: Option<&RefusedForm>,
    key_field: AnyView,
) -> AnyView {
    let is_offered = |term: &Term| {
        let is_budget = matches!(term.input, Input::Dollars);
        term.is_main && if is_budget { state.budget.is_some() || state.usage.requests > 0 } else { can_grow }
    };
    let terms =
        ExtentTerms::declared().into_iter().filter_map(|term| term.in_kind(state.kind)).filter(is_offered);

    let input = |term: Term| {
        let is_unspent = |budget: &f64| state.usage.cost_usd.is_some_and(|spent| spent < *budget);
        let budget = match term.input {
            Input::Dollars => state.budget.filter(is_unspent).map(|budget| budget.to_string()),
            _ => None,
        };
        let value = refused.and_then(|refused| refused.typed.get(term.name)).or(budget).unwrap_or_default();
        field::of_term(&term.usually("as it was"), value, refused.map(fault).as_ref())
    };
    view! {
        <form class="card resumption once-ended" class:fixed=!can_grow method="post" action=format!("/matches/{}/resume", state.id) aria-label="Go on with this run">
            {each(terms, input)}
            {key_field}
            <button class="primary once-stopped">"Resume"</button>
            <button class="once-finished">"Play more"</button>
        </form>
    }
    .into_any()
}

pub fn live(LiveRun { view, boards, history, llr_path, games, terms, neighbours }: LiveRun) -> AnyView {
    let state = view.state();
    let (is_mock, details, results) = match &view {
        RunView::Match(run) => {
            let llr = run.report.sprt.as_ref().and_then(|sprt| llr_plot(&llr_path, sprt));
            let plot = plot(&history, state.kind == lab_wire::RunKind::Rating);
            let results = run
                .report
                .puzzles
                .is_none()
                .then(|| view! { <section class="card" aria-label="Elo">{plot} {llr}</section> })
                .into_any();
            let lines = [neighbours.facts(), words::facts(&run.report)].concat();
            (run.report.mock, (state.played_games > 0).then(|| facts(lines)), results)
        }
        RunView::Tournament(run) => {
            let own_rating = |row: &Ranked| {
                let pairing =
                    run.report.pairings.iter().find(|pairing| pairing.report.players.a == row.player)?;
                Some(format!("/matches/{}", pairing.id.as_ref().filter(|_| run.report.is_of_ratings())?))
            };
            let sections = Section::of_standings(&run.report.standings, run.report.is_of_ratings());
            let tables = standings::tables(&sections, &own_rating);
            let crosstable = (!run.report.is_of_ratings()).then(|| standings::crosstable(&run.report));
            let faults = run.report.incident_facts(words::ending);
            let results = view! {
                <div class="ranking wide">{tables} {standings::legend()} {crosstable}</div>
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
            <section class="live wide" aria-label={if state.status == MatchStatus::Running { "Games in play" } else { "Unfinished games" }} hidden=boards.is_empty()><ul>{each(&boards, board)}</ul></section>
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
