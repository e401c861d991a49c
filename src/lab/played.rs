//! What a command prints of the run that it has played.

use std::fmt;

use game::MatchId;
use lab_wire::{PairingReport, PlayerPrice, RunReport};
use serde::{Serialize, Serializer};

pub struct PlayedRun {
    pub report: RunReport,
    pub id: MatchId,
    pub seed: u64,
    /// Whether the run has finished. It has not after Ctrl-C, or if `stopped` gives a cause.
    pub complete: bool,
    pub stopped: Option<String>,
    pub prices: Vec<PlayerPrice>,
}

#[derive(Serialize)]
struct WithEnding<'a, R> {
    #[serde(flatten)]
    report: R,
    id: &'a MatchId,
    seed: u64,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    prices: &'a [PlayerPrice],
}

#[derive(Serialize)]
struct Ratings<R> {
    ratings: Vec<R>,
}

impl PlayedRun {
    fn with_ending<'a, R>(&'a self, report: R, id: &'a MatchId) -> WithEnding<'a, R> {
        WithEnding {
            report,
            id,
            seed: self.seed,
            complete: self.complete,
            stopped: self.stopped.as_deref(),
            prices: &self.prices,
        }
    }
}

/// Each of several ratings is written as a single one would be.
impl Serialize for PlayedRun {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.report {
            RunReport::Tournament(all) if all.is_of_ratings() => {
                let ratings = all.pairings.iter().map(|PairingReport { id, report }| {
                    self.with_ending(report, id.as_ref().unwrap_or(&self.id))
                });
                self.with_ending(Ratings { ratings: ratings.collect() }, &self.id).serialize(serializer)
            }
            report => self.with_ending(report, &self.id).serialize(serializer),
        }
    }
}

impl fmt::Display for PlayedRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.report {
            _ if self.complete => self.report.fmt(f),
            RunReport::Match(report) => write!(f, "Incomplete: {report}"),
            RunReport::Tournament(report) => write!(f, "Incomplete:\n{report}"),
        }
    }
}
