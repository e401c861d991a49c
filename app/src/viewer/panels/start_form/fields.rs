//! The groups of inputs in the start form.

use game::{Engine, Hint, Level, MaiaRating, Rung, SeatKind, color_name};
use leptos::prelude::*;
use shakmaty::Color;
use wire::SeatChoice;

use super::{
    FormValues, Inputs,
    difficulty::Difficulty,
    jev_fields::JevFields,
    request::{BY_SPEC, NAMED, hint_input},
};
use crate::viewer::{
    NamedPlayers,
    maia::{MaiaDownload, Maias},
};

/// The sparring partner's default rung. It often leaves a piece hanging, so a casual player can beat it.
const USUAL_RUNG: &str = "4";
const USUAL_MAIA: MaiaRating = MaiaRating::ALL[0];
const ABOUT_MAIA: &str = "Plays like a person. CSSLab trained it on lichess players of that rating; it holds about 1550 to 1800 in rapid.";

/// The inputs that choose one side's player. `current` is what the form holds now.
#[component]
pub fn SeatRow(
    inputs: Inputs,
    color: Color,
    kind: RwSignal<SeatKind>,
    current: RwSignal<FormValues>,
) -> impl IntoView {
    let side = color_name(color);
    let detail = move |name: &str| current.read().get(&format!("{color}_{name}")).map(String::from);
    let engine = Memo::new(move |_| detail("engine").and_then(|name| name.parse().ok()).unwrap_or_default());
    let select = move |detail: &str, all, usual: &dyn ToString| {
        inputs.select(format!("{color}_{detail}"), format!("{side}'s {detail}"), all, usual)
    };
    let first_select = move || match kind.get() {
        SeatKind::ENGINE => {
            let engines = Engine::ALL.iter().map(|engine| (engine.to_string(), engine.label().into()));
            Some(select("engine", engines.collect(), &Engine::default()))
        }
        SeatKind::SPARRING => {
            let option =
                |rung| (format!("{rung}"), format!("Rung {rung}, {}", Difficulty::of_rung(rung).label()));
            Some(select("rung", Rung::all().map(option).collect(), &USUAL_RUNG))
        }
        SeatKind::MAIA => {
            let ratings = MaiaRating::ALL.map(|rating| (rating.to_string(), rating.to_string()));
            Some(select("rating", ratings.into(), &USUAL_MAIA))
        }
        _ => None,
    };
    let level_select = move || {
        let levels = Level::RANGE.map(|level| (level.to_string(), format!("Level {level}")));
        (kind.get() == SeatKind::ENGINE).then(|| select("level", levels.collect(), &Level::DEFAULT))
    };
    let typed_player = move || {
        let (label, example) = match kind.get() {
            SeatKind::LLM => ("model", "provider/model, as openai/gpt-5"),
            other if other.as_str() == BY_SPEC => ("spec", "As stockfish:20,nodes=500"),
            _ => return None,
        };
        Some(inputs.text(format!("{side}'s {label}"), format!("{color}_player"), example))
    };
    let strength = move || {
        let difficulty = match kind.get() {
            SeatKind::MAIA => return Some(ABOUT_MAIA),
            SeatKind::SPARRING => Difficulty::of_rung(parse(detail("rung").unwrap_or(USUAL_RUNG.into()))?),
            SeatKind::ENGINE => {
                Difficulty::of_engine(engine.get(), detail("level").and_then(parse).unwrap_or(Level::DEFAULT))
            }
            _ => return None,
        };
        Some(difficulty.description())
    };
    let maia_download = move || {
        let rating =
            Signal::derive(move || detail("rating").and_then(|text| text.parse().ok()).unwrap_or(USUAL_MAIA));
        let fault = RwSignal::new(String::new());
        // A refusal for want of the network no longer holds once it has come.
        let Maias(present) = expect_context();
        Effect::watch(move || present.track(), move |_, _, _| inputs.fault.set(None), false);
        view! {
            <MaiaDownload rating fault />
            <p class="form-error" role="alert" hidden=move || fault.read().is_empty()>{Signal::derive(move || fault.get())}</p>
        }
    };

    view! {
        <div class="seat">
            <label for=format!("{color}-kind")>{side}</label>
            <select
                id=format!("{color}-kind")
                name=color.to_string()
                on:change=move |event| kind.set(SeatKind::named(&event_target_value(&event)))
            >
                {inputs.options(&color.to_string(), seat_options(), &kind.get_untracked())}
            </select>
            {first_select}
            {level_select}
            {typed_player}
            <p class="about" hidden=move || strength().is_none()>{Signal::derive(move || strength().unwrap_or_default().to_owned())}</p>
            <Show when=move || kind.get() == SeatKind::MAIA>{maia_download()}</Show>
            <Show when=move || kind.get() == SeatKind::JEV><JevFields inputs color /></Show>
        </div>
    }
}

fn parse<T: serde::de::DeserializeOwned>(text: String) -> Option<T> {
    serde_json::from_value(text.into()).ok()
}

/// The choices for a seat, each as a value and its label.
fn seat_options() -> Vec<(String, String)> {
    let label =
        |kind: SeatKind| if kind == SeatKind::WebUser { "Web user (you)".into() } else { kind.label() };
    let built_in = SeatChoice::ALL.iter().map(|choice| (choice.to_string(), label(choice.kind())));
    let named = expect_context::<NamedPlayers>().0.into_iter().map(|name| (format!("{NAMED}{name}"), name));
    let typed =
        [(SeatKind::LLM.to_string(), "Language model".into()), (BY_SPEC.into(), "Other player".into())];
    let maia = (SeatKind::MAIA.to_string(), SeatKind::MAIA.label());
    built_in.chain([maia]).chain(named).chain(typed).collect()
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
