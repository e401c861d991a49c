//! `cargo bench --bench leaderboard`: the time that the leaderboard takes for 200 players and 100,000 games.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/harness.rs"]
mod harness;

use std::time::Instant;

use harness::{Server, eventually, items, text};
use rustix::process::Signal;
use serde_json::json;

/// Copies one real match into 1,000 of 100 games: each player meets five others, and the results are drawn by lot.
/// Each copy gets a length of its own, since a game that only repeats another does not count.
const COPY: &str = "
    CREATE TEMP TABLE numbers AS WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < 99999) SELECT n FROM up;
    INSERT INTO runs (id, created_ms, status, config, versions, key_hashes, keeper, listing)
    SELECT 'copy' || n, created_ms, status,
        json_set(config, '$.players[0]', 'agent,name=' || (n % 200), '$.players[1]', 'agent,name=' || ((n + 1 + n / 200 * 7) % 200)),
        versions, '{}', keeper, listing
    FROM numbers, (SELECT * FROM runs LIMIT 1) WHERE n < 1000;
    INSERT INTO pairings (id, run) SELECT id, id FROM runs WHERE id LIKE 'copy%';
    CREATE TEMP TABLE copies AS SELECT games.*, n FROM numbers, games WHERE seq = 1;
    UPDATE copies SET seq = n + 100, plies = n, id = lower(hex(randomblob(5)));
    INSERT INTO match_games SELECT 'copy' || (n / 100), n % 100 + 1, id,
        json_set((SELECT outcome FROM match_games LIMIT 1), '$.points', iif(abs(random()) % 200 < n / 100 % 200, 'win', 'loss')), 0
    FROM copies;
    ALTER TABLE copies DROP COLUMN n;
    INSERT OR IGNORE INTO games SELECT * FROM copies;";

fn main() {
    let mut server = Server::start();
    let started =
        server.api.post("/api/matches", json!({"a": "sparring:1", "b": "sparring:0", "games": 2})).created();
    let path = format!("/api/matches/{}", text(&started["id"]));
    eventually("the match", || Some(server.api.get(&path).ok()).filter(|view| view["complete"] == true));

    server.stop(Signal::TERM);
    let database =
        rusqlite::Connection::open(server.folder.path().join("data/games.sqlite")).expect("the database");
    database.execute_batch(&format!("PRAGMA foreign_keys = OFF; BEGIN; {COPY} COMMIT;")).expect("the copies");
    drop(database);

    server.relaunch();
    for asking in ["first, which reads and fits them", "second", "third"] {
        let start = Instant::now();
        let board = server.api.get("/api/leaderboard").ok();
        assert_eq!(board["games"], 100_002);
        println!(
            "{} players, {} games, the {asking}: {:.0?}",
            items(&board["players"]).len(),
            board["games"],
            start.elapsed()
        );
    }
}
