//! The server: tables, engines, storage, the REST API and the viewer's site.

mod api;
mod hall;
mod hash;
mod http;
pub mod lab;
mod machine;
mod mcp;
mod site;
mod store;
mod table;

use std::{
    io,
    net::SocketAddr,
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use app::game::{Engine, Moment};
use axum::Router;
pub use hall::Hall;
use hyper_util::server::graceful::GracefulShutdown;
use jev::services::Models;
pub use machine::EnginePaths;
pub use mcp::relay_stdio;
pub use site::Bundle;
use socket2::SockRef;
pub use store::Durability;
use tokio::net::TcpListener;

use crate::{
    http::{Answers, Door, Hosts, access::Access},
    machine::Machines,
    store::Store,
};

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
    pub art_dir: Option<PathBuf>,
    pub engines: EnginePaths,
    pub models: Models,
    pub limits: Limits,
    pub bundle: Bundle,
}

/// It guards a whole server. Like a model's key, it is one word and never shows in a log.
pub type AccessToken = jev::services::Key;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Unfinished games in memory.
    pub open_games: usize,
    /// Event streams and long polls.
    pub streams: usize,
    /// How long an unfinished game that no one uses stays in memory.
    pub idle: Duration,
    /// The games that all matches together may have in play.
    pub match_boards: u32,
    /// The searches that matches and reviews together may run at once.
    pub lab_cores: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            open_games: 5000,
            streams: 5000,
            idle: Duration::from_secs(600),
            match_boards: 32,
            lab_cores: cores(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] store::OpenError),
    #[error("the stored matches cannot go on: {0}")]
    Matches(#[from] app::wire::ApiError),
    #[error("cannot read the art in {}: {reason}", folder.display())]
    Art { folder: PathBuf, reason: io::Error },
    #[error("cannot listen on {host}, port {port}: {reason}; choose another with --host or {flag}")]
    Listen { host: String, port: u16, flag: &'static str, reason: io::Error },
}

/// A server that holds its ports and its database, ready to run.
pub struct Server {
    hall: Arc<Hall>,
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
    /// The tables and the database, with no port.
    pub async fn open_hall(&self) -> Result<Arc<Hall>, StartError> {
        let (store, inheritance) = Store::open(&self.data_dir, self.durability)?;
        Ok(Hall::open(
            store,
            inheritance,
            Machines::new(self.engines.clone(), self.models.clone()),
            self.limits,
        )
        .await)
    }
}

impl Server {
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        let server = Self::around(config.open_hall().await?, config).await?;
        let engines = &server.hall.machines().engines;
        for missing in Engine::ALL.iter().filter_map(|&engine| engines.locate(engine).err()) {
            tracing::warn!("{missing}");
        }
        server.hall.resume_matches().await?;
        Ok(server)
    }

    pub async fn around(hall: Arc<Hall>, config: Config) -> Result<Self, StartError> {
        let assets = site::Assets::load(config.bundle, config.art_dir.as_deref())?;
        let api = listen(&config.host, config.api_port, "--api-port").await?;
        let viewer = listen(&config.host, config.viewer_port, "--viewer-port").await?;
        let api_port = api.1.port();
        let hosts =
            if api.1.ip().is_loopback() { Hosts::Local(config.allowed_hosts.into()) } else { Hosts::Any };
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
                api::router(hall.clone()).merge(mcp::router(hall.clone())).fallback(http::not_found),
            ),
            viewer: port(viewer, site::router(hall.clone(), assets, api_port)),
            hall,
        })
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
        let (Self { hall, door, api, viewer }, connections) = (self, GracefulShutdown::new());
        let serve = |port: Port, answers| {
            http::serve(port.listener, door.clone(), port.router, answers, &connections)
        };
        let serving = async {
            tokio::select! {
                never = serve(api, Answers::Small) => match never {},
                never = serve(viewer, Answers::Large) => match never {},
                outcome = stop => outcome,
            }
        };
        let outcome = hall.keep_up_during(serving).await;
        hall.switchboard.close();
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

fn now() -> Moment {
    Moment::default() + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
