//! Listing, stopping and removing runs from outside the process that plays them. Being able to write to the data folder is what
//! makes someone the operator, so a request to stop is a file there.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use game::{GameId, MatchId};
use lab_wire::{Both, MatchStatus};
use serde::{Serialize, de::DeserializeOwned};
use store::{Peek, RunRecord};

use crate::RunConfig;

pub const STOPPED: &str = "the operator stopped it";
/// Under the data folder, where each run of a command has a numbered folder in that of its fingerprint.
pub const COMMAND_RUNS: &str = "matches";
const REQUESTS: &str = "stop-requests";
const REMOVED: &str = "removed";
const LOOK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Serialize)]
pub struct ListedRun {
    pub id: MatchId,
    pub status: MatchStatus,
    /// A server or a command has its folder open.
    pub live: bool,
    pub created: String,
    /// Of a tournament, those of its first pairing.
    pub players: Both<String>,
    /// All the players of a tournament.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tournament: Vec<String>,
    pub games: u32,
    pub planned_games: usize,
    pub stopped: Option<String>,
    pub folder: PathBuf,
}

/// The server's, and that of each command's run.
pub fn folders(home: &Path) -> impl Iterator<Item = PathBuf> {
    let inside =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    inside(home.join(COMMAND_RUNS)).flat_map(inside).chain([home.into()])
}

/// Those of the server and of every command, newest first, and why any folder could not be read.
pub fn list(home: &Path) -> (Vec<ListedRun>, Vec<store::Error>) {
    let (mut runs, mut faults) = (Vec::new(), Vec::new());
    for folder in folders(home) {
        match in_folder(home, &folder) {
            Ok(found) => runs.extend(found),
            Err(fault) => faults.push(fault),
        }
    }
    runs.sort_by(|one, other| other.created.cmp(&one.created));
    (runs, faults)
}

pub fn in_folder(home: &Path, folder: &Path) -> Result<Vec<ListedRun>, store::Error> {
    let Some(peek) = Peek::open(folder)? else { return Ok(Vec::new()) };
    let (live, runs) = (store::is_in_use(folder), listed_runs(home, &peek)?);
    let listed = |group: &[(RunRecord, RunConfig)]| {
        let (first, config) = &group[0];
        let names = group.iter().filter(|_| first.tournament.is_some()).map(|(_, config)| config.names());
        let opponents = names.take_while(|names| names.a == config.names().a).map(|names| names.b);
        Ok(ListedRun {
            id: first.group().clone(),
            status: MatchStatus::of_all(
                group.iter().map(|(record, _)| record.status.parse().unwrap_or(MatchStatus::Stopped)),
            ),
            live,
            created: first.created.to_string(),
            players: config.names(),
            tournament: first.tournament.iter().map(|_| config.names().a).chain(opponents).collect(),
            games: group.iter().map(|(record, _)| peek.count_scored(&record.id)).sum::<Result<_, _>>()?,
            planned_games: group.iter().map(|(_, config)| config.schedule().count()).sum(),
            stopped: group.iter().find_map(|(record, _)| record.stopped.clone()),
            folder: folder.into(),
        })
    };
    runs.chunk_by(|(one, _), (next, _)| one.group() == next.group()).rev().map(listed).collect()
}

/// Oldest first.
pub(crate) fn listed_runs(home: &Path, peek: &Peek) -> Result<Vec<(RunRecord, RunConfig)>, store::Error> {
    let with_config = |record: RunRecord| read_json(&record.config).map(|config| (record, config));
    let runs: Vec<_> = peek.runs()?.into_iter().map(with_config).collect::<Result<_, _>>()?;
    Ok(runs.into_iter().filter(|(record, config)| is_listed(home, record, config)).collect())
}

pub(crate) fn read_json<T: DeserializeOwned>(json: &str) -> Result<T, store::Error> {
    serde_json::from_str(json).map_err(|fault| store::Error::Unreadable(fault.to_string()))
}

pub(crate) fn is_listed(home: &Path, record: &RunRecord, config: &RunConfig) -> bool {
    config.measures.is_none() && !is_removed(home, record.group())
}

/// Nothing is deleted. Gives the file whose presence hides the run.
pub fn remove(home: &Path, id: &MatchId) -> io::Result<PathBuf> {
    let mark = home.join(REMOVED).join(&**id);
    fs::create_dir_all(home.join(REMOVED))?;
    fs::write(&mark, []).map(|()| mark)
}

pub(crate) fn is_removed(home: &Path, id: &MatchId) -> bool {
    home.join(REMOVED).join(&**id).exists()
}

/// Whether the run that a command's folder was made for has been removed.
pub fn is_folder_removed(home: &Path, folder: &Path) -> bool {
    let runs = Peek::open(folder).ok().flatten().and_then(|peek| peek.runs().ok()).unwrap_or_default();
    runs.first().is_some_and(|record| is_removed(home, record.group()))
}

pub fn request_stop(folder: &Path, id: &MatchId) -> io::Result<()> {
    fs::create_dir_all(folder.join(REQUESTS))?;
    fs::write(request(folder, id), [])
}

pub(crate) async fn stop_requested(folder: &Path, id: &MatchId) {
    while !request(folder, id).exists() {
        tokio::time::sleep(LOOK_INTERVAL).await;
    }
}

pub(crate) fn forget_request(folder: &Path, id: &MatchId) {
    fs::remove_file(request(folder, id)).ok();
}

fn request(folder: &Path, id: &MatchId) -> PathBuf {
    folder.join(REQUESTS).join(&**id)
}

/// The scored games of a match, a rating, a tournament or a pairing, with the folder that holds them.
pub fn scored_games(home: &Path, id: &str) -> Result<Option<(Peek, Vec<GameId>)>, store::Error> {
    for peek in folders(home).filter_map(|folder| Peek::open(&folder).ok().flatten()) {
        let mut runs = listed_runs(home, &peek).unwrap_or_default();
        runs.retain(|(record, _)| *record.id == *id || **record.group() == *id);
        if !runs.is_empty() {
            let games: Vec<_> =
                runs.iter().map(|(record, _)| peek.scored_games(&record.id)).collect::<Result<_, _>>()?;
            return Ok(Some((peek, games.into_iter().flatten().map(|game| game.id).collect())));
        }
    }
    Ok(None)
}
