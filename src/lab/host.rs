//! Playing a match in this process, with a database of its own.

use std::{
    collections::VecDeque,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use app::game::Round;
use serde::Serialize;
use server::{
    Config, Durability, Hall, Server,
    lab::{Book, Contest, MatchKeys, MatchStatus, Player, Report, Shard, Terms, ways_to_connect},
};

use super::pgn_file::PgnFile;
use crate::{
    output::{progress_bar, say},
    process::{Interrupted, Stop},
    serve,
};

const TICK: Duration = Duration::from_millis(250);
/// How long the server stays up for an agent to fetch the report.
const FAREWELL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[group(id = "hosting")]
pub struct Flags {
    /// Write the games here as standard PGN, in place of what the file holds
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Go on with the last run that had the same players, seed and limits
    #[arg(long)]
    resume: bool,
    #[command(flatten, next_help_heading = "Engines, storage, and the server for agents")]
    server: serve::Flags,
}

pub struct Host {
    pub config: Config,
    resume: bool,
    pgn: Option<PgnFile>,
    stop: Stop,
    interrupted: bool,
}

#[derive(Serialize)]
pub struct Played {
    #[serde(flatten)]
    pub report: Report,
    seed: u64,
    /// False after Ctrl-C.
    complete: bool,
}

impl Host {
    pub fn new(Flags { pgn, resume, server }: Flags, stop: Stop) -> anyhow::Result<Self> {
        let (config, pgn) =
            (server.giving_way().into_config()?, pgn.as_deref().map(PgnFile::open).transpose()?);
        Ok(Self { config, resume, pgn, stop, interrupted: false })
    }

    /// An error once a match has been interrupted. Call it after printing what is finished.
    pub fn check(&self) -> Result<(), Interrupted> {
        if self.interrupted {
            Err(Interrupted("; add --resume to the same command to go on"))
        } else {
            Ok(())
        }
    }

    pub async fn play(&mut self, terms: Terms, book: Option<Book>) -> anyhow::Result<Played> {
        let has_agent = terms.players.iter().any(Player::is_agent);
        let mut config = self.config.clone();
        let (folder, is_new) = self.folder(&terms)?;
        config.data_dir = folder;
        config.limits.lab_cores = terms.concurrency as usize;
        config.durability = if has_agent { Durability::PowerCut } else { Durability::Crash };
        let (hall, contest, keys, server) = match open(&config, terms, book, has_agent).await {
            // Left there, an empty run would hide the one before it from --resume.
            Err(error) if is_new => {
                return Err(error).inspect_err(|_| drop(fs::remove_dir_all(&config.data_dir)));
            }
            opened => opened?,
        };
        server.iter().for_each(|server| invite(server, &contest, &keys));
        let playing = async {
            contest.play(&hall).await?;
            tokio::time::timeout(FAREWELL, contest.until_agents_know()).await.ok();
            anyhow::Ok(())
        };
        let mut unwritten = contest.terms.schedule().collect();
        let until_interrupted = async {
            tokio::select! {
                played = playing => played.map(|()| false),
                watched = watch(&hall, &contest, self.pgn.as_mut(), &mut unwritten) => watched.map(|()| false),
                () = &mut self.stop => Ok(true),
            }
        };
        self.interrupted = match server {
            Some(server) => server.run(until_interrupted).await?,
            None => hall.keep_up_during(until_interrupted).await?,
        };
        if let Some(file) = &mut self.pgn {
            for round in unwritten {
                contest.pgn(&hall, round).await?.iter().try_for_each(|game| file.write(game))?;
            }
        }
        Ok(Played {
            report: contest.report(),
            seed: contest.terms.seed,
            complete: contest.status() == MatchStatus::Finished,
        })
    }

    /// Each run of a match has a numbered folder, so that starting afresh destroys nothing. Tells whether it is new.
    fn folder(&self, terms: &Terms) -> anyhow::Result<(PathBuf, bool)> {
        let shard = if terms.shard == Shard::WHOLE { String::new() } else { format!("-{}", terms.shard) };
        let runs = self.config.data_dir.join("matches").join(terms.fingerprint() + &shard);
        let found = fs::create_dir_all(&runs).and_then(|()| match last_run(&runs)? {
            Some(last) if self.resume => Ok((runs.join(last.to_string()), false)),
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

type Opened = (Arc<Hall>, Arc<Contest>, MatchKeys, Option<Server>);

async fn open(config: &Config, terms: Terms, book: Option<Book>, has_agent: bool) -> anyhow::Result<Opened> {
    let hall = config.open_hall().await?;
    let (contest, keys) = hall.host_match(terms, book).await?;
    let server = if has_agent { Some(Server::around(hall.clone(), config.clone()).await?) } else { None };
    Ok((hall, contest, keys, server))
}

fn invite(server: &Server, contest: &Contest, keys: &MatchKeys) {
    let (api, names) = (format!("http://{}", server.api_address()), contest.terms.names());
    for (entrant, key) in keys.iter().filter_map(|(holder, key)| Some((holder.entrant()?, key))) {
        say(format!("Connect {} in any of these ways:", names[entrant]));
        ways_to_connect(&api, &contest.id, key)
            .iter()
            .for_each(|(label, way)| say(format!("  {label:<15}{way}")));
    }
    say(format!("Watch at http://{}/matches/{}", server.viewer_address(), contest.id));
}

/// Shows the running score, and writes the games in the order of the schedule. It returns only on an error.
async fn watch(
    hall: &Hall,
    contest: &Contest,
    mut pgn: Option<&mut PgnFile>,
    unwritten: &mut VecDeque<Round>,
) -> anyhow::Result<()> {
    let bar = progress_bar(unwritten.len());
    loop {
        let report = contest.report();
        bar.set_position(report.score.games.into());
        let llr = report.sprt.as_ref().map(|sprt| format!("  LLR {:.2}", sprt.llr)).unwrap_or_default();
        bar.set_message(format!("{}  Elo {}{llr}", report.score, report.elo()));
        while let (Some(file), Some(&round)) = (&mut pgn, unwritten.front())
            && let Some(game) = contest.pgn(hall, round).await?
        {
            file.write(&game)?;
            unwritten.pop_front();
        }
        tokio::time::sleep(TICK).await;
    }
}
