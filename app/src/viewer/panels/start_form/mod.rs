//! The form that starts a game. It shows only what applies to the chosen seats.

mod fields;
mod jev_fields;
mod request;

use fields::{Beginning, HintLimits, SeatRow, number_field};
use leptos::{html::Form, prelude::*, task::spawn_local};
use shakmaty::Color;
use web_sys::SubmitEvent;

use crate::{
    game::{Name, SeatKind, Setup, color_name},
    viewer::{
        actions::{Action, Receipt},
        browser::on_mount,
        words,
    },
    wire::{Place, Sides, Sticky},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    MainTable,
    Beside,
}

#[component]
pub fn StartForm(
    venue: Venue,
    /// What the form offers at first.
    kinds: Sides<SeatKind>,
    machines: Sides<Sticky>,
    #[prop(optional, into)] on_start: Option<Callback<Receipt>>,
) -> impl IntoView {
    let form = NodeRef::<Form>::new();
    let kinds = Sides::new_with(|color| RwSignal::new(kinds[color]));
    let error = RwSignal::new(None::<String>);
    // Until the page is alive, the button could only reload it.
    let ready = RwSignal::new(false);
    on_mount(move || ready.set(true));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(request) = form.get().map(|form| request::read_form(&form)) else { return };
        ready.set(false);
        spawn_local(async move {
            let outcome = match request {
                Ok(form) if venue == Venue::MainTable => Action::StartMain(form).send(Place::default()).await,
                Ok(form) => Action::StartBeside(form).send(Place::default()).await,
                Err(error) => Err(error),
            };
            // By now the new game may have replaced this form.
            ready.try_set(true);
            error.try_set(outcome.as_ref().err().map(|refusal| words::sentence(&refusal.error)));
            if let Some((on_start, receipt)) = on_start.zip(outcome.ok()) {
                on_start.run(receipt);
            }
        });
    };
    let name_field = |color: Color| {
        view! {
            <label>
                {format!("{}'s name", color_name(color))}
                <input name=format!("{color}_name") maxlength=Name::LIMIT dir="auto" autocomplete="off" />
            </label>
        }
    };
    let any = move |test: fn(SeatKind) -> bool| test(kinds.white.get()) || test(kinds.black.get());

    view! {
        <form class="start" node_ref=form aria-label="New game" on:submit=submit>
            <div class="fields">
                <SeatRow color=Color::White kind=kinds.white machine=machines.white />
                <SeatRow color=Color::Black kind=kinds.black machine=machines.black />
                <Show when=move || any(SeatKind::is_agent)><HintLimits /></Show>
                <details>
                    <summary>"Names, clock, position and more"</summary>
                    <div class="pairs">
                        {name_field(Color::White)}
                        {name_field(Color::Black)}
                        {number_field("Minutes per side", request::MINUTES, "No clock".into(), "any")}
                        {number_field("Increment, seconds", request::INCREMENT, "0".into(), "any")}
                        {number_field("Draw after this many plies", "max_plies", Setup::DEFAULT_MAX_PLIES.to_string(), "1")}
                        {number_field("Seed", "seed", "None".into(), "1")}
                        <Show when=move || !any(|kind| !kind.is_machine())>
                            {number_field("Pause between moves, ms", "pace_ms", Setup::DEFAULT_PACE.as_millis().to_string(), "1")}
                        </Show>
                    </div>
                    <Beginning />
                </details>
                {(venue == Venue::Beside).then(|| view! {
                    <label class="check">
                        <input type="checkbox" name="private" />
                        "Private: only the holder of a seat's link or token can move for it"
                    </label>
                })}
            </div>
            <p class="form-error" role="alert">{error}</p>
            <button class="primary" disabled=move || !ready.get()>"Start game"</button>
        </form>
    }
}
