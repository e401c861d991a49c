//! A game's page on the published site. `replay.js` draws the board, and shows one move's section at a time.

use game::{Finished, GameId, color_name, pgn::Imported, write_fen};
use lab_wire::MoveRow;
use leptos::prelude::*;
use shakmaty::{ByColor, CastlingMode, Color, Position, san::SanPlus};

use super::{Links, each, facts, html, site::document, words};
use crate::viewer::{mock_label, model_tries};

/// A text of more bytes has a file of its own, which loads when it is opened.
const LONGEST_TEXT_IN_PAGE: usize = 2000;
const ROOT: &str = "../";

pub struct Replay {
    pub page: String,
    /// The pages of the long texts. Each is to be written as `ID/NUMBER.html` beside the game's page, numbered from 0.
    pub texts: Vec<String>,
}

struct ReplayStep {
    /// The text of the move's button, as `12… Nf6`.
    label: String,
    fen_after: String,
    uci: Option<String>,
    has_refused_try: bool,
    account: AnyView,
}

pub fn of_own_game(id: &GameId, finished: Finished, names: ByColor<&str>) -> Replay {
    let game = finished.game();
    let rows = MoveRow::all(id, finished, None);
    let fens_after = rows.iter().skip(1).map(|next| next.fen.clone()).chain([write_fen(game.position())]);

    let mut texts = Vec::new();
    let mut set_apart = |text: &str| {
        (text.len() > LONGEST_TEXT_IN_PAGE).then(|| {
            texts.push(text_page(text));
            format!("{id}/{}.html", texts.len() - 1)
        })
    };
    let step = |(row, fen_after): (&MoveRow, String)| ReplayStep {
        label: label(&row.fen, row.color.color(), row.san.as_deref().unwrap_or("no move")),
        fen_after,
        uci: row.uci.clone(),
        has_refused_try: row.tries.iter().any(|one| one.verdict != "legal"),
        account: account(finished, row, &mut set_apart),
    };

    let result = format!("{} · {}", finished.ending().result(), words::ending(finished.cause()));
    let hint =
        "Choose a move, or use the arrow keys, to see what its player was asked, thought and answered.";
    let start = (write_fen(game.log().start()), view! { <p class="muted">{hint}</p> }.into_any());
    let page = page(names, result, start, rows.iter().zip(fens_after).map(step).collect());
    Replay { page, texts }
}

pub fn of_imported_game(game: &Imported, ending: &str, names: ByColor<&str>) -> Replay {
    let mut position = game.start.clone();
    let step = |(&played, comment): (&shakmaty::Move, &String)| {
        let fen = write_fen(&position);
        let color = position.turn();
        let san = SanPlus::from_move_and_play_unchecked(&mut position, played).to_string();
        ReplayStep {
            label: label(&fen, color, &san),
            fen_after: write_fen(&position),
            uci: Some(played.to_uci(CastlingMode::Standard).to_string()),
            has_refused_try: false,
            account: view! { <h3>{format!("{} played {san}", color_name(color))}</h3> <p dir="auto">{comment.clone()}</p> }.into_any(),
        }
    };

    let steps = game.moves.iter().zip(&game.comments).map(step).collect();
    let result = format!("{} · {}", game.tag("Result").unwrap_or_default(), words::ending(ending));
    Replay {
        page: page(names, result, (write_fen(&game.start), facts(game.tags.clone())), steps),
        texts: Vec::new(),
    }
}

/// A move with its number, as `12… Nf6`. `fen` is the position before the move.
fn label(fen: &str, color: Color, san: &str) -> String {
    let number = fen.rsplit(' ').next().unwrap_or_default();
    format!("{number}{} {san}", color.fold_wb(".", "…"))
}

fn account(finished: Finished, row: &MoveRow, set_apart: &mut dyn FnMut(&str) -> Option<String>) -> AnyView {
    let game = finished.game();
    let deed = row.san.as_ref().map_or("found no move".into(), |san| format!("played {san}"));
    let judgement = game.log().get(row.ply).and_then(|ply| wire::judgement(game, ply));
    let notes = [
        ("Opening", row.book.then(|| "The run imposed this move".into())),
        ("Time", row.think_ms.map(|ms| format!("{:.1} s", ms as f64 / 1000.0))),
        ("Tactics", row.tactical_reasoning.clone()),
        ("Strategy", row.strategic_reasoning.clone()),
        (
            "Judgement",
            judgement.map(|judgement| Vec::from_iter(wire::judgement_in_words(&judgement)).join(". ")),
        ),
    ];
    view! {
        <h3>{format!("{} {deed} ", color_name(row.color.color()))} {row.mock.then(mock_label)}</h3>
        {facts(notes.into_iter().filter_map(|(label, text)| Some((label.into(), text?))).collect())}
        {model_tries(row.tries.clone(), row.san.is_some(), set_apart)}
    }
    .into_any()
}

fn page(
    names: ByColor<&str>,
    result: String,
    (start, introduction): (String, AnyView),
    steps: Vec<ReplayStep>,
) -> String {
    let player = |color: Color| {
        let address = Links::Site { root: ROOT }.player(names[color]);
        view! { <a href=address><bdi>{names[color].to_owned()}</bdi></a> }
    };
    let button = |step: &ReplayStep| {
        view! { <button data-fen=step.fen_after.clone() data-uci=step.uci.clone() class:refused=step.has_refused_try>{step.label.clone()}</button> }
    };
    document(ROOT, format!("{} vs {}", names.white, names.black), || {
        let buttons = each(&steps, button);
        view! {
            <p class="replay-result">{result} " · White: " {player(Color::White)} " · Black: " {player(Color::Black)}</p>
            <div class="replay">
                <div>
                    <div class="replay-board" role="img" aria-label="The board"></div>
                    <p class="steps"><button data-step="-1">"Back"</button> <button data-step="1">"Next"</button> <button data-flip>"Flip"</button></p>
                </div>
                <div class="card replay-moves" role="group" aria-label="Moves">
                    <button data-fen=start>"Start"</button>
                    {buttons}
                </div>
                <div class="card replay-account judgement model" aria-live="polite">
                    <section>{introduction}</section>
                    {each(steps, |step| view! { <section hidden>{step.account}</section> })}
                </div>
            </div>
            <script src="../replay.js"></script>
        }
        .into_any()
    })
}

fn text_page(text: &str) -> String {
    html(|| {
        view! {
            <!DOCTYPE html>
            <html lang="en">
                <head>
                    <meta charset="utf-8" />
                    <meta name="color-scheme" content="light dark" />
                    <title>"A model's text"</title>
                </head>
                <body><pre dir="auto" style="margin: 0; font-size: 12px; white-space: pre-wrap; overflow-wrap: anywhere">{text.to_owned()}</pre></body>
            </html>
        }
    })
}
