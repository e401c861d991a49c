//! `computer-chess runs`

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use lab::operator::{self, ListedRun};
use lab_wire::MatchStatus;
use server::Config;

use crate::{
    output::{Output, say},
    process, serve,
};

const STOP_PATIENCE: Duration = Duration::from_secs(30);
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Flags {
    /// Without it, the runs are listed, newest first
    #[arg(requires = "id")]
    action: Option<Action>,
    /// The run's id
    id: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten, next_help_heading = "Storage, as the server has it")]
    server: serve::Flags,
}

#[derive(Clone, PartialEq, clap::ValueEnum)]
enum Action {
    /// Stop a run, whether a server, a command or nothing is playing it
    Stop,
    /// Take a run out of every list, and of the leaderboard; nothing is deleted
    Remove,
}

pub fn run(Flags { action, id, output, server }: Flags) -> anyhow::Result<()> {
    let config = server.into_config()?;
    let (mut runs, faults) = operator::list(&config.data_dir);
    faults.iter().for_each(|fault| say(format!("A folder was skipped: {fault}")));
    if let (Some(action), Some(id)) = (action, id) {
        let run = runs.into_iter().find(|run| *run.id == *id.trim());
        let (home, is_running) =
            (config.home_dir.clone(), run.as_ref().is_some_and(|run| run.status == MatchStatus::Running));
        let run = run.with_context(|| format!("no run in {} has the id {id:?}", home.display()))?;
        ensure!(is_running || action == Action::Remove, "that run has {} already", run.status);
        let run = if is_running { process::run(async |_| stop(run, config).await)? } else { run };
        if action == Action::Remove {
            let mark = operator::remove(&home, &run.id)
                .with_context(|| format!("cannot write in {}", home.display()))?;
            say(format!("This run is removed. To bring it back, delete {}", mark.display()));
        }
        runs = vec![run];
    }
    let text = if runs.is_empty() {
        "No match or rating has been run here.".into()
    } else {
        runs.iter().map(line).collect::<Vec<_>>().join("\n")
    };
    output.print(text, &serde_json::json!({"runs": runs}))
}

async fn stop(ListedRun { id, live, folder, .. }: ListedRun, config: Config) -> anyhow::Result<ListedRun> {
    if live {
        operator::request_stop(&folder, &id)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
    } else {
        Config { data_dir: folder.clone(), ..config.clone() }.open_lab().await?.stop_dormant(&id).await?;
    }
    for _ in 0..STOP_PATIENCE.div_duration_f32(LOOK_INTERVAL) as u32 {
        let ended = operator::in_folder(&config.home_dir, &folder)?
            .into_iter()
            .find(|run| run.id == id && run.status != MatchStatus::Running);
        if let Some(ended) = ended {
            return Ok(ended);
        }
        tokio::time::sleep(LOOK_INTERVAL).await;
    }
    bail!("it has been asked to stop, and has not yet; the log of its server may say why")
}

fn line(
    ListedRun { id, status, live, created, players, tournament, games, planned_games, stopped, .. }: &ListedRun,
) -> String {
    let status = if *status == MatchStatus::Running && !live { "unfinished" } else { status.as_str() };
    let cause = stopped.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
    let who = if tournament.is_empty() {
        format!("{} vs {}", players.a, players.b)
    } else {
        format!("tournament of {}", tournament.join(", "))
    };
    format!("{id}  {created:.16}  {status:<10}  {:>11}  {who}{cause}", format!("{games}/{planned_games}"))
}
