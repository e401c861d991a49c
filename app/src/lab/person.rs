//! A person in a run: the form that begins their rating, and the way to their next game.

use game::Name;
use lab_wire::{RunKind, RunState};
use leptos::prelude::*;

use super::{
    each,
    field::{self, FormError},
    forms::Returned,
    run::KEY,
    typed::{KIND, PERSON, SAME_PERSON},
};

const START: &str = "start";
/// The levels that a person can start from, each as an Elo on the ladder and a label. The level chooses the first
/// opponent, and has no part in the result.
const STARTS: [(&str, &str); 4] = [
    ("450", "I know the moves"),
    ("850", "I play now and then"),
    ("1450", "I play often"),
    ("1850", "I play in a club"),
];
const USUAL_START: &str = STARTS[1].0;

/// The form "Find my rating". `returned` is what was sent from it, if that was refused.
pub(super) fn form(returned: Option<&Returned>) -> AnyView {
    let typed = |name| returned.and_then(|returned| returned.typed.get(name));
    let refusal = returned.and_then(|returned| returned.outcome.as_ref().err());
    let fault = refusal.map(|text| FormError::at(PERSON, text.trim_start_matches("player: ")));
    let name = view! { <input name=PERSON value=typed(PERSON) maxlength=Name::LIMIT dir="auto" autocomplete="nickname" /> };
    let chosen = typed(START).unwrap_or(USUAL_START.into());
    let option = |(elo, label): (&'static str, &'static str)| view! { <option value=elo selected={elo == chosen}>{label}</option> };
    view! {
        <details class="card new-run" name="new-run" open=returned.is_some()>
            <summary><h2>"Find my rating"</h2></summary>
            <form class="start" id="find-my-rating" method="post" action="/matches" aria-label="Find my rating">
                <input type="hidden" name=KIND value=RunKind::Rating.as_str() />
                <div class="fields">
                    <p class="muted">
                        "Play the opponents that models are rated against, each near your level. Every game begins from a named opening. "
                        "There is no clock, and you can leave at any move and go on days later."
                    </p>
                    {field::labelled("Your name", PERSON, name.into_any(), fault.as_ref())}
                    {typed(PERSON).is_some().then(|| view! {
                        <label class="check"><input type="checkbox" name=SAME_PERSON /> "That was me: add these games to my rating"</label>
                    })}
                    <label>"Your chess" <select name=START>{each(STARTS, option)}</select></label>
                </div>
                <button class="primary">"Begin"</button>
            </form>
        </details>
    }
    .into_any()
}

/// The button that leads a person to their game, and the link that carries their key.
pub(super) fn seat(state: &RunState, name: String, key: String) -> AnyView {
    let id = &state.id;
    let label = format!("{name}'s seat");
    let link = format!("/matches/{id}?{KEY}={key}");
    view! {
        <form class="card own-seat while-running" method="post" action=format!("/matches/{id}/play") aria-label=label>
            <input type="hidden" name=KEY value=key />
            <button class="primary">"Play as " <bdi>{name}</bdi></button>
            <p class="muted">
                "It leads to your unfinished game, or begins the next. While a game is unfinished, your interval allows for any result of it. "
                "To go on in another browser, keep "
                <a href=link>"your own link"</a> ": whoever has it can play for you."
            </p>
        </form>
    }
    .into_any()
}
