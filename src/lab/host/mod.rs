//! Playing a run in this process, beside any server or other command that uses the data folder.

mod start;
mod words;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::anyhow;
use game::{MatchStatus, SeatKind, pgn::Format};
use lab::{
    Book, Lab, OwnedRun, Run, RunConfig, RunPart, Unstated,
    operator::{self, Earlier},
};
use lab_wire::{ExtentTerms, NewRun};
use players::{Origin, Registry};
use server::{Config, Durability, Server};
use start::Start;
use store::Role;
use words::{advice, announce, tell_of_missed_margins};

use super::{pgn_file::PgnFile, played::PlayedRun, progress::RunProgress, terms::USUAL_SEED};
use crate::{
    caller::Parent,
    output::{Output, say},
    paid_moves,
    process::{Interrupted, Stop},
    serve,
};

const TICK: Duration = Duration::from_millis(250);
/// How long the server stays up for an agent to fetch the report.
const FAREWELL: Duration = Duration::from_secs(10);
/// How long the server stays up for an open page to show the run's end.
const LAST_LOOK: Duration = Duration::from_millis(1500);
/// How long the server stays up for a person, who has to go from the last game to the result.
const PERSONS_LAST_LOOK: Duration = Duration::from_secs(30);

#[derive(Clone, clap::Args)]
#[group(id = "hosting")]
pub struct Flags {
    /// Write the games to this PGN file, replacing it
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// standard, or cutechess for comments as {+0.31/12 0.52s}
    #[arg(long, value_name = "FORMAT", default_value_t = Format::Standard, requires = "pgn")]
    pgn_format: Format,
    /// Show the games live in your browser
    #[arg(long)]
    watch: bool,
    #[command(flatten, next_help_heading = "Engines, storage, and the server for agents")]
    pub server: serve::Flags,
}

/// The flags of a command that begins a run.
#[derive(Clone, clap::Args)]
#[group(id = "starting")]
pub struct StartFlags {
    /// Resume the last run that had the same players and terms
    #[arg(long)]
    pub resume: bool,
    #[command(flatten)]
    pub host: Flags,
}

pub struct Host {
    config: Config,
    pub players: Registry,
    pgn: Option<PgnFile>,
    watch: bool,
    stop: Stop,
    output: Output,
    /// Why the last run was cut short, or its file was not written.
    failure: Option<anyhow::Error>,
}

/// A run as a command asks for it.
pub struct Wish {
    pub config: RunConfig,
    pub book: Option<Book>,
    pub unstated: Unstated,
}

impl Host {
    pub fn new(
        Flags { pgn, pgn_format, watch, server }: Flags,
        output: Output,
        mut stop: Stop,
    ) -> anyhow::Result<Self> {
        let mut config = server.giving_way().into_config()?;
        if output.stdio {
            let parent;
            (parent, stop) = Parent::connect(stop);
            config.engines.caller = Some(parent);
        }
        let pgn = pgn.as_deref().map(|path| PgnFile::open(path, pgn_format)).transpose()?;
        Ok(Self { players: config.registry()?, config, pgn, watch, stop, output, failure: None })
    }

    pub fn wish(&self, mut run: NewRun, book: Option<Book>) -> anyhow::Result<Wish> {
        let unstated = Unstated {
            seed: run.terms.schedule.seed.is_none(),
            book: run.terms.game.book.is_none() && book.is_none(),
        };
        run.terms.schedule.seed.get_or_insert(USUAL_SEED);
        let config = RunConfig::new(run, &self.players, Origin::Operator)?;
        let config = match &book {
            Some(book) => config.with_book(book),
            None => config,
        };
        Ok(Wish { config, book, unstated })
    }

