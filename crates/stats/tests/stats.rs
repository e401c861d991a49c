//! Known answers, and simulations of players whose strength is known.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use stats::{
    Difference, Estimate, Hypothesis, Meeting, Model, Moments, Results, Sprt, expected_score, fit, spearman,
};

#[track_caller]
fn near(found: Option<f64>, expected: f64) {
    let tolerance = (expected.abs() / 2000.0).max(0.006);
    assert!(found.is_some_and(|found| (found - expected).abs() <= tolerance), "{found:?} is not {expected}");
}

/// The expected figures are fastchess's.
#[test]
fn differences_agree_with_fastchess() {
    for (counts, elo, normalised, los) in [
        ([34, 54, 63, 64, 75], (55.58, 27.65), (57.94, 28.28), 100.0),
        ([332, 433, 498, 333, 334], (-8.64, 10.33), (-9.17, 10.96), 5.05),
        ([7895, 8757, 5685, 568, 9999], (-21.04, 2.95), (-19.01, 2.65), 0.0),
    ] {
        let found = Difference::of(&counts);
        for (estimate, (elo, margin)) in [(found.estimate, elo), (found.normalised, normalised)] {
            near(estimate.elo, elo);
            assert!(estimate.margin().is_some_and(|found| (1.0..1.01).contains(&((found + 0.005) / margin))));
        }
        assert!(found.los.is_some_and(|found| (found * 100.0 - los).abs() < 0.1));
    }
}

#[test]
fn likelihood_ratios_agree_with_fastchess() {
    for (counts, model, (elo0, elo1), llr, accepted) in [
        ([223, 9863, 21279, 10037, 246], Model::Logistic, (0.5, 2.5), -3.07, Some(Hypothesis::H0)),
        ([365, 16618, 36229, 16974, 390], Model::Normalised, (0.0, 2.0), 2.25, None),
        ([0, 0, 0, 0, 5550], Model::Normalised, (0.0, 5.0), 111.82, Some(Hypothesis::H1)),
        ([0; 5], Model::Normalised, (0.0, 5.0), 0.0, None),
    ] {
        let test = Sprt { model, elo0, elo1, alpha: 0.05, beta: 0.05 };
        near(Some(test.llr(counts)), llr);
        assert_eq!(test.accepted(test.llr(counts)), accepted);
    }
}

#[test]
fn only_what_is_unbounded_is_missing() {
    let known = |counts: [u32; 5]| {
        let Difference { estimate: Estimate { elo, elo_low, elo_high }, los, .. } = Difference::of(&counts);
        [elo_low, elo, elo_high, los].map(|part| part.is_some())
    };
    assert_eq!(known([0; 5]), [false; 4]);
    assert_eq!(known([0, 0, 0, 0, 9]), [true, false, false, true]);
    assert_eq!(known([0, 0, 9, 0, 0]), [true; 4]);
    assert_eq!(known([0, 0, 1, 0, 9]), [true, true, false, true]);
    assert_eq!(known([9, 0, 1, 0, 0]), [false, true, true, true]);
}

/// The chances of a pair's five scores.
fn pair_chances(score: f64, draws: f64) -> [f64; 5] {
    let win = score - draws / 2.0;
    let loss = 1.0 - score - draws / 2.0;
    [loss * loss, 2.0 * loss * draws, draws * draws + 2.0 * win * loss, 2.0 * win * draws, win * win]
}

/// Scores of 50% to 90%, each with every share of draws up to 70% that it allows.
fn settings() -> impl Iterator<Item = (f64, f64)> {
    let with_draws =
        |score: i32| (0..=70.min(2 * (100 - score))).step_by(10).map(move |draws| (score, draws));
    (50..=90)
        .step_by(5)
        .flat_map(with_draws)
        .map(|(score, draws)| (f64::from(score) / 100.0, f64::from(draws) / 100.0))
}

/// Every way to share `pairs` among the five scores.
fn pentanomials(pairs: u32) -> Vec<[u32; 5]> {
    (0..4).fold(vec![[0, 0, 0, 0, pairs]], |shares, score| {
        let split = |share: [u32; 5]| {
            (0..=share[4]).map(move |moved| {
                let mut share = share;
                share[score] = moved;
                share[4] -= moved;
                share
            })
        };
        shares.into_iter().flat_map(split).collect()
    })
}

#[test]
fn a_short_match_covers_the_truth_by_exact_enumeration() {
    let factorial = |count: u32| (1..=count).map(f64::from).product::<f64>();
    let mut least = 1.0_f64;
    for pairs in (5..=15).chain([20, 25, 30, 40]) {
        let result = |counts: [u32; 5]| {
            (
                counts,
                factorial(pairs) / counts.map(factorial).iter().product::<f64>(),
                Difference::of(&counts).estimate,
            )
        };
        let results: Vec<_> = pentanomials(pairs).into_iter().map(result).collect();
        for (score, draws) in settings() {
            let truth = 400.0 * (score / (1.0 - score)).log10();
            let chances = pair_chances(score, draws);
            let chance =
                |counts: &[u32; 5]| (0..5).map(|at| chances[at].powi(counts[at] as i32)).product::<f64>();
            let covering = results.iter().filter(|(.., estimate)| covers(*estimate, truth));
            let coverage: f64 = covering.map(|(counts, orders, _)| orders * chance(counts)).sum();
            assert!(coverage >= 0.945, "{pairs} pairs, score {score}, draws {draws}: {coverage}");
            least = least.min(coverage);
        }
    }
    println!("a match's interval covers at least {least:.4}");
}

