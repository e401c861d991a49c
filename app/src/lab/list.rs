//! All runs, beside the forms that start one.

use lab_wire::{Basis, MatchList, RunView};
use leptos::prelude::*;

use super::{
    each,
    forms::{self, PlayerChoices, Returned},
    words,
};
use crate::viewer::mock_label;

pub fn page(runs: MatchList, is_newest: bool, returned: Option<Returned>, offer: &PlayerChoices) -> AnyView {
    let older = runs.next_before.clone();
    view! {
        <section class="archive" aria-labelledby="matches">
            <h2 id="matches">"Matches"</h2>
            {table(runs, is_newest)}
            <nav class="paging" aria-label="Pages of matches">
                {(!is_newest).then(|| view! { <a class="button" href="/matches">"Newest"</a> })}
                {older.map(|before| view! { <a class="button" href=format!("/matches?before={before}")>"Older"</a> })}
            </nav>
        </section>
        <div class="aside">{forms::all(offer, returned)}</div>
    }
    .into_any()
}

pub fn table(MatchList { matches, tournaments, .. }: MatchList, is_newest: bool) -> AnyView {
    let matches = matches.into_iter().map(|view| RunView::Match(view.into()));
    let mut runs: Vec<_> =
        matches.chain(tournaments.into_iter().map(|view| RunView::Tournament(view.into()))).collect();
    runs.sort_by(|one, other| other.state().created.cmp(&one.state().created));

    let content = if runs.is_empty() {
        view! { <p class="muted">"No match has been played here."</p> }.into_any()
    } else {
        view! {
            <table class="card runs">
                <thead><tr><th>"Run"</th><th>"Result"</th><th class="minor">"Played"</th></tr></thead>
                <tbody>{each(&runs, row)}</tbody>
            </table>
        }
        .into_any()
    };
    view! { <div data-refresh=is_newest.then_some("/matches/list")>{content}</div> }.into_any()
}

fn row(run: &RunView) -> AnyView {
    let state = run.state();
    let (is_mock, elo) = match run {
        RunView::Match(view) => {
            let shows_elo =
                matches!(view.report.basis, Basis::Pairs | Basis::Games) && state.played_games > 0;
            (view.report.mock, shows_elo.then(|| view.report.elo()))
        }
        RunView::Tournament(view) => (view.report.standings.iter().any(|ranked| ranked.mock), None),
    };
    view! {
        <tr>
            <td><a href=format!("/matches/{}", state.id)><bdi>{words::title(run)}</bdi></a> " " {is_mock.then(mock_label)} <small>{format!("{:.10}, {}", state.created, state.status)}</small></td>
            <td><bdi>{words::answer(run)}</bdi> <small>{elo}</small></td>
            <td class="minor">{words::count(state)}</td>
        </tr>
    }
    .into_any()
}