    pub fn data_dir(&self) -> &Path {
        &self.config.data_dir
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Gives an error if a run was cut short. Call it after printing what is finished.
    pub fn check(&mut self) -> anyhow::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Plays the run. With `resume`, an earlier run with the same players and terms goes on, if there is one.
    pub async fn play(
        &mut self,
        Wish { config, book, unstated }: Wish,
        resume: bool,
    ) -> anyhow::Result<PlayedRun> {
        let is_paid = config.players.iter().any(|spec| self.players.cost(spec).is_paid());
        let earlier = if resume || is_paid {
            operator::earlier(
                &serve::reader(Some(self.config.data_dir.clone()))?,
                &config,
                unstated,
                &self.players,
            )?
        } else {
            Earlier::Nothing
        };

        let start = if resume {
            Start::resuming(earlier, &config)?
        } else {
            tokio::select! {
                start = Start::paying(earlier, &config) => start?,
                () = &mut self.stop => return Err(Interrupted::default().into()),
            }
        };
        self.see_through(start, &config, book).await
    }

    pub async fn resume(&mut self, run: &Run, extent: ExtentTerms) -> anyhow::Result<PlayedRun> {
        let config = run.extended(extent.clone(), &self.players)?;
        self.see_through(Start::Resume(run.id.clone(), extent), &config, None).await
    }

    /// The server's config, fitted to this run.
    fn fitted_to(&self, run: &RunConfig) -> Config {
        let is_replayable =
            !run.has_outsider() && run.players.iter().all(|spec| !self.players.cost(spec).is_paid());
        Config {
            durability: if is_replayable { Durability::Crash } else { Durability::PowerCut },
            boards: self.config.boards.max(run.concurrency() as usize),
            lab_cores: self.searches_at_once(run),
            ..self.config.clone()
        }
    }

    /// How many searches the run may have at once.
    ///
    /// Games with a model or an agent are many at once because they mostly wait, which is no reason to crowd the engines.
    /// Between engines the operator's word holds, since they may search on other machines.
    fn searches_at_once(&self, run: &RunConfig) -> usize {
        let cores = self.config.lab_cores;
        let games = run.most_games().min(run.concurrency() as usize);
        let mostly_waits =
            run.has_outsider() || run.players.iter().any(|spec| self.players.cost(spec).mostly_waits());
        if games <= cores || mostly_waits {
            return cores;
        }
        say(format!(
            "{games} games at a time are more than this machine has cores ({cores}), so a player that searches here for a time will be weaker, and may lose on time."
        ));
        games
    }

    async fn see_through(
        &mut self,
        start: Start,
        run: &RunConfig,
        book: Option<Book>,
    ) -> anyhow::Result<PlayedRun> {
        let config = self.fitted_to(run);
        let watch = self.watch;
        let serves = watch || run.has_outsider();
        let opening = async {
            let lab = config.open_lab(Role::Command).await?;
            let server = if serves { Some(Server::around(lab.clone(), config.clone()).await?) } else { None };
            let (owned, keys) = start.take_up(&lab, book).await?;
            anyhow::Ok((lab, server, owned, keys))
        };
        let (lab, server, owned, keys) = tokio::select! {
            opened = opening => opened?,
            () = &mut self.stop => return Err(Interrupted::default().into()),
        };

        let part = RunPart::whole(owned.run.clone());
        if run.has_outsider() {
            lab.confine_to(&part.run);
        }
        announce(server.as_ref(), &part.run, &keys);
        let prices = run.prices(&self.players);
        for price in &prices {
            say(format!("The price of {}: {}", price.player, price.in_words()));
        }

        let mut unwritten = self.pgn.as_mut().map(|file| file.of_run(&part));
        let watching = async {
            let mut progress = RunProgress::new(self.output);
            loop {
                progress.show(&part.view());
                if let Some(unwritten) = &mut unwritten {
                    unwritten.write_leading(&lab).await;
                }
                tokio::time::sleep(TICK).await;
            }
        };
        let working = async {
            let ending = tokio::select! {
                ending = play_out(&lab, owned, &mut self.stop) => ending,
                never = watching => never,
            };
            if run.has(SeatKind::plays_at_board) && !ending.was_interrupted {
                say(format!("The run's page stays for {} s, or until Ctrl-C.", PERSONS_LAST_LOOK.as_secs()));
                tokio::time::timeout(PERSONS_LAST_LOOK, &mut self.stop).await.ok();
            } else if watch && !ending.was_interrupted {
                tokio::time::sleep(LAST_LOOK).await;
            }
            ending
        };

        let ending = match server {
            Some(server) => server.run(working).await,
            None => lab.games.keep_up_during(working).await,
        };
        let written = match unwritten {
            Some(unwritten) => unwritten.finish(&lab).await,
            None => Ok(()),
        };

        let run = &part.run;
        let complete = run.status() == MatchStatus::Finished;
        let stopped = if complete { None } else { ending.disk_fault.or(run.stopped()) };
        self.failure = match (&stopped, written) {
            (Some(_), _) if ending.was_interrupted => {
                Some(Interrupted(advice(run, self.pgn.as_ref())).into())
            }
            (Some(cause), _) => {
                Some(anyhow!("the run is incomplete: {cause}{}", advice(run, self.pgn.as_ref())))
            }
            (None, Err(error)) => {
                let advice = format!("`computer-chess runs resume {} --pgn FILE` writes its games", run.id);
                Some(anyhow!("{error:#}; the run is stored, and {advice}"))
            }
            (None, Ok(())) => ending.was_interrupted.then(|| Interrupted::default().into()),
        };
        let report = part.view().into_report();
        tell_of_missed_margins(run, &report);
        Ok(PlayedRun { report, id: run.id.clone(), seed: run.config.seed(), complete, stopped, prices })
    }
}

struct RunEnding {
    was_interrupted: bool,
    /// The error of the disk, if the run could not even store its stop.
    disk_fault: Option<String>,
}

async fn play_out(lab: &Lab, owned: OwnedRun, stop: &mut Stop) -> RunEnding {
    let run = owned.run.clone();
    let mut was_interrupted = false;
    let interruption = async {
        stop.await;
        was_interrupted = true;
        paid_moves::finish(&lab.games).await;
        run.ask_to_stop("it was interrupted");
        std::future::pending().await
    };
    let played = tokio::select! {
        played = owned.play(lab) => played,
        never = interruption => never,
    };
    drop(owned);

    if !was_interrupted {
        paid_moves::finish(&lab.games).await;
        if played.is_ok() {
            tokio::time::timeout(FAREWELL, run.until_agents_know()).await.ok();
        }
    }
    RunEnding { was_interrupted, disk_fault: played.err().map(|fault| fault.error) }
}
