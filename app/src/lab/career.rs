//! A player's page: its row, the runs that it rests on, and every game behind its figures.

use lab_wire::{Career, CountedRun, Leaderboard, Opponent, OwnGame, Ranked, scale_in_words, slug};
use leptos::prelude::*;

use super::{Links, each, facts, leaderboard, scrolling, words};
use crate::viewer::{mock_label, words::sentence};

/// A player's page. `profile` is the section with its profile, which is empty until the player has finished a game.
pub fn page(board: &Leaderboard, career: &Career, profile: AnyView, links: &Links) -> AnyView {
    view! {
        <div class="match">
            <div class="title"><h2><bdi>{career.row.player.clone()}</bdi></h2></div>
            {content(board, career, profile, links)}
        </div>
    }
    .into_any()
}

pub(super) fn content(board: &Leaderboard, career: &Career, profile: AnyView, links: &Links) -> AnyView {
    let row = &career.row;
    view! {
        <section class="card">
            <p class="answer">{headline(row)} {row.mock.then(mock_label)}</p>
            <p class="muted">{scale_in_words(std::slice::from_ref(row), board.anchor.as_deref())} " " <a href=links.table()>"The whole table"</a></p>
            {leaderboard::advice(row, links).map(|advice| view! { <p>{advice}</p> })}
            {facts(figures(career))}
        </section>
        {profile}
        {opponents(career, links)}
        {runs(&career.runs, links)}
        {games(career, links)}
        {leaderboard::about(board, links)}
    }
    .into_any()
}

fn headline(row: &Ranked) -> String {
    let [elo, interval, ..] = row.cells();
    match (row.rung, row.rank) {
        (Some(rung), _) => format!("Rung {rung} of the ladder, at {elo}"),
        (None, Some(rank)) => format!("Number {rank}, rated {elo} ({interval})"),
        (None, None) => format!("Provisional: {interval}"),
    }
}

fn figures(Career { row, other_names, .. }: &Career) -> Vec<(String, String)> {
    let [_, _, _, score, legal, forfeits, time, cost] = row.cells();
    let lines = [
        ("Level", row.place_in_words().as_deref().map(sentence)),
        ("Wins, draws and losses", Some(score)),
        ("Legal moves", row.legal_share.map(|_| legal)),
        ("Games forfeited", row.forfeit_share.map(|_| forfeits)),
        ("Time per move", row.mean_think_ms.map(|_| time)),
        ("Cost per game", row.cost_per_game.map(|_| cost)),
        ("Puzzles", (!row.puzzles.is_empty()).then(|| row.puzzle_cell())),
        ("Identity", row.identity.clone()),
        ("Also known as", (!other_names.is_empty()).then(|| other_names.join("; "))),
    ];
    lines.into_iter().filter_map(|(label, text)| Some((label.into(), text?))).collect()
}

fn opponents(career: &Career, links: &Links) -> Option<AnyView> {
    let line = |Opponent { name, elo, score, games }: &Opponent| {
        let listed = (!games.is_empty()).then(|| format!("#against-{}", slug(name)));
        view! {
            <tr>
                <th scope="row"><a href=links.player(name)><bdi>{name.clone()}</bdi></a></th>
                <td>{elo.clone()}</td>
                <td><a href=listed>{score.to_string()}</a></td>
                <td>{score.out_of()}</td>
            </tr>
        }
    };
    let table = view! {
        <table class="opponents">
            <thead><tr><th>"Opponent"</th> <th>"Elo"</th> <th>"Score"</th> <th>"Points"</th></tr></thead>
            <tbody>{each(&career.opponents, line)}</tbody>
        </table>
    };
    (!career.opponents.is_empty()).then(|| scrolling("Opponents", table))
}

fn runs(runs: &[CountedRun], links: &Links) -> Option<AnyView> {
    let entry = |CountedRun { id, date, command }: &CountedRun| {
        view! { <dt><a href=links.run(id)>{format!("{date}, run {id}")}</a></dt> <dd><code>{command.clone()}</code></dd> }
    };
    let section = view! { <section class="card"><h3>"Runs, and the commands that repeat them"</h3> <dl>{each(runs, entry)}</dl></section> };
    (!runs.is_empty()).then(|| section.into_any())
}

fn games(career: &Career, links: &Links) -> Option<AnyView> {
    let game = |OwnGame { id, color, score, ending, .. }: &OwnGame| {
        let verb = words::verb(*score);
        view! { <li class=verb><a href=links.game(id)>{sentence(&format!("{verb} with {color}"))}</a> " " <small>{words::ending(ending)}</small></li> }
    };
    let against = |Opponent { name, games, .. }: &Opponent| {
        view! { <h4 id=format!("against-{}", slug(name))>"Against " <bdi>{name.clone()}</bdi></h4> <ul class="own-games">{each(games, game)}</ul> }
    };

    let unlisted = (career.row.score.games as usize).saturating_sub(career.listed_games().count());
    let note = format!(
        "These are its latest games. The {unlisted} earlier ones count too, and are in the PGN below."
    );
    let section = view! {
        <section class="card" id="games">
            <h3>"Games"</h3>
            {each(career.opponents.iter().filter(|opponent| !opponent.games.is_empty()), against)}
            {(unlisted > 0).then(|| view! { <p class="muted">{note}</p> })}
        </section>
    };
    (!career.opponents.is_empty()).then(|| section.into_any())
}
