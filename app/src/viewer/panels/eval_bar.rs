//! The eval bar and its number.

use leptos::prelude::*;
use shakmaty::Color;
use wire::{EvalBar, Quality};

use crate::viewer::session::Session;

#[component]
pub fn EvalGauge(session: Session) -> impl IntoView {
    let eval = Memo::new(move |_| {
        session.read(|head| head.eval.clone()).flatten().filter(|eval| eval.quality != Quality::Off)
    });
    let reading = Memo::new(move |_| {
        let winner = session.read(|head| head.progress.winner).flatten().map(|side| side.color());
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
            class:stale=move || session.is_looking_back()
            class:flipped=move || session.bottom.get() == Color::Black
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
