//! Playing a match in this process, with a database of its own.

use std::{
    collections::VecDeque,
    fmt, fs, io,
    path::{Path, PathBuf},
    slice,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, bail};
use game::{MatchId, Round, pgn::Format};
use lab::{Book, Lab, Run, RunConfig, RunGroup, Shard, operator};
use lab_wire::{BuiltInBook, MatchKeys, MatchStatus, NewRun, Report, TournamentReport, ways_to_connect};
use players::{Registry, digest};
use serde::Serialize;
use server::{Config, Durability, Server};

use super::{book::Choice, pgn_file::PgnFile, progress::Progress};
use crate::{
    output::say,
    process::{Interrupted, Stop},
    serve,
};

const TICK: Duration = Duration::from_millis(250);
/// How long the server stays up for an agent to fetch the report.
const FAREWELL: Duration = Duration::from_secs(10);

#[derive(Clone, clap::Args)]
#[group(id = "hosting")]
pub struct Flags {
    /// Write the games here as standard PGN, in place of what the file holds
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// standard, or cutechess for comments as {+0.31/12 0.52s}
    #[arg(long, value_name = "FORMAT", default_value_t = Format::Standard, requires = "pgn")]
    pgn_format: Format,
    /// Go on with the last run that had the same players, seed and limits
    #[arg(long)]
    resume: bool,
    #[command(flatten, next_help_heading = "Engines, storage, and the server for agents")]
    server: serve::Flags,
}

impl Flags {
    pub fn data_dir(&self) -> anyhow::Result<PathBuf> {
        serve::data_dir(self.server.data_dir.clone())
    }
}

pub struct Host {
    config: Config,
    pub players: Registry,
    resume: bool,
    pgn: Option<PgnFile>,
    stop: Stop,
    interrupted: bool,
    /// Why the last run has not finished, if it was not interrupted.
    stopped: Option<String>,
}

#[derive(Serialize)]
pub struct Played<R = Report> {
    #[serde(flatten)]
    pub report: R,
    id: MatchId,
    seed: u64,
    /// False after Ctrl-C, and with `stopped`.
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<String>,
}

impl<R: fmt::Display> fmt::Display for Played<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.complete { "" } else { "Incomplete: " }, self.report)
    }
}

impl Host {
    pub fn new(Flags { pgn, pgn_format, resume, server }: Flags, stop: Stop) -> anyhow::Result<Self> {
        let (config, pgn) = (
            server.giving_way().into_config()?,
            pgn.as_deref().map(|path| PgnFile::open(path, pgn_format)).transpose()?,
        );
        Ok(Self { players: config.registry()?, config, resume, pgn, stop, interrupted: false, stopped: None })
    }

    /// One for each of the run's pairings.
    pub fn configs(&self, mut run: NewRun, shard: Option<Shard>) -> anyhow::Result<Vec<RunConfig>> {
        run.terms.schedule.seed.get_or_insert(super::terms::USUAL_SEED);
        let shard = shard.unwrap_or(Shard::WHOLE);
        let configs = RunConfig::of(run, &self.players, players::Origin::Operator)?;
        Ok(configs.into_iter().map(|config| RunConfig { shard, ..config }).collect())
    }

    /// An error once a run has been cut short. Call it after printing what is finished.
    pub fn check(&self) -> anyhow::Result<()> {
        const ADVICE: &str = "; add --resume to the same command to go on";
        match &self.stopped {
            _ if self.interrupted => Err(Interrupted(ADVICE).into()),
            Some(cause) => bail!("the run is incomplete: {cause}{ADVICE}"),
            None => Ok(()),
        }
    }

    pub async fn play_match(&mut self, config: RunConfig, book: &Choice) -> anyhow::Result<Played> {
        self.play(vec![self.with_openings(config, book)], book.file(), |group| group.first().report()).await
    }

