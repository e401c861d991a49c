//! The form that starts a game. It shows only what applies to the chosen seats.

mod difficulty;
mod fields;
mod inputs;
mod jev_fields;
mod request;
mod values;

use fields::{HintLimits, SeatRow};
use game::{SeatKind, Setup, color_name};
use inputs::Inputs;
use leptos::{html::Form, prelude::*, task::spawn_local};
pub use request::looks_like_fen;
use request::{CHESS960, INCREMENT, MINUTES, POSITION, SEED, StartFormError};
use shakmaty::Color;
pub use values::FormValues;
use web_sys::SubmitEvent;
use wire::{GameRef, Sides};

use crate::viewer::{
    actions::{Action, Receipt, Venue},
    browser::on_mount,
    storage::Storage,
};

/// The default seats. The engines are far above nearly any person, so a newcomer meets a low rung.
const USUAL_SEATS: Sides<SeatKind> = Sides { white: SeatKind::WebUser, black: SeatKind::SPARRING };

/// One form starts one game: after that its button stays off, and the page takes the form away.
#[component]
pub fn StartForm(
    venue: Venue,
    initial: FormValues,
    #[prop(optional, into)] on_start: Option<Callback<Receipt>>,
) -> impl IntoView {
    let form = NodeRef::<Form>::new();
    let storage = expect_context::<Storage>();
    let kinds = Sides::new_with(|color| {
        RwSignal::new(initial.get(&color.to_string()).map(SeatKind::named).unwrap_or(USUAL_SEATS[color]))
    });
    let current = RwSignal::new(initial.clone());
    let inputs = Inputs { initial: StoredValue::new(initial), fault: RwSignal::default() };
    // Until the page is alive, the button could only reload it.
    let ready = RwSignal::new(false);
    on_mount(move || ready.set(true));

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(form) = form.get().filter(|_| ready.get()) else { return };
        ready.set(false);
        inputs.fault.set(None);
        spawn_local(async move {
            let values = FormValues::of_form(&form);
            match start(venue, &form, &values).await {
                Ok(receipt) => {
                    if let Some(game) = &receipt.started {
                        values.remember(storage, &game.id);
                    }
                    if let Some(on_start) = on_start {
                        on_start.run(receipt);
                    }
                }
                Err(fault) => {
                    // By now another game may have replaced this form.
                    ready.try_set(true);
                    inputs.fault.try_set(Some(fault));
                }
            }
        });
    };

    // The form is read a frame after an edit, since a change of seat brings other inputs.
    let reread = move || {
        if let Some(form) = form.try_get_untracked().flatten() {
            current.set(FormValues::of_form(&form));
        }
    };
    let edited = move |_| request_animation_frame(reread);
    let name = |color: Color| inputs.name(format!("{}'s name", color_name(color)), format!("{color}_name"));
    let any = move |test: fn(SeatKind) -> bool| test(kinds.white.get()) || test(kinds.black.get());

    view! {
        <form class="start" node_ref=form aria-label="New game" novalidate on:submit=submit on:input=edited>
            <div class="fields">
                <SeatRow inputs color=Color::White kind=kinds.white current />
                <SeatRow inputs color=Color::Black kind=kinds.black current />
                <Show when=move || any(SeatKind::is_agent)><HintLimits inputs /></Show>
                <details>
                    <summary>"Names, clock, position and more" <bdi class="gist">{Signal::derive(move || gist(&current.read()))}</bdi></summary>
                    <div class="pairs">
                        {name(Color::White)}
                        {name(Color::Black)}
                        {inputs.number("Minutes per side", MINUTES, &"No clock")}
                        {inputs.number("Increment, seconds", INCREMENT, &0)}
                        {inputs.number("Draw after this many half-moves", "max_plies", &Setup::DEFAULT_MAX_PLIES)}
                        {inputs.number("Seed", SEED, &"None")}
                        <Show when=move || !any(|kind| !kind.is_machine())>
                            {inputs.number("Pause between moves, ms", "pace_ms", &Setup::DEFAULT_PACE.as_millis())}
                        </Show>
                    </div>
                    <div class="pairs">
                        {inputs.check("Chess960", CHESS960.into())}
                        {inputs.number("Starting position, 0 to 959", POSITION, &"Random")}
                    </div>
                    {inputs.beginning()}
                </details>
                {(venue == Venue::Beside).then(|| {
                    inputs.check("Private: only the holder of a seat's link or token can move for it", "private".into())
                })}
            </div>
            {inputs.general_fault()}
            <button class="primary" disabled=move || !ready.get()>"Start game"</button>
        </form>
    }
}

async fn start(
    venue: Venue,
    form: &web_sys::HtmlFormElement,
    values: &FormValues,
) -> Result<Receipt, StartFormError> {
    let fields = request::read_form(form, values)?;
    let action =
        if venue == Venue::MainTable { Action::StartMain(fields) } else { Action::StartBeside(fields) };
    action.send(GameRef::default()).await.map_err(|refusal| StartFormError::of(&refusal, form))
}

/// A summary of what the form's folded part holds, so that nothing remembered comes as a surprise.
fn gist(values: &FormValues) -> String {
    let clock = values
        .get(MINUTES)
        .map(|minutes| format!("{minutes} min + {} s", values.get(INCREMENT).unwrap_or("0")));
    let names = [Color::White, Color::Black]
        .map(|color| Some(format!("{}: {}", color_name(color), values.get(&format!("{color}_name"))?)));
    let cap = values.get("max_plies").map(|plies| format!("drawn after {plies} half-moves"));
    let variant = values.get(CHESS960).map(|_| String::from("Chess960"));
    [clock].into_iter().chain(names).chain([cap, variant]).flatten().collect::<Vec<_>>().join(" · ")
}
