//! A finished game's review: asked for, under way, and then as a graph with each side's marks.

use game::color_name;
use leptos::{either::EitherOf3, prelude::*, task::spawn_local};
use shakmaty::Color;
use web_sys::{Element, MouseEvent};
use wire::{ErrorCode, Marks, Review, ReviewStage, Verdict};

use crate::viewer::{
    browser::sleep,
    network::{RETRY_AFTER, fetch},
    session::Session,
};

const REVIEW: &str = "/game/review";
const REVIEW_SO_FAR: &str = "/game/review-so-far";

#[component]
pub fn ReviewPanel(session: Session) -> impl IntoView {
    // A review that someone has made or begun shows by itself.
    Effect::watch(move || session.phase.current(), move |_, _, _| follow(session, REVIEW_SO_FAR), true);
    let begin = move |_| {
        session.review.set(Some(ReviewStage::Working(0).into()));
        follow(session, REVIEW);
    };
    let content = move || match session.review.get().as_deref() {
        None => EitherOf3::A(view! { <button on:click=begin>"Review with Stockfish"</button> }),
        Some(ReviewStage::Working(searched)) => EitherOf3::B(view! {
            <progress aria-label="Reviewing" value=searched.to_string() max={(session.plies.get() + 1).to_string()}></progress>
        }),
        Some(ReviewStage::Done(review)) => EitherOf3::C(view! {
            {graph(session, review)} {marks(Color::White, review.white)} {marks(Color::Black, review.black)}
        }),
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
            {content}
            <div class="buttons">
                <button hidden=move || session.reviewed(1).is_none() title="Or press M" on:click=move |_| session.look_at_next_mistake()>"Next mistake"</button>
                <a class="button" hidden=move || exercise().is_none() href=exercise title="Find the better move yourself">"Try again"</a>
                <a class="button" href=move || Some(address(session.looking_at(), session.bottom.get())) title="Open this position on the analysis board">"Analyse"</a>
            </div>
        </section>
    }
}

/// Asks `first`, and then follows the review until it is done or the page has another game.
fn follow(session: Session, first: &'static str) {
    let (phase, game) = (session.phase.current(), session.id.get());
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

fn marks(color: Color, marks: Marks) -> impl IntoView {
    let text = marks.game_accuracy.zip(marks.mean_loss_cp).map_or("no moves".into(), |(accuracy, loss)| {
        format!("accuracy {}%, centipawn loss {}", accuracy.round() as u32, loss.round() as u32)
    });
    view! { <p data-color=color.to_string()><span class="swatch"></span>{format!("{}: {text}", color_name(color))}</p> }
}

/// White's winning chances. One unit across is a ply.
fn graph(session: Session, review: &Review) -> impl IntoView + use<> {
    let plies = review.plies.len();
    let points = |blunders_only: bool| {
        let shown = review.plies.iter().filter(move |ply| !blunders_only || ply.verdict == Verdict::Blunder);
        shown.map(|ply| format!("{},{}", ply.ply, 100 - (ply.white_chances as u32).min(100)))
    };
    let area = format!("0,100 0,50 {} {plies},100", points(false).collect::<Vec<_>>().join(" "));
    let blunders: String = points(true).map(|point| format!("M{point}h0")).collect();
    let jump = move |click: MouseEvent| {
        let Some(frame) = event_target::<Element>(&click)
            .closest("svg")
            .ok()
            .flatten()
            .map(|svg| svg.get_bounding_client_rect())
        else {
            return;
        };
        session
            .look_at(((f64::from(click.client_x()) - frame.left()) / frame.width() * plies as f64).round()
                as usize);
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
