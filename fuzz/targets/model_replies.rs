//! Whatever both models answer over HTTP, Jev plays a legal move and its record can be stored and read back.

#![no_main]

use std::{
    io::{self, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::PathBuf,
    sync::{Arc, LazyLock, Mutex},
    thread,
    time::Duration,
};

use jev::{
    Judgement, Preset, SearchOptions, Strategy,
    play::Turn,
    services::{Judge, Key, Models, Planner, TypeSafe},
};
use models::chat::{Provider, Services, Variables};
use shakmaty::{Chess, Position};
use tokio::runtime::{Builder, Runtime};

/// Too short for a second request, which would only get the same body.
const PATIENCE: Duration = Duration::from_millis(100);

static BODY: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().expect("a runtime"));
static MODELS: LazyLock<Models> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
    let url = format!("http://{}", listener.local_addr().expect("an address"));
    thread::spawn(move || listener.incoming().flatten().for_each(|connection| drop(answer(connection))));
    Models {
        judge: Judge::Live(TypeSafe::new(Some(&url), None, None).expect("a judge")),
        planner: Planner::gemini(None, Arc::new(Services::new(StandIn { url }))).expect("a planner"),
        ..Models::default()
    }
});

/// It gives the planner a key, and the stand-in's address.
struct StandIn {
    url: String,
}

impl Variables for StandIn {
    fn key(&self, _name: &str) -> Result<Option<Key>, String> {
        Ok(Some(Key::new("stand-in").expect("a key")))
    }

    fn setting(&self, name: &str) -> Option<String> {
        (name == Provider::Gemini.url_variable()).then(|| self.url.clone())
    }

    fn price_file(&self) -> Option<PathBuf> {
        None
    }
}

fn answer(mut connection: TcpStream) -> io::Result<u64> {
    connection.peek(&mut [0])?;
    let body = BODY.lock().expect("a body").clone();
    write!(connection, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len())?;
    connection.write_all(&body)?;
    connection.shutdown(Shutdown::Write)?;
    io::copy(&mut connection, &mut io::sink())
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    *BODY.lock().expect("a body") = body.into();
    let start: Chess = game::read_fen("7k/8/8/8/8/8/P7/K7 w - -").expect("a position");
    let preset = [Preset::Strategist, Preset::JevVerify][body.len() % 2];
    let turn = Turn {
        strategy: Strategy {
            preset,
            search: SearchOptions { depth: Some(1), ..SearchOptions::default() },
            ..Strategy::default()
        },
        start: start.clone(),
        moves: Vec::new(),
        history: Vec::new(),
        last_landing: None,
        ply: 1,
        seed: String::new(),
        past: Vec::new(),
        allowance: None,
        patience: PATIENCE,
        meter: Default::default(),
    };
    let decision =
        RUNTIME.block_on(async { turn.shortlist(&|| false).expect("a move").decide(&MODELS).await });
    assert!(start.is_legal(decision.played));
    serde_json::from_str::<Judgement>(&serde_json::to_string(&decision.judgement).expect("JSON"))
        .expect("a record");
});
