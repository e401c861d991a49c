//! A local server that stands in for a model service, and answers in the services' documented shapes.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Map, Value, json};

pub const KEY: &str = "stand-in-key-0123456789";

#[derive(Debug, Clone)]
pub struct Asked {
    /// How many requests came before it.
    pub number: usize,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub text: String,
    pub json: Value,
}

#[derive(Debug, Clone)]
pub enum Answer {
    /// The status, further header lines, and the body.
    Raw(u16, &'static str, String),
    HangUp,
    Silence,
}

impl From<Value> for Answer {
    fn from(body: Value) -> Self {
        Self::Raw(200, "", body.to_string())
    }
}

pub struct StandIn {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl StandIn {
    pub fn start<A: Into<Answer>>(answer: impl Fn(&Asked) -> A + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let url = format!("http://{}", listener.local_addr().expect("an address"));
        let (asked, answer) = (Arc::<Mutex<Vec<_>>>::default(), Arc::new(answer));
        let log = asked.clone();
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let (log, answer) = (log.clone(), answer.clone());
                thread::spawn(move || exchange(&connection, &log, |asked| answer(asked).into()));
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
    answer: impl Fn(&Asked) -> Answer,
) -> io::Result<()> {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header =
        |line: &String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = head.iter().filter_map(header).collect();
    let text = io::read_to_string(
        reader
            .by_ref()
            .take(headers.get("content-length").map_or(0, |length| length.parse().expect("a length"))),
    )?;
    let (path, json) =
        (head[0].split(' ').nth(1).expect("a path").into(), serde_json::from_str(&text).unwrap_or_default());
    let asked = {
        let mut log = log.lock().expect("a log");
        let asked = Asked { number: log.len(), path, headers, text, json };
        log.push(asked.clone());
        asked
    };
    match answer(&asked) {
        Answer::Raw(status, headers, body) => {
            write!(
                connection,
                "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-type: application/json\r\n{headers}content-length: {}\r\n\r\n{body}",
                body.len()
            )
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
