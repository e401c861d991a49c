//! The `computer-chess` command.

mod key;
mod mcp;
mod models;
mod output;
mod process;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A chess server where people, AI agents and engines play each other.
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
    /// Serve the REST API and the viewer (the default)
    Serve(serve::Flags),
    /// Speak MCP on standard input and output, joining the server that these flags describe or else starting it
    Mcp(serve::Flags),
    /// Keep, check or remove the keys of Jev's models
    Key(key::Flags),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    output::start_log();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(flags) => serve::run(flags),
        Command::Mcp(flags) => mcp::run(flags),
        Command::Key(flags) => key::run(flags),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
