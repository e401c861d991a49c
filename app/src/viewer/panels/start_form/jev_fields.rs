//! The inputs of a Jev seat.

use game::color_name;
use jev::{PerSignal, Pipeline, Preset, Signal, presets::SEARCH_BUDGET};
use leptos::prelude::*;
use shakmaty::Color;

use super::Inputs;
use crate::viewer::{
    network::parse,
    panels::jev::{Slide, preset_options, sliders, stand_ins},
    scope::{Scope, Scoped},
};

const SWITCHES: [(&str, &str); 3] = [
    ("search_hints", "Show the judge the search's scores"),
    ("capture_evidence", "Show the judge what could be captured"),
    ("audit_signals", "Audit every candidate"),
];

#[component]
pub fn JevFields(inputs: Inputs, color: Color) -> impl IntoView {
    let initial = move |name: &str| inputs.initial(&format!("{color}_{name}"));
    let chosen = RwSignal::new(initial("strategy").and_then(|name| name.parse().ok()).unwrap_or_default());
    let side = color_name(color);
    let preset: Memo<Preset> = Memo::new(move |_| chosen.get());
    let changed = Scoped::<Option<PerSignal>>::new(Scope::new(move || preset.get()));
    let remembered = |&signal: &Signal| Some((signal, parse(&initial(&format!("weights.{signal}"))?).ok()?));
    changed.set(
        Some(Signal::ALL.iter().filter_map(remembered).collect())
            .filter(|weights| *weights != PerSignal::default()),
    );
    let weights = Memo::new(move |_| changed.get().unwrap_or(preset.get().recipe().weights()));
    let on_slide = Callback::new(move |Slide { signal, weight, .. }| {
        let mut weights = weights.get();
        weights[signal] = Some(weight);
        changed.set(Some(weights));
    });
    let numbers: [(_, _, &dyn ToString); _] = [
        ("Depth, in half-moves", "search.depth", &"The preset's"),
        ("Search time, ms", "search.budget_ms", &SEARCH_BUDGET.as_millis()),
        ("Band, 0 to 1", "search.band", &"The preset's"),
        ("Minimum confidence, 0 to 1", "judge.min_confidence", &0),
    ];
    let numbers = numbers.map(|(label, name, blank)| inputs.number(label, &format!("{color}_{name}"), blank));
    let switch = move |(name, label)| inputs.check(label, format!("{color}_judge.{name}"));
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
