//! The order of `--help` for the commands that begin a run, whose flags come from many places.

use clap::{Arg, Command};

const RUN_COMMANDS: [&str; 4] = ["match", "rate", "puzzles", "tournament"];

/// These come first, in this order, under the usual heading.
const COMMON: [&str; 14] = [
    "games",
    "margin",
    "count",
    "file",
    "mistakes-of",
    "gauntlet",
    "sprt",
    "budget",
    "dry-run",
    "watch",
    "resume",
    "concurrency",
    "pgn",
    "json",
];
const OPENINGS: [&str; 11] = [
    "seed",
    "book",
    "book-order",
    "book-plies",
    "book-start",
    "encoding",
    "variant",
    "position",
    "max-plies",
    "win-score",
    "draw-score",
];
const LIMITS: [&str; 9] =
    ["clock", "time-margin", "depth", "nodes", "movetime-ms", "deadline", "tries", "hints", "no-aids"];

pub fn with_common_flags_first(command: Command) -> Command {
    RUN_COMMANDS
        .into_iter()
        .fold(command, |command, name| command.mut_subcommand(name, |run| run.mut_args(arrange)))
}

fn arrange(flag: Arg) -> Arg {
    let Some(name) = flag.get_long() else { return flag };
    let groups = [
        (None, &COMMON[..]),
        (Some("Openings and endings"), &OPENINGS),
        (Some("Clocks and limits"), &LIMITS),
    ];
    for (heading, names) in groups {
        if let Some(place) = names.iter().position(|known| *known == name) {
            return flag.help_heading(heading).display_order(place);
        }
    }
    if flag.get_help_heading().is_some() { flag } else { flag.help_heading(None).display_order(COMMON.len()) }
}
