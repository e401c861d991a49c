//! One line on where things stand, and the same for screen readers.

use leptos::prelude::*;

use crate::{
    game::{SeatKind, color_name},
    viewer::{session::Session, words},
    wire::Head,
};

#[component]
pub fn StatusLine(session: Session) -> impl IntoView {
    let status = Memo::new(move |_| {
        session
            .read(|head| describe(session, head))
            .unwrap_or(("No game yet".into(), "choose the players and start".into()))
    });
    let announcement = Memo::new(move |_| {
        session.read(|head| head.progress.last_move.as_ref().map(words::spoken)).flatten()
    });
    let result = move || {
        session
            .read(|head| words::score(head.progress.status, head.progress.winner))
            .filter(|score| !score.is_empty())
    };
    Effect::new(move || {
        let lead = if session.turn().is_some() && session.turn() == session.own_side() {
            "Your move".into()
        } else {
            status.get().0
        };
        document().set_title(&format!("{lead} · {}", words::PRODUCT));
    });

    view! {
        <div class="status" class:over=move || session.read(|head| head.progress.game_over) == Some(true)>
            <p role="status">
                {move || result().map(|score| view! { <span class="result">{score}</span> })}
                <span>
                    <strong>{move || status.get().0}</strong>
                    {move || Some(status.get().1).filter(|detail| !detail.is_empty()).map(|detail| format!(" — {detail}"))}
                </span>
            </p>
            <div role="alert">
                {move || session.notice.get().map(|notice| view! { <p class="notice" class:error=notice.is_error>{notice.text}</p> })}
            </div>
            <p class="unseen" aria-live="polite" aria-atomic="true">{announcement}</p>
        </div>
    }
}

/// The headline, and what follows its dash.
fn describe(session: Session, head: &Head) -> (String, String) {
    let progress = &head.progress;
    if progress.game_over {
        return (words::outcome(progress.status, progress.winner), String::new());
    }
    let turn = progress.turn.color();
    let ours = session.seats.get()[turn];
    let detail = match head.fixed.roster.players[turn] {
        _ if session.trial().is_some() => "you are looking at a move that was not played",
        _ if session.preview.get().is_some() => "you are looking at an earlier position",
        _ if progress.engine_error.is_some() => "the engine has failed; the server keeps trying",
        _ if progress.paused => "paused",
        SeatKind::Engine | SeatKind::Uci => "the engine is thinking",
        SeatKind::Sparring => "the sparring partner is thinking",
        SeatKind::Jev => "Jev is thinking",
        SeatKind::ApiUser | SeatKind::ApiTrainee => "waiting for a move from the API",
        SeatKind::Centaur if session.suggestion.read().is_some() && ours => {
            "accept the suggestion, or play your own move"
        }
        SeatKind::Centaur if ours => "waiting for a suggestion from the API",
        SeatKind::WebUser if ours => "your move",
        SeatKind::Centaur | SeatKind::WebUser => "waiting for their move",
    };
    let check = if progress.in_check { "check; " } else { "" };
    (format!("{} to move", color_name(turn)), format!("{check}{detail}"))
}
