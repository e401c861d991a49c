//! The server under test: this same program, on free ports, with a database that is thrown away.

use std::{env, process::Stdio};

use anyhow::Context;
use serde_json::json;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::client::Client;

pub struct ServerUnderTest {
    pub api: String,
    pub viewer: String,
    child: Child,
    _folder: TempDir,
}

impl ServerUnderTest {
    pub async fn start() -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        let mut command = Command::new(env::current_exe()?);
        command.args(["serve", "--api-port", "0", "--viewer-port", "0", "--data-dir"]).arg(folder.path());
        command.env_clear().env("CHESS_KEYS", "env").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn()?;

        let mut lines = BufReader::new(child.stdout.take().context("the server has no output")?).lines();
        let mut address = async || {
            let line = lines.next_line().await?.unwrap_or_default();
            line.split('/').nth(2).map(str::to_owned).context("the server did not start")
        };
        let subject = Self { api: address().await?, viewer: address().await?, child, _folder: folder };
        subject.client().await?.call("/api/game/eval-quality", Some(json!({"quality": "off"}))).await?;
        Ok(subject)
    }

    pub async fn client(&self) -> anyhow::Result<Client> {
        Client::connect(&self.api).await
    }

    /// The server's resident memory, in kB.
    pub async fn resident(&self) -> anyhow::Result<f64> {
        let pid = self.child.id().context("the server has ended")?.to_string();
        let listed =
            Command::new("ps").args(["-o", "rss=", "-p", &pid]).output().await.context("cannot run ps")?;
        Ok(String::from_utf8_lossy(&listed.stdout).trim().parse::<f64>()? * 1.024)
    }
}
