//! The analysis board. Its tree lives in the browser; the server only answers questions about positions.

mod moves;
mod study;

use game::{Opening, Variant};
use leptos::prelude::*;
use moves::{Edits, MoveTree, Steps};
use shakmaty::{Color, Position};
use study::Study;
pub use study::StudyStart;

use super::{
    board::{Board, BoardState, Hand, Source},
    browser::on_mount,
    feed::Link,
    network::{Question, keep_asking},
    words,
};

#[component]
pub fn AnalysisPage(start: StudyStart, link: RwSignal<Link>) -> impl IntoView {
    let study = Study::new(start);
    let source = board(study);
    let hand = Hand::new(source);
    on_mount(move || {
        link.set(Link::Streaming);
        document().set_title(&format!("Analysis · {}", words::PRODUCT));
    });
    view! {
        <div class="stage studying" class:exercising=move || study.exercise.get().is_some()>
            <main class="play analysis">
                <Board source hand />
                <div class="panel">
                    {heading(study)}
                    <Steps study hand />
                    <MoveTree study />
                    <Edits study hand />
                </div>
            </main>
        </div>
    }
}

fn board(study: Study) -> Source {
    let state = Memo::new(move |_| {
        let here = study.at.get();
        let can_move = study.exercise.get().is_none_or(|from| from == here);
        BoardState {
            own_side: can_move.then(|| study.shown.read().position.turn()),
            can_move,
            hides_last_arrow: true,
            ..BoardState::default()
        }
    });
    Source {
        shown: study.shown,
        bottom: Memo::new(move |_| Color::from_white(!study.is_flipped.get())),
        state,
        turn: study.place,
        subject: study.subject,
        on_move: Callback::new(move |played| study.play(&[played])),
    }
}

/// Who played, and the opening's name, which gives way to a notice.
fn heading(study: Study) -> impl IntoView {
    let question = Memo::new(move |_| {
        Some(Question {
            url: study.url("/analysis/opening", Opening::LONGEST_PLIES),
            token: None,
            version: 0,
        })
    });
    let opening = keep_asking(question);
    let title = move || {
        let tree = study.tree.read();
        let names = tree.tag("White").zip(tree.tag("Black")).filter(|&names| names != ("?", "?"));
        names.map_or("Analysis".into(), |(white, black)| format!("{white} – {black}"))
    };
    let detail = move || match study.notice.get() {
        Some(notice) => notice.text,
        None if !Variant::of(&study.shown.read().position).is_standard() => "Chess960".into(),
        None => opening.get().and_then(|answer| answer.body.ok()).unwrap_or_default(),
    };
    let spoken = move || study.tree.read().move_text(study.at.get(), true);
    view! {
        <div class="heading" class:error=move || study.notice.get().is_some()>
            <h2><bdi>{Signal::derive(title)}</bdi></h2>
            <p class="opening" role="status">{Signal::derive(detail)}</p>
            <p class="unseen" aria-live="polite" aria-atomic="true">{Signal::derive(spoken)}</p>
        </div>
    }
}
