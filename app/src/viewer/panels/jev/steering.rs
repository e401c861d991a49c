//! A Jev seat's preset and sliders, in the start form and during a game.

use game::color_name;
use jev::{Mode, PerSignal, Pipeline, Preset, Signal, presets::Planning};
use leptos::prelude::*;
use shakmaty::Color;
use web_sys::{Event, HtmlInputElement};
use wire::{ModelModes, StrategyRequest};

use super::{remark, spending};
use crate::viewer::{
    actions::Action,
    session::{Draft, Session},
};

/// Leptos's signal of a string. It needs another name here, since Jev has a `Signal` of its own.
type Text = leptos::prelude::Signal<String>;

pub fn preset_options(chosen: Memo<Preset>) -> impl IntoView {
    let option = move |&preset: &Preset| {
        let is_chosen = move || chosen.get() == preset;
        view! { <option value=preset.as_str() selected=is_chosen prop:selected=is_chosen>{preset.recipe().label}</option> }
    };
    Preset::ALL.iter().map(option).collect_view()
}

/// What the preset does, and what this server lacks for it.
pub fn stand_ins(preset: Memo<Preset>) -> impl IntoView {
    let ModelModes { judge, planner } = expect_context();
    let text = move || {
        let recipe = preset.get().recipe();
        let judge = if judge == Mode::Mock && recipe.pipeline != Pipeline::CodeOnly {
            " The judge here is a mock that answers at random."
        } else {
            ""
        };
        let planner = match planner {
            _ if recipe.planning == Planning::None => "",
            Mode::Live => "",
            Mode::Mock => " The planner here is a mock.",
            Mode::Off => " There is no planner here, so it plays as Balanced.",
        };
        [recipe.description, judge, planner].concat()
    };
    view! { <p class="about">{Text::derive(text)}</p> }
}

/// A slider's new value, and whether it has been let go there.
pub struct Slide {
    pub signal: Signal,
    pub weight: f64,
    pub is_final: bool,
}

/// The sliders of a seat's weights, which only the composite pipeline has. Each input is named
/// `{color}_weights.{signal}`.
pub fn sliders(
    color: Color,
    preset: Memo<Preset>,
    weights: Memo<PerSignal>,
    on_slide: Callback<Slide>,
) -> impl IntoView {
    let slider = move |&signal: &Signal| {
        let shown = move || weights.get()[signal].unwrap_or(0.0);
        let slide = move |event: Event, is_final| {
            on_slide.run(Slide {
                signal,
                weight: event_target::<HtmlInputElement>(&event).value_as_number(),
                is_final,
            })
        };
        view! {
            <label class="slider">
                <span>{signal.label()}</span>
                <input
                    type="range"
                    name=format!("{color}_weights.{signal}")
                    max="1"
                    step="0.01"
                    prop:value=move || shown().to_string()
                    on:input=move |event| slide(event, false)
                    on:change=move |event| slide(event, true)
                />
                <span aria-hidden="true">{Text::derive(move || format!("{:.2}", shown()))}</span>
            </label>
        }
    };
    view! {
        <Show when=move || preset.get().recipe().pipeline == Pipeline::Composite>
            <fieldset aria-label=format!("{}'s weights", color_name(color))>{Signal::ALL.iter().map(slider).collect_view()}</fieldset>
        </Show>
    }
}

/// A change to a seat that has not been saved yet.
#[derive(Clone, Copy, PartialEq)]
enum Steer {
    Preset(Preset),
    Weight(Signal, f64),
}

pub fn seat(session: Session, color: Color) -> impl IntoView {
    let draft = Draft::new(session.phase, session.head);
    let seat = Memo::new(move |_| session.read(|head| head.fixed.jev[color]).flatten());
    let preset = Memo::new(move |_| match draft.get() {
        Some(Steer::Preset(preset)) => preset,
        _ => seat.get().map(|seat| seat.strategy).unwrap_or_default(),
    });
    let saved_weights = move || seat.get().map(|seat| PerSignal::from(seat.weights)).unwrap_or_default();
    let weights = Memo::new(move |_| {
        let mut weights = saved_weights();
        if let Some(Steer::Weight(signal, weight)) = draft.get() {
            weights[signal] = Some(weight);
        }
        weights
    });

    let save = move |steer| {
        let mut request = StrategyRequest { color: Some(color.into()), ..StrategyRequest::default() };
        match steer {
            Steer::Preset(preset) => request.strategy = Some(preset),
            Steer::Weight(signal, weight) => {
                request.weights = PerSignal::from_iter([(signal, weight)]).into()
            }
        }
        draft.submit(steer, session, Action::SetStrategy(request.into()));
    };
    let on_slide = Callback::new(move |Slide { signal, weight, is_final }| {
        if is_final {
            save(Steer::Weight(signal, weight));
        } else if saved_weights()[signal] == Some(weight) {
            // Let go where it began, a slider reports no change.
            draft.discard();
        } else {
            draft.show(Steer::Weight(signal, weight));
        }
    });

    let hindrance = move || match session.head.read().as_ref()? {
        head if head.progress.game_over => Some("The game is over, so this is fixed."),
        head if head.fixed.match_id.is_some() => Some("In a match this is fixed."),
        _ if session.access.is_owner() => None,
        head if head.fixed.private => {
            Some("Only the game's owner can change this. Switch to that role, or open the owner's link.")
        }
        _ => Some("You are watching. Switch to playing to change this."),
    };
    let side = color_name(color);
    view! {
        <Show when=move || seat.read().is_some()>
            <details class="steering" name="steering">
                <summary>{Text::derive(move || format!("{side}'s strategy: {}", preset.get().recipe().label))}</summary>
                <p class="about" hidden=move || hindrance().is_none()>{Text::derive(move || hindrance().unwrap_or_default().to_owned())}</p>
                <fieldset disabled=move || hindrance().is_some()>
                    <select aria-label=format!("{side}'s preset") on:change=move |event| save(Steer::Preset(event_target_value(&event).parse().unwrap_or_default()))>
                        {preset_options(preset)}
                    </select>
                    {stand_ins(preset)}
                    {sliders(color, preset, weights, on_slide)}
                </fieldset>
                {move || seat.get().map(|seat| remark("", "This game", spending(seat.usage)))}
            </details>
        </Show>
    }
}
