//! All games: those in progress as small boards, then the archive.

use std::time::Duration;

use leptos::{either::Either, prelude::*, task::spawn_local};
use shakmaty::Color;

use super::play::YOU_AGAINST_AN_ENGINE;
use crate::{
    game::Status,
    viewer::{
        actions::Receipt,
        board::MiniBoard,
        browser::{fetch, on_mount},
        panels::{Invitations, StartForm, Venue, mock_label},
        session::Shown,
        words,
    },
    wire::{Archive, ArchiveQuery, GameId, Sides, StatusFilter, Summary},
};

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

#[component]
pub fn GamesPage(live: Archive, archive: Archive, query: ArchiveQuery) -> impl IntoView {
    view! {
        <main class="games">
            <LiveGames live />
            <NewGame />
            <section class="archive" aria-labelledby="archive">
                <h2 id="archive">"Archive"</h2>
                {filters(&query)}
                {table(archive.games)}
                <nav class="paging" aria-label="Archive pages">
                    {query.before.is_some().then(|| page_link(&query, None, "Newest"))}
                    {archive.next_before.map(|before| page_link(&query, Some(before), "Older"))}
                </nav>
            </section>
        </main>
    }
}

#[component]
fn LiveGames(live: Archive) -> impl IntoView {
    let live = RwSignal::new(live);
    let refresh = move || {
        if !document().hidden() {
            spawn_local(
                async move { fetch("/game/live").await.into_iter().for_each(|latest| live.set(latest)) },
            );
        }
    };
    on_mount(move || set_interval(refresh, REFRESH_INTERVAL));
    let card = move |id: GameId| {
        let href = format!("/games/{id}");
        let game = Memo::new(move |_| live.read().games.iter().find(|game| game.id == id).cloned());
        let contents = move || game.read().as_ref().map(listed_board);
        view! { <li><a href=href>{contents}</a></li> }
    };
    let ids = move || live.read().games.iter().map(|game| game.id.clone()).collect::<Vec<_>>();

    view! {
        <section class="live" aria-labelledby="live">
            <h2 id="live">"In progress"</h2>
            <ul><For each=ids key=Clone::clone children=card /></ul>
            <Show when=move || live.read().games.is_empty()><p class="muted">"No game is in progress."</p></Show>
            <Show when=move || live.read().next_before.is_some()>
                <a href=format!("/games?status={}#archive", Status::InProgress)>"All games in progress"</a>
            </Show>
        </section>
    }
}

#[component]
fn NewGame() -> impl IntoView {
    let invitations = RwSignal::new(None);
    let started = move |Receipt { id, tokens, .. }: Receipt| match id {
        Some(id) if tokens.is_empty() => drop(window().location().assign(&format!("/games/{id}"))),
        id => invitations.set(id.map(|id| (id, tokens))),
    };
    view! {
        <section class="new-game" aria-labelledby="new-game">
            <h2 id="new-game">"New game"</h2>
            <div class="card">
                <StartForm venue=Venue::Beside kinds=YOU_AGAINST_AN_ENGINE machines=Sides::default() on_start=started />
                {move || invitations.get().map(|(id, tokens)| view! { <Invitations id tokens /> })}
            </div>
        </section>
    }
}

/// A game in progress, between its players' names.
pub fn listed_board(game: &Summary) -> impl IntoView + use<> {
    let shown = Shown::at(&game.fen, game.last_uci.as_deref());
    view! { {player(game, Color::Black)} <MiniBoard shown /> {player(game, Color::White)} }
}

fn player(game: &Summary, color: Color) -> impl IntoView + use<> {
    let roster = &game.roster;
    let level = words::strength(roster, color);
    let is_mock = game.mock && roster.strategies[color].is_some();
    view! {
        <span class="listed-player" data-color=color.to_string()>
            <span class="swatch"></span>
            <bdi>{roster.title(color).to_owned()}</bdi>
            <small>{level}</small>
            {is_mock.then(mock_label)}
        </span>
    }
}

fn filters(query: &ArchiveQuery) -> impl IntoView + use<> {
    let chosen = query.status.unwrap_or(StatusFilter::Finished);
    let statuses = Status::ALL
        .iter()
        .filter(|&&status| status != Status::NotStarted)
        .map(|&status| StatusFilter::Is(status));
    let option = |filter: StatusFilter| {
        let label = words::sentence(&words::plain(&filter.to_string()));
        view! { <option value=filter.to_string() selected={filter == chosen}>{label}</option> }
    };
    view! {
        <form class="filters" action="/games#archive" aria-label="Filter the archive">
            <label>"Player" <input type="search" name="player" placeholder="Name, type or engine" value=query.player.clone() /></label>
            <label>"Status" <select name="status">{[StatusFilter::Finished].into_iter().chain(statuses).map(option).collect_view()}</select></label>
            <button>"Filter"</button>
        </form>
    }
}

fn table(games: Vec<Summary>) -> impl IntoView {
    if games.is_empty() {
        return Either::Left(view! { <p class="muted">"No game matches."</p> });
    }
    let row = |game: Summary| {
        let started = game.created.get(..16).map(|minute| minute.replace('T', " "));
        view! {
            <tr>
                <td>{player(&game, Color::White)}</td>
                <td>{player(&game, Color::Black)}</td>
                <td>
                    <a href=format!("/games/{}", game.id)>
                        <b>{words::score(game.status, game.winner)}</b> " " {words::outcome(game.status, game.winner)}
                    </a>
                </td>
                <td class="minor">{game.plies.div_ceil(2)}</td>
                <td class="minor">{started}</td>
            </tr>
        }
    };
    Either::Right(view! {
        <table class="card">
            <thead><tr><th>"White"</th><th>"Black"</th><th>"Result"</th><th class="minor">"Moves"</th><th class="minor">"Started (UTC)"</th></tr></thead>
            <tbody>{games.into_iter().map(row).collect_view()}</tbody>
        </table>
    })
}

fn page_link(query: &ArchiveQuery, before: Option<GameId>, label: &'static str) -> impl IntoView + use<> {
    let pairs = [
        ("player", query.player.clone()),
        ("status", query.status.map(|status| status.to_string())),
        ("limit", query.limit.map(|limit| limit.to_string())),
        ("before", before.map(|id| id.to_string())),
    ];
    let given = pairs.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let search = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    view! { <a class="button" href=format!("/games?{search}#archive")>{label}</a> }
}
