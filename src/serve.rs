//! `computer-chess serve`

use std::{
    env, fs,
    io::{self, Write},
    net::TcpListener,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, anyhow};
use players::{EngineConfig, EngineLog, Registry, Resources, Supervision};
use server::{AccessToken, Bundle, Config, Durability, Limits, Program, Server};
use store::{Reader, Role, RunChange, Store};

use crate::{
    folders::{data_dir, platform_folders},
    maia,
    models::Sources,
    output, paid_moves, process,
};

macro_rules! embedded {
    ($name:literal) => {
        Program {
            script: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".js")),
            wasm: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, "_bg.wasm")),
            brotli_wasm: Some(include_bytes!(concat!(env!("OUT_DIR"), "/", $name, "_bg.wasm.br"))),
        }
    };
}

const VIEWER: Bundle = Bundle { viewer: embedded!("viewer"), analysis: embedded!("analysis") };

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
    #[command(flatten)]
    players: PlayerFlags,
    /// Further Host names to accept; repeat it, or separate them with commas
    #[arg(long, env = "CHESS_ALLOW_HOST", value_delimiter = ',', value_name = "NAME")]
    allow_host: Vec<String>,
    /// Needed for all but /api/health: as X-Access-Token, or once in a browser
    #[arg(long, env = "CHESS_ACCESS_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    access_token: Option<String>,
    /// More art: pieces/SET/wN.svg and boards/SET/dark.png, light.png (SVG or PNG)
    #[arg(long, env = "CHESS_ART_DIR", value_name = "DIR")]
    art_dir: Option<PathBuf>,
}

#[derive(Clone, clap::Args)]
pub struct PlayerFlags {
    /// The Stockfish program [default: on PATH, beside this program, or in /usr/games]
    #[arg(long, env = "CHESS_STOCKFISH", value_name = "PATH")]
    stockfish: Option<PathBuf>,
    /// The GNU Chess program [default: on PATH, beside this program, or in /usr/games]
    #[arg(long, env = "CHESS_GNUCHESS", value_name = "PATH")]
    gnuchess: Option<PathBuf>,
    #[command(flatten)]
    maia: maia::MaiaFlags,
    /// Write every line to and from the engines here, with times and their stderr
    #[arg(long, value_name = "FILE")]
    engine_log: Option<PathBuf>,
    /// How long an engine may take to start, and again to load
    #[arg(long, value_name = "SECONDS", default_value_t = Supervision::default().start_up.as_secs(), value_parser = clap::value_parser!(u64).range(1..=86_400))]
    startup: u64,
    /// Your own players, by name [default: players.toml in the platform's config folder]
    #[arg(long, env = "CHESS_PLAYERS", value_name = "FILE")]
    players: Option<PathBuf>,
}

impl PlayerFlags {
    fn engines(&self) -> anyhow::Result<EngineConfig> {
        let log = self.engine_log.as_deref().map(engine_log).transpose()?;
        let supervision = Supervision { start_up: Duration::from_secs(self.startup), log };
        Ok(EngineConfig {
            gnuchess: self.gnuchess.clone(),
            stockfish: self.stockfish.clone(),
            maia: self.maia.config(),
            supervision,
            caller: None,
        })
    }

    /// The registry of players for a command that has one search at a time.
    pub fn registry(self) -> anyhow::Result<Registry> {
        let resources = Resources::new(self.engines()?, Sources::read().models()?, 1);
        Registry::new(resources, &players_file(self.players)?).context("the file of players cannot be used")
    }
}

impl Flags {
    /// Fits the flags to running beside another server: a usual port that is taken gives way to a free one.
    pub fn giving_way(self) -> Self {
        let if_taken = |port| TcpListener::bind((self.host.as_str(), port)).is_err().then_some(0);
        let api_port = self.api_port.or_else(|| if_taken(USUAL_PORTS.0));
        let viewer_port = self.viewer_port.or_else(|| if_taken(USUAL_PORTS.1));
        Self { api_port, viewer_port, ..self }
    }

    pub fn into_config(self) -> anyhow::Result<Config> {
        Ok(Config {
            host: self.host,
            api_port: self.api_port.unwrap_or(USUAL_PORTS.0),
            viewer_port: self.viewer_port.unwrap_or(USUAL_PORTS.1),
            allowed_hosts: self.allow_host,
            access_token: self.access_token.map(|token| AccessToken::new(&token)).transpose().map_err(
                |_| anyhow!("the access token must be one word of plain letters, digits and signs"),
            )?,
            data_dir: data_dir(self.data_dir)?,
            durability: Durability::PowerCut,
            conversion_progress: output::show_conversion,
            art_dir: self.art_dir,
            engines: self.players.engines()?,
            models: Sources::read().models()?,
            players: players_file(self.players.players)?,
            limits: Limits::default(),
            boards: lab::LabSettings::USUAL_BOARDS,
            lab_cores: server::cores(),
            bundle: viewer()?,
        })
    }
}

/// Opens the engines' log for appending, so that a run which is resumed keeps the lines that led to its stop.
fn engine_log(path: &Path) -> anyhow::Result<Arc<EngineLog>> {
    let file = fs::File::options().create(true).append(true).open(path);
    Ok(EngineLog::new(file.with_context(|| format!("cannot write {}", path.display()))?).into())
}

/// Reads the data folder, beside whatever else uses it.
pub fn reader(given: Option<PathBuf>) -> anyhow::Result<Reader> {
    Ok(Reader::open(&data_dir(given)?, &output::show_conversion)?)
}

/// Writes to a data folder beside whatever else has it open. Each batch is written whole or not at all.
pub fn commit(folder: &Path, batches: impl IntoIterator<Item = Vec<RunChange>>) -> anyhow::Result<()> {
    process::run(async |_| {
        let (store, _) = Store::open(folder, Role::Command, Durability::PowerCut, &output::show_conversion)?;
        for batch in batches {
            store.commit(batch.into_iter().map(Into::into).collect()).await?;
        }
        Ok(())
    })
}

pub fn players_file(given: Option<PathBuf>) -> anyhow::Result<String> {
    let usual = || Some(platform_folders()?.config_dir().join("players.toml")).filter(|path| path.exists());
    let Some(path) = given.or_else(usual) else { return Ok(String::new()) };
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}

/// The browser's programs. A build by cargo-leptos carries no viewer, and reads the one that was built beside it.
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
    let whole = Program { script: read("js")?, wasm: read("wasm")?, brotli_wasm: None };
    Ok(Bundle { viewer: whole, analysis: whole })
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    process::run(async |stop| {
        let server = Server::bind(flags.into_config()?).await?;
        let api = server.api_address();
        let viewer = server.viewer_address();
        writeln!(io::stdout(), "REST API  http://{api}/api\nViewer    http://{viewer}/").ok();

        let games = server.games();
        let stopping = async {
            stop.await;
            paid_moves::finish(&games).await;
        };
        server.run(stopping).await;
        Ok(())
    })
}
