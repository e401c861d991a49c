//! The groups of inputs in the start form.

use crate::viewer::NamedPlayers;
use game::{Engine, Hint, Level, Rung, SeatKind, color_name};
use leptos::prelude::*;
use shakmaty::Color;
use wire::SeatChoice;

use super::{
    Inputs,
    jev_fields::JevFields,
    request::{NAMED, hint_input},
};

/// It often leaves a piece hanging, so a casual player can beat it.
const USUAL_RUNG: u8 = 4;

fn difficulty(rung: Rung) -> &'static str {
    match rung.get() {
        0 => "random",
        1..=3 => "very easy",
        4..=6 => "easy",
        7..=9 => "medium",
        10..=12 => "hard",
        _ => "very hard",
    }
}

#[component]
pub fn SeatRow(inputs: Inputs, color: Color, kind: RwSignal<SeatKind>) -> impl IntoView {
    let label =
        |kind: SeatKind| if kind == SeatKind::WebUser { "Web user (you)".into() } else { kind.label() };
    let named = expect_context::<NamedPlayers>().0.into_iter().map(|name| (format!("{NAMED}{name}"), name));
    let kinds = SeatChoice::ALL
        .iter()
        .map(|choice| (choice.to_string(), label(choice.kind())))
        .chain(named)
        .collect();
    let select = move |detail: &str, all, usual: &dyn ToString| {
        inputs.select(format!("{color}_{detail}"), format!("{}'s {detail}", color_name(color)), all, usual)
    };
    let selects = move || match kind.get() {
        SeatKind::ENGINE => {
            let engines = Engine::ALL.iter().map(|engine| (engine.to_string(), engine.label().into()));
            let levels = Level::RANGE.map(|level| (level.to_string(), format!("Level {level}")));
            vec![
                select("engine", engines.collect(), &Engine::default()),
                select("level", levels.collect(), &Level::DEFAULT),
            ]
        }
        _ => Vec::new(),
    };
    let rung = move || {
        let rungs = Rung::all().map(|rung| (rung.to_string(), format!("Rung {rung}, {}", difficulty(rung))));
        (kind.get() == SeatKind::SPARRING).then(|| select("rung", rungs.collect(), &USUAL_RUNG))
    };
    view! {
        <div class="seat">
            <label for=format!("{color}-kind")>{color_name(color)}</label>
            <select
                id=format!("{color}-kind")
                name=color.to_string()
                on:change=move |event| kind.set(SeatKind::named(&event_target_value(&event)))
            >
                {inputs.options(&color.to_string(), kinds, &kind.get_untracked())}
            </select>
            {selects}
            {rung}
            <Show when=move || kind.get() == SeatKind::JEV><JevFields inputs color /></Show>
        </div>
    }
}

#[component]
pub fn HintLimits(inputs: Inputs) -> impl IntoView {
    let field =
        |hint: Hint| inputs.number(&hint.to_string(), &hint_input(hint), &i64::from(hint.default_limit()));
    view! {
        <fieldset class="hint-limits">
            <legend>"Hints for each agent (-1 is unlimited)"</legend>
            {Vec::from(Hint::ALL.map(field))}
        </fieldset>
    }
}
