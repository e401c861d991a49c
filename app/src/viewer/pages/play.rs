//! The main table, and any one game.

use leptos::{html::Div, prelude::*};
use shakmaty::Color;
use wire::{EngineSetting, Quality, Sides};

use crate::viewer::{
    actions::Venue,
    board::{Board, Hand},
    feed::Feed,
    panels::{
        Advice, Controls, Entry, EvalGauge, Export, FormValues, JevPanel, ModelAccount, MoveSheet,
        Navigation, Offers, PlayerCard, Prompts, ReviewGraph, ReviewPanel, RoleBar, StartForm, StatusLine,
        has_model, hints,
    },
    session::Session,
    sound,
    storage::Storage,
};

#[component]
pub fn PlayPage(feed: Feed, sticky: Sides<EngineSetting>, quality: Quality) -> impl IntoView {
    let session = Session::new(feed);
    let source = session.board();
    let hand = Hand::new(source);
    sound::accompany(session);
    let has_jev = Memo::new(move |_| session.read(|head| head.fixed.jev.is_empty()) == Some(false));
    let has_reasons = Memo::new(move |_| has_jev.get() || session.read(has_model) == Some(true));
    let can_review =
        Memo::new(move |_| !session.in_progress() && session.plies.get() > 0 && !session.is_adjourned());

    let storage = expect_context::<Storage>();
    // Each game that ends gets a form of its own.
    let vacancy = Memo::new(move |_| {
        (feed.game.read_value().is_none() && !session.in_progress()).then(|| session.phase.current())
    });
    let forms = move || {
        let initial = |storage| FormValues::for_main_table(storage, session.head.read().as_ref(), sticky);
        vacancy.get().map(|phase| (phase, storage.read_once(initial)))
    };
    let is_vacant = move || session.id.read().is_none();
    let has_ended = Memo::new(move |_| !is_vacant() && !session.in_progress());
    // Before any game the form stands beside the board. After one it stands below, out of the way of the review.
    let form = move |is_below: bool| {
        let each = move || forms().filter(|_| is_below != is_vacant());
        view! { <For each key=Clone::clone children=|(_, initial)| view! { <StartForm venue=Venue::MainTable initial /> } /> }
    };

    // The form that started a game may lie below its board.
    let rest = NodeRef::<Div>::new();
    let scroll_to_top = move |_: &_, _: Option<&_>, _| {
        window().scroll_to_with_x_and_y(0.0, 0.0);
        if let Some(rest) = rest.get_untracked() {
            rest.set_scroll_top(0);
        }
    };
    Effect::watch(move || session.id.get(), scroll_to_top, false);

    view! {
        <div class="stage" class:judged=has_reasons class:ended=has_ended>
            <main class="play" class:vacant=is_vacant>
                <PlayerCard session at_bottom=false />
                <EvalGauge session />
                <Board source hand />
                <PlayerCard session at_bottom=true />
                <div class="panel">
                    <StatusLine session hand />
                    <div class="rest" node_ref=rest>
                        <Advice session />
                        <Prompts session />
                        <Show when=move || can_review.get()><ReviewPanel session /></Show>
                        <ReviewGraph session />
                        <div class="sheet"><MoveSheet session /> {form(false)}</div>
                        <Entry session hand />
                        <Navigation session hand quality />
                        <Controls session hand />
                        <div class="seat-bar"><RoleBar session /> <Offers session /></div>
                        <div class="spare-hints">{Vec::from([Color::White, Color::Black].map(|color| hints(session, Signal::stored(color))))}</div>
                    </div>
                </div>
            </main>
            <Show when=move || has_reasons.get()>
                <aside class="why" aria-label=move || if has_jev.get() { "Jev's judgement" } else { "The model's reasons" }>
                    <ModelAccount session />
                    <Show when=move || has_jev.get()><JevPanel session /></Show>
                </aside>
            </Show>
        </div>
        <aside class="after" aria-label="After the game" hidden=move || !has_ended.get()>
            <section class="card" id="new-game" hidden=move || vacancy.get().is_none()><h2>"New game"</h2> {form(true)}</section>
            <Export session />
        </aside>
    }
}
