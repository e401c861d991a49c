//! `computer-chess prices`

use std::{fs, io::Write, time::SystemTime};

use anyhow::{Context, anyhow};
use models::{
    chat::Services,
    prices::{LIST_URL, PriceList},
};
use serde_json::json;

use crate::{folders, models::Sources, output::Output, process};

#[derive(clap::Args)]
pub struct Flags {
    /// Without it, the list that is in use is described
    action: Option<PriceAction>,
    /// Where the newest list is
    #[arg(long, env = "CHESS_PRICES_URL", default_value = LIST_URL)]
    url: String,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PriceAction {
    /// Fetch the newest list, and use it from now on
    Update,
}

pub fn run(Flags { action, url, output }: Flags) -> anyhow::Result<()> {
    if let Some(PriceAction::Update) = action {
        update(&url).context("the prices stay as they were")?;
    }
    let services = Services::new(Sources::read());
    let list = services.price_list();
    let text = format!("Prices come from {}, which has {} models.", list.in_words(), list.models());
    output.print(text, &json!({"source": list.in_words(), "models": list.models()}))
}

fn update(url: &str) -> anyhow::Result<()> {
    let json = process::run(async |_| Ok(models::download(url).await?))?;
    PriceList::of_json(&json, SystemTime::now())
        .map_err(|fault| anyhow!("that is no list of prices: {fault}"))?;

    let path = folders::price_file().context("this system has no folder for settings")?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&json)?;
    draft.persist(&path)?;
    Ok(())
}
