//! Whether a command begins a run, or goes on with an earlier one.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use game::{MatchId, MatchStatus};
use games::Account;
use lab::{Book, Lab, OwnedRun, RunConfig, operator::Earlier};
use lab_wire::{ExtentTerms, MatchKeys, RunKind};

use crate::output::{ask, say};

/// How long to wait for an owner that has stored a run's stop to let go of the run.
const HANDOVER: Duration = Duration::from_secs(2);

pub enum Start {
    New(RunConfig),
    /// The command of this run has been typed again.
    Repeat(MatchId, RunConfig),
    Resume(MatchId, ExtentTerms),
}

impl Start {
    /// What a command with `--resume` means, given what the data folder has of its like.
    pub fn resuming(earlier: Earlier, config: &RunConfig) -> anyhow::Result<Self> {
        match earlier {
            Earlier::Same { id, is_finished, config, .. } => {
                let ExtentTerms { games, margin, count, .. } = config.terms.extent;
                if is_finished && games.or(margin).or(count).is_none() && !config.has_function() {
                    say(format!("Run {id} had finished. {}", how_to_add_to(&id, &config)));
                }
                Ok(Self::Repeat(id, *config))
            }
            // A function's run cannot be resumed by a command, so the advice below would be of no use.
            Earlier::Unfinished(id) if config.has_function() => bail!(
                "no run has these terms, but run {id} of the same player is unfinished; repeat its first call with \
                 resume=True, or leave that out to begin a new run"
            ),
            Earlier::Unfinished(id) => bail!(
                "no run has these players and terms, but run {id} of the same player is unfinished; go on with it by \
                 `computer-chess runs resume {id}`, or leave out --resume to begin a new one"
            ),
            Earlier::Overlapping(id, shard) => bail!(
                "run {id} has played these games as the shard {}, and this would pay for them again; go on with it \
                 by `computer-chess runs resume {id}`, or leave out --resume to begin a new run",
                shard.as_typed()
            ),
            Earlier::Nothing => {
                say("No earlier run had these players and terms, so this one begins afresh.");
                Ok(Self::New(config.clone()))
            }
        }
    }

    /// What a paid command without `--resume` means. A person who repeats one has mostly forgotten the flag, so at a
    /// terminal they are asked before anything is paid for twice.
    pub async fn paying(earlier: Earlier, typed: &RunConfig) -> anyhow::Result<Self> {
        let anew = Self::New(typed.clone());
        if let Earlier::Unfinished(id) | Earlier::Overlapping(id, _) = &earlier
            && !typed.has_function()
        {
            say(format!(
                "Run {id} has paid for games of the same player. To go on with that one instead, press Ctrl-C and run: computer-chess runs resume {id}"
            ));
        }
        let Earlier::Same { id, is_finished, stopped, config } = earlier else { return Ok(anew) };

        if Account::tells_of_a_new_version(stopped.as_deref()) {
            return Ok(anew);
        }
        if typed.has_function() {
            say(format!(
                "Run {id} has the same players and openings. To add to it instead, pass resume=True."
            ));
        } else if is_finished {
            say(format!("Run {id} has played these same openings already. {}", how_to_add_to(&id, typed)));
            if ask("Pay for them again in a new run?", false).await? == Some(false) {
                bail!("nothing was started");
            }
        } else {
            let cause = stopped.map(|cause| format!(" ({cause})")).unwrap_or_default();
            say(format!("Run {id} has the same players and terms, and is unfinished{cause}."));
            match ask("Go on with it, as --resume would? A new run pays for its games again.", true).await? {
                Some(true) => return Ok(Self::Repeat(id, *config)),
                Some(false) => {}
                None => say("This begins a new run; --resume would go on with that one."),
            }
        }
        Ok(anew)
    }

    /// Takes hold of the run, and gives the keys of those who play in it.
    pub async fn take_up(self, lab: &Arc<Lab>, book: Option<Book>) -> anyhow::Result<(OwnedRun, MatchKeys)> {
        let registry = lab.games.players();
        let (owned, config) = match self {
            Self::New(config) => return Ok(lab.begin(config, book).await?),
            Self::Repeat(id, typed) => {
                let owned = take_over(lab, &id).await?;
                let config = owned.run.repeated(typed, registry)?;
                (owned, config)
            }
            Self::Resume(id, extent) => {
                let owned = take_over(lab, &id).await?;
                let config = owned.run.extended(extent, registry)?;
                (owned, config)
            }
        };
        Ok(lab.go_on(owned.with_book(book), config).await?)
    }
}

fn how_to_add_to(id: &MatchId, config: &RunConfig) -> String {
    let flag = match config.kind {
        RunKind::Rating => "--margin ELO",
        RunKind::Puzzles => "--count N",
        RunKind::Match | RunKind::Tournament => "--games N",
    };
    format!("To add to it, run: computer-chess runs resume {id} {flag}")
}

async fn take_over(lab: &Lab, id: &MatchId) -> anyhow::Result<OwnedRun> {
    let mut has_told = false;
    loop {
        if let Some(owned) = lab.take_over(id, HANDOVER).await? {
            return Ok(owned);
        }
        let part = lab.find_run(id).await.context("the run has been removed")?;
        if part.run.status() == MatchStatus::Running {
            bail!(
                "run {id} is being played by another process; watch it at /matches/{id} of a server on this data \
                 folder, or stop it first: computer-chess runs stop {id}"
            );
        }
        if !has_told {
            has_told = true;
            say(format!(
                "Run {id} has stopped, and still waits for answers that are paid for. It goes on after those."
            ));
        }
    }
}
