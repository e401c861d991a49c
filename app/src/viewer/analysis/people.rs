//! What people would play in the position on the board, as Maia predicts it.

use game::{MaiaRating, Variant};
use leptos::prelude::*;
use wire::study::HumanMove;

use super::Study;
use crate::viewer::{
    maia::{MaiaDownload, Maias},
    network::{ServerQuestion, keep_asking, parse},
    storage::{Keep, Storage},
    words,
};

const RATING: &str = "analysis.people";

/// Lists the likeliest moves of people at a chosen rating. `is_wanted` is false while they would be in the way.
#[component]
pub fn People(study: Study, is_wanted: Memo<bool>) -> impl IntoView {
    let storage = expect_context::<Storage>();
    let maias = expect_context::<Maias>();
    let rating = Memo::new(move |_| {
        let chosen = storage.get(Keep::ForBrowser, RATING).and_then(|text| text.parse().ok());
        let is_near = |present: &&MaiaRating| present.index().abs_diff(MaiaRating::MIDDLE.index());
        chosen.or(maias.0.read().iter().min_by_key(is_near).copied()).unwrap_or(MaiaRating::MIDDLE)
    });
    let is_standard = move || Variant::of(&study.shown.read().position).is_standard();
    let question = Memo::new(move |_| {
        let url = format!("{}&rating={}", study.url("/analysis/people", usize::MAX), rating.get());
        (is_wanted.get() && is_standard() && maias.has(rating.get())).then_some(ServerQuestion {
            url,
            token: None,
            version: 0,
        })
    });
    let answer = keep_asking(question);
    let body =
        move || Some(answer.get().filter(|answer| Some(&answer.question) == question.read().as_ref())?.body);
    let moves = move || body().and_then(|body| parse::<Vec<HumanMove>>(&body.ok()?).ok()).unwrap_or_default();

    let download_fault = RwSignal::new(String::new());
    let fault =
        move || body().and_then(Result::err).map_or(download_fault.get(), |refusal| words::refusal(&refusal));
    let option = move |offered: MaiaRating| {
        view! { <option value=offered.to_string() prop:selected=move || rating.get() == offered>{format!("People at {offered}")}</option> }
    };
    let button = move |HumanMove { san, uci, percent }| {
        view! { <button class="likely" on:click=move |_| study.play_uci(&uci)><b>{san}</b> {format!(" {percent}%")}</button> }
    };
    view! {
        <section class="people" aria-label="What people would play" hidden=move || !is_standard()>
            <select
                aria-label="People's rating"
                title="The likeliest moves of lichess players with this rating, by CSSLab's Maia"
                on:change=move |event| storage.set(Keep::ForBrowser, RATING, Some(&event_target_value(&event)))
            >
                {Vec::from(MaiaRating::ALL.map(option))}
            </select>
            {move || moves().into_iter().map(button).collect_view()}
            <MaiaDownload rating=rating.into() fault=download_fault />
            <p class="muted" hidden=move || fault().is_empty()>{Signal::derive(fault)}</p>
        </section>
    }
}
