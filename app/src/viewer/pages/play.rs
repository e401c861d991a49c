//! The main table, and any one game.

use leptos::prelude::*;

use crate::{
    game::{Level, SeatKind},
    viewer::{
        board::{Board, Hand},
        feed::Feed,
        panels::{
            Controls, Entry, EvalGauge, JevPanel, MoveSheet, Navigation, PlayerCard, Prompts, ReviewPanel,
            RoleBar, StartForm, StatusLine, Venue,
        },
        session::Session,
    },
    wire::{Quality, Sides, Sticky},
};

pub const YOU_AGAINST_AN_ENGINE: Sides<SeatKind> =
    Sides { white: SeatKind::WebUser, black: SeatKind::Engine };

#[component]
pub fn PlayPage(feed: Feed, sticky: Sides<Sticky>, quality: Quality) -> impl IntoView {
    let session = Session::new(feed);
    let hand = Hand::new(session);
    let offers_start = Memo::new(move |_| feed.game.read_value().is_none() && !session.in_progress());
    let has_jev = Memo::new(move |_| session.read(|head| head.fixed.jev.is_empty()) == Some(false));
    let can_review = Memo::new(move |_| !session.in_progress() && session.plies.get() > 0);
    let first_game = session.id.get_untracked().filter(|_| offers_start.get_untracked());
    let start_form = move || {
        let roster = session.read(|head| head.fixed.roster.clone());
        // A game that ended while this page was open knows the latest levels; otherwise the server has said.
        let latest = roster.as_ref().filter(|_| session.id.get() != first_game);
        let machines = Sides::new_with(|color| {
            let of_game = latest.and_then(|roster| {
                Some(Sticky {
                    engine: roster.engine_names[color],
                    level: Level::new(roster.engine_levels[color])?,
                })
            });
            of_game.unwrap_or(sticky[color])
        });
        let kinds = latest
            .map(|roster| roster.players)
            .filter(|kinds| kinds.white.plays_at_board() || kinds.black.plays_at_board());
        view! { <StartForm venue=Venue::MainTable kinds=kinds.unwrap_or(YOU_AGAINST_AN_ENGINE) machines /> }
    };

    view! {
        <div class="stage" class:judged=has_jev>
            <main class="play" class:vacant=move || session.id.read().is_none()>
                <PlayerCard session at_bottom=false />
                <EvalGauge session />
                <Board session hand />
                <PlayerCard session at_bottom=true />
                <div class="panel">
                    <StatusLine session hand />
                    <div class="sheet">
                        <MoveSheet session />
                        <Prompts session />
                        <Show when=move || can_review.get()><ReviewPanel session /></Show>
                        {move || offers_start.get().then(|| untrack(&start_form))}
                    </div>
                    <Entry session hand />
                    <Navigation session hand quality />
                    <Controls session hand />
                    <RoleBar session />
                </div>
            </main>
            <Show when=move || has_jev.get()><JevPanel session /></Show>
        </div>
    }
}
