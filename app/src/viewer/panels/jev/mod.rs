//! Why Jev played what it played, and the controls that steer it.

mod candidates;
mod plan;
mod steering;

use jev::{Judgement, PositionRead, Usage};
use leptos::{prelude::*, task::spawn_local};
use shakmaty::Color;
pub(super) use steering::{preset_options, sliders, stand_ins};

use super::remark;
use crate::{
    game::{SeatKind, color_name},
    viewer::{browser::fetch, session::Session, words},
    wire::GameId,
};

pub fn mock_label() -> impl IntoView {
    view! { <span class="mock" title="An imitation stood in for the model; its numbers mean nothing">"mock"</span> }
}

/// One move of one game. The time tells it from a move of the same number that was taken back.
#[derive(Clone, PartialEq)]
struct Subject {
    game: GameId,
    ply: usize,
    color: Color,
    played_at: f64,
}

#[component]
pub fn JevPanel(session: Session) -> impl IntoView {
    let is_veiled =
        Memo::new(move |_| session.read(|head| head.fixed.private) == Some(true) && session.in_progress());
    let subject = Memo::new(move |_| {
        let (upto, scene) =
            (session.trial().map_or(session.looking_at(), |(ply, _)| ply), session.feed.scene.read());
        let log = scene.as_ref().filter(|_| !is_veiled.get())?.move_log.iter().take(upto);
        let entry = log.map(|recorded| &recorded.entry).rfind(|entry| entry.by == SeatKind::Jev)?;
        Some(Subject {
            game: session.id.get()?,
            ply: entry.ply,
            color: entry.color.color(),
            played_at: entry.ts,
        })
    });
    let account = follow(subject);
    let waiting = move || {
        if is_veiled.get() {
            "This game is private: Jev's reasons show once it is over."
        } else {
            "Jev's reasons will appear here after each of its moves."
        }
    };

    view! {
        <aside class="why" aria-label="Jev's judgement">
            <div class="judgement" tabindex="0" role="group" aria-label="The move and its candidates">
                {move || account.get().map(|(subject, judgement)| explain(session, &subject, judgement))}
                <Show when=move || account.read().is_none()><p class="empty">{waiting}</p></Show>
            </div>
            {steering::seat(session, Color::White)}
            {steering::seat(session, Color::Black)}
        </aside>
    }
}

/// Fetches each subject's judgement. In fast play, one that comes late still beats an empty panel.
fn follow(subject: Memo<Option<Subject>>) -> RwSignal<Option<(Subject, Judgement)>> {
    let account = RwSignal::new(None);
    let (asked, answered) = (StoredValue::new(0_u32), StoredValue::new(0));
    Effect::new(move || {
        let (subject, number) = (subject.get(), asked.get_value() + 1);
        asked.set_value(number);
        spawn_local(async move {
            let judgement = match &subject {
                Some(Subject { game, ply, .. }) => {
                    fetch(&format!("/game/judgement?game={game}&from={ply}")).await.unwrap_or_default()
                }
                None => None,
            };
            if answered.try_get_value().is_some_and(|latest| latest < number) {
                answered.set_value(number);
                account.set(subject.zip(judgement));
            }
        });
    });
    account
}

fn explain(session: Session, subject: &Subject, judgement: Judgement) -> impl IntoView + use<> {
    let chosen = judgement.chosen().map(|chosen| chosen.san.clone()).unwrap_or_default();
    let weights = judgement
        .weights
        .iter()
        .filter(|&(_, weight)| weight > 0.0)
        .map(|(signal, weight)| (signal.label(), weight));
    let weights: Vec<_> = weights
        .chain(judgement.audit_weight.map(|weight| ("Audit", weight)))
        .map(|(label, weight)| format!("{label} {weight:.2}"))
        .collect();
    let maker = format!(
        "{} · depth {} · {} ms",
        judgement.strategy.recipe().label,
        judgement.depth,
        judgement.elapsed_ms
    );
    let cost = judgement.model.as_ref().map(|model| format!("{model}: {}", spending(judgement.usage)));
    let errors = judgement.errors.iter().map(|error| remark("fault", "Error", error.clone()));
    let notes: Vec<_> =
        errors.chain(judgement.notes.iter().map(|note| remark("", "Note", note.clone()))).collect();
    let facts = [
        ("Jev's read", judgement.read.map(read_in_words)),
        ("Weights in force", Some(weights.join(" · "))),
        ("This move", cost),
    ];
    let facts: Vec<_> =
        facts.into_iter().filter_map(|(label, text)| Some(remark("", label, text?))).collect();

    view! {
        <h2>{format!("{} played {chosen}", color_name(subject.color))} {judgement.mock.then(mock_label)}</h2>
        <p class="muted">{maker}</p>
        {judgement.plan.as_ref().map(|plan| plan::block(plan, judgement.depth))}
        {notes}
        {candidates::list(session, subject.ply, &judgement)}
        {facts}
    }
}

fn read_in_words(PositionRead { standing, phase, plan }: PositionRead) -> String {
    let standing = standing.map(|standing| match standing {
        jev::Standing::Equal => "the game is level".into(),
        side => words::sentence(&format!("{side} stands better")),
    });
    let aim = plan.map(|aim| format!("aim: {}", words::plain(aim.as_str())));
    [standing, phase.map(|phase| phase.to_string()), aim]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ")
}

fn spending(usage: Usage) -> String {
    format!(
        "{} questions, {} tokens, ${:.5}",
        usage.questions,
        usage.input_tokens + usage.output_tokens,
        usage.cost_usd
    )
}
