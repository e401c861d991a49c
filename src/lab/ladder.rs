//! `computer-chess ladder`

use anyhow::Context;
use game::Engine;
use lab::{
    Unstated,
    ladder::{self, Course, Scales},
};
use lab_wire::{Ladder, RatedRung, elo_in_words};

use super::host::{self, Host, Wish};
use crate::{
    output::{Output, say},
    process, serve,
};

#[derive(clap::Args)]
pub struct Flags {
    /// The games for which it holds: standard chess from either kind of opening, or Chess960
    #[arg(long, value_name = "named|generated|chess960", default_value_t = Course::Named)]
    course: Course,
    /// Measure it again, with this many games between neighbours
    #[arg(long, value_name = "GAMES", value_parser = clap::value_parser!(u32).range(2..=100_000))]
    measure: Option<u32>,
    /// Fixes the openings and the rungs' random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    start: host::StartFlags,
}

pub fn run(Flags { course, measure, seed, output, start }: Flags) -> anyhow::Result<()> {
    let others = Scales::read(&serve::reader(start.host.server.data_dir.clone())?)?;
    let ladder = match measure {
        Some(games) => process::run(async |stop| {
            measure_again(Host::new(start.host, output, stop)?, course, games, seed, start.resume).await
        })?,
        None => course.ladder().clone(),
    };

    let line = |RatedRung { rung, estimate, plays }: &RatedRung| {
        format!("{rung:>2}  {:<38}{plays}", elo_in_words(*estimate, false))
    };
    let mut lines: Vec<_> = ladder.rungs.iter().map(line).collect();
    lines.push(format!(
        "Elo above random moves, measured with {}. It is not a human rating.",
        ladder.stockfish
    ));
    for scale in others.0.iter().map(|scale| others.of(Some(&scale.stockfish), course)) {
        lines.push(format!("\nAs {} plays them:", scale.stockfish));
        lines.extend(
            scale.measured_rungs().map(|(rung, at)| format!("{:>2}  {} ±{}", rung.get(), at.elo, at.margin)),
        );
    }
    lines.push("\nLandmarks:".into());
    lines.extend(course.landmarks().map(|(mark, elo)| format!("{elo:>4}  {:<15}{}", mark.spec, mark.words)));
    output.print(lines.join("\n"), &ladder)
}

async fn measure_again(
    mut host: Host,
    course: Course,
    games: u32,
    seed: u64,
    resume: bool,
) -> anyhow::Result<Ladder> {
    let stockfish = host.players.resources.name_of(Engine::Stockfish).await?;
    let mut results = Vec::new();
    for measurement in ladder::measurements(course, games, seed, &host.players)? {
        let unstated = Unstated { seed: false, book: false };
        let played =
            host.play(Wish { config: measurement.config.clone(), book: None, unstated }, resume).await?;
        host.check()?;
        let report = played.report.of_a_match().context("a measurement is a match")?.clone();
        say(format!("{} vs {}: {}, Elo {}", report.players.a, report.players.b, report.score, report.elo()));
        results.push((measurement, report));
    }

    let rungs = ladder::fit(&results).context("some rung won or lost every game; play more games")?;
    Ok(Ladder {
        rungs,
        stockfish,
        command: format!("computer-chess ladder --course {course} --measure {games} --seed {seed} --json"),
    })
}
