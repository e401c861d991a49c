//! Tournaments of models whose service fails one request in twenty, and the check of their bills.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    harness::{Server, items, text},
    stand_in::{Answer, Asked, StandIn},
};

const GAMES: u64 = 4;
const CONCURRENCY: u64 = 4;
const INPUT_TOKENS: u64 = 1000;
const DOLLARS_AN_ANSWER: f64 = 0.002;

pub struct Models {
    service: StandIn,
    answered: Arc<AtomicU64>,
    tournaments: Vec<String>,
    /// Answers that were on their way when the server was killed, which it can never have seen.
    unseen: u64,
}

impl Models {
    pub fn start() -> Self {
        let answered = Arc::new(AtomicU64::new(0));
        let count = answered.clone();
        let service = StandIn::start(move |asked| match asked.number % 60 {
            19 => Answer::Raw(429, "retry-after: 1\r\n", "{}".into()),
            39 => Answer::Raw(500, "", "{}".into()),
            59 => Answer::HangUp,
            _ => {
                count.fetch_add(1, Ordering::Relaxed);
                a_legal_move(asked).into()
            }
        });
        Self { service, answered, tournaments: Vec::new(), unseen: 0 }
    }

    pub fn server(&self) -> Server {
        let folder = TempDir::new().expect("a folder");
        let player = |name| {
            format!(
                "{name} = 'llm:openai/{name},base_url={},prompt=legal,price_in=1,price_out=10'",
                self.service.url
            )
        };
        let players = format!("[players]\n{}\n{}", player("first"), player("second"));
        fs::write(folder.path().join("players.toml"), players).expect("a file");
        Server::in_folder(folder, &["--players", "players.toml"])
    }

    pub fn start_tournament(&mut self, server: &Server) {
        let terms = json!({
            "players": ["first", "second", "sparring:1"], "games": GAMES, "concurrency": CONCURRENCY, "max_plies": 24,
        });
        let started = server.api.post("/api/tournaments", terms).created();
        self.tournaments.push(format!("/api/matches/{}", text(&started["id"])));
    }

    /// Kills and restarts the server during a tournament, and checks the bill. Only that tournament is in play, so that
    /// the few answers in flight can hide no other error.
    pub fn crash_in_a_tournament(&mut self, server: &mut Server) {
        self.check(server);
        let before = self.answered.load(Ordering::Relaxed);
        self.start_tournament(server);
        while self.answered.load(Ordering::Relaxed) < before + 30 {
            thread::sleep(Duration::from_millis(5));
        }

        server.crash_and_restart();
        let unseen = self.answered_once_done(server) - self.billed(server);
        assert!(unseen - self.unseen <= CONCURRENCY, "{unseen} answers were never billed");
        self.unseen = unseen;
    }

    pub fn check(&self, server: &Server) {
        let answered = self.answered_once_done(server);
        assert_eq!(self.billed(server) + self.unseen, answered);
        println!(
            "{} tournaments are whole; of {} requests {answered} were answered, and all are billed but {} in flight at a kill",
            self.tournaments.len(),
            self.service.asked().len(),
            self.unseen
        );
    }

    fn answered_once_done(&self, server: &Server) -> u64 {
        while self.tournaments.iter().any(|path| server.api.get(path).ok()["status"] == "running") {
            thread::sleep(Duration::from_millis(200));
        }
        self.answered.load(Ordering::Relaxed)
    }

    /// How many answers the tournaments have billed, beside their estimates for lost requests. Every pairing must
    /// have all its games, none of them forfeited.
    fn billed(&self, server: &Server) -> u64 {
        let mut tokens = 0;
        let mut dollars = 0.0;
        for path in &self.tournaments {
            let tournament = server.api.get(path).ok();
            assert_eq!(tournament["status"], "finished", "{tournament}");
            for pairing in items(&tournament["report"]["pairings"]) {
                assert_eq!(pairing["games"], GAMES, "{pairing}");
                for usage in ["a", "b"].map(|side| &pairing["conduct"][side]["usage"]) {
                    tokens += usage["input_tokens"].as_u64().unwrap_or(0);
                    let estimate = usage["estimated_usd"].as_f64().unwrap_or(0.0);
                    dollars += usage["cost_usd"].as_f64().expect("a cost") - estimate;
                }
            }
            let pgn = server.api.get(&format!("{path}/pgn")).text;
            assert!(
                pgn.matches("[Result ").count() as u64 == 3 * GAMES && !pgn.contains("[Forfeit"),
                "{pgn}"
            );
        }

        let answers = tokens / INPUT_TOKENS;
        assert!(
            (dollars - answers as f64 * DOLLARS_AN_ANSWER).abs() < 1e-6,
            "${dollars} for {answers} answers"
        );
        answers
    }
}

fn a_legal_move(asked: &Asked) -> Value {
    let legal =
        text(&asked.json["messages"][0]["content"]).split("Your legal moves: ").nth(1).expect("legal moves");
    let chosen = legal.split([',', '\n']).next().expect("a move");
    json!({
        "choices": [{"finish_reason": "stop", "message": {"content": format!("Final answer: {chosen}")}}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": 100},
    })
}
