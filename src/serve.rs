//! `computer-chess serve`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;
use directories::ProjectDirs;
use server::{Bundle, Config, EnginePaths, Limits, Server};

use crate::{models::Sources, process};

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

impl Flags {
    pub fn into_config(self) -> anyhow::Result<Config> {
        let platform_folder =
            || ProjectDirs::from("", "", "computer-chess").map(|folders| folders.data_dir().into());
        Ok(Config {
            host: self.host,
            api_port: self.api_port,
            viewer_port: self.viewer_port,
            allowed_hosts: self.allow_host,
            data_dir: self
                .data_dir
                .or_else(platform_folder)
                .context("there is no home folder; give --data-dir")?,
            art_dir: self.art_dir,
            engines: EnginePaths { gnuchess: self.gnuchess, stockfish: self.stockfish },
            models: Sources::read().models()?,
            limits: Limits::default(),
            bundle: VIEWER,
        })
    }
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    process::run(async |stop| {
        let server = Server::bind(flags.into_config()?).await?;
        let (api, viewer) = (server.api_address(), server.viewer_address());
        writeln!(io::stdout(), "REST API  http://{api}/api\nViewer    http://{viewer}/").ok();
        server.run(stop).await;
        Ok(())
    })
}
