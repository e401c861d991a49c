//! `computer-chess runs`

use std::io::{self, IsTerminal};

use anyhow::{Context, bail, ensure};
use game::{MatchId, MatchStatus};
use lab::{Pools, Run, RunPart, operator::ListedRun};
use lab_wire::{ExtentTerms, RunKind};
use store::{Keeper, Listing, Reader, Role, RunChange};

use super::{
    host::{self, Host},
    terms::ExtentFlags,
};
use crate::{
    output::{Output, say},
    process, serve,
};

/// How many runs are listed unless `--limit` says otherwise. More would only scroll away.
const USUAL_LINES: u32 = 200;

#[derive(clap::Args)]
pub struct Flags {
    /// Without it, the runs are listed, newest first
    #[arg(requires = "id")]
    action: Option<RunAction>,
    /// The run's id
    id: Option<String>,
    /// List only this many [default: 200, or all with --json]
    #[arg(long, value_name = "N", conflicts_with = "action")]
    limit: Option<u32>,
    #[command(flatten)]
    output: Output,
    #[command(flatten, next_help_heading = "For resume")]
    extent: ExtentFlags,
    /// Show the likely cost of the games that are left, and play none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    host: host::Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum RunAction {
    /// Go on with a run from the same move, whoever began it, or extend one that has finished
    Resume,
    /// Stop a run, whether a server, a command or nothing is playing it
    Stop,
    /// Take a run out of every list, and of the leaderboard; nothing is deleted
    Remove,
    /// Bring back a run that was removed
    Restore,
}

pub fn run(Flags { action, id, limit, output, extent, dry_run, host }: Flags) -> anyhow::Result<()> {
    let extent = extent.read()?;
    let reader = serve::reader(host.server.data_dir.clone())?;
    ensure!(
        action == Some(RunAction::Resume) || extent == ExtentTerms::default() && !dry_run,
        "the flags of a run's terms go with `runs resume ID`"
    );
    let Some((action, id)) = action.zip(id) else { return list(&reader, limit, output) };
    if action == RunAction::Resume {
        let run = find(&reader, &id)?.run;
        if dry_run {
            let registry = host.server.into_config()?.registry()?;
            let forecast = run.forecast(extent, &registry, &Pools::read(&reader)?)?;
            return output.print(&forecast, &forecast);
        }
        return resume(&run, extent, host, output);
    }

    let id = MatchId::from(id.trim().to_owned());
    let record = reader.run(&id)?.filter(|record| record.listing != Listing::Aside);
    let record = record.with_context(|| unknown(&reader, &id))?;
    ensure!(record.id == id, "{id} is a part of the run {}", record.id);
    ensure!(
        action != RunAction::Stop || record.status == MatchStatus::Running,
        "that run has {} already",
        record.status
    );

    let config = host.server.into_config()?;
    process::run(async |_| {
        let lab = config.open_lab(Role::Command).await?;
        if action != RunAction::Restore {
            lab.stop(&id, "the operator stopped it").await?;
        }
        if action != RunAction::Stop {
            let listing = if action == RunAction::Remove { Listing::Removed } else { Listing::Shown };
            lab.games.commit(vec![RunChange::List(id.clone(), listing).into()]).await?;
        }
        Ok(())
    })?;

    if action == RunAction::Remove {
        say(format!("This run is removed. To bring it back: computer-chess runs restore {id}"));
    }
    let record = reader.run(&id)?.with_context(|| unknown(&reader, &id))?;
    print(&[ListedRun::of(&reader, record)?], output)
}

/// The run or the pairing with this id.
pub fn find(reader: &Reader, id: &str) -> anyhow::Result<RunPart> {
    let id = MatchId::from(id.trim().to_owned());
    let run = Run::read(reader, &id)?.with_context(|| unknown(reader, &id))?;
    match run.listing {
        Listing::Shown => Ok(RunPart::named(run.into(), &id)),
        Listing::Removed => {
            bail!("that run was removed; to bring it back: computer-chess runs restore {}", run.id)
        }
        Listing::Aside => bail!(unknown(reader, &id)),
    }
}

fn unknown(reader: &Reader, id: &str) -> String {
    format!("no run in {} has the id {id:?}; `computer-chess runs` lists them", reader.folder().display())
}

fn resume(run: &Run, extent: ExtentTerms, flags: host::Flags, output: Output) -> anyhow::Result<()> {
    if run.keeper == Keeper::Elsewhere && run.config.players.iter().any(players::needs_the_operator) {
        say(
            "This run was imported. Resuming it runs these programs, or sends requests and keys to these addresses:",
        );
        for spec in &run.config.players {
            say(format!("  {spec}"));
        }
        if io::stdin().is_terminal() {
            say("Press Enter to go on, or Ctrl-C to stop.");
            ensure!(io::stdin().read_line(&mut String::new())? > 0, "nothing was started");
        }
    }
    process::run(async |stop| {
        let mut host = Host::new(flags, output, stop)?;
        let played = host.resume(run, extent).await?;
        output.print(&played, &played)?;
        host.check()
    })
}

fn list(reader: &Reader, limit: Option<u32>, output: Output) -> anyhow::Result<()> {
    let limit = limit.unwrap_or(if output.is_json() { u32::MAX } else { USUAL_LINES });
    let mut records = reader.shown_runs(None, limit.saturating_add(1))?;
    if records.len() > limit as usize {
        records.pop();
        say(format!("These are the newest {limit} runs; --limit N lists more."));
    }
    let runs: Vec<_> =
        records.into_iter().map(|record| ListedRun::of(reader, record)).collect::<Result<_, _>>()?;
    print(&runs, output)
}

fn print(runs: &[ListedRun], output: Output) -> anyhow::Result<()> {
    let text = if runs.is_empty() {
        "No match or rating has been run here.".into()
    } else {
        runs.iter().map(line).collect::<Vec<_>>().join("\n")
    };
    output.print(text, &serde_json::json!({"runs": runs}))
}

fn line(run: &ListedRun) -> String {
    let ListedRun { id, created, players, games, planned_games, .. } = run;
    let status =
        if run.status == MatchStatus::Running && !run.live { "unfinished" } else { run.status.as_str() };
    let cause = run.stopped.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
    let who = match run.kind {
        RunKind::Match => format!("{} vs {}", players.a, players.b),
        RunKind::Rating if !run.tournament.is_empty() => format!("rating of {}", run.tournament.join(", ")),
        RunKind::Rating => format!("rating of {}", players.a),
        RunKind::Puzzles => format!("puzzles for {}", players.a),
        RunKind::Tournament => format!("tournament of {}", run.tournament.join(", ")),
    };
    format!("{id}  {created:.16}  {status:<10}  {:>11}  {who}{cause}", format!("{games}/{planned_games}"))
}
