//! A bounded set of processes of one engine, started on first use.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::{Answer, Error, Job, Program, process::Process};

const ATTEMPTS: usize = 3;

pub struct Pool {
    slots: Arc<Semaphore>,
    idle: Mutex<Vec<(Process, Instant)>>,
}

/// A started process, and the right to use it for one job.
pub struct Slot {
    pool: Arc<Pool>,
    program: Program,
    process: Option<Process>,
    _permit: OwnedSemaphorePermit,
}

impl Pool {
    pub fn new(size: usize) -> Arc<Self> {
        Arc::new(Self { slots: Arc::new(Semaphore::new(size)), idle: Mutex::default() })
    }

    /// Waits for a free process, first come first served, preferring the one that last served `session`.
    pub async fn reserve(self: Arc<Self>, program: Program, session: u64) -> Result<Slot, Error> {
        let permit = self.slots.clone().acquire_owned().await.map_err(|_| Error::Ended)?;
        let process = match self.take_idle(session) {
            Some(process) => process,
            None => Process::start(&program).await?,
        };
        Ok(Slot { pool: self, program, process: Some(process), _permit: permit })
    }

    /// Ends the processes that have had nothing to do for `patience`. An idle GNU Chess still burns CPU.
    pub fn dismiss_idle(&self, patience: Duration) {
        self.idle().retain(|(_, since)| since.elapsed() < patience);
    }

    fn take_idle(&self, session: u64) -> Option<Process> {
        let mut idle = self.idle();
        let familiar = idle.iter().position(|(process, _)| process.session == Some(session));
        let chosen = familiar.or(idle.len().checked_sub(1))?;
        Some(idle.remove(chosen).0)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Process, Instant)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Slot {
    /// Dropping the future stops the search, and the process goes back to the pool.
    pub async fn search(mut self, job: Job) -> Result<Answer, Error> {
        let (mut caller, answer) = oneshot::channel();
        tokio::spawn(async move {
            let mut outcome = self.attempt(&job, &mut caller).await;
            for _ in 1..ATTEMPTS {
                match &outcome {
                    Err(error) if !caller.is_closed() => {
                        tracing::warn!("restarting {}: {error}", self.program.path.display());
                        outcome = self.attempt(&job, &mut caller).await;
                    }
                    _ => break,
                }
            }
            drop(self);
            caller.send(outcome).ok();
        });
        answer.await.unwrap_or(Err(Error::Ended))
    }

    async fn attempt<T>(&mut self, job: &Job, caller: &mut oneshot::Sender<T>) -> Result<Answer, Error> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => Process::start(&self.program).await?,
        };
        let answer = process.search(job, caller.closed()).await?;
        self.process = Some(process);
        Ok(answer)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.pool.idle().extend(self.process.take().map(|process| (process, Instant::now())));
    }
}
