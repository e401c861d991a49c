//! The server, measured from outside.

use std::time::{Duration, Instant};

use anyhow::Context;
use futures::future::try_join_all;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use serde_json::json;

use super::{Figure, client::Client, line::endless, percentile, subject::ServerUnderTest};

const STARTS: usize = 11;
/// How many moves are sent to the same watchers or waiters.
const ROUNDS: usize = 40;
/// The pause that lets a long poll reach the server, or the last round die down.
const SETTLE: Duration = Duration::from_millis(100);

pub async fn start_up() -> anyhow::Result<Figure> {
    let mut times = Vec::new();
    let mut idle = 0.0;
    for _ in 0..STARTS {
        let began = Instant::now();
        let subject = ServerUnderTest::start().await?;
        times.push(began.elapsed());
        idle = subject.resident().await? / 1000.0;
    }

    let median = percentile(&mut times, 0.5);
    Ok(Figure {
        work: "start, times",
        size: STARTS,
        text: format!("{median:.1} ms to the first answer; {idle:.1} MB idle"),
        numbers: json!({"first_answer_ms": median, "idle_mb": idle}),
    })
}

/// Compares the time of a move at ply 10 and at `ply`. They are timed by turns, so that both meet the same disk.
pub async fn long_game(ply: usize) -> anyhow::Result<Figure> {
    let subject = ServerUnderTest::start().await?;
    let line = endless(ply + 10);
    let mut client = subject.client().await?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (from, times) in [10, ply].into_iter().zip(&mut times) {
            let id = client.new_game(&line[..from]).await?;
            for played in &line[from..from + 10] {
                let began = Instant::now();
                client.play(&id, played).await?;
                times.push(began.elapsed());
            }
        }
    }

    let [early, late] = times.map(|mut times| percentile(&mut times, 0.5));
    Ok(Figure {
        work: "late move, ply",
        size: ply,
        text: format!("{late:.3} ms, {:.2} times a move at ply 10", late / early),
        numbers: json!({"late_ms": late, "early_ms": early, "ratio": late / early}),
    })
}

/// Measures the moves per second of many games at once. Each game has a connection, which waits for each move's answer
/// before it sends the next.
pub async fn moves(games: usize, total: usize) -> anyhow::Result<Figure> {
    let subject = ServerUnderTest::start().await?;
    let line = endless(total / games);
    let tables = try_join_all((0..games).map(async |_| {
        let mut client = subject.client().await?;
        anyhow::Ok((client.new_game(&[]).await?, client))
    }));
    let tables = tables.await?;

    let began = Instant::now();
    let play = |(id, mut client): (String, Client)| {
        let line = line.clone();
        tokio::spawn(async move {
            for played in line {
                client.play(&id, &played).await?;
            }
            anyhow::Ok(())
        })
    };
    try_join_all(tables.into_iter().map(play)).await?.into_iter().collect::<anyhow::Result<()>>()?;

    let rate = ((games * line.len()) as f64 / began.elapsed().as_secs_f64()).round();
    Ok(Figure {
        work: "moves, games",
        size: games,
        text: format!("{rate} durable moves a second"),
        numbers: json!({"moves_per_second": rate}),
    })
}

/// Measures the time from sending a move to its arrival on each of the page's streams.
pub async fn watchers(count: usize) -> anyhow::Result<Figure> {
    let subject = ServerUnderTest::start().await?;
    let mut mover = subject.client().await?;
    let id = mover.new_game(&[]).await?;

    let before = subject.resident().await?;
    let mut streams = Vec::new();
    for _ in 0..count {
        let stream =
            Client::connect(&subject.viewer).await?.open(&format!("/stream?games={id}"), None).await?;
        streams.push(tokio::spawn(arrivals(stream)));
    }
    let each = (subject.resident().await? - before) / count as f64;

    let mut sent = Vec::new();
    for played in endless(ROUNDS) {
        tokio::time::sleep(SETTLE).await;
        sent.push(Instant::now());
        mover.play(&id, &played).await?;
    }

    let mut delays = Vec::new();
    for stream in streams {
        delays.extend(stream.await??.into_iter().zip(&sent).map(|(arrived, &sent)| arrived - sent));
    }
    let mut figure = delay("watchers, streams", count, delays);
    figure.text += &format!("; {each:.1} kB a stream");
    figure.numbers["kb_per_stream"] = each.into();
    Ok(figure)
}

/// Gives the time at which each ply came. A change that brings two plies counts as late for the first.
async fn arrivals(mut stream: Incoming) -> anyhow::Result<Vec<Instant>> {
    let mut times = Vec::new();
    let mut unread = String::new();
    while times.len() < ROUNDS {
        let frame = stream.frame().await.context("a stream has ended")??;
        let arrived = Instant::now();
        unread += &String::from_utf8_lossy(&frame.into_data().unwrap_or_default());
        let whole = unread.rfind("\n\n").map_or(0, |end| end + 2);
        while unread[..whole].contains(&format!("\"ply\":{},", times.len() + 1)) {
            times.push(arrived);
        }
        unread.drain(..whole);
    }
    Ok(times)
}

/// Measures the time from sending a move to the answer of each `wait` that it ends.
pub async fn waiters(count: usize) -> anyhow::Result<Figure> {
    let subject = ServerUnderTest::start().await?;
    let mut mover = subject.client().await?;
    let id = mover.new_game(&[]).await?;
    let mut clients = Vec::new();
    for _ in 0..count {
        clients.push(subject.client().await?);
    }

    let mut delays = Vec::new();
    for (played, next) in endless(ROUNDS).iter().zip(["black", "white"].into_iter().cycle()) {
        let path = format!("/api/games/{id}/wait?color={next}");
        let wait = |mut client: Client| {
            let path = path.clone();
            tokio::spawn(async move { client.call(&path, None).await.map(|_| (Instant::now(), client)) })
        };
        let waits: Vec<_> = std::mem::take(&mut clients).into_iter().map(wait).collect();
        tokio::time::sleep(SETTLE).await;
        let sent = Instant::now();
        mover.play(&id, played).await?;
        for wait in waits {
            let (answered, client) = wait.await??;
            delays.push(answered - sent);
            clients.push(client);
        }
    }
    Ok(delay("waiters, polls", count, delays))
}

fn delay(work: &'static str, size: usize, mut delays: Vec<Duration>) -> Figure {
    let [median, p99] = [0.5, 0.99].map(|share| percentile(&mut delays, share));
    Figure {
        work,
        size,
        text: format!("a move arrives in {median:.1} ms, p99 {p99:.1} ms"),
        numbers: json!({"median_ms": median, "p99_ms": p99}),
    }
}

pub async fn open_games(count: usize) -> anyhow::Result<Figure> {
    let subject = ServerUnderTest::start().await?;
    let line = endless(20);
    let mut client = subject.client().await?;
    let before = subject.resident().await?;
    for _ in 0..count {
        client.new_game(&line).await?;
    }

    let after = subject.resident().await?;
    let each = (after - before) / count as f64;
    let all = after / 1000.0;
    Ok(Figure {
        work: "memory, games",
        size: count,
        text: format!("{each:.1} kB a game of 20 plies; {all:.1} MB in all"),
        numbers: json!({"kb_per_game": each, "total_mb": all}),
    })
}
