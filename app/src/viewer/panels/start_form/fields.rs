//! The groups of inputs in the start form.

use leptos::{prelude::*, task::spawn_local};
use shakmaty::Color;
use web_sys::{Event, HtmlInputElement};

use super::{jev_fields::JevFields, request};
use crate::{
    game::{Engine, Hint, Level, Limit, Rung, SeatKind, color_name},
    wire::Sticky,
};

/// Each option is a value and its label.
fn options(all: impl Iterator<Item = (String, String)>, chosen: String) -> impl IntoView {
    all.map(|(value, label)| view! { <option selected={value == chosen} value=value>{label}</option> })
        .collect_view()
}

#[component]
pub fn SeatRow(color: Color, kind: RwSignal<SeatKind>, machine: Sticky) -> impl IntoView {
    let side = color_name(color);
    let label = |kind: SeatKind| match kind {
        SeatKind::WebUser => "Web user (you)",
        other => other.label(),
    };
    let kinds = SeatKind::offered().map(move |kind| (kind.to_string(), label(kind).to_owned()));
    let engines = || Engine::ALL.iter().map(|engine| (engine.to_string(), engine.label().to_owned()));
    let levels = || Level::RANGE.map(|level| (level.to_string(), format!("Level {level}")));
    let rungs = || Rung::all().map(|rung| (rung.to_string(), format!("Rung {rung} of {}", Rung::TOP)));
    view! {
        <div class="seat">
            <label for=format!("{color}-kind")>{side}</label>
            <select
                id=format!("{color}-kind")
                name=color.to_string()
                on:change=move |event| event_target_value(&event).parse().into_iter().for_each(|chosen| kind.set(chosen))
            >
                {options(kinds, kind.get_untracked().to_string())}
            </select>
            <Show when=move || kind.get() == SeatKind::Engine>
                <select name=format!("{color}_engine") aria-label=format!("{side}'s engine")>
                    {options(engines(), machine.engine.to_string())}
                </select>
                <select name=format!("{color}_level") aria-label=format!("{side}'s level")>
                    {options(levels(), machine.level.to_string())}
                </select>
            </Show>
            <Show when=move || kind.get() == SeatKind::Sparring>
                <select name=format!("{color}_rung") aria-label=format!("{side}'s rung")>
                    {options(rungs(), Rung::default().to_string())}
                </select>
            </Show>
            <Show when=move || kind.get() == SeatKind::Jev><JevFields color /></Show>
        </div>
    }
}

#[component]
pub fn HintLimits() -> impl IntoView {
    let field = |hint: Hint| {
        let name = match hint {
            Hint::Move(engine, tier) => format!("friend_limits.{engine}.{}", tier.level()),
            Hint::Eval => "friend_eval_limit".into(),
        };
        view! {
            <label>
                {hint.to_string()}
                <input type="number" name=name min="-1" max=Limit::LARGEST value=i64::from(hint.default_limit()) />
            </label>
        }
    };
    view! {
        <fieldset class="hint-limits">
            <legend>"Hints for each agent (-1 is unlimited)"</legend>
            {Vec::from(Hint::ALL.map(field))}
        </fieldset>
    }
}

pub fn number_field(
    label: &'static str,
    name: &str,
    placeholder: String,
    step: &'static str,
) -> impl IntoView + use<> {
    view! { <label>{label} <input type="number" name=name.to_owned() min="0" step=step placeholder=placeholder /></label> }
}

#[component]
pub fn Beginning() -> impl IntoView {
    let text = RwSignal::new(String::new());
    let load = move |event: Event| {
        let Some(file) = event_target::<HtmlInputElement>(&event).files().and_then(|files| files.get(0))
        else {
            return;
        };
        spawn_local(async move {
            let contents = wasm_bindgen_futures::JsFuture::from(file.text()).await;
            text.try_set(contents.ok().and_then(|contents| contents.as_string()).unwrap_or_default());
        });
    };
    view! {
        <label>
            "Start from a FEN or a PGN"
            <textarea name=request::BEGINNING rows="3" spellcheck="false" bind:value=text></textarea>
        </label>
        <label>"Or from a file" <input type="file" accept=".pgn,.fen,.txt" on:change=load /></label>
    }
}
