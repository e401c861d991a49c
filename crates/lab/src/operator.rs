//! Listing and stopping runs from outside the process that plays them. Being able to write to the data folder is what
//! makes someone the operator, so a request to stop is a file there.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use game::MatchId;
use serde::Serialize;
use wire::lab::{Both, MatchStatus};

use crate::RunConfig;

pub const STOPPED: &str = "the operator stopped it";
/// Under the data folder, where each run of a command has a numbered folder in that of its fingerprint.
pub const COMMAND_RUNS: &str = "matches";
const REQUESTS: &str = "stop-requests";
const LOOK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Serialize)]
pub struct ListedRun {
    pub id: MatchId,
    pub status: MatchStatus,
    /// A server or a command has its folder open.
    pub live: bool,
    pub created: String,
    pub players: Both<String>,
    pub games: u32,
    pub planned_games: usize,
    pub stopped: Option<String>,
    pub folder: PathBuf,
}

/// Those of the server and of every command, newest first, and why any folder could not be read.
pub fn list(data_dir: &Path) -> (Vec<ListedRun>, Vec<store::Error>) {
    let inside =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let (mut runs, mut faults) = (Vec::new(), Vec::new());
    for folder in inside(data_dir.join(COMMAND_RUNS)).flat_map(inside).chain([data_dir.into()]) {
        match in_folder(&folder) {
            Ok(found) => runs.extend(found),
            Err(fault) => faults.push(fault),
        }
    }
    runs.sort_by(|one, other| other.created.cmp(&one.created));
    (runs, faults)
}

pub fn in_folder(folder: &Path) -> Result<Vec<ListedRun>, store::Error> {
    let live = store::is_in_use(folder);
    let listed = |(record, games): (store::RunRecord, u32)| {
        let config: RunConfig = serde_json::from_str(&record.config)
            .map_err(|fault| store::Error::Unreadable(fault.to_string()))?;
        Ok(ListedRun {
            id: record.id,
            status: record.status.parse().unwrap_or(MatchStatus::Stopped),
            live,
            created: record.created.to_string(),
            players: config.names(),
            games,
            planned_games: config.schedule().count(),
            stopped: record.stopped,
            folder: folder.into(),
        })
    };
    store::peek_runs(folder)?.into_iter().rev().map(listed).collect()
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
