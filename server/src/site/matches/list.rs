//! All matches, and the forms that start one.

use app::viewer::{mock_label, words};
use leptos::{either::Either, prelude::*};
use serde_json::Value;
use wire::{
    KindInfo, PlayerList,
    lab::{MatchList, MatchStatus, MatchView, RunState},
};

use super::Fields;

pub fn page(
    matches: MatchList,
    is_newest: bool,
    typed: &Fields,
    refusal: Option<String>,
    players: PlayerList,
) -> impl IntoView + use<> {
    let older = matches.next_before.clone();
    let is_rating = typed.contains_key("player");
    let trouble = |here: bool| {
        refusal
            .as_deref()
            .filter(|_| here)
            .map(|text| view! { <p class="form-error" role="alert">{words::sentence(text)}</p> })
    };
    let input = |rating: bool, label: &'static str, name: &'static str, usual: &'static str| {
        let value =
            typed.get(name).and_then(Value::as_str).filter(|_| rating == is_rating).map(str::to_owned);
        let is_player = ["a", "b", "player"].contains(&name);
        let (value, list) = (value.or(is_player.then(|| usual.into())), is_player.then_some("players"));
        let mode = (!is_player).then_some("decimal");
        view! { <label>{label} <input name=name value=value placeholder=usual list=list inputmode=mode required=is_player autocomplete="off" /></label> }
    };
    let more = [
        ("Seed", "seed", "Random"),
        ("Games at a time", "concurrency", "One a core"),
        ("Search depth", "limit.depth", "The level's"),
        ("Search nodes", "limit.nodes", "No limit"),
        ("Clock, seconds", "clock.initial", "No clock"),
        ("Increment, seconds", "clock.increment", "0"),
        ("Agent's seconds a move", "deadline", "120"),
        ("Agent's tries a move", "tries", "3"),
        ("SPRT: H0, Elo", "sprt.elo0", "No test"),
        ("SPRT: H1, Elo", "sprt.elo1", "No test"),
        ("Draw after plies", "max_plies", "300"),
        ("Agent's hints", "hints", "0"),
        ("Budget, dollars", "budget", "No limit"),
    ];
    view! {
        <section class="archive" aria-labelledby="matches">
            <h2 id="matches">"Matches"</h2>
            {table(matches, is_newest)}
            <nav class="paging" aria-label="Pages of matches">
                {(!is_newest).then(|| view! { <a class="button" href="/matches">"Newest"</a> })}
                {older.map(|before| view! { <a class="button" href=format!("/matches?before={before}")>"Older"</a> })}
            </nav>
        </section>
        <div class="aside">
            <section aria-labelledby="new-match">
                <h2 id="new-match">"New match"</h2>
                <form class="start card" method="post" action="/matches" aria-label="New match">
                    <div class="fields">
                        <div class="pairs">{input(false, "Player A", "a", "agent")} {input(false, "Player B", "b", "sparring:2")}</div>
                        {input(false, "Games", "games", "20")}
                        <details open={!is_rating && refusal.is_some()}>
                            <summary>"Limits, clock, test and more"</summary>
                            <div class="pairs">{more.map(|(label, name, usual)| input(false, label, name, usual)).collect_view()}</div>
                        </details>
                    </div>
                    {trouble(!is_rating)}
                    <button class="primary">"Start match"</button>
                </form>
            </section>
            <section aria-labelledby="new-rating">
                <h2 id="new-rating">"Rate a player"</h2>
                <form class="start card" method="post" action="/matches" aria-label="Rate a player">
                    <div class="fields">
                        {input(true, "Player", "player", "agent")}
                        <div class="pairs">{input(true, "Until within ± Elo", "margin", "100")} {input(true, "At most this many games", "games", "200")}</div>
                        {input(true, "Budget, dollars", "budget", "No limit")}
                    </div>
                    {trouble(is_rating)}
                    <button class="primary">"Rate"</button>
                </form>
            </section>
            <datalist id="players">{suggestions(players).map(|player| view! { <option value=player></option> }).collect_view()}</datalist>
        </div>
    }
}

fn suggestions(PlayerList { kinds, named }: PlayerList) -> impl Iterator<Item = String> {
    let specs = |KindInfo { id, argument, .. }| match argument {
        Some(argument) => argument.examples.iter().map(|example| format!("{id}:{example}")).collect(),
        None => vec![id.into(), format!("{id},name=Mine")],
    };
    named
        .into_iter()
        .map(|player| player.name)
        .chain(kinds.into_iter().filter(|kind| !kind.names_a_path()).flat_map(specs))
}

pub fn table(MatchList { matches, .. }: MatchList, is_newest: bool) -> impl IntoView {
    let is_live = is_newest && matches.iter().any(|view| view.state.status == MatchStatus::Running);
    let row = |MatchView { state: RunState { id, status, planned_games, .. }, report, .. }: MatchView| {
        view! {
            <tr>
                <td>
                    <a href=format!("/matches/{id}")><bdi>{report.players.a.clone()}</bdi> " vs " <bdi>{report.players.b.clone()}</bdi></a>
                    " " {report.mock.then(mock_label)}
                </td>
                <td class="minor">{report.score.to_string()}</td>
                <td>{(report.score.games > 0).then(|| report.elo())}</td>
                <td class="minor">{format!("{status}, {} of {planned_games}", report.score.games)}</td>
            </tr>
        }
    };
    let content = if matches.is_empty() {
        Either::Left(view! { <p class="muted">"No match has been played here."</p> })
    } else {
        Either::Right(view! {
            <table class="card">
                <thead><tr><th>"Players"</th><th class="minor">"Score"</th><th>"Elo"</th><th class="minor">"Games"</th></tr></thead>
                <tbody>{matches.into_iter().map(row).collect_view()}</tbody>
            </table>
        })
    };
    view! { <div data-refresh=is_live.then_some("/matches/list")>{content}</div> }
}
