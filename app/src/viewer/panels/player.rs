//! One side's card: who plays it, its clock, what it has taken and its hints.

use game::{Hint, Limit, analysis::value, color_name, notation::role_name};
use leptos::prelude::*;
use shakmaty::{Color, Position, Role};
use wire::{Head, ReviewStage};

use super::mock_label;
use crate::viewer::{
    board::{Figure, Shown},
    feed::Link,
    session::Session,
    sound::Sound,
    words,
};

const LOW_TIME_MS: u64 = 20_000;

#[component]
pub fn PlayerCard(session: Session, at_bottom: bool) -> impl IntoView {
    let color = Memo::new(move |_| session.bottom.get() ^ !at_bottom);
    let to_move = move || session.turn() == Some(color.get());
    let title = Signal::derive(move || {
        session
            .read(|head| head.fixed.roster.title(color.get()).to_owned())
            .unwrap_or(color_name(color.get()).into())
    });
    let kind = Signal::derive(move || {
        session.read(|head| words::seat(&head.fixed.roster, color.get())).unwrap_or("Open seat".into())
    });
    let is_mock = Memo::new(move |_| {
        session.read(|head| head.fixed.jev[color.get()].is_some_and(|seat| seat.mock)) == Some(true)
    });
    let chip = Memo::new(move |_| match to_move() {
        true => session.read(|head| activity(head, session.now.get())),
        false => marks(session, color.get()),
    });
    let time =
        Memo::new(move |_| session.read(|head| time_left(head, color.get(), session.now.get())).flatten());

    let appearance = expect_context();
    let is_low =
        Memo::new(move |_| time.get().map(|left| (session.id.get(), color.get(), left < LOW_TIME_MS)));
    let warn = move |now: &Option<(_, Color, bool)>, before: Option<&Option<(_, _, bool)>>, _| {
        if let (Some((id, color, true)), Some(Some((earlier_id, earlier_color, false)))) = (now, before)
            && (id, color) == (earlier_id, earlier_color)
            && session.seats.get_untracked()[*color]
        {
            Sound::LowTime.play(appearance);
        }
    };
    Effect::watch(move || is_low.get(), warn, false);
    view! {
        <section
            class="player"
            class:bottom=at_bottom
            class:to-move=to_move
            data-color=move || color.get().to_string()
            aria-label=move || format!("{} player", color_name(color.get()))
        >
            <span class="swatch"></span>
            <div class="who">
                <bdi class="name" title=title>{title}</bdi>
                <span class="kind">{kind}</span>
                <span class="you" hidden=move || !session.seats.get()[color.get()] || session.plays_both_sides()>"you"</span>
                {move || is_mock.get().then(mock_label)}
            </div>
            <div class="standing">
                {move || captures(&session.shown.read(), color.get())}
                <span class="chip" hidden=move || chip.read().is_none()>{Signal::derive(move || chip.get().unwrap_or_default())}</span>
            </div>
                <div class="clock" role="timer" hidden=move || time.get().is_none() class:unknown=move || session.feed.link.get() == Link::Offline class:low=move || time.get() < Some(LOW_TIME_MS)>
                    {Signal::derive(move || time.get().map(words::clock).unwrap_or_default())}
                </div>
            {hints(session, color.into())}
        </section>
    }
}

/// How well a side has played, once the game is reviewed.
fn marks(session: Session, color: Color) -> Option<String> {
    let ReviewStage::Done(review) = &*session.review.get()? else { return None };
    let marks = color.fold_wb(review.white, review.black);
    Some(format!("{}% accuracy", marks.accuracy?.round() as u32))
}

fn activity(head: &Head, now: u64) -> String {
    let who = if head.fixed.jev[head.progress.turn.color()].is_some() { "Jev " } else { "" };
    match head.thinking_since.and_then(|since| now.checked_sub(since)) {
        _ if head.progress.engine_error.is_some() => {
            if head.fixed.roster.players[head.progress.turn.color()].answers_in_text() {
                "no answer"
            } else {
                "engine failed"
            }
            .into()
        }
        Some(millis) => format!("{who}thinking… {}.{}s", millis / 1000, millis / 100 % 10),
        None if head.progress.paused => "paused".into(),
        None => "to move".into(),
    }
}

fn time_left(head: &Head, color: Color, now: u64) -> Option<u64> {
    let clock = head.progress.clock?;
    let running = clock.running && head.progress.turn.color() == color;
    let elapsed = if running { now.saturating_sub(head.server_time) } else { 0 };
    Some(color.fold_wb(clock.white_ms, clock.black_ms)?.saturating_sub(elapsed))
}

/// What `color` has taken, and its lead in pawns.
fn captures(shown: &Shown, color: Color) -> impl IntoView + use<> {
    let board = shown.position.board();
    let counts = shown.captures[color];
    let taken = Role::ALL.into_iter().flat_map(move |role| std::iter::repeat_n(role, counts[role].into()));
    let worth = |color| {
        board
            .iter()
            .filter(|(_, piece)| piece.color == color)
            .filter_map(|(_, piece)| value(piece.role))
            .sum::<u8>()
    };
    let lead = Some(worth(color).saturating_sub(worth(!color))).filter(|&lead| lead > 0);
    let names: Vec<_> = taken.clone().map(role_name).collect();
    view! {
        <span class="captured" role="img" aria-label=format!("Captured: {}", if names.is_empty() { "nothing".into() } else { names.join(", ") })>
            {taken.map(|role| view! { <Figure piece=role.of(!color) /> }).collect_view()}
        </span>
        <span class="lead">{lead.map(|lead| format!("+{lead}"))}</span>
    }
}

/// The hints that an agent has left. A small screen has no room for them on the card, and shows them further down.
pub fn hints(session: Session, color: Signal<Color>) -> impl IntoView {
    let remaining = Memo::new(move |_| {
        let head = session.head.read();
        let head = head.as_ref().filter(|head| head.fixed.roster.players[color.get()].is_agent())?;
        Some((color.get(), Hint::ALL.map(|hint| (hint, head.phone_a_friend.remaining(color.get(), hint)))))
    });
    move || remaining.get().map(|(color, remaining)| budgets(color, remaining))
}

fn budgets(color: Color, remaining: [(Hint, Limit); 5]) -> impl IntoView {
    let budget = |(hint, left): (Hint, Limit)| {
        let count = match left {
            Limit::AtMost(count) => count.to_string(),
            Limit::Unlimited => "unlimited".into(),
        };
        view! { <li class:spent={left == Limit::AtMost(0)}>{format!("{hint}: ")} <b>{count}</b></li> }
    };
    view! { <ul class="hints" aria-label=format!("{}'s hints left", color_name(color))>{Vec::from(remaining.map(budget))}</ul> }
}
