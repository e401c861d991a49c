//! The groups of inputs in the start form.

use leptos::prelude::*;
use shakmaty::Color;

use super::{Inputs, jev_fields::JevFields, request::hint_input};
use crate::game::{Engine, Hint, Level, Rung, SeatKind, color_name};

#[component]
pub fn SeatRow(inputs: Inputs, color: Color, kind: RwSignal<SeatKind>) -> impl IntoView {
    let label = |kind: SeatKind| match kind {
        SeatKind::WebUser => "Web user (you)",
        other => other.label(),
    };
    let kinds = SeatKind::offered().map(|kind| (kind.to_string(), label(kind).into())).collect();
    let select = move |detail: &str, all, usual: &dyn ToString| {
        inputs.select(format!("{color}_{detail}"), format!("{}'s {detail}", color_name(color)), all, usual)
    };
    let selects = move || match kind.get() {
        SeatKind::Engine => {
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
        let rungs = Rung::all().map(|rung| (rung.to_string(), format!("Rung {rung} of {}", Rung::TOP)));
        (kind.get() == SeatKind::Sparring).then(|| select("rung", rungs.collect(), &Rung::default()))
    };
    view! {
        <div class="seat">
            <label for=format!("{color}-kind")>{color_name(color)}</label>
            <select
                id=format!("{color}-kind")
                name=color.to_string()
                on:change=move |event| kind.set(event_target_value(&event).parse().unwrap_or(SeatKind::WebUser))
            >
                {inputs.options(&color.to_string(), kinds, &kind.get_untracked())}
            </select>
            {selects}
            {rung}
            <Show when=move || kind.get() == SeatKind::Jev><JevFields inputs color /></Show>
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
