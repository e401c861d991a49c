//! The table of past games, its filters and its pages.

use game::Status;
use leptos::prelude::*;
use shakmaty::Color;
use wire::{GameId, Lists, Search, StatusFilter, Summary};

use super::games::player;
use crate::viewer::words;

#[component]
pub fn ArchiveSection(lists: RwSignal<Lists>, search: Search) -> impl IntoView {
    let filters = filters(&search);
    let is_newest = search.before.is_none();
    let address = move |before: Option<&GameId>| {
        let search = Search { before: before.map(ToString::to_string), ..search.clone() };
        format!("/games?{}#archive", search.query_string())
    };
    let newest = address(None);
    let ids = move || lists.read().archive.games.iter().map(|game| game.id.clone()).collect::<Vec<_>>();
    let is_empty = move || lists.read().archive.games.is_empty();
    // A row outlasts each refresh, and so does the focus on its link.
    let row = move |id: GameId| {
        let game = Memo::new(move |_| lists.read().archive.games.iter().find(|game| game.id == id).cloned());
        view! { <tr>{move || game.read().as_ref().map(cells)}</tr> }
    };

    view! {
        <section class="archive" aria-labelledby="archive">
            <h2 id="archive">"Archive"</h2>
            {filters}
            <p class="muted" hidden=move || !is_empty()>"No game matches."</p>
            <table class="card" hidden=is_empty>
                <thead><tr><th>"White"</th><th>"Black"</th><th>"Result"</th><th class="minor">"Moves"</th><th class="minor">"Started (UTC)"</th></tr></thead>
                <tbody><For each=ids key=Clone::clone children=row /></tbody>
            </table>
            <nav class="paging" aria-label="Archive pages">
                <a class="button" href=newest hidden=is_newest>"Newest"</a>
                <a
                    class="button"
                    href=move || address(lists.read().archive.next_before.as_ref())
                    hidden=move || lists.read().archive.next_before.is_none()
                >
                    "Older"
                </a>
            </nav>
        </section>
    }
}

fn filters(search: &Search) -> impl IntoView + use<> {
    let statuses = Status::ALL.iter().filter(|&&status| status != Status::NotStarted);
    let choices = [(StatusFilter::Finished, "Finished")]
        .into_iter()
        .chain(statuses.map(|&status| (StatusFilter::Is(status), words::status(status))));
    let option = |(filter, label): (StatusFilter, &'static str)| {
        let value = filter.to_string();
        let selected = search.status.as_ref().is_some_and(|chosen| chosen.eq_ignore_ascii_case(&value));
        view! { <option value=value selected=selected>{label}</option> }
    };
    view! {
        <form class="filters" action="/games#archive" aria-label="Filter the archive">
            <label>"Player" <input type="search" name="player" placeholder="Any part of a name" value=search.player.clone() /></label>
            <label>"Status" <select name="status"><option value="">"Any"</option> {choices.map(option).collect_view()}</select></label>
            <label class="check"><input type="checkbox" name="with_matches" checked=search.with_matches.is_some() /> "Include games of matches"</label>
            <button>"Filter"</button>
        </form>
    }
}

fn cells(game: &Summary) -> impl IntoView + use<> {
    view! {
        <td>{player(game, Color::White)}</td>
        <td>{player(game, Color::Black)}</td>
        <td>
            <a href=format!("/games/{}", game.id)>
                <b>{words::score(game.status, game.winner)}</b> " " {words::outcome(game.status, game.winner)}
            </a>
            <small class="date">{words::minute(&game.created)} " UTC"</small>
            <small class="opening">{game.opening.as_ref().map(ToString::to_string).unwrap_or_default()}</small>
        </td>
        <td class="minor">{game.plies.div_ceil(2).to_string()}</td>
        <td class="minor">{words::minute(&game.created)}</td>
    }
}
