//! A finished game's review: asked for, under way, and then its verdicts and its graph.

use game::color_name;
use leptos::{prelude::*, task::spawn_local};
use shakmaty::Color;
use web_sys::{Element, MouseEvent};
use wire::{ErrorCode, Review, ReviewStage, ReviewedPly, Verdict};

use super::remark;
use crate::viewer::{
    browser::sleep,
    network::{RETRY_AFTER, fetch},
    session::Session,
    words,
};

const REVIEW: &str = "/game/review";
const REVIEW_SO_FAR: &str = "/game/review-so-far";

#[component]
pub fn ReviewPanel(session: Session) -> impl IntoView {
    // A review that someone has made or begun shows by itself.
    Effect::watch(move || session.phase.current(), move |_, _, _| follow(session, REVIEW_SO_FAR), true);
    let is_done = move || session.reviewed(1).is_some();
    let is_working = move || session.review.get().is_some() && !is_done();
    // One button leads all the way, so it keeps the focus and its place.
    let press = move |_| match session.review.get() {
        None => {
            session.review.set(Some(ReviewStage::Working(0).into()));
            follow(session, REVIEW);
        }
        Some(_) => session.look_at_next_mistake(),
    };
    let label = move || match session.review.get() {
        None => "Review with Stockfish",
        Some(_) if is_working() => "Reviewing…",
        Some(_) => "Next mistake",
    };
    let searched = move || match session.review.get().as_deref() {
        Some(ReviewStage::Working(searched)) => searched.to_string(),
        _ => "0".into(),
    };
    let explanation = move || {
        let (class, label, text) = explain(session)?;
        Some(remark(class, &label, text))
    };
    let address = move |ply: usize, bottom: Color| {
        format!(
            "/analysis?game={}&ply={ply}&bottom={bottom}",
            session.id.get().as_deref().unwrap_or_default()
        )
    };
    let exercise = move || {
        let blamed = session.reviewed(session.looking_at()).filter(|ply| ply.verdict.glyph().is_some())?;
        Some(address(blamed.ply - 1, blamed.color.color()) + "&try=1")
    };
    view! {
        <section class="review" aria-label="Review">
            <div class="buttons">
                <button class="lead" aria-disabled=move || is_working().to_string() on:click=press>{Signal::derive(move || label().to_owned())}</button>
                <a class="button" class:absent=move || exercise().is_none() hidden=move || session.review.get().is_none() href=exercise title="Find the better move yourself">"Try again"</a>
                <a class="button" href=move || Some(address(session.looking_at(), session.bottom.get())) title="Open this position on the analysis board">"Analyse"</a>
            </div>
            <div class="explanation" tabindex="0" role="group" aria-label="Stockfish's verdict" aria-live="polite" hidden=move || session.review.get().is_none()>
                <progress aria-label="Reviewing" hidden=is_done value=searched max=move || (session.plies.get() + 1).to_string()></progress>
                {explanation}
            </div>
        </section>
    }
}

/// What the review says of the move on the board, or at the end of the game of each side's play. It gives a class, a
/// label and a text.
fn explain(session: Session) -> Option<(&'static str, String, String)> {
    let stage = session.review.get()?;
    let ReviewStage::Done(review) = &*stage else { return None };
    let reviewed = session.reviewed(session.looking_at()).filter(|_| session.trial().is_none());
    Some(match reviewed {
        Some(blamed) if blamed.verdict.glyph().is_some() => {
            let text = match &blamed.reason {
                Some(reason) if reason.kind.is_a_miss() => reason.text.clone(),
                Some(reason) => format!("{} Best was {}.", reason.text, blamed.best),
                None => format!("It {}. Best was {}.", words::harm(&blamed), blamed.line),
            };
            ("verdict", format!("{}, {}.", words::sentence(blamed.verdict.as_str()), blamed.san), text)
        }
        Some(ReviewedPly { verdict, san, line, .. }) if session.is_looking_back() => match verdict {
            Verdict::Best => ("", san, "is the best move.".into()),
            _ => ("", san, format!("is a good move. Stockfish prefers {line}.")),
        },
        _ => ("", "Review".into(), {
            let tallies = [Color::White, Color::Black].map(|color| tally(review, color));
            Vec::from_iter(tallies.into_iter().chain(review.overrides_in_words())).join(" ")
        }),
    })
}

