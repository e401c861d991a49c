//! The `computer-chess` command.

mod bench;
mod caller;
mod engine;
mod folders;
mod help;
mod key;
mod lab;
mod maia;
mod mcp;
mod models;
mod output;
mod paid_moves;
mod prices;
mod process;
mod serve;
mod skill;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// A request's memory is often freed on another thread than the one that took it, which is slow with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Play chess, and rate language models, agents and engines.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Start the server, with the board and the REST API (the default)
    Serve(serve::Flags),
    /// Play a match between two players, and report the difference in Elo
    Match(Box<lab::play::Flags>),
    /// Rate one or more players, against opponents of known strength
    Rate(Box<lab::rate::Flags>),
    /// Have a player solve puzzles: rated ones, a test suite, or fresh ones
    Puzzles(Box<lab::puzzles::Flags>),
    /// Rank several players by a round robin or a gauntlet
    Tournament(Box<lab::tournament::Flags>),
    /// Show the table of all players, or publish it as a site
    Leaderboard(lab::leaderboard::Flags),
    /// Say why a player loses: its endings, illegal answers, mistakes and worst moves
    Profile(Box<lab::profile::Flags>),
    /// Rename, join or split rows of the leaderboard
    Players(lab::rows::Flags),
    /// List the runs in the data folder, or stop, resume or remove one
    Runs(Box<lab::runs::Flags>),
    /// Write everything in the data folder to one file, also while games are played
    Backup(lab::backup::Flags),
    /// Add the runs and games of backups or other data folders, or PGN from any tool
    Import(lab::import::Flags),
    /// Print a run's games as JSON Lines, a row for each move
    Export(lab::export::Flags),
    /// Score PGN files: the shards of a match, or a match from another tool
    Report(lab::report::Flags),
    /// Have Stockfish judge each move of the games in a PGN file
    Review(lab::review::Flags),
    /// Serve MCP on standard input and output; it joins a running server, or starts one
    Mcp(serve::Flags),
    /// Run any player as a UCI engine, for a GUI, fastchess or lichess-bot
    Uci(engine::Flags),
    /// Measure Jev's judge on positions whose answers are known
    Experiment(lab::experiment::Flags),
    /// Show the ladder's ratings, or measure them again
    Ladder(lab::ladder::Flags),
    /// List Maia's networks, or download them
    Maia(maia::Flags),
    /// Store, check or remove API keys
    Key(key::Flags),
    /// Say how old the list of models' prices is, or fetch a newer one
    Prices(prices::Flags),
    /// Write out the agent skill and its script
    Skill(skill::Flags),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Benchmark the search and the server
    Bench(bench::Flags),
}

fn main() -> ExitCode {
    let matches = help::with_common_flags_first(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    output::start_log();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(flags) => serve::run(flags),
        Command::Mcp(flags) => mcp::run(flags),
        Command::Uci(flags) => engine::run(flags),
        Command::Match(flags) => lab::play::run(*flags),
        Command::Rate(flags) => lab::rate::run(*flags),
        Command::Puzzles(flags) => lab::puzzles::run(*flags),
        Command::Tournament(flags) => lab::tournament::run(*flags),
        Command::Leaderboard(flags) => lab::leaderboard::run(flags),
        Command::Profile(flags) => lab::profile::run(*flags),
        Command::Players(flags) => lab::rows::run(flags),
        Command::Runs(flags) => lab::runs::run(*flags),
        Command::Backup(flags) => lab::backup::run(flags),
        Command::Import(flags) => lab::import::run(flags),
        Command::Export(flags) => lab::export::run(flags),
        Command::Report(flags) => lab::report::run(flags),
        Command::Review(flags) => lab::review::run(flags),
        Command::Experiment(flags) => lab::experiment::run(flags),
        Command::Ladder(flags) => lab::ladder::run(flags),
        Command::Maia(flags) => maia::run(flags),
        Command::Key(flags) => key::run(flags),
        Command::Prices(flags) => prices::run(flags),
        Command::Skill(flags) => skill::run(flags),
        Command::Completions { shell } => completions(shell),
        Command::Bench(flags) => bench::run(flags),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads the output has had enough, as `head` does.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::say(format!("error: {error:#}"));
            if error.is::<process::Interrupted>() {
                ExitCode::from(process::Interrupted::STATUS)
            } else {
                ExitCode::FAILURE
            }
        }
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    Ok(io::stdout().write_all(&script)?)
}
