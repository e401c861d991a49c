//! Engine processes, started on first use and kept for the next.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use tokio::{
    runtime::{self, Handle},
    sync::OwnedSemaphorePermit,
};
use tokio_util::sync::CancellationToken;

use crate::{
    Declared, EngineFailure, Error, InfoLine, Job, Program, SearchResult, Supervision, Time, Trace,
    options::threads, process::Process,
};

pub struct Pool {
    supervision: Supervision,
    idle: Mutex<Vec<Idle>>,
}

/// Searches of one session share the engine's hash table, if they meet the same process.
#[derive(Debug, Clone)]
pub struct Session {
    pub id: u64,
    pub program: Program,
    /// The names and values of the options to set, free of line breaks.
    pub options: Vec<(String, String)>,
    /// While the keeper lives, the process serves no other session, so its answers do not depend on what else is going
    /// on.
    pub keeper: Weak<()>,
    /// Whether the session's process must serve no other session, before or after.
    pub is_exclusive: bool,
}

struct Idle {
    process: Process,
    session: Session,
    since: Instant,
    /// The runtime that the process belongs to. Its pipes wake the runtime that started it, so it suits no other.
    runtime: Option<runtime::Id>,
}

/// A process that is ready to search. Dropping it stops any search, and gives the process back.
pub struct Lease {
    pool: Arc<Pool>,
    session: Session,
    process: Option<Process>,
    searching: bool,
    hurry: CancellationToken,
    core: Option<OwnedSemaphorePermit>,
}

impl Session {
    /// Whether this session's process may go on to serve `other`. They must set the same options, since one that
    /// `other` does not set would keep the value that `self` gave it.
    fn can_pass_to(&self, other: &Self) -> bool {
        let names =
            |session: &'_ Self| session.options.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
        self.keeper.strong_count() == 0
            && !self.is_exclusive
            && !other.is_exclusive
            && self.program == other.program
            && names(self) == names(other)
    }

    fn continues(&self, other: &Self) -> bool {
        (self.id, &self.program, &self.options) == (other.id, &other.program, &other.options)
    }
}

impl Pool {
    pub fn new(supervision: Supervision) -> Self {
        Self { supervision, idle: Mutex::default() }
    }

    /// Takes an idle process or starts one, and sets it up for `session`. `core` is held until the search ends. There
    /// are never more processes than sessions that are kept, and cores for each runtime.
    pub async fn lease(
        self: &Arc<Self>,
        session: Session,
        core: OwnedSemaphorePermit,
    ) -> Result<Lease, EngineFailure> {
        let process = match self.take_idle(&session) {
            Some(idle) if idle.session.continues(&session) => idle.process,
            other => {
                let mut process = match other {
                    Some(idle) => idle.process,
                    None => Process::start(&session.program, &self.supervision).await?,
                };
                process.begin_anew(&session.options).await?;
                process
            }
        };
        Ok(Lease {
            pool: self.clone(),
            session,
            process: Some(process),
            searching: false,
            hurry: CancellationToken::new(),
            core: Some(core),
        })
    }

    /// Ends the processes that have had nothing to do for `patience`. An idle GNU Chess still burns CPU.
    pub fn dismiss_idle(&self, patience: Duration) {
        self.idle().retain(|Idle { session, since, .. }| {
            let is_spent = session.is_exclusive && !session.keeper.ptr_eq(&Weak::new());
            session.keeper.strong_count() > 0 || !is_spent && since.elapsed() < patience
        });
    }

    /// Returns once every idle process has ended.
    pub async fn dismiss_all(&self) {
        let quitting: Vec<_> = self.idle().drain(..).map(|mut idle| idle.process.child.quit()).collect();
        futures::future::join_all(quitting).await;
    }

    fn take_idle(&self, session: &Session) -> Option<Idle> {
        let mut idle = self.idle();
        let here = current_runtime();
        loop {
            let familiar = idle.iter().position(|idle| idle.session.continues(session));
            let chosen = familiar.or_else(|| {
                idle.iter().rposition(|idle| idle.runtime == here && idle.session.can_pass_to(session))
            })?;
            let mut taken = idle.remove(chosen);
            if !taken.process.child.has_ended() {
                return Some(taken);
            }
        }
    }

    fn give_back(&self, process: Process, session: Session) {
        self.idle().push(Idle { process, session, since: Instant::now(), runtime: current_runtime() });
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lease {
    /// What the engine calls itself.
    pub fn name(&self) -> &str {
        self.process.as_ref().map_or("", |process| &process.name)
    }

    pub fn declared(&self) -> &[Declared] {
        self.process.as_ref().map_or(&[], |process| &process.declared)
    }

    pub fn trace(&self) -> Option<Trace> {
        self.process.as_ref().map(|process| process.trace.clone())
    }

    /// Waits until the lease holds a core for each of the engine's threads, or `most` cores.
    pub async fn await_core_for_each_thread(&mut self, most: usize) {
        let wanted = threads(self.declared(), &self.session.options).min(most);
        // The lease gives up its own core first, or two engines could wait for each other.
        if let Some(cores) = self.core.take_if(|_| wanted > 1).map(|core| core.semaphore().clone()) {
            self.core = cores.acquire_many_owned(wanted as u32).await.ok();
        }
    }

    /// Makes the search end with the best move so far, once `hurry` is cancelled.
    pub fn hurry_on(&mut self, hurry: CancellationToken) {
        self.hurry = hurry;
    }

    /// Runs one search. An engine that was told no time and has fallen silent may hang for long, so its core then goes
    /// to others.
    pub async fn search(
        mut self,
        job: &Job,
        on_line: impl FnMut(InfoLine),
    ) -> Result<SearchResult, EngineFailure> {
        let process = self.process.as_mut().ok_or(Error::Ended)?;
        let core = &mut self.core;
        let on_silence = || {
            if matches!(job.time, Time::Untold { .. }) {
                *core = None;
            }
        };

        self.searching = true;
        let answer = process.search(job, &self.hurry, on_line, on_silence).await;
        self.searching = false;

        let Err(error) = answer else { return Ok(answer?) };
        self.process.take().ok_or(Error::Ended)?.explain(Err(error)).await
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(mut process) = self.process.take() else { return };
        let pool = self.pool.clone();
        let session = self.session.clone();
        let core = self.core.take();

        if !self.searching {
            pool.give_back(process, session);
        } else if let Ok(runtime) = Handle::try_current() {
            runtime.spawn(async move {
                if process.stop().await.is_ok() {
                    pool.give_back(process, session);
                }
                drop(core);
            });
        }
    }
}

fn current_runtime() -> Option<runtime::Id> {
    Handle::try_current().ok().map(|runtime| runtime.id())
}
