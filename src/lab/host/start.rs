//! Whether a command begins a run, or goes on with an earlier one.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use game::{MatchId, MatchStatus};
use lab::{Book, Lab, OwnedRun, RunConfig, operator::Earlier};
use lab_wire::{ExtentTerms, MatchKeys};

use crate::output::say;

/// How long to wait for an owner that has stored a run's stop to let go of the run.
const HANDOVER: Duration = Duration::from_secs(2);

pub enum Start {
    New(RunConfig),
    /// The command of this run has been typed again.
    Repeat(MatchId, RunConfig),
    Resume(MatchId, ExtentTerms),
}

impl Start {
    /// What a typed command means, given what the data folder has of its like.
    pub fn choose(earlier: Earlier, config: &RunConfig, resume: bool) -> anyhow::Result<Self> {
        Ok(match earlier {
            Earlier::Same { id, config, .. } if resume => Self::Repeat(id, *config),
            // A function's run cannot be resumed by a command, so the advice below would be of no use.
            Earlier::Unfinished(id) if resume && config.has_function() => bail!(
                "no run has these terms, but run {id} of the same player is unfinished; repeat its first call with \
                 resume=True, or leave that out to begin a new run"
            ),
            Earlier::Same { id, .. } if config.has_function() => {
                say(format!(
                    "Run {id} has the same players and openings. To add to it instead, pass resume=True."
                ));
                Self::New(config.clone())
            }
            Earlier::Unfinished(id) if resume => bail!(
                "no run has these players and terms, but run {id} of the same player is unfinished; go on with it by \
                 `computer-chess runs resume {id}`, or leave out --resume to begin a new one"
            ),
            Earlier::Overlapping(id, shard) if resume => bail!(
                "run {id} has played these games as the shard {}, and this would pay for them again; go on with it \
                 by `computer-chess runs resume {id}`, or leave out --resume to begin a new run",
                shard.as_typed()
            ),
            Earlier::Same { id, is_finished: false, .. } => {
                say(format!(
                    "Run {id} has the same players and terms, and is unfinished; --resume would go on with it."
                ));
                Self::New(config.clone())
            }
            Earlier::Same { id, is_finished: true, .. } => {
                say(format!(
                    "Run {id} has played these same openings already, and this one pays for them again. \
                     To add to it instead, press Ctrl-C and run: computer-chess runs resume {id} --games N"
                ));
                Self::New(config.clone())
            }
            _ => {
                if resume {
                    say("No earlier run had these players and terms, so this one begins afresh.");
                }
                Self::New(config.clone())
            }
        })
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
