//! The inputs of a Jev seat.

use jev::{Pipeline, Preset, presets::SEARCH_BUDGET};
use leptos::prelude::*;
use shakmaty::Color;

use super::fields::number_field;
use crate::{
    game::color_name,
    viewer::panels::jev::{preset_options, sliders, stand_ins},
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
    let weights = Memo::new(move |_| preset.get().recipe().weights());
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
            {sliders(color, preset, weights, Callback::new(drop))}
            <div class="pairs">{Vec::from(numbers)}</div>
            <Show when=move || preset.get().recipe().pipeline != Pipeline::CodeOnly><div>{Vec::from(SWITCHES.map(switch))}</div></Show>
        </details>
    }
}
