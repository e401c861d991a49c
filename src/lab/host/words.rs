//! What a command tells its user at the start of a run, and when the run falls short.

use game::SeatKind;
use games::Closure;
use lab::{Invitation, Run};
use lab_wire::{MatchKeys, RunReport, ways_to_connect};
use server::Server;

use crate::{lab::pgn_file::PgnFile, output::say};

/// How to go on with a run that was cut short, as the end of a sentence.
pub fn advice(run: &Run, pgn: Option<&PgnFile>) -> String {
    let pgn = pgn.map(|file| format!(" {}", file.flags())).unwrap_or_default();
    let command = format!("computer-chess runs resume {}{pgn}", run.id);
    match run.account.closure() {
        _ if run.account.has_new_version() => String::new(),
        _ if run.config.has_function() => {
            "; to go on from the same move, repeat the call with resume=True".into()
        }
        Some(Closure::Spent { .. }) => format!("; to go on from the same move: {command} --budget DOLLARS"),
        Some(Closure::Unpriced) => {
            "; to go on without a budget, repeat the command with --resume and no --budget".into()
        }
        None => format!("; to go on from the same move, add --resume to the same command, or run: {command}"),
    }
}

/// Names each player whose rating has used all its games, and is still wider than was asked for.
pub fn tell_of_missed_margins(run: &Run, report: &RunReport) {
    let Some(wanted) = run.config.margin() else { return };
    let ratings = match report {
        RunReport::Match(report) => vec![&**report],
        RunReport::Tournament(all) => all.pairings.iter().map(|pairing| &pairing.report).collect(),
    };
    for rating in ratings {
        let has_used_all_games = rating.score.games as usize >= run.config.games_of_a_pairing();
        let is_too_wide = rating.estimate.margin().is_none_or(|reached| reached > f64::from(wanted));
        if has_used_all_games && is_too_wide {
            say(format!(
                "{} has played its {} games without reaching ±{wanted}. To play more: computer-chess runs resume {} --margin {wanted}",
                rating.players.a, rating.score.games, run.id
            ));
        }
    }
}

/// Says where to watch the run, and how its agents and people join it.
pub fn announce(server: Option<&Server>, run: &Run, keys: &MatchKeys) {
    let Some(server) = server else {
        let flag = if run.config.has_function() { "watch=True" } else { "--watch" };
        return say(format!(
            "Run {}. To see its games, add {flag}, or open /matches of a server on this data folder.",
            run.id
        ));
    };
    let api = format!("http://{}", server.api_address());
    let page = format!("http://{}/matches/{}", server.viewer_address(), run.id);
    for key in keys.values() {
        match run.invitation(key) {
            Ok(Invitation::Agent { name }) => {
                say(format!("Connect {name} in any of these ways:"));
                for (label, way) in ways_to_connect(&api, &run.id, key) {
                    say(format!("  {label:<15}{way}"));
                }
            }
            Ok(Invitation::Person { name }) => say(format!("{name} plays at {page}?key={key}")),
            _ => say(format!("To stop or resume it from its page, keep its stop key: {key}")),
        }
    }

    let slots = run.config.concurrency();
    if run.config.has(SeatKind::is_agent) && slots > 1 {
        say(format!("For several games at once, ask for each with a slot, from 0 to {}.", slots - 1));
    }
    say(format!("Watch at {page}"));
}
