//! `--stdio`: talking to the program that has started this one. The Python module is its only user.
//!
//! Each message is a line of JSON. A [`Message`] goes out on standard output, and a [`Reply`] comes in on standard input.
//! When that input is closed, the run stops as after Ctrl-C, so it never outlives its caller.

use std::{
    collections::HashMap,
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use futures::{FutureExt, future::BoxFuture};
use players::{Call, Caller};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::process::Stop;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    Call {
        id: u64,
        turn: Call,
    },
    Progress {
        text: String,
    },
    /// What the command prints, with and without `--json`.
    Result {
        json: Value,
        text: String,
    },
}

#[derive(Deserialize)]
struct Reply {
    id: u64,
    reply: String,
}

#[derive(Debug, Default)]
pub struct Parent(Mutex<Calls>);

#[derive(Debug, Default)]
struct Calls {
    made: u64,
    waiting: HashMap<u64, oneshot::Sender<String>>,
    is_closed: bool,
}

impl Message {
    pub fn send(&self) -> io::Result<()> {
        writeln!(io::stdout(), "{}", serde_json::to_string(self)?)
    }
}

impl Parent {
    /// Also gives `stop` anew, so that it is ready as well once the parent has gone.
    pub fn connect(stop: Stop) -> (Arc<Self>, Stop) {
        let parent = Arc::new(Self::default());
        let (farewell, gone) = oneshot::channel();
        let listener = parent.clone();
        thread::spawn(move || {
            listener.hear_replies();
            farewell.send(()).ok();
            *listener.calls() = Calls { is_closed: true, ..Calls::default() };
        });
        (parent, futures::future::select(stop, gone).map(drop).boxed())
    }

    fn hear_replies(&self) {
        let replies = serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter();
        for Reply { id, reply } in replies.map_while(Result::ok) {
            if let Some(waiting) = self.calls().waiting.remove(&id) {
                waiting.send(reply).ok();
            }
        }
    }

    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Calls {
    /// Gives the new call's id.
    fn add(&mut self, waiting: oneshot::Sender<String>) -> Option<u64> {
        if self.is_closed {
            return None;
        }
        self.made += 1;
        self.waiting.insert(self.made, waiting);
        Some(self.made)
    }
}

impl Caller for Parent {
    fn ask(&self, turn: Call) -> BoxFuture<'static, Option<String>> {
        let (waiting, reply) = oneshot::channel();
        let id = self.calls().add(waiting);
        async move {
            Message::Call { id: id?, turn }.send().ok()?;
            reply.await.ok()
        }
        .boxed()
    }
}
