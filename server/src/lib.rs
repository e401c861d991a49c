//! The server: tables, engines, storage, the REST API and the viewer's site.

mod api;
mod hall;
mod http;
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
use jev::services::Models;
pub use machine::EnginePaths;
pub use mcp::relay_stdio;
pub use site::Bundle;
use tokio::net::TcpListener;

use crate::{hall::Hall, http::Hosts, machine::Machines, store::Store};

#[derive(Debug, Clone)]
pub struct Config {
    pub host: String,
    pub api_port: u16,
    pub viewer_port: u16,
    pub allowed_hosts: Vec<String>,
    pub data_dir: PathBuf,
    pub art_dir: Option<PathBuf>,
    pub engines: EnginePaths,
    pub models: Models,
    pub limits: Limits,
    pub bundle: Bundle,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Unfinished games in memory.
    pub open_games: usize,
    /// Event streams and long polls.
    pub streams: usize,
    /// How long an unfinished game that no one uses stays in memory.
    pub idle: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { open_games: 5000, streams: 5000, idle: Duration::from_secs(600) }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] store::OpenError),
    #[error("cannot read the art in {}: {reason}", folder.display())]
    Art { folder: PathBuf, reason: io::Error },
    #[error("cannot listen on {host}, port {port}: {reason}; choose another with --host or {flag}")]
    Listen { host: String, port: u16, flag: &'static str, reason: io::Error },
}

/// A server that holds its ports and its database, ready to run.
pub struct Server {
    hall: Arc<Hall>,
    api: Port,
    viewer: Port,
}

struct Port {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Server {
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        let assets = site::Assets::load(config.bundle, config.art_dir.as_deref())?;
        let (store, inheritance) = Store::open(&config.data_dir)?;
        let api = listen(&config.host, config.api_port, "--api-port").await?;
        let viewer = listen(&config.host, config.viewer_port, "--viewer-port").await?;
        let hall =
            Hall::open(store, inheritance, Machines::new(config.engines, config.models), config.limits).await;
        for missing in Engine::ALL.iter().filter_map(|&engine| hall.machines().engines.locate(engine).err()) {
            tracing::warn!("{missing}");
        }
        let hosts =
            if api.1.ip().is_loopback() { Hosts::Local(config.allowed_hosts.into()) } else { Hosts::Any };
        let port = |(listener, address), router| Port {
            listener,
            address,
            router: http::guarded(router, hosts.clone()),
        };
        Ok(Self {
            api: port(api, api::router(hall.clone()).merge(mcp::router(hall.clone()))),
            viewer: port(viewer, site::router(hall.clone(), assets)),
            hall,
        })
    }

    pub fn api_address(&self) -> SocketAddr {
        self.api.address
    }

    pub fn viewer_address(&self) -> SocketAddr {
        self.viewer.address
    }

    /// Serves until `stop`. Engines and the database are let go when the runtime is dropped.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        tokio::select! {
            _ = http::serve(self.api.listener, self.api.router) => {}
            _ = http::serve(self.viewer.listener, self.viewer.router) => {}
            () = self.hall.keep_up() => {}
            () = stop => {}
        }
        self.hall.tidy().await;
    }
}

async fn listen(host: &str, port: u16, flag: &'static str) -> Result<(TcpListener, SocketAddr), StartError> {
    let failed = |reason| StartError::Listen { host: host.into(), port, flag, reason };
    let listener = TcpListener::bind((host, port)).await.map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    Ok((listener, address))
}

fn now() -> Moment {
    Moment::default() + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
