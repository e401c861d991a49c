//! Why Jev played what it played, and the controls that steer it.

mod candidates;
mod plan;
mod steering;

use game::{Dollars, SeatKind, Usage, color_name};
use jev::{Judgement, PositionRead};
use leptos::prelude::*;
use shakmaty::Color;
pub(super) use steering::{Slide, preset_options, sliders, stand_ins};

use super::remark;
use crate::viewer::{
    network::{ServerAnswer, ServerQuestion, keep_asking, parse},
    session::Session,
    words,
};

pub fn mock_label() -> impl IntoView {
    view! { <span class="mock" title="An imitation stood in for the model; its numbers mean nothing">"mock"</span> }
}

#[component]
pub fn JevPanel(session: Session) -> impl IntoView {
    let is_veiled = move || session.read(|head| head.fixed.private) == Some(true) && session.in_progress();
    let question = Memo::new(move |_| {
        let upto = session.trial().map_or(session.looking_at(), |(ply, _)| ply);
        let scene = session.feed.scene.read();
        let scene = scene.as_ref().filter(|_| !is_veiled())?;
        let mut log = scene.move_log.iter().take(upto).map(|recorded| &recorded.entry);
        let ply = log.rfind(|entry| entry.by == SeatKind::JEV)?.ply;
        let url = format!("/game/judgement?game={}&from={ply}", scene.head.fixed.id);
        Some(ServerQuestion { url, token: None, version: scene.head.undos.into() })
    });
    let answer = keep_asking(question);

    // In fast play, the account of the move before still beats an empty panel.
    let account = Memo::new(move |_| {
        let asked = question.get()?;
        let ServerAnswer { question, body } = answer.get()?;
        let (game, ply) = question.url.rsplit_once('=')?;
        let ply: usize =
            ply.parse().ok().filter(|_| asked.url.starts_with(game) && asked.version == question.version)?;
        let color = session.feed.scene.read().as_ref()?.move_log.get(ply - 1)?.entry.color.color();
        Some((ply, color, parse::<Judgement>(&body.ok()?).ok()?))
    });
    let waiting = move || {
        if is_veiled() {
            "This game is private: Jev's reasons show once it is over."
        } else if question.read().is_some()
            && answer.read().as_ref().is_some_and(|answer| answer.body.is_err())
        {
            "The server did not answer. Jev's reasons will show once it does."
        } else {
            "Jev's reasons will appear here after each of its moves."
        }
    };

    view! {
        <div class="judgement" tabindex="0" role="group" aria-label="The move and its candidates">
            {move || account.get().map(|account| explain(session, account))}
            <p class="empty" hidden=move || account.read().is_some()>{Signal::derive(move || waiting().to_owned())}</p>
        </div>
        {steering::seat(session, Color::White)}
        {steering::seat(session, Color::Black)}
    }
}

fn explain(session: Session, (ply, color, judgement): (usize, Color, Judgement)) -> impl IntoView + use<> {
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
    let errors = judgement.errors.iter().map(|error| remark("fault", "Error", words::jev_note(error)));
    let notes: Vec<_> =
        errors.chain(judgement.notes.iter().map(|note| remark("", "Note", words::jev_note(note)))).collect();
    let facts = [
        ("Jev's read", judgement.read.map(read_in_words)),
        ("Weights in force", Some(weights.join(" · "))),
        ("This move", cost),
    ];
    let facts: Vec<_> =
        facts.into_iter().filter_map(|(label, text)| Some(remark("", label, text?))).collect();

    view! {
        <h2>{format!("{} played {chosen}", color_name(color))} {judgement.mock.then(mock_label)}</h2>
        <p class="muted">{maker}</p>
        {judgement.plan.as_ref().map(|plan| plan::block(plan, judgement.depth))}
        {notes}
        {candidates::list(session, ply, &judgement)}
        {facts}
    }
}

fn read_in_words(PositionRead { standing, phase, plan }: PositionRead) -> String {
    let standing = standing.map(|standing| match standing {
        jev::Standing::Equal => "the game is level".into(),
        side => words::sentence(&format!("{side} stands better")),
    });
    let aim = plan.map(|aim| format!("aim: {}", words::plain(aim.as_str())));
    let phase = phase.map(|phase| phase.to_string());
    [standing, phase, aim].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn spending(usage: Usage) -> String {
    format!(
        "{} questions, {} tokens, {:.5}",
        usage.questions,
        usage.input_tokens + usage.output_tokens,
        Dollars(usage.cost_usd)
    )
}
