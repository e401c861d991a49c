//! A server that strangers can reach.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use rustix::process::{Signal, kill_process};
use serde_json::json;
use tempfile::TempDir;

use crate::{
    harness::{Client, Server, eventually, parent_of},
    stand_in::{Asked, StandIn},
};

const TOKEN: &str = "open-sesame";

/// All that comes back until the server hangs up.
fn exchange(client: &Client, request: &str) -> String {
    rest_of(begin(client, request))
}

fn begin(client: &Client, request: &str) -> TcpStream {
    let mut connection = TcpStream::connect(&client.address).expect("a connection");
    connection.set_read_timeout(Some(Duration::from_secs(80))).expect("a timeout");
    connection.write_all(request.as_bytes()).expect("a request");
    connection
}

fn rest_of(mut connection: TcpStream) -> String {
    let mut answer = String::new();
    connection.read_to_string(&mut answer).expect("an end");
    answer
}

fn guarded() -> Server {
    Server::as_it_starts(TempDir::new().expect("a folder"), |command| {
        command.env("CHESS_ACCESS_TOKEN", TOKEN)
    })
}

#[test]
fn the_access_token_guards_all_but_the_health_check() {
    let server = guarded();
    let api = ["/api", "/api/game", "/api/games", "/api/matches", "/api/docs", "/mcp", "/nothing"];
    let viewer =
        ["/", "/state", "/events", "/stream?games=main", "/matches", "/api/catalogue", "/game/start"];
    for (port, paths) in [(&server.api, api), (&server.viewer, viewer)] {
        for (method, path) in paths.into_iter().flat_map(|path| [("GET", path), ("POST", path)]) {
            port.send(method, path, b"{}").refused(401, "access_token_required");
            port.with(("x-access-token", "guess"))
                .send(method, path, b"{}")
                .refused(403, "wrong_access_token");
        }
    }
    server.api.get("/api/health").ok();
    server.api.with(("x-access-token", TOKEN)).post("/api/game", json!({})).created();
    assert!(!server.log().contains(TOKEN));
}

#[test]
fn a_stranger_is_refused_without_waiting_for_a_large_body() {
    let server = guarded();
    let answer = exchange(&server.api, "POST /api/game HTTP/1.1\r\ncontent-length: 500000\r\n\r\n{");
    assert!(answer.contains("access_token_required"), "{answer}");
    let padded = json!({"pgn": "e4".to_owned() + &" ".repeat(500_000)});
    server.api.with(("x-access-token", TOKEN)).post("/api/game", padded).created();
}

#[test]
fn a_link_gives_a_cookie_and_leads_nowhere_else() {
    let server = guarded();
    let follow = |target: &str| {
        exchange(&server.viewer, &format!("GET {target} HTTP/1.1\r\nconnection: close\r\n\r\n"))
    };
    let answer = follow(&format!("/games?access_token={TOKEN}&player=jev"));
    assert!(
        answer.contains("location: /games?player=jev\r\n")
            && answer.contains("HttpOnly")
            && !answer.contains(TOKEN)
    );
    let cookie = answer.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    server.viewer.with(("cookie", &format!("other=1; {cookie}"))).get("/state").ok();
    server.viewer.with(("cookie", &format!("{cookie}0"))).get("/state").refused(401, "access_token_required");
    assert!(follow(&format!("//localhost:1/?access_token={TOKEN}")).contains("location: /localhost:1/\r\n"));
    assert!(follow("/?access_token=guess").starts_with("HTTP/1.1 403"));
}

#[test]
fn listening_beyond_loopback_without_a_token_is_warned_of() {
    let warns = |flags: &[&str]| {
        Server::as_it_starts(TempDir::new().unwrap(), |command| command.args(flags))
            .log()
            .contains("--access-token")
    };
    assert!(warns(&["--host", "0.0.0.0"]));
    assert!(!warns(&["--host", "0.0.0.0", "--access-token", TOKEN]) && !warns(&[]));
}

#[test]
fn pages_run_no_script_but_ours() {
    let server = Server::start();
    for page in [server.viewer.get("/"), server.viewer.get("/matches"), server.api.get("/api/docs")] {
        assert!(
            page.headers["content-security-policy"]
                .to_str()
                .unwrap()
                .contains("script-src 'self' 'wasm-unsafe-eval';")
        );
    }
}

#[test]
fn slow_senders_and_stalled_readers_are_dropped() {
    let server = Server::start();
    let mut stalled = TcpStream::connect(&server.api.address).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(exchange(&server.api, "GET /api HTTP/1.1\r\nhost: local"), ""));
        scope.spawn(|| {
            assert!(
                exchange(&server.api, "POST /api/game HTTP/1.1\r\ncontent-length: 9\r\n\r\n{")
                    .contains("too_slow")
            )
        });
        // It asks and asks, and reads nothing. Its own writes block in turn, until the server hangs up.
        stalled.set_write_timeout(Some(Duration::from_secs(80))).unwrap();
        let request = "GET /api/openapi.json HTTP/1.1\r\n\r\n".repeat(100);
        let error =
            std::iter::repeat_with(|| stalled.write_all(request.as_bytes())).find_map(Result::err).unwrap();
        assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock);
    });
    server.api.get("/api/game").refused(404, "no_game");
}

