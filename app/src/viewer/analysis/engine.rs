//! Stockfish's best lines for the position on the board.

use std::time::Duration;

use leptos::prelude::*;
use shakmaty::Position;
use web_sys::{Event, EventSource, MessageEvent};
use wire::study::EngineNews;

use super::Study;
use crate::viewer::{
    browser::{listen, on_mount},
    feed::Link,
    network::{RETRY_AFTER, parse},
    scope::{Scope, Scoped},
    words,
};

const LINES: usize = 3;
/// How long to wait for a line before saying that the engines are busy. A free engine has one by then.
const PATIENCE: Duration = Duration::from_secs(2);
const BUSY: &str =
    "Waiting for an engine. Other analysis boards may be using them all, each for up to 15 seconds.";

#[derive(Clone, Copy)]
pub struct AnalysisEngine {
    is_on: RwSignal<bool>,
    pub news: Memo<EngineNews>,
}

/// The stream of the engine's lines. Dropping it closes the stream, which stops the search.
struct Stream(EventSource);

impl Drop for Stream {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl AnalysisEngine {
    /// Follows the engine's search of the position on the board. `is_wanted` is false while its lines would be
    /// in the way.
    pub fn new(study: Study, link: RwSignal<Link>, is_wanted: Memo<bool>) -> Self {
        let is_on = RwSignal::new(true);
        let is_seen = RwSignal::new(false);
        let retries = RwSignal::new(0);
        on_mount(move || {
            is_seen.set(!document().hidden());
            listen(&document(), "visibilitychange", move |_: Event| is_seen.set(!document().hidden()));
        });

        let address = Memo::new(move |_| {
            (is_on.get() && is_wanted.get()).then(|| study.url("/analysis/lines", usize::MAX))
        });
        let heard = Scoped::<EngineNews>::new(Scope::new(move || address.get()));
        Effect::new(move |before: Option<Option<Stream>>| {
            drop(before);
            retries.track();
            let url = address.get().filter(|_| is_seen.get() && !untrack(|| heard.get().is_last))?;
            let events = EventSource::new(&url).ok()?;
            let source = events.clone();
            listen(&events, "message", move |message: MessageEvent| {
                let news: EngineNews =
                    message.data().as_string().and_then(|json| parse(&json).ok()).unwrap_or_default();
                if news.is_last {
                    source.close();
                }
                link.set(Link::Streaming);
                if address.get_untracked().as_ref() == Some(&url) {
                    heard.set(news);
                }
            });
            let source = events.clone();
            listen(&events, "error", move |_: Event| {
                source.close();
                link.set(Link::Offline);
                set_timeout(move || *retries.write() += 1, RETRY_AFTER);
            });
            Some(Stream(events))
        });
        Self { is_on, news: Memo::new(move |_| heard.get()) }
    }
}

#[component]
pub fn EngineLines(study: Study, engine: AnalysisEngine) -> impl IntoView {
    let AnalysisEngine { is_on, news } = engine;
    let state = move || {
        let position = study.shown.get().position;
        let EngineNews { depth, is_last, .. } = news.get();
        match depth {
            _ if position.is_checkmate() => "Checkmate".into(),
            _ if position.is_stalemate() => "Stalemate".into(),
            0 if is_on.get() && !is_last => "waiting…".into(),
            0 => String::new(),
            _ => format!("depth {depth}{}", if is_last { "" } else { "…" }),
        }
    };
    let is_late = Scoped::<bool>::new(study.place);
    Effect::new(move || {
        let place = study.place.current();
        set_timeout(move || is_late.set(is_late.get() || study.place.current() == place), PATIENCE);
    });
    let remark = Memo::new(move |_| {
        let EngineNews { depth, is_last, refusal, .. } = news.get();
        let is_waiting = is_on.get() && depth == 0 && !is_last && is_late.get();
        refusal.map(|refusal| words::sentence(&refusal)).or(is_waiting.then(|| BUSY.into()))
    });
    // A row belongs to a place in the list, so that a line keeps the focus as it deepens.
    let row = move |place: usize| {
        let line = Memo::new(move |_| news.read().lines.get(place).cloned());
        view! {
            <button class="line" class:absent=move || line.read().is_none() on:click=move |_| _ = line.get().map(|line| study.play_uci(&line.uci))>
                <b>{Signal::derive(move || line.get().and_then(|line| words::reading(&line.score)).unwrap_or_default())}</b>
                <span>{Signal::derive(move || line.get().map(|line| line.text).unwrap_or_default())}</span>
            </button>
        }
    };
    view! {
        <section class="engine" aria-label="Stockfish's lines">
            <div class="engine-head">
                <label class="check"><input type="checkbox" checked prop:checked=move || is_on.get() on:change=move |event| is_on.set(event_target_checked(&event)) /> "Stockfish"</label>
                <span class="muted">{Signal::derive(state)}</span>
            </div>
            <p class="muted" hidden=move || remark.read().is_none()>{Signal::derive(move || remark.get().unwrap_or_default())}</p>
            {(0..LINES).map(row).collect_view()}
        </section>
    }
}
