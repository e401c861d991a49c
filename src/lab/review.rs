//! `computer-chess review`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::ensure;
use game::{
    Engine, Reasoning, color_name,
    pgn::{Entry, Imported, PgnError, Reader, Sheet, Tree},
};
use lab::Reviewable;
use players::{EngineConfig, Resources};
use serde_json::{Value, json};
use shakmaty::{Color, Position};
use wire::{Marks, Review, ReviewedPly};

use super::input;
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
    /// Print the games as PGN, each marked move with its glyph, its reason and the better line
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// The Stockfish program [default: on PATH, beside this program, or in /usr/games]
    #[arg(long, env = "CHESS_STOCKFISH", value_name = "PATH")]
    stockfish: Option<PathBuf>,
    #[command(flatten)]
    input: input::Flags,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { file, game: only, pgn, stockfish, input, output }: Flags) -> anyhow::Result<()> {
    let resources =
        Resources::new(EngineConfig { stockfish, ..EngineConfig::default() }, Default::default(), 1);
    resources.check(Engine::Stockfish)?;
    input.read(&file, |text| {
        let is_wanted = |entry: &io::Result<Entry>| entry.as_ref().ok().zip(only).is_none_or(|(entry, only)| entry.number == only);
        let mut games = Reader::new(text).filter(is_wanted).take(if only.is_some() { 1 } else { usize::MAX }).peekable();
        ensure!(games.peek().is_some(), "{} has no such game", file.display());

        let mut printed = Printed { is_json: output.is_json(), is_pgn: pgn, games: 0, is_list: false };
        let mut skipped = Vec::new();
        process::run(async |mut stop| {
            while let Some(Entry { number, line, sheet }) = games.next().transpose()? {
                printed.is_list |= games.peek().is_some();
                let game = match sheet.and_then(play) {
                    Ok(game) => game,
                    Err(error) => {
                        say(format!("Game {number} of {} cannot be read: {error} (line {line})", file.display()));
                        skipped.push(json!({"game": number, "line": line, "reason": error.to_string()}));
                        continue;
                    }
                };
                let bar = progress_bar(game.moves.len() + 1).with_message(format!("game {number}"));
                let subject = Reviewable::imported(number.to_string().into(), &game);
                let review = tokio::select! {
                    review = subject.review(&resources, |searched| bar.set_position(searched as u64)) => review?,
                    () = &mut stop => return Err(Interrupted::default().into()),
                };
                drop(bar);
                printed.add(number, &game, &review)?;
            }
            Ok(())
        })?;
        ensure!(printed.games > 0, "no game of {} could be reviewed", file.display());
        printed.finish(skipped)
    })
}

/// Plays through a game's moves. A result that stands only after the moves becomes a tag, which the reviewed PGN keeps.
fn play(mut sheet: Sheet) -> Result<Imported, PgnError> {
    if let Some(result) = sheet.result
        && sheet.tag("Result").is_none()
    {
        sheet.tags.push(("Result".into(), result.into()));
    }
    sheet.play()
}

/// What has been printed so far. Each game goes out as soon as it is reviewed. The JSON of several games is one object,
/// with `games` and `skipped`.
struct Printed {
    is_json: bool,
    is_pgn: bool,
    games: usize,
    is_list: bool,
}

impl Printed {
    fn add(&mut self, number: usize, game: &Imported, review: &Review) -> anyhow::Result<()> {
        let before = match (self.is_json, self.games) {
            (true, 0) if self.is_list => "{\"games\": [\n",
            (_, 0) => "",
            (true, _) => ",",
            (false, _) => "\n",
        };
        let text = if self.is_json {
            format!("{:#}", as_json(number, game, review))
        } else if self.is_pgn {
            let mut tree = Tree::of_line(game);
            review.annotate(&mut tree);
            tree.write().trim_end().into()
        } else {
            in_words(number, game, review)
        };
        self.games += 1;
        Ok(writeln!(io::stdout(), "{before}{text}")?)
    }

    fn finish(self, skipped: Vec<Value>) -> anyhow::Result<()> {
        if self.is_json && self.is_list {
            writeln!(io::stdout(), "], \"skipped\": {:#}}}", Value::from(skipped))?;
        }
        Ok(())
    }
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
    for (ReviewedPly { ply, color, san, best, loss_cp, verdict, reason, .. }, comment) in
        review.plies.iter().zip(&game.comments).skip(review.book_plies)
    {
        let Some(glyph) = verdict.glyph() else { continue };
        let fullmove =
            game.start.fullmoves().get() as usize + (ply - usize::from(game.start.turn().is_white())) / 2;
        lines.push(format!(
            "  {fullmove}{} {san}{glyph}  {verdict}, gave away {loss_cp} cp; {best} was best",
            color.color().fold_wb(".", "...")
        ));
        if let Some(reason) = reason {
            lines.push(format!("      {}", reason.text));
        }
        if let Some(comment) = Reasoning::new(comment) {
            lines.push(format!("      Comment: {comment}"));
        }
    }

    for (color, Marks { accuracy, mean_loss_cp, .. }) in
        [(Color::White, review.white), (Color::Black, review.black)]
    {
        if let Some((accuracy, loss)) = accuracy.zip(mean_loss_cp) {
            lines.push(format!("{}: accuracy {accuracy}%, mean loss {loss} cp", name(color)));
        }
    }
    lines.join("\n")
}