/// One side's count of bad moves: "White: 2 inaccuracies, 1 blunder."
fn tally(review: &Review, color: Color) -> String {
    let own = review.plies.iter().skip(review.book_plies).filter(|ply| ply.color.color() == color);
    let kinds = [
        (Verdict::Inaccuracy, "inaccuracies"),
        (Verdict::Mistake, "mistakes"),
        (Verdict::Blunder, "blunders"),
    ];
    let counted = |(verdict, plural)| match own.clone().filter(|ply| ply.verdict == verdict).count() {
        0 => None,
        1 => Some(format!("1 {verdict}")),
        count => Some(format!("{count} {plural}")),
    };
    let counts: Vec<_> = kinds.into_iter().filter_map(counted).collect();
    format!(
        "{}: {}.",
        color_name(color),
        if counts.is_empty() { "no mistake".into() } else { counts.join(", ") }
    )
}

/// Asks `first`, and then follows the review until it is done or the page has another game.
fn follow(session: Session, first: &'static str) {
    let phase = session.phase.current();
    let game = session.id.get();
    spawn_local(async move {
        let mut path = first;
        loop {
            let url = format!("{path}?game={}", game.as_deref().unwrap_or_default());
            let fetched = fetch::<Option<ReviewStage>>(&url).await;
            match fetched {
                _ if session.phase.current() != phase => return,
                Ok(None) => return,
                Ok(Some(done @ ReviewStage::Done(_))) => return session.review.set(Some(done.into())),
                Ok(Some(working)) => {
                    session.review.set(Some(working.into()));
                    path = REVIEW;
                }
                Err(error) if error.code == ErrorCode::Unreachable => sleep(RETRY_AFTER).await,
                Err(refusal) => {
                    session.review.clear();
                    return session.complain(&refusal);
                }
            }
        }
    });
}

#[component]
pub fn ReviewGraph(session: Session) -> impl IntoView {
    let drawn = move || match session.review.get().as_deref() {
        Some(ReviewStage::Done(review)) => Some(graph(session, review)),
        _ => None,
    };
    view! { <div class="graph" hidden=move || session.review.get().is_none()>{drawn}</div> }
}

/// The graph of White's winning chances. One unit across is a ply.
fn graph(session: Session, review: &Review) -> impl IntoView + use<> {
    let plies = review.plies.len();
    let points = |blunders_only: bool| {
        let shown = review.plies.iter().filter(move |ply| !blunders_only || ply.verdict == Verdict::Blunder);
        shown.map(|ply| format!("{},{}", ply.ply, 100 - (ply.white_chances as u32).min(100)))
    };
    let area = format!("0,100 0,50 {} {plies},100", points(false).collect::<Vec<_>>().join(" "));
    let blunders: String = points(true).map(|point| format!("M{point}h0")).collect();
    let jump = move |click: MouseEvent| {
        let Ok(Some(svg)) = event_target::<Element>(&click).closest("svg") else { return };
        let frame = svg.get_bounding_client_rect();
        let fraction = (f64::from(click.client_x()) - frame.left()) / frame.width();
        session.look_at((fraction * plies as f64).round() as usize);
    };
    view! {
        <svg viewBox=format!("0 0 {} 100", plies.max(1)) preserveAspectRatio="none" role="img" aria-label="Evaluation graph" on:click=jump>
            <polygon points=area></polygon>
            <path class="middle" d=format!("M0,50H{plies}")></path>
            <path d=move || format!("M{},0V100", session.looking_at())></path>
            <path class="blunders" d=blunders></path>
        </svg>
    }
}
