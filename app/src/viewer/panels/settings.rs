//! The settings dialog: board, pieces, sounds and the eval bar.

use leptos::{prelude::*, task::spawn_local};
use shakmaty::Color;
use wire::{Quality, Sides, Texture};

use super::{
    dialog::Modal,
    icons::{self, IconButton},
};
use crate::viewer::{
    actions::Action,
    appearance::{Appearance, Choices},
    session::Session,
};

#[component]
pub fn Settings(session: Session, quality: Quality) -> impl IntoView {
    // Before any game, and in a private one, there is no eval bar to tell the setting.
    let saved = RwSignal::new(quality);
    let appearance = expect_context::<Appearance>();
    let modal = Modal::new();
    let contents = move || {
        let choices = || {
            (
                board_choices(appearance),
                piece_choices(appearance),
                sound_switch(appearance),
                quality_choices(session, saved),
            )
        };
        modal.was_opened.get().then(|| untrack(choices))
    };

    view! {
        <IconButton icon=icons::SETTINGS label="Settings" on:click=move |_| modal.open() />
        {modal.view("Settings", "Close settings", contents)}
    }
}

/// An option with a picture made of two images, side by side.
struct Swatch {
    id: String,
    label: String,
    images: [String; 2],
}

fn swatches(
    legend: &'static str,
    options: Vec<Swatch>,
    current: Signal<Option<String>>,
    choose: fn(&mut Choices, String),
) -> impl IntoView {
    let appearance = expect_context::<Appearance>();
    let option = move |Swatch { id, label, images: [left, right] }| {
        let own_id = Some(id.clone());
        view! {
            <label class="swatch-option">
                <input
                    type="radio"
                    name=legend
                    prop:checked=move || current.get() == own_id
                    on:change=move |_| appearance.choose(|choices| choose(choices, id.clone()))
                />
                <span class="sample" style=format!("--left:url('{left}');--right:url('{right}')")></span>
                {label}
            </label>
        }
    };
    view! { <fieldset class="swatches"><legend>{legend}</legend> {options.into_iter().map(option).collect_view()}</fieldset> }
}

fn switch(label: &'static str, is_on: Memo<bool>, set: fn(&mut Choices, bool)) -> impl IntoView {
    let appearance = expect_context::<Appearance>();
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=is_on
                on:change=move |event| appearance.choose(|choices| set(choices, event_target_checked(&event)))
            />
            {label}
        </label>
    }
}

pub fn sound_switch(appearance: Appearance) -> impl IntoView {
    switch("Sounds", Memo::new(move |_| !appearance.choices.read().muted), |choices, is_on| {
        choices.muted = !is_on
    })
}

fn board_choices(appearance: Appearance) -> impl IntoView {
    let split = Memo::new(move |_| appearance.choices.read().split_board);
    let current = move |shade: usize| {
        Signal::derive(move || appearance.squares.get()[shade].clone().map(|texture| texture.id))
    };
    let pickers = move || {
        let boards = appearance.catalogue.get_value().boards;
        let plain = |textures: Vec<Texture>| {
            textures
                .into_iter()
                .map(|Texture { id, label, url }| Swatch { id, label, images: [url.clone(), url] })
                .collect()
        };
        if split.get() {
            vec![
                swatches("Dark squares", plain(boards.darks), current(0), |choices, id| choices.dark = id),
                swatches("Light squares", plain(boards.lights), current(1), |choices, id| choices.light = id),
            ]
        } else {
            let sets = boards.sets.into_iter().map(|set| Swatch {
                id: set.id,
                label: set.label,
                images: [set.light.url, set.dark.url],
            });
            vec![swatches("Board", sets.collect(), current(0), |choices, id| {
                choices.dark = id.clone();
                choices.light = id;
            })]
        }
    };
    let switch = switch("Choose dark and light squares separately", split, |choices, split| {
        choices.split_board = split;
        choices.light.clone_from(&choices.dark);
    });
    view! { <section>{pickers} {switch}</section> }
}

fn piece_choices(appearance: Appearance) -> impl IntoView {
    let split = Memo::new(move |_| appearance.choices.read().split_pieces);
    let current =
        move |color: Color| Signal::derive(move || appearance.armies.get()[color].clone().map(|set| set.id));
    let sets = move |kings: Color, knights: Color| {
        let sets = appearance.catalogue.get_value().pieces.sets.into_iter();
        sets.map(|set| {
            let images = [set.pieces[kings].urls().king.into(), set.pieces[knights].urls().knight.into()];
            Swatch { id: set.id, label: set.label, images }
        })
        .collect()
    };
    let pickers = move || {
        use Color::{Black, White};
        if split.get() {
            vec![
                swatches("White pieces", sets(White, White), current(White), |choices, id| {
                    choices.pieces.white = id
                }),
                swatches("Black pieces", sets(Black, Black), current(Black), |choices, id| {
                    choices.pieces.black = id
                }),
            ]
        } else {
            vec![swatches("Pieces", sets(White, Black), current(White), |choices, id| {
                choices.pieces = Sides::new_with(|_| id.clone())
            })]
        }
    };
    let switch = switch("Choose each side's pieces separately", split, |choices, split| {
        choices.split_pieces = split;
        choices.pieces.black = choices.pieces.white.clone();
    });
    view! { <section>{pickers} {switch}</section> }
}

fn quality_choices(session: Session, saved: RwSignal<Quality>) -> impl IntoView {
    let saving = RwSignal::new(None);
    let setting = move || {
        saving
            .get()
            .or(session.read(|head| Some(head.eval.as_ref()?.quality)).flatten())
            .unwrap_or(saved.get())
    };
    let option = move |&quality: &Quality| {
        let choose = move |_| {
            saving.set(Some(quality));
            spawn_local(async move {
                if session.perform(Action::SetQuality(quality)).await.is_some() {
                    saved.set(quality);
                }
                saving.set(None);
            });
        };
        view! {
            <label class="check">
                <input type="radio" name="quality" prop:checked=move || setting() == quality on:change=choose />
                <span><b>{quality.label()}</b> " " <span class="muted">{quality.description()}</span></span>
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>"Eval bar, for everyone watching"</legend>
            {Quality::ALL.iter().map(option).collect_view()}
        </fieldset>
    }
}
