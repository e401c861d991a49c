//! The rungs' ratings under one Stockfish. Another version than the table's plays other rungs, which are measured here.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use game::Rung;
use players::{digest, needs_stockfish, program_in};
use serde::{Deserialize, Serialize};
use stats::Anchor;

use super::{measured, ratings};

const FOLDER: &str = "ladders";

/// This JSON is stored, so a released name never changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scale {
    pub stockfish: String,
    /// From its lowest rung upwards, as far as a rating has needed them.
    rungs: Vec<Anchor>,
}

impl Scale {
    /// For the Stockfish that a rung's `identity` names. One that names none is taken to mean the table's.
    pub fn of(identity: &str, home: Option<&Path>) -> Self {
        let stockfish = program_in(identity).unwrap_or(&measured().stockfish);
        let unmeasured = Self { stockfish: stockfish.into(), rungs: Vec::new() };
        home.and_then(|home| read(&unmeasured.file(home))).unwrap_or(unmeasured)
    }

    /// Those that have been measured in this data folder.
    pub fn kept(home: &Path) -> Vec<Self> {
        fs::read_dir(home.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|file| read(&file.path()))
            .collect()
    }

    pub fn measured_rungs(&self) -> impl Iterator<Item = (Rung, Anchor)> {
        Rung::all().filter(|&rung| needs_stockfish(rung)).zip(self.rungs.iter().copied())
    }

    pub fn is_in_the_table(&self, rung: Rung) -> bool {
        !needs_stockfish(rung) || self.stockfish == measured().stockfish
    }

    /// The table defines the scale, so its rungs have no margin on it.
    pub fn anchor(&self, rung: Rung) -> Option<Anchor> {
        let listed = self.is_in_the_table(rung).then(|| Anchor { elo: ratings()[rung.index()], margin: 0.0 });
        listed.or_else(|| Some(self.measured_rungs().find(|&(measured, _)| measured == rung)?.1))
    }

    pub fn first_unmeasured(&self) -> Option<Rung> {
        Rung::all().find(|&rung| self.anchor(rung).is_none())
    }

    /// For choosing an opponent. A rung that is not measured yet is taken to be as far from the table as the last that is.
    pub fn likely_ratings(&self) -> [f64; Rung::COUNT] {
        let (mut likely, mut gain) = (*ratings(), 0.0);
        for (rung, elo) in Rung::all().zip(&mut likely) {
            gain = self.anchor(rung).map_or(gain, |anchor| anchor.elo - *elo);
            *elo += gain;
        }
        likely
    }

    /// `anchor` is that of the first unmeasured rung.
    pub fn add_and_keep(&mut self, anchor: Anchor, home: &Path) -> io::Result<()> {
        self.rungs.push(anchor);
        let (file, draft) = (self.file(home), home.join(format!("ladder-{}.part", std::process::id())));
        fs::create_dir_all(home.join(FOLDER))?;
        fs::write(&draft, crate::json(self))?;
        fs::rename(draft, file)
    }

    fn file(&self, home: &Path) -> PathBuf {
        home.join(FOLDER).join(format!("{}.json", &digest(&self.stockfish)[..12]))
    }
}

fn read(file: &Path) -> Option<Scale> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