    pub async fn play_tournament(
        &mut self,
        pairings: Vec<RunConfig>,
        book: &Choice,
    ) -> anyhow::Result<Played<TournamentReport>> {
        let pairings = pairings.into_iter().map(|config| book.apply(config)).collect();
        self.play(pairings, book.file(), |group| group.as_tournament().report).await
    }

    /// Games with a model or an agent are many at once because they mostly wait, which is no reason to crowd the engines.
    /// Between engines the operator's word holds, since they may search on other machines.
    fn searches_at_once(&self, configs: &[RunConfig]) -> usize {
        let (cores, games) = (self.config.lab_cores, configs[0].concurrency as usize);
        let mostly_waits = |config: &RunConfig| {
            config.has_agent() || config.players.iter().any(|spec| self.players.cost(spec).is_chat_model())
        };
        if games <= cores || configs.iter().any(mostly_waits) {
            return cores;
        }
        say(format!(
            "{games} games at a time are more than this machine has cores ({cores}), so a player that searches here for a time will be weaker, and may lose on time."
        ));
        games
    }

    async fn play<R>(
        &mut self,
        configs: Vec<RunConfig>,
        book: Option<Book>,
        report: fn(&RunGroup) -> R,
    ) -> anyhow::Result<Played<R>> {
        let (data_dir, is_new) = self.folder(&configs)?;
        let at_once = configs[0].concurrency as usize;
        let durability =
            if configs.iter().any(RunConfig::has_agent) { Durability::PowerCut } else { Durability::Crash };
        let boards = self.config.boards.max(at_once);
        let lab_cores = self.searches_at_once(&configs);
        let config = Config { data_dir, durability, boards, lab_cores, ..self.config.clone() };
        let opened = tokio::select! {
            opened = open(&config, configs, book) => opened,
            () = &mut self.stop => Err(Interrupted("").into()),
        };
        let (lab, run, keys, server) = match opened {
            // Left there, an empty run would hide the one before it from --resume.
            Err(error) if is_new => {
                return Err(error).inspect_err(|_| drop(fs::remove_dir_all(&config.data_dir)));
            }
            opened => opened?,
        };
        server.iter().for_each(|server| invite(server, &run, &keys));
        let playing = async {
            let fault = lab.play_hosted(&run).await.err();
            if fault.is_none() {
                tokio::time::timeout(FAREWELL, run.until_agents_know()).await.ok();
            }
            fault.map(|fault| fault.error).or(run.view().state().stopped.clone())
        };
        let mut unwritten = run.schedule().collect();
        let until_interrupted = async {
            tokio::select! {
                stopped = playing => Ok((false, stopped)),
                watched = watch(&lab, &run, self.pgn.as_mut(), &mut unwritten) => watched.map(|()| (false, None)),
                () = &mut self.stop => Ok((true, None)),
            }
        };
        (self.interrupted, self.stopped) = match server {
            Some(server) => server.run(until_interrupted).await?,
            None => lab.games.keep_up_during(until_interrupted).await?,
        };
        let complete = run.status() == MatchStatus::Finished;
        if let Some(file) = &mut self.pgn {
            for (run, round) in unwritten {
                run.pgn(&lab, round, file.format).await?.iter().try_for_each(|game| file.write(game))?;
            }
            // A shard with no games must not leave those of an earlier match in its file.
            if complete {
                file.write("")?;
            }
        }
        Ok(Played {
            report: report(&run),
            id: run.id.clone(),
            seed: run.first().config.seed,
            complete,
            stopped: self.stopped.clone(),
        })
    }

    /// Before the openings were named, the same command played generated ones.
    fn with_openings(&self, config: RunConfig, book: &Choice) -> RunConfig {
        let (config, older) =
            (book.apply(config.clone()), RunConfig { openings: BuiltInBook::Generated, ..config });
        let has_run = |config| matches!(last_run(&self.runs_like(slice::from_ref(config))), Ok(Some(_)));
        if self.resume && matches!(book, Choice::Unstated) && !has_run(&config) && has_run(&older) {
            older
        } else {
            config
        }
    }

