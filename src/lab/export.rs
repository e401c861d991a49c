//! `computer-chess export`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use game::Engine;
use lab::Reviewable;
use lab_wire::MoveRow;
use players::{EngineConfig, Resources};

use crate::{
    output::progress_bar,
    process::{self, Interrupted},
    serve,
};

#[derive(clap::Args)]
pub struct Flags {
    /// A run's id, as `runs` lists them
    id: String,
    /// Have Stockfish review each game, for loss_cp, best, verdict and reason; that takes seconds for each
    #[arg(long)]
    review: bool,
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, env = "CHESS_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The Stockfish program [default: on PATH, beside this program, or in /usr/games]
    #[arg(long, env = "CHESS_STOCKFISH", value_name = "PATH")]
    stockfish: Option<PathBuf>,
}

pub fn run(Flags { id, review, data_dir, stockfish }: Flags) -> anyhow::Result<()> {
    let reader = serve::reader(data_dir)?;
    let part = super::runs::find(&reader, &id)?;
    let games: Vec<_> =
        part.schedule().into_iter().filter_map(|fixture| part.run.scored_game(fixture)).collect();
    let reviewer = review.then(|| {
        Resources::new(EngineConfig { stockfish, ..EngineConfig::default() }, Default::default(), 1)
    });
    if let Some(resources) = &reviewer {
        resources.check(Engine::Stockfish)?;
    }

    process::run(async |mut stop| {
        for id in progress_bar(games.len()).wrap_iter(games.iter()) {
            let subject = Reviewable::own(id.clone(), reader.game(id)?);
            let reviewing = async {
                tokio::task::yield_now().await;
                let Some(resources) = &reviewer else { return Ok(None) };
                match subject.kept_review(&reader)? {
                    Some(kept) => anyhow::Ok(Some(kept)),
                    None => Ok(Some(subject.review(resources, drop).await?)),
                }
            };
            let review = tokio::select! {
                review = reviewing => review?,
                () = &mut stop => return Err(Interrupted::default().into()),
            };

            let rows = subject
                .game
                .finished()
                .map(|finished| MoveRow::all(id, finished, review.as_ref()))
                .unwrap_or_default();
            match io::stdout().write_all(MoveRow::lines(&rows).as_bytes()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                written => written?,
            }
        }
        Ok(())
    })
}
