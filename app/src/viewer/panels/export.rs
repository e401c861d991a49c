//! Taking a finished game away as PGN.

use leptos::{prelude::*, task::spawn_local};
use shakmaty::Color;

use crate::viewer::{browser::copy, network::fetch_text, scope::Scoped, session::Session, words};

#[component]
pub fn Export(session: Session) -> impl IntoView {
    let transcript =
        move || format!("/game/transcript?game={}", session.id.get().as_deref().unwrap_or_default());
    let standard = move || transcript() + "&format=standard";
    let outcome = Scoped::<String>::new(session.phase);
    let copy_pgn = move |_| {
        let url = standard();
        spawn_local(async move {
            match fetch_text(&url, None).await {
                Ok(pgn) if copy(&pgn).await => outcome.set("PGN copied.".into()),
                Ok(_) => {}
                Err(refusal) => outcome.set(words::refusal(&refusal)),
            }
        });
    };
    let profile = move |color: Color| {
        let name =
            Signal::derive(move || session.read(|head| head.fixed.roster.title(color)).unwrap_or_default());
        let address = move || {
            let encoded: String = form_urlencoded::byte_serialize(name.get().as_bytes()).collect();
            Some(format!("/players/{}", encoded.replace('+', "%20")))
        };
        view! { <a href=address><bdi>{name}</bdi></a> }
    };
    view! {
        <section class="card export" id="export" aria-label="Download this game">
            <h2>"Download this game"</h2>
            <a class="button" href=transcript download aria-label="Download transcript (PGN)">"Transcript"</a>
            <p class="muted">"PGN with the chat and the reasoning"</p>
            <a class="button" href=standard download>"Standard PGN"</a>
            <p class="muted">"With evaluations and clocks, for lichess and other tools"</p>
            <a class="button" href=move || standard() + "&review=1" download>"Reviewed PGN"</a>
            <p class="muted">"With each mistake marked and explained, once Stockfish has reviewed it"</p>
            <button on:click=copy_pgn>"Copy PGN"</button>
            <p class="notice" aria-live="polite">{Signal::derive(move || outcome.get())}</p>
            <p class="profiles" hidden=move || session.read(|head| head.fixed.match_id.is_some()) == Some(true)>
                "Profiles, from all their games: " {profile(Color::White)} " · " {profile(Color::Black)}
            </p>
        </section>
    }
}
