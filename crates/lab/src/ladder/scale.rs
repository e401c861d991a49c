//! The rungs' ratings under one Stockfish. Another version than the table's plays other rungs, which are measured here.

use game::Rung;
use players::needs_stockfish;
use serde::{Deserialize, Serialize};
use stats::Anchor;
use store::{Reader, RunChange};

use super::{Course, measured_stockfish};
use crate::{identity::Identity, read_json};

/// A scale is stored as a material, under this prefix and its Stockfish's name.
const MATERIAL: &str = "ladder ";

/// The scales that have been measured in a data folder.
#[derive(Debug, Clone, Default)]
pub struct Scales(pub Vec<Scale>);

/// The measured ratings of one Stockfish's rungs. This JSON is stored, so a released name never changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scale {
    pub stockfish: String,
    /// The ratings from this Stockfish's lowest rung upwards, as far as a rating has needed them. They are measured on
    /// generated openings.
    rungs: Vec<Anchor>,
    #[serde(skip)]
    course: Course,
}

impl Scales {
    pub fn read(reader: &Reader) -> Result<Self, store::Error> {
        reader.materials(MATERIAL)?.iter().map(|json| read_json(json)).collect::<Result<_, _>>().map(Self)
    }

    /// The scale of the Stockfish with this `id name`, or by default of the one that played for the table.
    pub fn of(&self, stockfish: Option<&str>, course: Course) -> Scale {
        let stockfish = stockfish.unwrap_or(measured_stockfish());
        let kept = self.0.iter().find(|scale| scale.stockfish == stockfish);
        Scale {
            stockfish: stockfish.into(),
            rungs: kept.map(|scale| scale.rungs.clone()).unwrap_or_default(),
            course,
        }
    }

    /// The rung that a player is, with its rating, if that is known.
    pub(crate) fn anchor_of(&self, identity: &Identity, course: Course) -> Option<(Rung, Anchor)> {
        let rung = identity.spec.rung()?;
        Some((rung, self.of(identity.version.program(), course).anchor(rung)?))
    }
}

impl Scale {
    /// Each measured rung with its rating. On a course other than the generated one, a rung is taken to be as far from
    /// the table as it was measured to be.
    pub fn measured_rungs(&self) -> impl Iterator<Item = (Rung, Anchor)> {
        let moved = |(rung, &Anchor { elo, margin })| {
            (rung, Anchor { elo: elo - Course::Generated.rating(rung) + self.course.rating(rung), margin })
        };
        Rung::all().filter(|&rung| needs_stockfish(rung)).zip(&self.rungs).map(moved)
    }

    pub fn is_in_the_table(&self, rung: Rung) -> bool {
        !needs_stockfish(rung) || self.stockfish == measured_stockfish()
    }

    /// A rung's rating and margin, if they are known. The table defines the scale, so its rungs have no margin on it.
    pub fn anchor(&self, rung: Rung) -> Option<Anchor> {
        if self.is_in_the_table(rung) {
            return Some(Anchor { elo: self.course.rating(rung), margin: 0.0 });
        }
        self.measured_rungs().find(|&(measured, _)| measured == rung).map(|(_, anchor)| anchor)
    }

    pub fn first_unmeasured(&self) -> Option<Rung> {
        Rung::all().find(|&rung| self.anchor(rung).is_none())
    }

    /// A best guess at every rung's rating, for choosing an opponent. A rung that is not measured yet is taken to be as
    /// far from the table as the last that is.
    pub fn likely_ratings(&self) -> Vec<f64> {
        let mut gain = 0.0;
        let likely = |rung| {
            let listed = self.course.rating(rung);
            gain = self.anchor(rung).map_or(gain, |anchor| anchor.elo - listed);
            listed + gain
        };
        Rung::all().map(likely).collect()
    }

    /// Records `anchor` as the rating of the first unmeasured rung.
    pub(crate) fn add(&mut self, anchor: Anchor) {
        self.rungs.push(anchor);
    }

    pub(crate) fn as_material(&self) -> RunChange {
        RunChange::Material(format!("{MATERIAL}{}", self.stockfish), crate::json(self))
    }
}
