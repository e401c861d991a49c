//! The inputs of a Jev seat.

use jev::{PerSignal, Pipeline, Preset, presets::SEARCH_BUDGET};
use leptos::prelude::*;
use shakmaty::Color;

use super::fields::number_field;
use crate::{
    game::color_name,
    viewer::{
        panels::jev::{Slide, preset_options, sliders, stand_ins},
        scope::{Scope, Scoped},
    },
};

const SWITCHES: [(&str, &str); 3] = [
    ("search_hints", "Show the judge the search's scores"),
    ("capture_evidence", "Show the judge what could be captured"),
    ("audit_signals", "Audit every candidate"),
];

#[component]
pub fn JevFields(color: Color) -> impl IntoView {
    let (side, chosen) = (color_name(color), RwSignal::new(Preset::default()));
    let preset = Memo::new(move |_| chosen.get());
    let changed = Scoped::<Option<PerSignal>>::new(Scope::new(move || preset.get()));
    let weights = Memo::new(move |_| changed.get().unwrap_or(preset.get().recipe().weights()));
    let on_slide = Callback::new(move |Slide { signal, weight, .. }| {
        let mut weights = weights.get();
        weights[signal] = Some(weight);
        changed.set(Some(weights));
    });
    let numbers = [
        ("Depth", "search.depth", "The preset's".into(), "1"),
        ("Search time, ms", "search.budget_ms", SEARCH_BUDGET.as_millis().to_string(), "1"),
        ("Band", "search.band", "The preset's".into(), "any"),
        ("Least confidence", "judge.min_confidence", "0".into(), "any"),
    ];
    let numbers = numbers.map(|(label, name, placeholder, step)| {
        number_field(label, &format!("{color}_{name}"), placeholder, step)
    });
    let switch = move |(name, label)| view! { <label class="check"><input type="checkbox" name=format!("{color}_judge.{name}") /> {label}</label> };
    view! {
        <select
            name=format!("{color}_strategy")
            aria-label=format!("{side}'s preset")
            on:change=move |event| chosen.set(event_target_value(&event).parse().unwrap_or_default())
        >
            {preset_options(preset)}
        </select>
        {stand_ins(preset)}
        <details>
            <summary>{format!("{side}'s weights and options")}</summary>
            {sliders(color, preset, weights, on_slide)}
            <div class="pairs">{Vec::from(numbers)}</div>
            <Show when=move || preset.get().recipe().pipeline != Pipeline::CodeOnly><div>{Vec::from(SWITCHES.map(switch))}</div></Show>
        </details>
    }
}
