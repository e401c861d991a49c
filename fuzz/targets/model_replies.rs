//! Whatever both models answer over HTTP, Jev plays a legal move and its record can be stored and read back.

#![no_main]

use std::{
    io::{self, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{LazyLock, Mutex},
    thread,
};

use jev::{
    Judgement, Preset, SearchOptions, Strategy,
    play::Turn,
    services::{Gemini, Judge, Key, Models, Planner, TypeSafe},
};
use shakmaty::{Chess, Position};
use tokio::runtime::{Builder, Runtime};

static BODY: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().expect("a runtime"));
static MODELS: LazyLock<Models> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
    let url = format!("http://{}", listener.local_addr().expect("an address"));
    thread::spawn(move || listener.incoming().flatten().for_each(|connection| drop(answer(connection))));
    let key = Key::new("stand-in").expect("a key");
    Models {
        judge: Judge::Live(TypeSafe::new(Some(&url), None, None).expect("a judge")),
        planner: Planner::Live(Gemini::new(Some(&url), key, None).expect("a planner")),
        ..Models::default()
    }
});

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
        patience: MODELS.patience(),
        meter: Default::default(),
    };
    let decision =
        RUNTIME.block_on(async { turn.shortlist(&|| false).expect("a move").decide(&MODELS).await });
    assert!(start.is_legal(decision.played));
    serde_json::from_str::<Judgement>(&serde_json::to_string(&decision.judgement).expect("JSON"))
        .expect("a record");
});
