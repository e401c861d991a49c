//! All games: those in progress as small boards, then the archive.

use std::time::Duration;

use game::Status;
use leptos::{html::Div, prelude::*, task::spawn_local};
use shakmaty::Color;
use wire::{GameId, Lists, Search, Summary};

use super::archive::ArchiveSection;
use crate::viewer::{
    actions::{Receipt, Venue},
    board::{MiniBoard, Shown},
    browser::{bring_into_view, on_mount, single_click, sleep},
    feed::Link,
    keyring::Keyring,
    network::fetch,
    panels::{FormValues, Invitations, LINKS_FRAGMENT, StartForm, mock_label},
    words,
};

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

#[component]
pub fn GamesPage(lists: Lists, search: Search, link: RwSignal<Link>) -> impl IntoView {
    let lists = RwSignal::new(lists);
    let address = format!("/game/lists?{}", search.query_string());
    on_mount(move || spawn_local(keep_fresh(address.clone(), lists, link)));
    view! {
        <main class="games">
            <LiveGames lists />
            <NewGame />
            <ArchiveSection lists search />
        </main>
    }
}

async fn keep_fresh(address: String, lists: RwSignal<Lists>, link: RwSignal<Link>) {
    loop {
        if !document().hidden() {
            match fetch(&address).await {
                Ok(latest) => {
                    lists.set(latest);
                    link.set(Link::Streaming);
                }
                Err(_) => link.set(Link::Offline),
            }
        }
        sleep(REFRESH_INTERVAL).await;
    }
}

#[component]
fn LiveGames(lists: RwSignal<Lists>) -> impl IntoView {
    let card = move |id: GameId| {
        let href = format!("/games/{id}");
        let game = Memo::new(move |_| lists.read().live.iter().find(|game| game.id == id).cloned());
        let contents = move || game.read().as_ref().map(listed_board);
        view! { <li><a href=href>{contents}</a></li> }
    };
    let ids = move || lists.read().live.iter().map(|game| game.id.clone()).collect::<Vec<_>>();

    view! {
        <section class="live" aria-labelledby="live">
            <h2 id="live">"In progress"</h2>
            <ul><For each=ids key=Clone::clone children=card /></ul>
            <p class="muted" hidden=move || !lists.read().live.is_empty()>"No game is in progress."</p>
            <a href=format!("/games?status={}&with_matches=on#archive", Status::InProgress) hidden=move || !lists.read().more_live>
                "All games in progress"
            </a>
        </section>
    }
}

#[component]
fn NewGame() -> impl IntoView {
    let keyring = Keyring(expect_context());
    let remembered = move || keyring.0.read_once(FormValues::remembered);
    let private_game = RwSignal::new(None::<Summary>);
    let started = move |Receipt { started, tokens, .. }: Receipt| match started {
        Some(game) if game.private => {
            keyring.add_started(&game, &tokens);
            private_game.set(Some(game));
        }
        Some(game) => drop(window().location().assign(&format!("/games/{}", game.id))),
        None => {}
    };
    // The links take the form's place, so that no stray click starts a second game.
    let form = move |initial| view! { <StartForm venue=Venue::Beside initial on_start=started /> };
    let links = move |game: Summary| {
        let card = NodeRef::<Div>::new();
        card.on_load(|card| bring_into_view(&card));
        view! {
            <div class="started" role="status" node_ref=card>
                <Invitations id=game.id players=game.roster.players />
                <button on:click=single_click(move || private_game.set(None))>"Start another game"</button>
            </div>
        }
    };
    let earlier = move || {
        let link =
            |(id, title)| view! { <li><a href=format!("/games/{id}{LINKS_FRAGMENT}")>{title}</a></li> };
        keyring.started().into_iter().map(link).collect_view()
    };
    view! {
        <div class="new-game">
            <section aria-labelledby="new-game">
                <h2 id="new-game">"New game"</h2>
                <div class="card">
                    <For each=move || private_game.read().is_none().then(remembered) key=Clone::clone children=form />
                    {move || private_game.get().map(links)}
                </div>
            </section>
            <section class="own-games" hidden=move || keyring.started().is_empty()>
                <h2>"Your private games"</h2>
                <ul class="card">{earlier}</ul>
            </section>
        </div>
    }
}

/// The small board of a game in progress, between its players' names.
pub fn listed_board(game: &Summary) -> impl IntoView + use<> {
    let shown = Shown::at(&game.fen, game.last_uci.as_deref());
    view! { {player(game, Color::Black)} <MiniBoard shown /> {player(game, Color::White)} }
}

pub(super) fn player(game: &Summary, color: Color) -> impl IntoView + use<> {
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
