//! `cargo bench --bench lifelike`: how often the interval of `rate` covers the truth, by real games of players that
//! leave the Elo curve.

mod engine;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/server/harness.rs"]
mod harness;

use std::env;

use engine::Character;
use harness::items;
use serde_json::Value;
use tempfile::TempDir;

const CHARACTERS: [Character; 4] = [
    Character { sound: 0.55, forfeits: 0.0, spoils: 0.0 },
    Character { sound: 0.75, forfeits: 0.0, spoils: 0.25 },
    Character { sound: 0.65, forfeits: 0.1, spoils: 0.1 },
    Character { sound: 0.5, forfeits: 0.25, spoils: 0.12 },
];
const RATINGS: usize = 30;
/// How many games are played against each of the two rungs between which a player lies.
const GAMES_FOR_THE_TRUTH: usize = 1000;

fn main() {
    let words: Vec<_> = env::args().skip(1).collect();
    if let [word, number] = words.as_slice()
        && word == "engine"
    {
        return engine::speak(CHARACTERS[number.parse::<usize>().expect("a character's number")]);
    }

    let mut all_covered = 0;
    for (number, character) in CHARACTERS.iter().enumerate() {
        let program = env::current_exe().expect("this program");
        let player = format!("uci:{},arg=engine,arg={number}", program.display());
        let ratings: Vec<_> =
            (1..=RATINGS).map(|seed| run(&["rate", &player, "--seed", &seed.to_string()])).collect();
        let truth = half_point(&player, median(&ratings, "elo"));
        let covers = |rating: &&Value| {
            rating["elo_low"].as_f64().is_none_or(|low| low <= truth)
                && rating["elo_high"].as_f64().is_none_or(|high| truth <= high)
        };
        let covered = ratings.iter().filter(covers).count();
        all_covered += covered;
        println!(
            "{character:?}: it scores half at {truth:.0}; {covered} of {RATINGS} intervals cover that; the medians are {:.0} Elo and {} games",
            median(&ratings, "elo"),
            median(&ratings, "games")
        );
    }
    println!("In all, {all_covered} of {}", RATINGS * CHARACTERS.len());
}

/// Runs a command and gives its JSON. Each has a data folder of its own, so that no run knows of another.
fn run(words: &[&str]) -> Value {
    let folder = TempDir::new().expect("a temporary folder");
    let output = harness::binary(folder.path()).args(words).arg("--json").output().expect("the binary");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("JSON")
}

fn median(reports: &[Value], figure: &str) -> f64 {
    let mut figures: Vec<_> = reports.iter().filter_map(|report| report[figure].as_f64()).collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The Elo at which a straight line through the player's scores against two neighbouring rungs passes one half. It uses
/// no model of ours: `guess` only chooses the rungs.
fn half_point(player: &str, guess: f64) -> f64 {
    let ladder = run(&["ladder"]);
    let elos: Vec<_> = items(&ladder["rungs"]).iter().filter_map(|rung| rung["elo"].as_f64()).collect();
    let below = elos.iter().rposition(|&elo| elo <= guess).unwrap_or(0);
    let [low_score, high_score] = [below, below + 1].map(|rung| {
        let games = GAMES_FOR_THE_TRUTH.to_string();
        let report =
            run(&["match", player, &format!("sparring:{rung}"), "--games", &games, "--seed", "1000"]);
        let count = |name: &str| report[name].as_f64().expect("a count");
        (count("wins") + count("draws") / 2.0) / count("games")
    });
    elos[below] + (elos[below + 1] - elos[below]) * (low_score - 0.5) / (low_score - high_score)
}
