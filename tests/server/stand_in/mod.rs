//! A local server that stands in for a model service, and answers in the services' documented shapes.

mod streams;

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Map, Value, json};
pub use streams::reply_to;

pub const KEY: &str = "stand-in-key-0123456789";

#[derive(Debug, Clone)]
pub struct Asked {
    /// How many requests came before this one.
    pub number: usize,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub text: String,
    pub json: Value,
}

#[derive(Debug, Clone)]
pub enum Answer {
    /// A whole reply, which is streamed as its provider would if the request asks for that.
    Reply(Value),
    /// The stream of a reply, which ends in the middle.
    BrokenOff(Value),
    /// The stream of a reply, which stops in the middle while the connection stays open.
    Stalled(Value),
    /// A stream of these bytes, over and over.
    Endless(String),
    /// A response with this status, these further header lines, and this body.
    Raw(u16, &'static str, String),
    HangUp,
    Silence,
}

impl From<Value> for Answer {
    fn from(body: Value) -> Self {
        Self::Reply(body)
    }
}

pub struct StandIn {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl StandIn {
    pub fn start<A: Into<Answer>>(answer: impl Fn(&Asked) -> A + Send + Sync + 'static) -> Self {
        Self::describing(Value::Null, answer)
    }

    /// Starts a stand-in that serves `about` as its page on a model, as Anthropic has, or on itself, as llama.cpp has.
    /// Reading that page is no request to the model, so it is not logged.
    pub fn describing<A: Into<Answer>>(
        about: Value,
        answer: impl Fn(&Asked) -> A + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let url = format!("http://{}", listener.local_addr().expect("an address"));
        let asked = Arc::<Mutex<Vec<_>>>::default();
        let answer = Arc::new(answer);
        let log = asked.clone();
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let log = log.clone();
                let answer = answer.clone();
                let about = about.clone();
                thread::spawn(move || exchange(&connection, &log, &about, |asked| answer(asked).into()));
            }
        });
        Self { url, asked }
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().expect("a log").clone()
    }

    pub fn as_judge(&self) -> [(&str, &str); 2] {
        [("TYPESAFE_BASE_URL", &self.url), ("TYPESAFE_API_KEY", KEY)]
    }

    pub fn as_planner(&self) -> [(&str, &str); 2] {
        [("GOOGLE_GEMINI_BASE_URL", &self.url), ("GEMINI_API_KEY", KEY)]
    }
}

fn exchange(
    mut connection: &TcpStream,
    log: &Mutex<Vec<Asked>>,
    about: &Value,
    answer: impl Fn(&Asked) -> Answer,
) -> io::Result<()> {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    // A client that is killed may have connected, and sent nothing.
    if head.is_empty() {
        return Ok(());
    }
    let header =
        |line: &String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = head.iter().filter_map(header).collect();
    let text = io::read_to_string(
        reader
            .by_ref()
            .take(headers.get("content-length").map_or(0, |length| length.parse().expect("a length"))),
    )?;
    let path = head[0].split(' ').nth(1).expect("a path").into();
    let json = serde_json::from_str(&text).unwrap_or_default();
    let mut whole = |status: u16, headers: &str, body: String| {
        let head = format!(
            "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-type: application/json\r\n{headers}"
        );
        write!(connection, "{head}content-length: {}\r\n\r\n{body}", body.len())
    };
    if head[0].starts_with("GET /props") || head[0].starts_with("GET /v1/models/") {
        return whole(if about.is_null() { 404 } else { 200 }, "", about.to_string());
    }
    let asked = {
        let mut log = log.lock().expect("a log");
        let asked = Asked { number: log.len(), path, headers, text, json };
        log.push(asked.clone());
        asked
    };
    let is_streamed = asked.json["stream"] == true || asked.path.contains(":stream");
    let first_half = |reply: &Value| {
        let events = streams::of(&asked, reply);
        events[..events.len() / 2].concat()
    };
    let kind = if asked.path == "/api/chat" { "application/x-ndjson" } else { "text/event-stream" };
    let begun = format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: {kind}\r\n\r\n");
    match answer(&asked) {
        Answer::Reply(reply) if !is_streamed => whole(200, "", reply.to_string()),
        Answer::Raw(status, headers, body) => whole(status, headers, body),
        Answer::Reply(reply) => {
            connection.write_all((begun + &streams::of(&asked, &reply).concat()).as_bytes())
        }
        Answer::BrokenOff(reply) => connection.write_all((begun + &first_half(&reply)).as_bytes()),
        Answer::Stalled(reply) => {
            connection.write_all((begun + &first_half(&reply)).as_bytes())?;
            io::copy(&mut reader, &mut io::sink()).map(drop)
        }
        Answer::Endless(piece) => {
            connection.write_all(begun.as_bytes())?;
            loop {
                connection.write_all(piece.as_bytes())?;
            }
        }
        Answer::HangUp => Ok(()),
        Answer::Silence => io::copy(&mut reader, &mut io::sink()).map(drop),
    }
}

impl Asked {
    pub fn questions(&self) -> &Map<String, Value> {
        self.json["questions"].as_object().expect("questions")
    }

    /// A choice's options, in the order in which they were sent.
    pub fn options(&self, id: &str) -> Vec<String> {
        let mut names: Vec<_> =
            self.questions()[id]["criteria"].as_object().expect("options").keys().cloned().collect();
        names.sort_by_key(|name| self.text.find(&format!("\"{name}\":\"")));
        names
    }

    /// The judge's reply: always the first option, the middle of every scale, and no to every noul.
    pub fn first_options(&self) -> Value {
        let answer = |(id, question): (&String, &Value)| {
            let answer = match question["type"].as_str() {
                Some("choice") => self.choosing(id, &self.options(id)[0]),
                Some("score") => json!({"type": "score", "score": 1.5, "confidence": 0.6}),
                _ => json!({"type": "noul", "noul": 0.1}),
            };
            (id.clone(), answer)
        };
        let answers: Map<_, _> = self.questions().iter().map(answer).collect();
        json!({"model": "jev-1.14.0", "usage": {"input_tokens": 5000, "output_tokens": 60}, "answers": answers})
    }

    pub fn choosing(&self, id: &str, choice: &str) -> Value {
        let probabilities: Map<_, _> = self
            .options(id)
            .into_iter()
            .map(|name| (name.clone(), u8::from(name == choice).into()))
            .collect();
        json!({"type": "choice", "choice": choice, "confidence": 0.9, "probabilities": probabilities})
    }
}

/// The planner's reply.
pub fn planning(plan: &Value) -> Value {
    json!({
        "candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [
            {"thought": true, "text": "Let me see."}, {"text": plan.to_string()},
        ]}}],
        "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 100, "thoughtsTokenCount": 300},
    })
}
