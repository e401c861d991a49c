//! The analysis board. Its tree lives in the browser; the server only answers questions about positions.

mod answers;
mod asking;
mod draft;
mod drawings;
mod editor;
mod engine;
mod exchange;
mod keeping;
mod moves;
mod people;
mod study;

use answers::KeptAnswers;
use asking::{Asking, Exercise};
use editor::Editor;
use engine::{AnalysisEngine, EngineLines};
use exchange::Exchange;
use game::{Opening, Variant};
use leptos::prelude::*;
use moves::{Edits, MoveTree, Steps};
use people::People;
use shakmaty::{Color, Position};
use study::Study;
pub use study::StudyStart;

use super::{
    board::{Board, BoardSource, BoardState, Hand, Shown},
    browser::on_mount,
    feed::Link,
    network::{ServerQuestion, keep_asking},
    panels::{bar_of, gauge},
    words,
};

#[component]
pub fn AnalysisPage(start: StudyStart, link: RwSignal<Link>) -> impl IntoView {
    let back_to_game = match &start.game {
        Some(id) if start.is_exercise => Some(format!("/games/{id}#ply={}", start.ply + 1)),
        _ => None,
    };
    let next = if start.is_exercise { start.next_exercise.clone() } else { None };
    let has_answers_to_come = next.is_some();

    let study = Study::new(start);
    let is_editing = RwSignal::new(false);
    let storage = expect_context();
    let wants_advice = Memo::new(move |_| study.exercise.get().is_none() && !is_editing.get());
    let engine = AnalysisEngine::new(study, link, wants_advice);
    let answers = KeptAnswers::new();
    let source = board(study, engine, answers);
    let hand = Hand::new(source);
    on_mount(move || {
        link.set(Link::Streaming);
        is_editing.set(editor::was_left_open(storage));
        document().set_title(&format!("Analysis · {}", words::PRODUCT));
    });

    // Until the engine has looked at a new position, the bar stays where it was.
    let eval = Memo::new(move |before: Option<&Option<_>>| {
        let news = engine.news.read();
        let latest = if study.shown.read().position.is_checkmate() {
            bar_of("#0")
        } else {
            news.lines.first().and_then(|best| bar_of(&best.score))
        };
        latest.or(before.cloned().flatten().filter(|_| !news.is_last && study.exercise.get().is_none()))
    });
    let is_stale = Memo::new(move |_| {
        engine.news.read().lines.is_empty() && !study.shown.read().position.is_checkmate()
    });
    view! {
        <div class="stage judged studying" class:spoiling=has_answers_to_come class:exercising=move || study.exercise.get().is_some() hidden=move || is_editing.get()>
            <main class="play analysis">
                {gauge(eval, is_stale, source.shown, source.bottom)}
                <Board source hand />
                <div class="panel">
                    {heading(study)}
                    <Exercise study back_to_game next />
                    <Steps study hand />
                    <EngineLines study engine />
                    <People study is_wanted=wants_advice />
                    <MoveTree study />
                    <Edits study hand />
                </div>
            </main>
            <aside class="why" aria-label="Players, import and export">
                <div class="judgement" tabindex="0" role="group" aria-label="The players' answers"><Asking study answers /></div>
                <Exchange study is_editing />
            </aside>
        </div>
        <Show when=move || is_editing.get()><Editor study is_open=is_editing /></Show>
    }
}

fn board(study: Study, engine: AnalysisEngine, answers: KeptAnswers) -> BoardSource {
    let state = Memo::new(move |_| {
        let first_move = |uci: &str| Shown::squares_of(uci.split(' ').next()?);
        let news = engine.news.read();
        let here = study.at.get();
        let lines = news
            .lines
            .iter()
            .zip(["best", "line", "line"])
            .filter_map(|(line, class)| Some((first_move(&line.uci)?, class)));
        let is_exercise = study.exercise.get().is_some();
        let latest = answers.about(&study.shown.read().position).into_iter().next().filter(|_| !is_exercise);
        let asked = latest.and_then(|(_, answer)| first_move(&answer.uci?));
        let can_move = study.exercise.get().is_none_or(|from| from == here);
        // A drawing could give the better move away.
        let drawn = if is_exercise { Vec::new() } else { drawings::of(&study.tree.read()[here].comment) };
        BoardState {
            own_side: can_move.then(|| study.shown.read().position.turn()),
            can_move,
            arrows: lines.chain(asked.map(|ends| (ends, "suggestion"))).chain(drawn).collect(),
            hides_last_arrow: true,
            ..BoardState::default()
        }
    });
    BoardSource {
        shown: study.shown,
        bottom: Memo::new(move |_| Color::from_white(!study.is_flipped.get())),
        state,
        turn: study.place,
        subject: study.subject,
        on_move: Callback::new(move |played| study.play(&[played])),
    }
}

/// The panel's heading: who played, and the opening's name, which gives way to a notice.
fn heading(study: Study) -> impl IntoView {
    let question = Memo::new(move |_| {
        Some(ServerQuestion {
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
        <div class="heading" class:error=move || study.notice.get().is_some_and(|notice| notice.is_error)>
            <h2><bdi>{Signal::derive(title)}</bdi></h2>
            <p class="opening" role="status">{Signal::derive(detail)}</p>
            <p class="unseen" aria-live="polite" aria-atomic="true">{Signal::derive(spoken)}</p>
        </div>
    }
}
