//! `computer-chess serve`

use std::{
    env, fs,
    io::{self, Write},
    net::TcpListener,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use directories::ProjectDirs;
use players::EngineConfig;
use server::{AccessToken, Bundle, Config, Durability, Limits, Server};

use crate::{models::Sources, process};

const VIEWER: Bundle = Bundle {
    script: include_bytes!(concat!(env!("OUT_DIR"), "/viewer.js")),
    wasm: include_bytes!(concat!(env!("OUT_DIR"), "/viewer_bg.wasm")),
};

const USUAL_PORTS: (u16, u16) = (5003, 5004);

#[derive(Clone, clap::Args)]
#[group(id = "server")]
pub struct Flags {
    /// Address to listen on
    #[arg(long, env = "CHESS_HOST", default_value = "127.0.0.1")]
    host: String,
    /// Port of the REST API; 0 takes a free one [default: 5003]
    #[arg(long, env = "CHESS_API_PORT", value_name = "PORT")]
    api_port: Option<u16>,
    /// Port of the viewer; 0 takes a free one [default: 5004]
    #[arg(long, env = "CHESS_VIEWER_PORT", value_name = "PORT")]
    viewer_port: Option<u16>,
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, env = "CHESS_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// The Stockfish program [default: on PATH, then in /usr/games]
    #[arg(long, env = "CHESS_STOCKFISH", value_name = "PATH")]
    stockfish: Option<PathBuf>,
    /// The GNU Chess program [default: on PATH, then in /usr/games]
    #[arg(long, env = "CHESS_GNUCHESS", value_name = "PATH")]
    gnuchess: Option<PathBuf>,
    /// Your own players, by name [default: players.toml in the platform's config folder]
    #[arg(long, env = "CHESS_PLAYERS", value_name = "FILE")]
    players: Option<PathBuf>,
    /// Further Host names to accept while listening on loopback; repeat it, or separate them with commas
    #[arg(long, env = "CHESS_ALLOW_HOST", value_delimiter = ',', value_name = "NAME")]
    allow_host: Vec<String>,
    /// Needed for all but /api/health: as X-Access-Token, or once in a browser
    #[arg(long, env = "CHESS_ACCESS_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    access_token: Option<String>,
    /// More art: pieces/SET/wN.svg and boards/SET/dark.png, light.png (SVG or PNG)
    #[arg(long, env = "CHESS_ART_DIR", value_name = "DIR")]
    art_dir: Option<PathBuf>,
}

impl Flags {
    /// For running beside another server: a usual port that is taken gives way to a free one.
    pub fn giving_way(self) -> Self {
        let if_taken = |port| TcpListener::bind((self.host.as_str(), port)).is_err().then_some(0);
        let api_port = self.api_port.or_else(|| if_taken(USUAL_PORTS.0));
        Self { api_port, viewer_port: self.viewer_port.or_else(|| if_taken(USUAL_PORTS.1)), ..self }
    }

    pub fn into_config(self) -> anyhow::Result<Config> {
        let home_dir = data_dir(self.data_dir)?;
        Ok(Config {
            host: self.host,
            api_port: self.api_port.unwrap_or(USUAL_PORTS.0),
            viewer_port: self.viewer_port.unwrap_or(USUAL_PORTS.1),
            allowed_hosts: self.allow_host,
            access_token: self.access_token.map(|token| AccessToken::new(&token)).transpose().map_err(
                |_| anyhow!("the access token must be one word of plain letters, digits and signs"),
            )?,
            data_dir: home_dir.clone(),
            home_dir,
            durability: Durability::PowerCut,
            art_dir: self.art_dir,
            engines: EngineConfig {
                gnuchess: self.gnuchess,
                stockfish: self.stockfish,
                ..EngineConfig::default()
            },
            models: Sources::read().models()?,
            players: players_file(self.players)?,
            limits: Limits::default(),
            boards: lab::Settings::USUAL_BOARDS,
            lab_cores: server::cores(),
            bundle: viewer()?,
        })
    }
}

fn platform_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "computer-chess")
}

pub fn data_dir(given: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    given
        .or_else(|| Some(platform_folders()?.data_dir().into()))
        .context("there is no home folder; give --data-dir")
}

pub fn players_file(given: Option<PathBuf>) -> anyhow::Result<String> {
    let usual = || Some(platform_folders()?.config_dir().join("players.toml")).filter(|path| path.exists());
    let read =
        |path: PathBuf| fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()));
    given.or_else(usual).map_or(Ok(String::new()), read)
}

/// A build by cargo-leptos carries no viewer, and reads the one that was built beside it.
fn viewer() -> anyhow::Result<Bundle> {
    let (Some(name), Some(site)) = (option_env!("LEPTOS_OUTPUT_NAME"), option_env!("LEPTOS_SITE_ROOT"))
    else {
        return Ok(VIEWER);
    };
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join(site);
    let root = env::var_os("LEPTOS_SITE_ROOT").map_or_else(beside, PathBuf::from);
    let read = |extension: &str| {
        let path = root.join(format!("pkg/{name}.{extension}"));
        let missing = || format!("cannot read {}; set LEPTOS_SITE_ROOT to this build's site", path.display());
        fs::read(&path).map(|bytes| &*bytes.leak()).with_context(missing)
    };
    Ok(Bundle { script: read("js")?, wasm: read("wasm")? })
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
