//! What a command tells its user at the start of a run, and when the run is cut short.

use game::SeatKind;
use games::Closure;
use lab::{Invitation, Run};
use lab_wire::{MatchKeys, ways_to_connect};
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
