//! HTTP: the REST API, the viewer's site, and the way in to MCP.

mod api;
mod http;
mod site;

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use axum::Router;
use game::Engine;
use games::Games;
pub use games::Limits;
use hyper_util::server::graceful::GracefulShutdown;
use jev::services::Models;
use lab::Lab;
use players::{EngineConfig, Registry, Resources};
pub use site::{Bundle, Program, publish};
use socket2::SockRef;
pub use store::Durability;
use store::{Role, Store};
use tokio::net::TcpListener;

pub use crate::http::access::HEADER as ACCESS_HEADER;
use crate::http::{AnswerSize, Door, Hosts, access::Access};

/// How long a server that is told to stop waits for the requests in hand.
const LAST_ANSWERS: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub struct Config {
    pub host: String,
    pub api_port: u16,
    pub viewer_port: u16,
    pub allowed_hosts: Vec<String>,
    pub access_token: Option<AccessToken>,
    pub data_dir: PathBuf,
    pub durability: Durability,
    /// Is called with how many of the runs in a data folder of an older format have been converted, and how many there
    /// are.
    pub conversion_progress: fn(usize, usize),
    pub art_dir: Option<PathBuf>,
    pub engines: EngineConfig,
    pub models: Models,
    /// The text of the operator's `players.toml`.
    pub players: String,
    pub limits: Limits,
    /// How many games runs may have in play at once.
    pub boards: usize,
    /// How many searches games between machines, and reviews, may run at once.
    pub lab_cores: usize,
    pub bundle: Bundle,
}

/// The token that guards a whole server. Like a model's key, it is one word and never shows in a log.
pub type AccessToken = models::Key;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] store::OpenError),
    #[error("the file of players cannot be used: {0}")]
    Players(players::FileError),
    #[error("the stored matches cannot go on: {0}")]
    Matches(#[from] wire::ApiError),
    #[error("cannot read the art in {}: {reason}", folder.display())]
    Art { folder: PathBuf, reason: io::Error },
    #[error("cannot listen on {host}, port {port}: {reason}; choose another with --host or {flag}")]
    Listen { host: String, port: u16, flag: &'static str, reason: io::Error },
}

/// A server that holds its ports and its database, ready to run.
pub struct Server {
    games: Arc<Games>,
    door: Arc<Door>,
    api: Port,
    viewer: Port,
}

struct Port {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Config {
    pub fn registry(&self) -> Result<Registry, StartError> {
        let resources = Resources::new(self.engines.clone(), self.models.clone(), self.lab_cores);
        let mut registry = Registry::new(resources, &self.players).map_err(StartError::Players)?;

        let addresses = (self.host.as_str(), 0).to_socket_addrs();
        let is_local =
            addresses.is_ok_and(|mut addresses| addresses.all(|address| address.ip().is_loopback()));
        registry.requests_may_spend = is_local || self.access_token.is_some();
        Ok(registry)
    }

    /// Opens the games, the runs and the database, without listening on a port.
    pub async fn open_lab(&self, role: Role) -> Result<Arc<Lab>, StartError> {
        let players = self.registry()?.into();
        let (store, recovered) =
            Store::open(&self.data_dir, role, self.durability, &self.conversion_progress)?;
        let settings = lab::LabSettings { boards: self.boards, trusts_callers: self.access_token.is_some() };
        Ok(Lab::new(Games::open(store, recovered, players, self.limits).await, settings))
    }
}

impl Server {
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        let lab = config.open_lab(Role::Server).await?;
        let server = Self::around(lab.clone(), config).await?;
        for missing in
            Engine::ALL.iter().filter_map(|&engine| lab.games.players().resources.check(engine).err())
        {
            tracing::warn!("{missing}");
        }
        lab.resume_runs().await?;
        Ok(server)
    }

    /// Binds both ports for a lab that is already open.
    pub async fn around(lab: Arc<Lab>, config: Config) -> Result<Self, StartError> {
        let assets = site::Assets::load(config.bundle, config.art_dir.as_deref())?;
        let api = listen(&config.host, config.api_port, "--api-port").await?;
        let viewer = listen(&config.host, config.viewer_port, "--viewer-port").await?;
        let api_port = api.1.port();

        let hosts = match config.access_token {
            _ if api.1.ip().is_loopback() => Hosts::Local(config.allowed_hosts.into()),
            None => Hosts::Private(config.allowed_hosts.into()),
            Some(_) => Hosts::Any,
        };
        let access = config.access_token.map(|token| Access::new(token.reveal()));
        if access.is_none() && !api.1.ip().is_loopback() {
            tracing::warn!(
                "listening on {} with no --access-token: anyone who can reach it can use it",
                config.host
            );
        }

        let port = |(listener, address), router| Port {
            listener,
            address,
            router: http::refusing_wrong_methods(router),
        };
        Ok(Self {
            door: Door { hosts, access }.into(),
            api: port(
                api,
                api::router(lab.clone()).merge(mcp::router(lab.clone())).fallback(http::not_found),
            ),
            viewer: port(viewer, site::router(lab.clone(), assets, api_port)),
            games: lab.games.clone(),
        })
    }

    pub fn games(&self) -> Arc<Games> {
        self.games.clone()
    }

    pub fn api_address(&self) -> SocketAddr {
        self.api.address
    }

    pub fn viewer_address(&self) -> SocketAddr {
        self.viewer.address
    }

    /// Serves until `stop`, and then lets the answers that are under way go out. Engines and the database are let go
    /// when the runtime is dropped.
    pub async fn run<T>(self, stop: impl Future<Output = T>) -> T {
        let Self { games, door, api, viewer } = self;
        let connections = GracefulShutdown::new();
        let serve = |port: Port, answers| {
            http::serve(port.listener, door.clone(), port.router, answers, &connections)
        };
        let serving = async {
            tokio::select! {
                never = serve(api, AnswerSize::Small) => match never {},
                never = serve(viewer, AnswerSize::Large) => match never {},
                outcome = stop => outcome,
            }
        };
        let outcome = games.keep_up_during(serving).await;

        games.streams.close();
        tokio::time::timeout(LAST_ANSWERS, connections.shutdown()).await.ok();
        outcome
    }
}

async fn listen(host: &str, port: u16, flag: &'static str) -> Result<(TcpListener, SocketAddr), StartError> {
    let failed = |reason| StartError::Listen { host: host.into(), port, flag, reason };
    let listener = TcpListener::bind((host, port)).await.map_err(failed)?;
    // As long a queue as the system allows. With the usual 128, a crowd that connects at once waits a second.
    SockRef::from(&listener).listen(i32::MAX).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    Ok((listener, address))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