#[test]
fn a_crowd_that_connects_at_once_is_queued() {
    let server = Server::start();
    let address = server.viewer.address.parse().unwrap();
    kill_process(server.pid(), Signal::STOP).unwrap();
    let crowd = (0..200).map(|_| TcpStream::connect_timeout(&address, Duration::from_secs(20)));
    crowd.collect::<Result<Vec<_>, _>>().unwrap();
}

#[test]
fn a_busy_match_leaves_a_game_its_engine_and_sigterm_leaves_nothing_behind() {
    let mut server = Server::start();
    let terms =
        json!({"a": "stockfish:20", "b": "stockfish:20", "concurrency": 8, "limit": {"movetime_ms": 60_000}});
    server.api.post("/api/matches", terms).created();
    eventually("the match's engines", || server.engines().pop());
    let game = server.main_game(json!({"engine": "stockfish", "level": 1}));
    assert_eq!(game.play("e4")["last_move"]["ply"], 2);

    let engines = server.engines();
    server.stop(Signal::TERM);
    eventually("the engines' end", || {
        engines.iter().all(|&engine| parent_of(engine).is_none()).then_some(())
    });
}

#[test]
fn sigterm_ends_streams_and_waits_with_whole_answers() {
    let mut server = Server::start();
    server.two_agents();
    // The first answer shows that the server has read the wait behind it.
    let wait = "GET /api/health HTTP/1.1\r\n\r\nGET /api/game/wait?color=black&timeout=55 HTTP/1.1\r\n\r\n";
    let open = [
        begin(&server.api, wait),
        begin(&server.viewer, "GET /events HTTP/1.1\r\n\r\n"),
        begin(&server.viewer, "GET /stream?games=main HTTP/1.1\r\n\r\n"),
    ];
    open.iter().for_each(|connection| assert_eq!(connection.peek(&mut [0]).unwrap(), 1));
    server.stop(Signal::TERM);

    let [wait, streams @ ..] = open.map(rest_of);
    assert!(wait.contains("\"changed\":false"), "{wait}");
    for stream in streams {
        assert!(stream.ends_with("\r\n0\r\n\r\n"), "{stream}");
    }
}

#[test]
fn sigterm_lets_a_request_in_hand_finish() {
    let mut server = Server::start();
    server.two_agents();
    let body = r#"{"move": "e4"}"#;
    let head = format!(
        "POST /api/game/move HTTP/1.1\r\nexpect: 100-continue\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    let mut mover = begin(&server.api, &head);
    let stream = server.viewer.events("/events");
    mover.peek(&mut [0]).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| server.stop(Signal::TERM));
        stream.for_each(drop);
        mover.write_all(body.as_bytes()).unwrap();
    });
    assert!(rest_of(mover).contains("200 OK"));
    server.relaunch();
    assert_eq!(server.api.get("/api/game").ok()["last_move"]["san"], "e4");
}

#[test]
fn off_loopback_a_browser_is_refused_under_an_unknown_public_name_and_a_program_is_not() {
    let server = Server::with_flags(&["--host", "0.0.0.0", "--allow-host", "chess.example"]);
    for (port, path) in [(&server.api, "/api/games"), (&server.viewer, "/")] {
        let program = |host| port.with(("host", host)).with(("user-agent", "Mozilla/5.0 PowerShell/7.4"));
        let browser = |host| program(host).with(("accept-language", "en"));
        for host in ["chess.example:5004", "desk:5004", "Desk.local", "192.168.1.9:5004", "[fe80::1]"] {
            assert_eq!(browser(host).get(path).status, 200, "{host}");
        }
        for host in ["rebound.example:5004", "local.example", "rebound.example.", "rebound."] {
            assert!(browser(host).get(path).refused(403, "unknown_host").contains("--allow-host"));
            assert_eq!(program(host).get(path).status, 200);
        }
    }
    let page = server.api.with(("host", "rebound.example")).with(("origin", "http://rebound.example"));
    page.post("/api/games", json!({})).refused(403, "unknown_host");
}

#[test]
fn an_open_server_lets_no_request_spend_the_keys_of_jevs_services() {
    let service = StandIn::start(Asked::first_options);
    for variables in [service.as_judge(), service.as_planner()] {
        let open = Server::configured(TempDir::new().unwrap(), |command| {
            command.args(["--host", "0.0.0.0"]).envs(variables)
        });
        for (path, body) in [
            ("/api/game", json!({"white": "jev", "strategy": "strategist"})),
            ("/api/games", json!({"white_player": "jev:strategist"})),
            ("/api/matches", json!({"a": "jev:strategist", "b": "sparring:0"})),
            ("/api/ratings", json!({"player": "jev:strategist"})),
            ("/api/tournaments", json!({"players": ["sparring:0", "jev:strategist"]})),
        ] {
            let refusal = open.api.post(path, body).refused(400, "invalid_field");
            assert!(refusal.contains("access token"), "{path}: {refusal}");
        }

        let free = open.side_game(json!({"black": "jev", "strategy": "code-only"}));
        free.post("/strategy", json!({"strategy": "strategist"})).refused(400, "invalid_field");
        free.play("e4");
    }
    assert!(service.asked().is_empty());

    let with_mocks = Server::with_flags(&["--host", "0.0.0.0"]);
    with_mocks.side_game(json!({"black": "jev", "strategy": "balanced"}));
}
