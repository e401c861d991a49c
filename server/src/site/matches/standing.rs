//! One match: its score, its boards and its games.

use app::viewer::{listed_board, mock_label, words};
use game::Round;
use lab::{Outcome, Points, Run};
use leptos::prelude::*;
use shakmaty::Color;
use wire::{
    GameId, Summary,
    lab::{Entrant, Holder, MatchKeys, MatchStatus, MatchView, RunState, ways_to_connect},
};

use super::plot::plot;

const PLOTTED_POINTS: usize = 100;
const LISTED_GAMES: usize = 500;

pub fn page(run: &Run, keys: &MatchKeys, api: &str, may_stop_any: bool) -> impl IntoView + use<> {
    let (id, names, is_running) = (&run.id, run.config.names(), run.status() == MatchStatus::Running);
    let invitation = |(holder, key): (&String, &String)| {
        let way = |(label, command)| view! { <dt>{label}</dt> <dd><code>{command}</code></dd> };
        let name = names[holder.parse::<Holder>().ok()?.entrant()?].clone();
        Some(view! {
            <section class="card connect while-running">
                <h3>"Connect " <bdi>{name}</bdi></h3>
                <dl>{ways_to_connect(api, id, key).map(way).collect_view()}</dl>
            </section>
        })
    };
    let key_field = (!may_stop_any && !keys.contains_key(Holder::Stop.as_str()))
        .then(|| view! { <input type="password" name="key" aria-label="Stop key" placeholder="Stop key" required autocomplete="off" /> });
    view! {
        <div class="match">
            <div class="title">
                <h2><bdi>{names.a.clone()}</bdi> " vs " <bdi>{names.b.clone()}</bdi></h2>
                <a class="button" href=format!("/matches/{id}/pgn") download>"Download PGN"</a>
                {is_running.then(|| view! {
                    <form class="while-running" method="post" action=format!("/matches/{id}/stop")>{key_field} <button class="danger">"Stop match"</button></form>
                })}
            </div>
            {keys.iter().filter(|_| is_running).filter_map(invitation).collect_view()}
            {standing(run)}
        </div>
    }
}

pub fn standing(run: &Run) -> impl IntoView + use<> {
    let view = run.view();
    let spending = view.state.spending().map(|spending| format!(" · {spending}")).unwrap_or_default();
    let MatchView {
        state: RunState { id, status, planned_games, waiting_for, error, stopped, .. },
        report,
        ..
    } = view;
    let waiting =
        (!waiting_for.is_empty()).then(|| format!(" · waiting for {} to connect", waiting_for.join(" and ")));
    let progress = format!(
        "{status}: {} of {planned_games} games{spending}{}",
        report.score.games,
        waiting.unwrap_or_default()
    );
    let fact = |(label, text): (String, String)| view! { <dt><bdi>{label}</bdi></dt> <dd>{text}</dd> };
    let board =
        |game: Summary| view! { <li><a href=format!("/games/{}", game.id)>{listed_board(&game)}</a></li> };
    let boards: Vec<_> =
        run.boards().iter().map(|snapshot| board(Summary::of(&snapshot.id, &snapshot.game))).collect();
    let results = run.results();
    let unlisted = results
        .len()
        .checked_sub(LISTED_GAMES + 1)
        .map(|more| format!("And {} earlier games, which the PGN holds.", more + 1));
    view! {
        <div class="standing-of-match" data-refresh=(status == MatchStatus::Running).then(|| format!("/matches/{id}/standing"))>
            <section class="card score" aria-label="Score">
                <p class="points">{format!("{} – {}", report.score.points(), f64::from(report.score.games) - report.score.points())} {report.mock.then(mock_label)}</p>
                <p class="muted progress">{progress}</p>
                {stopped.map(|cause| view! { <p class="muted">{words::sentence(&cause)}</p> })}
                {error.map(|error| view! { <p class="form-error">{error}</p> })}
                <dl>{(report.score.games > 0).then(|| report.facts().into_iter().map(fact).collect_view())}</dl>
            </section>
            <section class="card" aria-label="Elo">{plot(&run.history(PLOTTED_POINTS), run.config.is_rating())}</section>
            {(!boards.is_empty()).then(|| view! { <section class="live" aria-label="Games in play"><ul>{boards}</ul></section> })}
            {(!results.is_empty()).then(|| view! {
                <section class="archive" aria-label="Games">
                    <table class="card">
                        <thead><tr><th>"Round"</th><th><bdi>{report.players.a.clone()}</bdi></th><th>"Ending"</th></tr></thead>
                        <tbody>{results.into_iter().rev().take(LISTED_GAMES).map(row).collect_view()}</tbody>
                    </table>
                    <p class="muted">{unlisted}</p>
                </section>
            })}
        </div>
    }
}

fn row((round, id, outcome): (Round, GameId, Outcome)) -> impl IntoView {
    let color: Color = Entrant::A.color(round);
    let verb = match outcome.points {
        Points::Win => "won",
        Points::Draw => "drew",
        Points::Loss => "lost",
    };
    let against = outcome.rung.map(|rung| format!(" against rung {rung}")).unwrap_or_default();
    view! {
        <tr>
            <td><a href=format!("/games/{id}")>{format!("Game {round}")}</a></td>
            <td>{format!("{verb} with {color}{against}")}</td>
            <td>{words::plain(&outcome.ending)}</td>
        </tr>
    }
}
