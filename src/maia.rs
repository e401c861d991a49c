//! `computer-chess maia`

use std::path::PathBuf;

use anyhow::ensure;
use game::MaiaRating;
use players::{MAIA_URL, MaiaConfig, MaiaFiles};
use serde_json::json;

use crate::{
    folders,
    output::{self, Output},
    process::{self, Interrupted},
};

const CREDIT: &str = "Maia is by the University of Toronto's CSSLab (maiachess.com), under the GPL 3.0.";

#[derive(clap::Args)]
pub struct Flags {
    /// Without it, the networks that are there are checked and listed
    action: Option<MaiaAction>,
    /// Which networks to download [default: all nine, 12 MB]
    ratings: Vec<MaiaRating>,
    #[command(flatten)]
    place: MaiaFlags,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, clap::Args)]
pub struct MaiaFlags {
    /// The folder of Maia's networks [default: maia in the platform's data folder]
    #[arg(long, env = "CHESS_MAIA_DIR", value_name = "DIR")]
    maia_dir: Option<PathBuf>,
    /// Where Maia's networks are downloaded from [default: their makers' repository]
    #[arg(long, env = "CHESS_MAIA_URL", value_name = "URL", default_value = MAIA_URL, hide_default_value = true)]
    maia_url: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MaiaAction {
    /// Fetch networks from their makers, and check them against their SHA-256
    Download,
}

impl MaiaFlags {
    /// The usual folder does not follow `--data-dir`, so that one download serves every data folder.
    pub fn config(&self) -> MaiaConfig {
        let usual = || folders::data_dir(None).unwrap_or_default().join("maia");
        MaiaConfig { folder: self.maia_dir.clone().unwrap_or_else(usual), url: self.maia_url.clone() }
    }
}

pub fn run(Flags { action, ratings, place, output }: Flags) -> anyhow::Result<()> {
    let config = place.config();
    let files = MaiaFiles::new(config.clone());
    let mut faults = Vec::new();
    if let Some(MaiaAction::Download) = action {
        faults = download(&files, if ratings.is_empty() { &MaiaRating::ALL } else { &ratings })?;
    }

    let mut sound = Vec::new();
    for rating in files.present() {
        match files.load(rating) {
            Ok(_) => sound.push(rating),
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));

    let players =
        sound.iter().map(|rating| format!("maia:{rating}")).reduce(|all, one| format!("{all}, {one}"));
    let players = players.unwrap_or("no network; `computer-chess maia download` fetches them".into());
    let text = format!("{} has {players}.\n{CREDIT}", config.folder.display());
    output.print(text, &json!({"folder": config.folder.to_string_lossy(), "ratings": sound}))
}

/// Downloads the networks, and gives a message for each that failed. A failure keeps no other network from being tried.
fn download(files: &MaiaFiles, ratings: &[MaiaRating]) -> anyhow::Result<Vec<String>> {
    process::run(async |mut stop| {
        let mut faults = Vec::new();
        for &rating in ratings {
            let outcome = tokio::select! {
                outcome = files.download(rating) => outcome,
                () = &mut stop => return Err(Interrupted::default().into()),
            };
            match outcome {
                Ok(true) => output::say(format!("Maia {rating} is downloaded.")),
                Ok(false) => {}
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        Ok(faults)
    })
}