#[test]
fn at_500_pairs_the_interval_is_within_5_percent_of_the_usual_one() {
    for (score, draws) in settings() {
        let counts = pair_chances(score, draws).map(|chance| (500.0 * chance).round() as u32);
        let mut scores = Moments::default();
        (0..5).for_each(|at| scores.add(at as f64 / 4.0, counts[at].into()));
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        let usual = scores.interval().map(|(low, high)| (elo(high) - elo(low)) / 2.0);
        let ratio = Difference::of(&counts).estimate.margin().zip(usual).map(|(ours, usual)| ours / usual);
        assert!(ratio.is_some_and(|ratio| (0.95..1.05).contains(&ratio)), "{score}, {draws}: {ratio:?}");
    }
}

fn covers(Estimate { elo_low, elo_high, .. }: Estimate, truth: f64) -> bool {
    elo_low.is_none_or(|low| low <= truth) && elo_high.is_none_or(|high| truth <= high)
}

#[test]
fn a_clean_sweep_gives_a_bound_and_no_rating() {
    let mut results = Results::default();
    for _ in 0..20 {
        results.add(1000.0, 1.0);
    }
    let Estimate { elo, elo_low, elo_high } = results.estimate();
    assert_eq!((elo, elo_low.map(f64::round), elo_high), (None, Some(1399.0), None));
    assert_eq!(Results::default().estimate(), Estimate::default());
}

#[test]
fn a_joint_fit_finds_the_ratings_that_the_scores_came_from() {
    let truth = [0.0, 150.0, 400.0, 600.0];
    let meeting = |first: usize, second: usize| Meeting {
        players: (first, second),
        games: 400.0,
        points: 400.0 * expected_score(truth[first] - truth[second]),
    };
    let chain = [meeting(1, 0), meeting(2, 1), meeting(3, 2)];
    let alone = fit(4, &chain).expect("a fit");
    let joined = fit(4, &[&chain[..], &[meeting(0, 2)]].concat()).expect("a fit");
    for (found, elo) in joined.iter().zip(truth) {
        near(found.elo, elo);
    }
    near(alone[1].margin(), 37.27);
    assert!(joined[3].margin() < alone[3].margin());
    assert_eq!(fit(2, &[Meeting { players: (1, 0), games: 10.0, points: 10.0 }]), None);
}

#[test]
fn tied_ranks_are_averaged() {
    near(spearman(&[(1.0, 30.0), (2.0, 20.0), (3.0, 10.0)]), -1.0);
    near(spearman(&[(1.0, 1.0), (2.0, 1.0), (3.0, 2.0), (4.0, 2.0)]), 0.894);
    assert_eq!(spearman(&[(1.0, 5.0), (2.0, 5.0)]), None);
}

#[test]
fn a_puzzle_ratings_interval_covers_the_truth() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    // Lichess knows a puzzle's rating to about 75, which is the spread of this error.
    for error in [0.0, 130.0] {
        let covers = |_: &u32| {
            let truth = rng.random_range(600.0..2600.0);
            let mut results = Results::default();
            for _ in 0..100 {
                let listed = f64::from(rng.random_range(400..2900));
                let real = listed + rng.random_range(-error..=error);
                results.add(listed, rng.random_bool(expected_score(truth - real)).into());
            }
            let Estimate { elo_low, elo_high, .. } = results.estimate();
            elo_low.is_none_or(|low| low <= truth) && elo_high.is_none_or(|high| truth <= high)
        };
        let covered = (0..1500).filter(covers).count() as f64 / 1500.0;
        println!("puzzle ratings out by up to {error}: {covered:.3} covered");
        assert!((0.93..=0.98).contains(&covered), "{covered}");
    }
    near(stats::share_interval(0, 10).map(|(_, high)| high * 100.0), 27.753);
}

#[test]
fn a_player_that_spoils_its_wins_does_not_stay_on_the_lowest_rung() {
    let mut evidence = stats::Evidence::default();
    for game in 0..20 {
        evidence.add(0.0, if game % 4 == 0 { 1.0 } else { 0.5 });
    }
    evidence.lapses = stats::Lapses { games: 20, wins: 5, forfeits: 0, spoiled_wins: 15 };
    let climb = stats::Climb { evidence: &evidence, ladder: &[0.0, 252.0, 448.0, 644.0], start: Some(0.0) };
    assert!(climb.next_rung() > 0);
}

#[test]
fn unfinished_games_widen_a_bound_too() {
    let mut evidence = stats::Evidence::default();
    evidence.add(850.0, 0.0);
    evidence.lapses = stats::Lapses { games: 1, wins: 0, forfeits: 0, spoiled_wins: 0 };
    let alone = evidence.rating(0.0).estimate.elo_high.unwrap();
    evidence.unfinished = 1;
    let widened = evidence.rating(0.0).estimate.elo_high;
    assert!(widened.is_none_or(|high| high > alone + 100.0), "{alone} became {widened:?}");
}
