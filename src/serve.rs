//! `computer-chess serve`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;
use directories::ProjectDirs;
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use server::{Bundle, Config, EnginePaths, Limits, Server};
use tokio::signal::unix::{SignalKind, signal};

use crate::models::Sources;

const VIEWER: Bundle = Bundle {
    script: include_bytes!(concat!(env!("OUT_DIR"), "/viewer.js")),
    wasm: include_bytes!(concat!(env!("OUT_DIR"), "/viewer_bg.wasm")),
};

#[derive(clap::Args)]
pub struct Flags {
    /// Address to listen on
    #[arg(long, env = "CHESS_HOST", default_value = "127.0.0.1")]
    host: String,
    /// Port of the REST API; 0 takes a free one
    #[arg(long, env = "CHESS_API_PORT", default_value_t = 5003, value_name = "PORT")]
    api_port: u16,
    /// Port of the viewer; 0 takes a free one
    #[arg(long, env = "CHESS_VIEWER_PORT", default_value_t = 5004, value_name = "PORT")]
    viewer_port: u16,
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, env = "CHESS_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The Stockfish program [default: on PATH, then in /usr/games]
    #[arg(long, env = "CHESS_STOCKFISH", value_name = "PATH")]
    stockfish: Option<PathBuf>,
    /// The GNU Chess program [default: on PATH, then in /usr/games]
    #[arg(long, env = "CHESS_GNUCHESS", value_name = "PATH")]
    gnuchess: Option<PathBuf>,
    /// Further Host names to accept while listening on loopback; repeat it, or separate them with commas
    #[arg(long, env = "CHESS_ALLOW_HOST", value_delimiter = ',', value_name = "NAME")]
    allow_host: Vec<String>,
    /// More art: pieces/SET/wN.svg and boards/SET/dark.png, light.png (SVG or PNG)
    #[arg(long, env = "CHESS_ART_DIR", value_name = "DIR")]
    art_dir: Option<PathBuf>,
}

#[tokio::main]
pub async fn run(flags: Flags) -> anyhow::Result<()> {
    // Each stream holds a socket, and the usual soft limit of 1024 is below our own.
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).ok();
    // Caught, this signal turns a file size limit into a failed write, which is answered like a full disk.
    let _file_too_large = signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);

    let platform_folder =
        || ProjectDirs::from("", "", "computer-chess").map(|folders| folders.data_dir().into());
    let server = Server::bind(Config {
        host: flags.host,
        api_port: flags.api_port,
        viewer_port: flags.viewer_port,
        allowed_hosts: flags.allow_host,
        data_dir: flags
            .data_dir
            .or_else(platform_folder)
            .context("there is no home folder; give --data-dir")?,
        art_dir: flags.art_dir,
        engines: EnginePaths { gnuchess: flags.gnuchess, stockfish: flags.stockfish },
        models: Sources::read().models()?,
        limits: Limits::default(),
        bundle: VIEWER,
    })
    .await?;
    let (api, viewer) = (server.api_address(), server.viewer_address());
    writeln!(io::stdout(), "REST API  http://{api}/api\nViewer    http://{viewer}/").ok();

    let stop = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    };
    server.run(stop).await;
    Ok(())
}
