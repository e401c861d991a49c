//! Threads for the games of runs. When one thread serves two quick games, it is often woken on the core where one's engine
//! is searching, and the other core stands idle. With a thread of its own, a game and its engines keep to one core.

use std::{
    io,
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
};

use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
};

pub struct Threads {
    most: usize,
    started: Mutex<Vec<Thread>>,
}

/// A game's hold on a thread. While it is held, its thread counts as having one more game.
pub type ThreadPlace = Arc<Handle>;

struct Thread {
    runtime: ThreadPlace,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Threads {
    pub fn new(most: usize) -> Self {
        Self { most, started: Mutex::default() }
    }

    /// Places a game on the least busy thread, or on the caller's runtime if none can be started.
    pub fn place(&self) -> ThreadPlace {
        let mut started = self.started.lock().unwrap_or_else(PoisonError::into_inner);
        let games = |thread: &&Thread| Arc::strong_count(&thread.runtime) - 1;
        if started.len() < self.most && started.iter().all(|thread| games(&thread) > 0) {
            started.extend(Thread::start().ok());
        }

        match started.iter().min_by_key(games) {
            Some(thread) => thread.runtime.clone(),
            None => Handle::current().into(),
        }
    }
}

impl Thread {
    fn start() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (stop, stopped) = oneshot::channel();
        let handle = runtime.handle().clone();
        let thread = thread::Builder::new().spawn(move || {
            runtime.block_on(stopped).ok();
            runtime.shutdown_background();
        })?;
        Ok(Self { runtime: handle.into(), running: Some((stop, thread)) })
    }
}

/// Stops the thread. Its tasks are dropped before this returns, which ends their engines.
impl Drop for Thread {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
