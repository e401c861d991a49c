//! The rungs' measured ratings.

mod course;
mod human;
mod landmarks;
mod scale;

pub use course::Course;
use game::{Rung, Variant};
use lab_wire::{BuiltInBook, NewRun, RatedRung, Report, RunKind, Terms};
pub use landmarks::Landmark;
use players::{Origin, Registry, describe_rung};
pub use scale::{Scale, Scales};
use stats::{Estimate, Meeting};
use wire::ApiError;

use crate::RunConfig;

/// The Stockfish that played the upper rungs in every table.
pub fn measured_stockfish() -> &'static str {
    &Course::default().ladder().stockfish
}

/// One of the matches that measure the ladder.
pub struct Measurement {
    rungs: (Rung, Rung),
    pub config: RunConfig,
}

/// The matches that measure a course. Each rung plays `games` against the one below, and a quarter of that against the
/// next. Every match has openings of its own.
pub fn measurements(
    course: Course,
    games: u32,
    seed: u64,
    players: &Registry,
) -> Result<Vec<Measurement>, ApiError> {
    let apart = |gap, games| Rung::all().skip(gap).zip(Rung::all()).map(move |rungs| (rungs, games));
    let measurement = |(number, (rungs, games)): (u64, ((Rung, Rung), u32))| {
        let mut terms = Terms::default();
        terms.game.book = (course == Course::Generated).then_some(BuiltInBook::Generated);
        terms.game.variant = (course == Course::Chess960).then_some(Variant::Chess960);
        terms.schedule.seed = Some(seed.wrapping_mul(1000).wrapping_add(number));
        terms.extent.games = Some(games);
        let run = NewRun::new(RunKind::Match, vec![rungs.0.spec(), rungs.1.spec()], terms);
        Ok(Measurement { rungs, config: RunConfig::new(run, players, Origin::Operator)? })
    };
    (0..).zip(apart(1, games).chain(apart(2, games.div_ceil(8) * 2))).map(measurement).collect()
}

/// Fits the rungs' ratings to the matches' results. Gives `None` if the games leave a rung unbounded.
pub fn fit(results: &[(Measurement, Report)]) -> Option<Vec<RatedRung>> {
    let meeting = |(Measurement { rungs, .. }, Report { score, .. }): &(Measurement, Report)| Meeting {
        players: (rungs.0.index(), rungs.1.index()),
        games: score.games.into(),
        points: score.points(),
    };
    let rated = |(rung, Estimate { elo, elo_low, elo_high }): (Rung, _)| {
        let [elo, elo_low, elo_high] =
            [elo, elo_low, elo_high].map(|part| part.map(|elo| crate::tenths(elo.round())));
        RatedRung {
            rung: rung.get(),
            estimate: Estimate { elo, elo_low, elo_high },
            plays: describe_rung(rung),
        }
    };

    let meetings: Vec<_> = results.iter().map(meeting).collect();
    let estimates = stats::fit(Rung::COUNT, &meetings)?;
    Some(Rung::all().zip(estimates).map(rated).collect())
}

#[cfg(test)]
mod tests {
    use players::Resources;

    use super::*;
    use crate::{Points, format::examples::outcome, report::Tally};

    #[test]
    fn a_measurement_finds_the_ratings_behind_its_scores() {
        const STEP: f64 = 150.0;
        let players =
            Registry::new(Resources::new(Default::default(), Default::default(), 1), "").expect("no file");
        let play = |measurement: Measurement| {
            let lead = STEP * (measurement.rungs.0.index() - measurement.rungs.1.index()) as f64;
            let games = measurement.config.terms.extent.games.expect("games");
            let wins = (f64::from(games) / (1.0 + 10_f64.powf(-lead / 400.0))).round() as u32;
            let mut tally = Tally::default();
            for game in 0..games {
                tally.add(game / 2, &outcome(if game < wins { Points::Win } else { Points::Loss }, None));
            }
            let report = tally.report(Default::default(), None);
            (measurement, report)
        };
        let results: Vec<_> =
            measurements(Course::Named, 2000, 1, &players).expect("matches").into_iter().map(play).collect();
        let rungs = fit(&results).expect("a bounded ladder");
        assert_eq!(rungs.len(), Rung::COUNT);
        for [below, rung] in rungs.array_windows() {
            let step = rung.estimate.elo.zip(below.estimate.elo).map(|(elo, below)| elo - below);
            assert!(step.is_some_and(|step| (step - STEP).abs() <= 2.0), "{rung:?}");
        }
    }
}
