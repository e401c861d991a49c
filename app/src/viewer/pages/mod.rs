//! The frame around every page.

mod archive;
mod games;
mod lab_forms;
mod play;
mod rendered;

use games::GamesPage;
pub use games::listed_board;
use leptos::{either::EitherOf4, prelude::*};
use play::PlayPage;
use web_sys::PageTransitionEvent;

use super::{
    Boot, NamedPlayers, Page,
    analysis::AnalysisPage,
    appearance::Appearance,
    browser::{guard_double_clicks, listen, on_mount},
    feed::{Feed, Link},
    maia::Maias,
    storage::Storage,
    words,
};

/// The view of any page but the analysis board.
pub fn app(boot: Boot) -> impl IntoView {
    // No `into_any` here or below: an erased view keeps a second, async copy of its hydration in the WASM.
    frame(boot, |page, assets| {
        let link = RwSignal::new(Link::Connecting);
        match page {
            Page::Play { game, scene, sticky, quality } => {
                let feed = Feed::new(game, scene.map(|scene| *scene), assets);
                (Some(feed.link), Some(EitherOf4::A(view! { <PlayPage feed sticky quality /> })))
            }
            Page::Games { lists, search } => {
                (Some(link), Some(EitherOf4::B(view! { <GamesPage lists search link /> })))
            }
            Page::Lab { html, .. } => (Some(link), Some(EitherOf4::C(rendered::page(html, link)))),
            Page::Trouble { message } => {
                let page = view! { <main class="trouble"><p>{words::sentence(&message)}</p> <a href="/games">"See all games"</a></main> };
                (None, Some(EitherOf4::D(page)))
            }
            Page::Analysis(_) => (None, None),
        }
    })
}

pub fn analysis_app(boot: Boot) -> impl IntoView {
    frame(boot, |page, _| {
        let link = RwSignal::new(Link::Connecting);
        let Page::Analysis(start) = page else {
            return (None, None);
        };
        (Some(link), Some(view! { <AnalysisPage start link /> }))
    })
}

/// A function that takes a page and the address of the build's files, and gives the page's link to the server
/// and its view.
type Content<V> = fn(Page, String) -> (Option<RwSignal<Link>>, V);

fn frame<V: IntoView + 'static>(boot: Boot, content: Content<V>) -> impl IntoView {
    let Boot { assets, catalogue, models, named, maias, page } = boot;
    provide_context(Storage::new());
    let appearance = Appearance::new(catalogue);
    provide_context(appearance);
    provide_context(models);
    provide_context(NamedPlayers(named));
    provide_context(Maias(RwSignal::new(maias)));

    // A page that comes back from the history would show the past, with its buttons still spent.
    on_mount(|| {
        listen(&window(), "pageshow", |event: PageTransitionEvent| {
            if event.persisted() {
                window().location().reload().ok();
            }
        })
    });
    on_mount(guard_double_clicks);

    let icon = format!("{assets}/icon.svg");
    let here = |is_here: bool| is_here.then_some("page");
    let on_main = here(matches!(page, Page::Play { game: None, .. }));
    let on_games = here(matches!(page, Page::Games { .. }));
    let on_matches = here(matches!(page, Page::Lab { is_leaderboard: false, .. }));
    let on_leaderboard = here(matches!(page, Page::Lab { is_leaderboard: true, .. }));
    let on_analysis = here(matches!(page, Page::Analysis(_)));
    let (link, content) = content(page, assets);

    view! {
        <div class="app" class:glyphs=move || appearance.needs_glyphs() style=move || appearance.style()>
            <header>
                <h1><a href="/"><img src=icon alt="" width="28" height="28" /> <span>{words::PRODUCT}</span></a></h1>
                <nav aria-label="Pages">
                    <a href="/" aria-current=on_main>"Main table"</a>
                    <a href="/games" aria-current=on_games>"Games"</a>
                    <a href="/analysis" aria-current=on_analysis>"Analysis"</a>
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
