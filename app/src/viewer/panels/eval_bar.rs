//! The eval bar and its number.

use leptos::prelude::*;
use shakmaty::{Color, Position};
use wire::{EvalBar, Quality, Side};

use crate::viewer::{board::Shown, session::Session};

/// A game's eval bar. It follows the move on the board, where a review or the game has a reading of that move.
#[component]
pub fn EvalGauge(session: Session) -> impl IntoView {
    let of_the_move = Memo::new(move |_| {
        let ply =
            Some(session.looking_at()).filter(|_| session.trial().is_none() && !session.in_progress())?;
        let reviewed = session.reviewed(ply).map(|reviewed| bar(reviewed.score_cp, reviewed.mate));
        let recorded = || {
            let scene = session.feed.scene.read();
            let logged = scene.as_ref()?.move_log.get(ply.checked_sub(1)?)?;
            bar_of(logged.hindsight.score.as_deref()?)
        };
        reviewed.or_else(|| recorded().filter(|_| session.is_looking_back()))
    });
    let eval = Memo::new(move |_| {
        let latest =
            session.read(|head| head.eval.clone()).flatten().filter(|eval| eval.quality != Quality::Off);
        of_the_move.get().or(latest)
    });
    let is_stale = Memo::new(move |_| session.is_looking_back() && of_the_move.read().is_none());
    gauge(eval, is_stale, session.shown, session.bottom)
}

fn bar(score_cp: Option<i32>, mate: Option<i64>) -> EvalBar {
    EvalBar {
        score_cp,
        mate,
        pov: Side::White,
        quality: Quality::default(),
        pending: false,
        error: None,
        source: None,
    }
}

/// The eval bar for a score that is written as `+0.34` or `#-2`.
pub fn bar_of(score: &str) -> Option<EvalBar> {
    Some(match score.strip_prefix('#') {
        Some(moves) => bar(None, Some(moves.parse().ok()?)),
        None => bar(Some(score.replace('.', "").parse().ok()?), None),
    })
}

pub fn gauge(
    eval: Memo<Option<EvalBar>>,
    is_stale: Memo<bool>,
    shown: Memo<Shown>,
    bottom: Memo<Color>,
) -> impl IntoView {
    let reading = Memo::new(move |_| {
        let winner = Some(!shown.read().position.turn()).filter(|_| !is_stale.get());
        eval.get().and_then(|eval| read(&eval, winner)).unwrap_or((0.5, "–".into()))
    });
    let by_search = move || eval.read().as_ref().is_some_and(|eval| eval.source.is_some());
    let label = move || match eval.get().and_then(|eval| eval.error) {
        Some(error) => format!("No evaluation: {error}"),
        None if by_search() => format!(
            "Evaluation for White: {}, by the built-in search, since Stockfish is missing",
            reading.get().1
        ),
        None => format!("Evaluation for White: {}", reading.get().1),
    };

    view! {
        <div
            class="eval"
            role="img"
            aria-label=label
            title=label
            class:off=move || eval.read().is_none()
            class:stale=move || is_stale.get()
            class:flipped=move || bottom.get() == Color::Black
        >
            <div class="gauge" style=move || format!("--white:{:.1}%", reading.get().0 * 100.0)></div>
            <span class="number">{Signal::derive(move || reading.get().1)}</span>
            {move || by_search().then(|| view! { <small>"built-in search"</small> })}
        </div>
    }
}

/// White's share of the bar, and the number beside it.
fn read(eval: &EvalBar, winner: Option<Color>) -> Option<(f64, String)> {
    Some(match eval.mate {
        Some(0) => winner?.fold_wb((1.0, "1–0".into()), (0.0, "0–1".into())),
        Some(moves @ 1..) => (1.0, format!("M{moves}")),
        Some(moves) => (0.0, format!("-M{}", moves.unsigned_abs())),
        None => {
            let pawns = (f64::from(eval.score_cp?) / 10.0).round() / 10.0;
            // Steep around equality, where a pawn matters most; only a mate fills the bar.
            let share = (1.0 / (1.0 + (-0.4 * pawns).exp())).clamp(0.03, 0.97);
            (share, if pawns == 0.0 { "0.0".into() } else { format!("{pawns:+.1}") })
        }
    })
}
