//! Asking a player for its move, and Stockfish for its verdict on the person's.

use game::{Variant, write_fen};
use jev::Preset;
use leptos::{prelude::*, task::spawn_local};
use serde_json::json;
use shakmaty::Position;
use wire::{ApiError, GameRef, SeatChoice, study::Consultation};

use super::{KeptAnswers, Study};
use crate::viewer::{
    NamedPlayers, actions::Action, browser::single_click, maia::Maias, network::post_and_wait, scope::Scoped,
    words,
};

const BUILT_IN: [&str; 4] = ["stockfish:20", "stockfish:5", "gnuchess:5", "sparring:3"];

async fn ask(url: String, player: Option<String>) -> Result<Consultation, ApiError> {
    post_and_wait(&url, json!({"player": player}).to_string()).await
}

#[component]
pub fn Asking(study: Study, answers: KeptAnswers) -> impl IntoView {
    let jevs = Preset::ALL.iter().map(|preset| format!("jev:{preset}"));
    let maias =
        expect_context::<Maias>().0.get_untracked().into_iter().map(|rating| format!("maia:{rating}"));
    let players: Vec<_> = expect_context::<NamedPlayers>()
        .0
        .into_iter()
        .chain(BUILT_IN.map(String::from))
        .chain(maias)
        .chain(jevs)
        .collect();
    let chosen = RwSignal::new(players[0].clone());
    let asked = RwSignal::new(None::<String>);
    let fault = Scoped::<String>::new(study.place);

    let consult = move || {
        if asked.get().is_some() {
            return;
        }
        let position = study.shown.get().position;
        let answering = ask(study.asking_url(), Some(chosen.get()));
        asked.set(Some(chosen.get()));
        fault.clear();
        spawn_local(async move {
            match answering.await {
                Ok(answer) => answers.add(&position, answer),
                Err(refusal) => fault.set(words::refusal(&refusal)),
            }
            asked.set(None);
        });
    };
    let play_from_here = move || {
        let position = study.shown.get().position;
        let fields = [
            ("fen".into(), write_fen(&position)),
            ("variant".into(), Variant::of(&position).to_string()),
            (position.turn().to_string(), SeatChoice::WebUser.to_string()),
            (format!("{}_player", !position.turn()), chosen.get()),
        ];
        let starting =
            Action::StartBeside(fields.into_iter().map(|(name, value)| (name, value.into())).collect())
                .send(GameRef::default());
        spawn_local(async move {
            match starting.await {
                Ok(receipt) => {
                    if let Some(game) = receipt.started {
                        window().location().assign(&format!("/games/{}", game.id)).ok();
                    }
                }
                Err(refusal) => fault.set(words::refusal(&refusal)),
            }
        });
    };

    let here = move || answers.about(&study.shown.read().position);
    let answer = move |(_, Consultation { html, uci, .. })| {
        let has_move = uci.is_some();
        view! {
            <div class="opinion">
                <div inner_html=html></div>
                <button hidden=!has_move on:click=move |_| study.play_uci(uci.as_deref().unwrap_or_default())>"Play it on the board"</button>
            </div>
        }
    };
    let has_no_move = move || study.shown.read().position.legal_moves().is_empty();
    view! {
        <section class="asking" aria-label="Ask a player">
            <h2>"Ask a player"</h2>
            <div class="choice">
                <select aria-label="Player" autocomplete="off" on:change=move |event| chosen.set(event_target_value(&event))>
                    {players.into_iter().map(|player| view! { <option>{player}</option> }).collect_view()}
                </select>
                <button class="primary" disabled=has_no_move on:click=single_click(consult)>"Ask"</button>
                <button disabled=has_no_move title="You play the side to move, against this player" on:click=single_click(play_from_here)>"Play from here"</button>
            </div>
            <div aria-live="polite">
                <p class="muted">{Signal::derive(move || asked.get().map(|player| format!("{player} is thinking…")).unwrap_or_default())}</p>
                <p class="form-error">{Signal::derive(move || fault.get())}</p>
                <For each=here key=|(number, _)| *number children=answer />
            </div>
        </section>
    }
}

/// Asks the person to find a better move, and shows Stockfish's verdict on their try.
///
/// `back_to_game` and `next` are addresses, if the exercise comes from a review.
#[component]
pub fn Exercise(study: Study, back_to_game: Option<String>, next: Option<String>) -> impl IntoView {
    let verdict = Scoped::<String>::new(study.place);
    let is_away = Memo::new(move |_| study.exercise.get().is_some_and(|from| from != study.at.get()));
    let judge = move |_: &_, _: Option<&_>, _| {
        if !is_away.get_untracked() {
            return;
        }
        let place = untrack(|| study.place.current());
        let judging = ask(untrack(|| study.asking_url()), None);
        spawn_local(async move {
            match judging.await {
                _ if study.place.current() != place => {}
                Ok(Consultation { html, is_good, .. }) => {
                    verdict.set(html);
                    study.exercise.update(|exercise| {
                        if is_good {
                            *exercise = None;
                        }
                    });
                }
                Err(refusal) => study.complain(&words::refusal(&refusal)),
            }
        });
    };
    Effect::watch(move || study.place.current(), judge, false);

    let back = move || study.go(|_, _| study.exercise.get());
    let give_up = move |_| {
        let from = study.exercise.get();
        study.exercise.set(None);
        // The review's line is the first variation of the game's move.
        study.go(|tree, _| from.map(|from| tree[from].children.get(1).copied().unwrap_or(from)));
        let better = study.tree.read().move_text(study.at.get(), true);
        if from != Some(study.at.get()) {
            verdict.set(format!("<b>{better} was the best move.</b>"));
        }
    };
    let task = move || {
        let tree = study.tree.read();
        let from = study.exercise.get().filter(|_| verdict.get().is_empty())?;
        let played =
            tree[from].children.first().map(|&played| tree.move_text(played, true)).unwrap_or_default();
        Some(if is_away.get() {
            "Stockfish is looking at your move…".into()
        } else {
            format!("{played} was played. Find a better move.")
        })
    };
    let is_of_a_review = back_to_game.is_some();
    let has_next = next.is_some();
    view! {
        <div class="prompt exercise" hidden=move || !is_of_a_review && study.exercise.get().is_none() && verdict.get().is_empty()>
            <p role="status"><span inner_html=move || verdict.get()></span> {Signal::derive(move || task().unwrap_or_default())}</p>
            <button disabled=move || !is_away.get() || study.exercise.get().is_none() on:click=move |_| back()>"Try again"</button>
            <button disabled=move || study.exercise.get().is_none() on:click=give_up>"Show the answer"</button>
            <a class="button" hidden=!has_next href=next>"Next mistake"</a>
            <a class="button" hidden=!is_of_a_review href=back_to_game>"Back to the game"</a>
        </div>
    }
}
