//! The frame around every page.

mod archive;
mod games;
mod play;
mod rendered;

use games::GamesPage;
pub use games::listed_board;
use leptos::{either::EitherOf4, prelude::*};
use play::PlayPage;
use web_sys::PageTransitionEvent;

use super::{
    Boot, NamedPlayers, Page,
    appearance::Appearance,
    browser::{listen, on_mount},
    feed::{Feed, Link},
    storage::Storage,
    words,
};

#[component]
pub fn App(boot: Boot) -> impl IntoView {
    let Boot { assets, catalogue, models, named, page } = boot;
    provide_context(Storage::new());
    let appearance = Appearance::new(catalogue);
    provide_context(appearance);
    provide_context(models);
    provide_context(NamedPlayers(named));
    // A page that comes back from the history would show the past, with its buttons still spent.
    on_mount(|| {
        listen(&window(), "pageshow", |event: PageTransitionEvent| {
            if event.persisted() {
                window().location().reload().ok();
            }
        })
    });
    let icon = format!("{assets}/icon.svg");
    let here = |is_here: bool| is_here.then_some("page");
    let (on_main, on_games) =
        (here(matches!(page, Page::Play { game: None, .. })), here(matches!(page, Page::Games { .. })));
    let on_matches = here(matches!(page, Page::Lab { is_leaderboard: false, .. }));
    let on_leaderboard = here(matches!(page, Page::Lab { is_leaderboard: true, .. }));
    // No `into_any` here or below: an erased view keeps a second, async copy of its hydration in the WASM.
    let (link, content) = match page {
        Page::Play { game, scene, sticky, quality } => {
            let feed = Feed::new(game, scene.map(|scene| *scene), assets);
            (Some(feed.link), EitherOf4::A(view! { <PlayPage feed sticky quality /> }))
        }
        Page::Games { lists, search } => {
            let link = RwSignal::new(Link::Connecting);
            (Some(link), EitherOf4::B(view! { <GamesPage lists search link /> }))
        }
        Page::Lab { html, .. } => {
            let link = RwSignal::new(Link::Connecting);
            (Some(link), EitherOf4::D(rendered::page(html, link)))
        }
        Page::Trouble { message } => {
            let page = view! { <main class="trouble"><p>{words::sentence(&message)}</p> <a href="/games">"See all games"</a></main> };
            (None, EitherOf4::C(page))
        }
    };

    view! {
        <div class="app" class:glyphs=move || appearance.needs_glyphs() style=move || appearance.style()>
            <header>
                <h1><a href="/"><img src=icon alt="" width="28" height="28" /> <span>{words::PRODUCT}</span></a></h1>
                <nav aria-label="Pages">
                    <a href="/" aria-current=on_main>"Main table"</a>
                    <a href="/games" aria-current=on_games>"Games"</a>
                    <a href="/matches" aria-current=on_matches>"Matches"</a>
                    <a href="/leaderboard" aria-current=on_leaderboard>"Leaderboard"</a>
                </nav>
                {link.map(link_state)}
            </header>
            {content}
        </div>
    }
}

fn link_state(link: RwSignal<Link>) -> impl IntoView {
    let state = Memo::new(move |_| match link.get() {
        Link::Connecting => ("connecting", "Connecting"),
        Link::Streaming => ("live", "Live"),
        Link::Polling => ("polling", "Live, by polling"),
        Link::Offline => ("offline", "Offline"),
    });
    view! { <span class="link" role="status" data-link=move || state.get().0>{Signal::derive(move || state.get().1.to_owned())}</span> }
}
