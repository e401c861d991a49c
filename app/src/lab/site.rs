//! The pages of the static site. Every address in them is relative, so they work from a file or any web host.

use game::{Finished, GameId, color_name, write_fen};
use lab_wire::{Leaderboard, MoveRow, Ranked, Score};
use leptos::prelude::*;
use shakmaty::Color;
use wire::Roster;

use super::{each, facts, html, leaderboard, standings, words};
use crate::viewer::{mock_label, model_try, words::PRODUCT};

/// A game in a player's list.
pub struct OwnGame {
    /// Of its page.
    pub number: usize,
    pub opponent: String,
    pub color: Color,
    pub score: Score,
    pub ending: String,
}

/// `root` leads from the page to the site's top.
fn document(root: &'static str, title: String, content: impl FnOnce() -> AnyView) -> String {
    html(|| {
        view! {
            <!DOCTYPE html>
            <html lang="en">
                <head>
                    <meta charset="utf-8" />
                    <meta name="viewport" content="width=device-width, initial-scale=1" />
                    <meta name="color-scheme" content="light dark" />
                    <title>{title.clone()}</title>
                    <link rel="icon" href=format!("{root}icon.svg") type="image/svg+xml" />
                    <link rel="stylesheet" href=format!("{root}style.css") />
                </head>
                <body>
                    <header><h1><a href=format!("{root}index.html")><img src=format!("{root}icon.svg") alt="" width="28" height="28" /> {PRODUCT} " leaderboard"</a></h1></header>
                    <main class="matches"><div class="match"><div class="title"><h2><bdi>{title}</bdi></h2></div> {content()}</div></main>
                </body>
            </html>
        }
    })
}

/// Each player's page has the number of its row.
pub fn index(board: &Leaderboard) -> String {
    let link = |ranked: &Ranked| {
        board
            .players
            .iter()
            .position(|row| row.player == ranked.player)
            .map(|row| format!("players/{row}.html"))
    };
    document("", "Leaderboard".into(), || {
        view! { <div class="ranking">{leaderboard::content(board, &link)}</div> }.into_any()
    })
}

pub fn player(board: &Leaderboard, ranked: &Ranked, games: Vec<OwnGame>) -> String {
    let about = [("Who exactly", ranked.identity.clone()), ("Stands", ranked.landmarks.clone())];
    let about = about.into_iter().filter_map(|(label, text)| Some((label.into(), text?))).collect();
    let unlisted = (ranked.score.games as usize).saturating_sub(games.len());
    let row = |OwnGame { number, opponent, color, score, ending }| {
        view! {
            <tr>
                <td><a href=format!("../games/{number}.html")>{format!("{} with {color}", words::verb(score))}</a></td>
                <td><bdi>{opponent}</bdi></td>
                <td>{words::ending(&ending)}</td>
            </tr>
        }
    };
    document("../", ranked.player.clone(), || {
        view! {
            <section class="card">{ranked.mock.then(mock_label)} {facts(about)} {standings::figures(ranked, board.anchor.as_deref())}</section>
            <section class="archive" aria-label="Games">
                <table class="card"><thead><tr><th>"Game"</th><th>"Against"</th><th>"Ending"</th></tr></thead> <tbody>{each(games, row)}</tbody></table>
                <p class="muted">{(unlisted > 0).then(|| format!("These are its latest games; {unlisted} earlier ones count too."))}</p>
            </section>
        }
        .into_any()
    })
}

/// `replay.js` draws the board, and shows one move's section at a time.
pub fn game(id: &GameId, finished: Finished) -> String {
    let (game, rows) = (finished.game(), MoveRow::all(id, finished, None));
    let (roster, end) = (Roster::of(game.seats()), write_fen(game.position()));
    let title = format!("{} vs {}", roster.title(Color::White), roster.title(Color::Black));
    let after = rows.iter().skip(1).map(|next| next.fen.clone()).chain([end]);
    let button = |(row, fen): (&MoveRow, String)| {
        let number = row.fen.rsplit(' ').next().unwrap_or_default();
        let text = format!(
            "{number}{} {}",
            row.color.color().fold_wb(".", "…"),
            row.san.as_deref().unwrap_or("no move")
        );
        view! { <button data-fen=fen data-uci=row.uci.clone() class:refused=row.tries.iter().any(|one| one.verdict != "legal")>{text}</button> }
    };
    let account = |row: &MoveRow| {
        let deed = row.san.as_ref().map_or("found no move".into(), |san| format!("played {san}"));
        let judgement = game.log().get(row.ply).and_then(|ply| wire::judgement(game, ply));
        let notes = [
            ("Opening", row.book.then(|| "The run imposed this move".into())),
            ("Time", row.think_ms.map(|ms| format!("{:.1} s", ms as f64 / 1000.0))),
            ("Tactics", row.tactical_reasoning.clone()),
            ("Strategy", row.strategic_reasoning.clone()),
            (
                "Judgement",
                judgement
                    .map(|judgement| wire::judgement_in_words(&judgement).collect::<Vec<_>>().join(". ")),
            ),
        ];
        view! {
            <section hidden>
                <h3>{format!("{} {deed} ", color_name(row.color.color()))} {row.mock.then(mock_label)}</h3>
                {facts(notes.into_iter().filter_map(|(label, text)| Some((label.into(), text?))).collect())}
                {each((1..).zip(row.tries.clone()), model_try)}
            </section>
        }
    };
    document("../", title, || {
        view! {
            <p>{format!("{} · {}", finished.ending().result(), words::ending(finished.cause()))}</p>
            <div class="replay">
                <div>
                    <div class="replay-board" role="img" aria-label="The board"></div>
                    <p class="steps"><button data-step="-1">"Back"</button> <button data-step="1">"Next"</button> <button data-flip>"Flip"</button></p>
                </div>
                <div class="card replay-moves" role="group" aria-label="Moves">
                    <button data-fen=write_fen(game.log().start())>"Start"</button>
                    {each(rows.iter().zip(after), button)}
                </div>
                <div class="card replay-account judgement model" aria-live="polite">
                    <section><p class="muted">"Choose a move, or use the arrow keys, to see what its player was asked, thought and answered."</p></section>
                    {each(&rows, account)}
                </div>
            </div>
            <script src="../replay.js"></script>
        }
        .into_any()
    })
}