    fn runs_like(&self, configs: &[RunConfig]) -> PathBuf {
        let RunConfig { shard, pairing, .. } = &configs[0];
        let fingerprints: String = configs.iter().map(RunConfig::fingerprint).collect();
        let name = if pairing.is_some() { digest(&fingerprints)[..12].into() } else { fingerprints };
        let shard = if *shard == Shard::WHOLE { String::new() } else { format!("-{shard}") };
        self.config.data_dir.join(operator::COMMAND_RUNS).join(name + &shard)
    }

    /// Each run of a match has a numbered folder, so that starting afresh destroys nothing. Tells whether it is new.
    fn folder(&self, configs: &[RunConfig]) -> anyhow::Result<(PathBuf, bool)> {
        let runs = self.runs_like(configs);
        let is_removed =
            |last: u32| operator::is_folder_removed(&self.config.home_dir, &runs.join(last.to_string()));
        let found = fs::create_dir_all(&runs).and_then(|()| match last_run(&runs)? {
            Some(last) if self.resume && !is_removed(last) => Ok((runs.join(last.to_string()), false)),
            last => new_run(&runs, last.unwrap_or(0)).map(|folder| (folder, true)),
        });
        if self.resume && matches!(found, Ok((_, true))) {
            say("No earlier run had these players, seed and limits, so this one begins afresh.");
        }
        found.with_context(|| format!("cannot use {}; choose another --data-dir", runs.display()))
    }
}

fn last_run(runs: &Path) -> io::Result<Option<u32>> {
    Ok(fs::read_dir(runs)?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).max())
}

fn new_run(runs: &Path, last: u32) -> io::Result<PathBuf> {
    let folder = runs.join((last + 1).to_string());
    match fs::create_dir(&folder) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => new_run(runs, last + 1),
        made => made.map(|()| folder),
    }
}

type Opened = (Arc<Lab>, Arc<RunGroup>, MatchKeys, Option<Server>);

async fn open(config: &Config, configs: Vec<RunConfig>, book: Option<Book>) -> anyhow::Result<Opened> {
    let (lab, has_agent) = (config.open_lab().await?, configs.iter().any(RunConfig::has_agent));
    let (run, keys) = lab.host_run(configs, book).await?;
    let server = if has_agent { Some(Server::around(lab.clone(), config.clone()).await?) } else { None };
    Ok((lab, run, keys, server))
}

fn invite(server: &Server, run: &RunGroup, keys: &MatchKeys) {
    let (api, slots) = (format!("http://{}", server.api_address()), run.first().config.concurrency);
    for (name, key) in keys.values().filter_map(|key| Some((run.owner_of(Some(key)).ok()??, key))) {
        say(format!("Connect {name} in any of these ways:"));
        ways_to_connect(&api, &run.id, key)
            .iter()
            .for_each(|(label, way)| say(format!("  {label:<15}{way}")));
    }
    if slots > 1 {
        say(format!("For several games at once, ask for each with a slot, from 0 to {}.", slots - 1));
    }
    say(format!("Watch at http://{}/matches/{}", server.viewer_address(), run.id));
}

/// Shows the progress, and writes the games in the order of the schedule. It returns only on an error.
async fn watch(
    lab: &Lab,
    group: &RunGroup,
    mut pgn: Option<&mut PgnFile>,
    unwritten: &mut VecDeque<(Arc<Run>, Round)>,
) -> anyhow::Result<()> {
    let mut progress = Progress::new();
    loop {
        progress.show(&group.view());
        while let (Some(file), Some((run, round))) = (&mut pgn, unwritten.front())
            && let Some(game) = run.pgn(lab, *round, file.format).await?
        {
            file.write(&game)?;
            unwritten.pop_front();
        }
        tokio::time::sleep(TICK).await;
    }
}
