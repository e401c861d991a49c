//! `cargo bench --bench soak`: hundreds of games, watchers that come and go, tournaments of models whose service keeps
//! failing, engines killed, and then the server. It fails if an acknowledged move or a run's game is lost, or a bill is
//! wrong, and prints memory and open files for each wave.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/server/harness.rs"]
mod harness;
mod models;
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/server/stand_in/mod.rs"]
mod stand_in;

use std::{fs, thread, time::Duration};

use harness::{BROWSER, Server, items, text};
use models::Models;
use rustix::process::{Signal, kill_process};
use serde_json::{Value, json};

const LIVES: usize = 2;
const WAVES: usize = 8;
const CLIENTS: usize = 10;
const GAMES_EACH: usize = 30;
const TURNS: usize = 12;
/// The pause between waves, in which finished games leave memory.
const REST: Duration = Duration::from_secs(6);

fn main() {
    let mut models = Models::start();
    let mut server = models.server();
    let mut acknowledged = Vec::new();
    for life in 1..=LIVES {
        for wave in 1..=WAVES {
            models.start_tournament(&server);
            thread::scope(|scope| {
                let clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(|| play(&server))).collect();
                while !clients.iter().all(thread::ScopedJoinHandle::is_finished) {
                    thread::sleep(Duration::from_millis(700));
                    if let Some(engine) = server.engines().pop() {
                        kill_process(engine, Signal::KILL).ok();
                    }
                }
                acknowledged.extend(clients.into_iter().flat_map(|client| client.join().expect("a client")));
            });
            if wave < WAVES {
                thread::sleep(REST);
            }
            println!("life {life}, wave {wave}: {}", footprint(&server));
        }

        models.crash_in_a_tournament(&mut server);
        for (path, moves) in &acknowledged {
            let stored = server.api.get(&format!("{path}/moves")).ok();
            let log: Vec<_> = items(&stored["moves"]).iter().map(landmark).collect();
            assert!(moves.iter().all(|played| log.contains(played)), "{path}");
        }
        println!("after kill -9, all {} games hold every acknowledged move", acknowledged.len());
        models.check(&server);
    }
}

/// Plays many games at once, each with a watcher that leaves midway. Gives each game's path and acknowledged moves.
fn play(server: &Server) -> Vec<(String, Vec<Value>)> {
    let opponent = |number: usize| match number % 6 {
        0 => json!({"black": "engine", "engine": "stockfish", "level": 0}),
        1 => json!({"black": "engine", "engine": "gnuchess", "level": 0}),
        2 => json!({"black": "jev"}),
        _ => json!({}),
    };
    let mut games: Vec<_> =
        (0..GAMES_EACH).map(|number| (server.side_game(opponent(number)), Vec::new())).collect();
    let watch = |id: String| server.viewer.with(BROWSER).events(&format!("/stream?games={id}"));
    let mut watchers: Vec<_> = games.iter().map(|(game, _)| watch(game.id())).collect();

    for turn in 0..TURNS {
        watchers.truncate(GAMES_EACH * (TURNS - turn) / TURNS);
        for (game, moves) in &mut games {
            let legal = game.get("/legal-moves").ok();
            let Some(chosen) = text(&legal["moves"]).split_whitespace().cycle().nth(7 * turn) else {
                continue;
            };
            let reply = game.try_move(chosen).ok();
            let played = [&reply["move"], &reply["engine_move"]];
            moves.extend(played.into_iter().filter(|entry| !entry.is_null()).map(landmark));
            // After three kills running, the reply comes later.
            if reply["state"]["engine_error"].is_string() {
                while game.get("/wait?color=white").ok()["changed"] == false {}
            }
        }
    }

    for (game, _) in &games {
        game.post("/abort", json!({}));
    }
    games.into_iter().map(|(game, moves)| (game.prefix, moves)).collect()
}

fn landmark(entry: &Value) -> Value {
    json!([entry["ply"], entry["uci"]])
}

fn footprint(server: &Server) -> String {
    let process = format!("/proc/{}", server.pid().as_raw_nonzero());
    let status = fs::read_to_string(format!("{process}/status")).expect("a status");
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).expect("a size").trim();
    format!(
        "{resident} resident, {} open files",
        fs::read_dir(format!("{process}/fd")).expect("its files").count()
    )
}
