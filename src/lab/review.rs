//! `computer-chess review`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use game::{
    Engine, Reasoning, color_name,
    pgn::{self, Imported},
};
use lab::review_imported;
use players::{EnginePaths, Resources};
use serde_json::{Value, json};
use shakmaty::{Color, Position};
use wire::{Marks, Review, ReviewedPly};

use super::read_text;
use crate::{
    output::{Output, progress_bar, say},
    process::{self, Interrupted},
};

#[derive(clap::Args)]
pub struct Flags {
    /// One game or several
    #[arg(value_name = "FILE.pgn")]
    file: PathBuf,
    /// Only this game of the file, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// The Stockfish program [default: on PATH, then in /usr/games]
    #[arg(long, env = "CHESS_STOCKFISH", value_name = "PATH")]
    stockfish: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { file, game: only, stockfish, output }: Flags) -> anyhow::Result<()> {
    let resources = Resources::new(EnginePaths { stockfish, gnuchess: None }, Default::default(), 1);
    resources.check(Engine::Stockfish)?;
    let (text, name) = (read_text(&file)?, file.display());
    let games = (1..).zip(pgn::read_all(&text).with_context(|| format!("{name} cannot be reviewed"))?);
    let games: Vec<_> = games.filter(|&(number, _)| only.is_none_or(|only| only == number)).collect();
    ensure!(!games.is_empty(), "{name} has no such game");
    let (mut texts, mut reviews, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    process::run(async |mut stop| {
        for (number, game) in &games {
            let game = match game {
                Ok(game) => game,
                Err(error) => {
                    say(format!("Game {number} of {name} cannot be read: {error}"));
                    skipped.push(json!({"game": number, "reason": error.to_string()}));
                    continue;
                }
            };
            let bar = progress_bar(game.moves.len() + 1).with_message(format!("game {number}"));
            let review = tokio::select! {
                review = review_imported(&resources, game, |searched| bar.set_position(searched as u64)) => review?,
                () = &mut stop => return Err(Interrupted("").into()),
            };
            texts.push(in_words(*number, game, &review));
            reviews.push(as_json(*number, game, &review));
        }
        Ok(())
    })?;
    ensure!(!reviews.is_empty(), "no game of {name} could be reviewed");
    let json =
        if games.len() == 1 { reviews.remove(0) } else { json!({"games": reviews, "skipped": skipped}) };
    output.print(texts.join("\n\n"), &json)
}

fn as_json(number: usize, game: &Imported, review: &Review) -> Value {
    let mut json = json!(review);
    json["game"] = number.into();
    json["players"] = json!({"white": game.players.white.as_deref(), "black": game.players.black.as_deref()});
    for (index, comment) in game.comments.iter().enumerate().filter(|(_, comment)| !comment.is_empty()) {
        json["plies"][index]["comment"] = comment.split_whitespace().collect::<Vec<_>>().join(" ").into();
    }
    json
}

/// The moves that deserve blame, each with the comment that it had.
fn in_words(number: usize, game: &Imported, review: &Review) -> String {
    let name = |color| game.players[color].as_deref().unwrap_or(color_name(color));
    let mut lines = vec![format!("Game {number}: {} vs {}", name(Color::White), name(Color::Black))];
    for (ReviewedPly { ply, color, san, best, loss_cp, verdict, .. }, comment) in
        review.plies.iter().zip(&game.comments)
    {
        let Some(glyph) = verdict.glyph() else { continue };
        let fullmove =
            game.start.fullmoves().get() as usize + (ply - usize::from(game.start.turn().is_white())) / 2;
        lines.push(format!(
            "  {fullmove}{} {san}{glyph}  {verdict}, gave away {loss_cp} cp; {best} was best",
            color.color().fold_wb(".", "...")
        ));
        lines.extend(Reasoning::new(comment).map(|comment| format!("      {comment}")));
    }
    for (color, Marks { accuracy, mean_loss_cp }) in
        [(Color::White, review.white), (Color::Black, review.black)]
    {
        lines.extend(
            accuracy.zip(mean_loss_cp).map(|(accuracy, loss)| {
                format!("{}: accuracy {accuracy}%, mean loss {loss} cp", name(color))
            }),
        );
    }
    lines.join("\n")
}
