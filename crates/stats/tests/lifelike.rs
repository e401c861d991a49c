//! Ratings of simulated players who, like real ones, forfeit some games and spoil some wins whoever the opponent is.
//! `cargo test -p stats --test lifelike -- --nocapture` prints the figures.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use stats::{Anchor, Climb, Contender, Estimate, Evidence, Lapses, Meeting, Ranking, Rating, expected_score};

const RUNGS: usize = 17;
const RUNG_GAP: f64 = 210.0;
const COVERAGE: std::ops::RangeInclusive<f64> = 0.93..=0.98;

fn ladder() -> Vec<f64> {
    (0..RUNGS).map(|rung| rung as f64 * RUNG_GAP).collect()
}

#[derive(Debug, Clone, Copy, Default)]
struct Player {
    skill: f64,
    /// The share of its games that the player forfeits.
    forfeits: f64,
    /// The share of its wins that the player lets slip to a draw.
    spoils: f64,
    /// The share of its games against an equal that are drawn with nobody ahead.
    drawish: f64,
}

impl Player {
    fn steady(skill: f64) -> Self {
        Self { skill, ..Self::default() }
    }

    fn lifelike(rng: &mut impl Rng) -> Self {
        let [forfeits, spoils] = [(); 2].map(|()| rng.random_range(0.0..0.25));
        Self { skill: rng.random_range(400.0..2800.0), forfeits, spoils, drawish: 0.0 }
    }

    /// The rating at which the player scores half against a steady opponent.
    fn rating(self) -> f64 {
        let needed = 0.5 / ((1.0 - self.forfeits) * (1.0 - self.spoils / 2.0));
        self.skill - 400.0 * (needed / (1.0 - needed)).log10()
    }
}

/// Plays one game. Gives the first player's points, and what the game shows of each player's lapses.
fn play(players: [Player; 2], rng: &mut impl Rng) -> (f64, [Lapses; 2]) {
    let mut seen = [Lapses { games: 1, ..Lapses::default() }; 2];
    let first_to_err = rng.random_range(0..2);
    let forfeiter =
        [first_to_err, 1 - first_to_err].into_iter().find(|&side| rng.random_bool(players[side].forfeits));
    let winner = if let Some(side) = forfeiter {
        seen[side].forfeits = 1;
        1 - side
    } else {
        let expected = expected_score(players[0].skill - players[1].skill);
        let throw = rng.random::<f64>();
        if (throw - expected).abs() < players[0].drawish * expected.min(1.0 - expected) {
            return (0.5, seen);
        }
        let ahead = usize::from(throw >= expected);
        if rng.random_bool(players[ahead].spoils) {
            seen[ahead].spoiled_wins = 1;
            return (0.5, seen);
        }
        ahead
    };
    seen[winner].wins = 1;
    (f64::from(winner == 0), seen)
}

/// A data folder, in which the first players are the rungs.
struct Folder {
    players: Vec<Player>,
    contenders: Vec<Contender>,
    meetings: Vec<Meeting>,
}

impl Folder {
    fn with(players: impl IntoIterator<Item = Player>) -> Self {
        let players: Vec<_> = ladder().into_iter().map(Player::steady).chain(players).collect();
        let contender = |(number, player): (usize, &Player)| Contender {
            anchor: (number < RUNGS).then_some(Anchor { elo: player.skill, margin: 0.0 }),
            ..Contender::default()
        };
        Self {
            contenders: players.iter().enumerate().map(contender).collect(),
            players,
            meetings: Vec::new(),
        }
    }

    fn game(&mut self, first: usize, second: usize, rng: &mut impl Rng) -> (f64, Lapses) {
        let (points, seen) = play([self.players[first], self.players[second]], rng);
        self.contenders[first].lapses += seen[0];
        self.contenders[second].lapses += seen[1];
        match self.meetings.iter_mut().find(|meeting| meeting.players == (first, second)) {
            Some(meeting) => {
                *meeting = Meeting { games: meeting.games + 1.0, points: meeting.points + points, ..*meeting }
            }
            None => self.meetings.push(Meeting { players: (first, second), games: 1.0, points }),
        }
        (points, seen[0])
    }

    fn games(&mut self, first: usize, second: usize, games: u32, rng: &mut impl Rng) {
        for _ in 0..games {
            self.game(first, second, rng);
        }
    }

    /// Plays a rating as the `rate` command does, with its usual margin and its usual limit on games.
    fn rate(&mut self, player: usize, start: Option<f64>, rng: &mut impl Rng) -> Evidence {
        let ladder = ladder();
        let mut evidence = Evidence::default();
        for _ in 0..100 {
            let climb = Climb { evidence: &evidence, ladder: &ladder, start };
            // No interval is within 100 before 40 games, and not asking is quicker.
            if evidence.lapses.games >= 40 && climb.is_settled(100.0) {
                break;
            }
            let rung = climb.next_rung();
            for _ in 0..2 {
                let (points, seen) = self.game(player, rung, rng);
                evidence.add(ladder[rung], points);
                evidence.lapses += seen;
            }
        }
        evidence
    }

    fn ranking(&self) -> Ranking {
        Ranking::new(&self.contenders, &self.meetings)
    }
}

fn covers(Estimate { elo_low, elo_high, .. }: Estimate, truth: f64) -> bool {
    elo_low.is_none_or(|low| low <= truth) && elo_high.is_none_or(|high| truth <= high)
}

fn share(verdicts: &[bool]) -> f64 {
    verdicts.iter().filter(|&&is_covered| is_covered).count() as f64 / verdicts.len() as f64
}

/// The coverage and the median games of many ratings. `start_error` is how far out a known level may be.
fn rate_many(like: Player, start_error: Option<f64>) -> (f64, u32) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut verdicts = Vec::new();
    let mut games = Vec::new();
    for _ in 0..1000 {
        let player = Player { skill: rng.random_range(400.0..3000.0), ..like };
        let start = start_error.map(|error| player.rating() + rng.random_range(-error..error));
        let evidence = Folder::with([player]).rate(RUNGS, start, &mut rng);
        verdicts.push(covers(evidence.rating(0.0).estimate, player.rating()));
        games.push(evidence.lapses.games);
    }
    games.sort_unstable();
    println!(
        "{like:?}, start {start_error:?}: coverage {:.3}, median {} games",
        share(&verdicts),
        games[500]
    );
    (share(&verdicts), games[500])
}

#[test]
fn a_rating_covers_the_truth_whatever_the_lapses() {
    for (forfeits, spoils) in [(0.0, 0.25), (0.1, 0.1), (0.25, 0.0), (0.25, 0.25)] {
        let (coverage, _) = rate_many(Player { forfeits, spoils, ..Player::default() }, None);
        assert!(COVERAGE.contains(&coverage));
    }
}

#[test]
fn a_player_on_the_curve_needs_60_games_at_most_and_fewer_from_a_known_level() {
    let (coverage, games) = rate_many(Player::default(), None);
    let (known_coverage, known_games) = rate_many(Player::default(), Some(100.0));
    assert!(COVERAGE.contains(&coverage) && COVERAGE.contains(&known_coverage));
    assert!(games <= 60 && known_games < games);

    let (drawish_coverage, drawish_games) = rate_many(Player { drawish: 0.2, ..Player::default() }, None);
    let (misled_coverage, misled_games) = rate_many(Player::default(), Some(1500.0));
    assert!(COVERAGE.contains(&drawish_coverage) && COVERAGE.contains(&misled_coverage));
    assert!(drawish_games <= 60 && misled_games <= 66);
}

#[test]
fn established_rows_cover_the_truth_in_any_mix_of_runs() {
    const FIELD: std::ops::Range<usize> = RUNGS..RUNGS + 8;
    // The shares of the players that are rated, that play a long match against any rung, and that join a tournament.
    for (rated, matched, joined) in
        [(1.0, 1.0, 0.0), (1.0, 0.0, 1.0), (0.5, 0.5, 0.7), (0.0, 1.0, 0.0), (0.2, 1.0, 1.0)]
    {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let mut established = Vec::new();
        let mut provisional = Vec::new();
        for _ in 0..if rated > 0.4 { 150 } else { 600 } {
            let mut folder = Folder::with(FIELD.map(|_| Player::lifelike(&mut rng)));
            let mut entrants = vec![rng.random_range(0..4)];
            for player in FIELD {
                if rng.random_bool(rated) {
                    folder.rate(player, None, &mut rng);
                }
                if rng.random_bool(matched) {
                    folder.games(player, rng.random_range(0..12), rng.random_range(20..400), &mut rng);
                }
                if rng.random_bool(joined) {
                    for &other in &entrants {
                        folder.games(player, other, 30, &mut rng);
                    }
                    entrants.push(player);
                }
            }
            let ranking = folder.ranking();
            for player in FIELD.filter(|player| ranking.anchored.contains(player)) {
                let Rating { estimate, is_established, .. } = ranking.rating(player);
                let verdicts = if is_established { &mut established } else { &mut provisional };
                verdicts.push(covers(estimate, folder.players[player].rating()));
            }
        }

        let coverage = share(&established);
        let of_bounds = share(&provisional);
        println!(
            "rated {rated}, matched {matched}, joined {joined}: {} established cover {coverage:.3}, {} provisional {of_bounds:.3}",
            established.len(),
            provisional.len()
        );
        assert!(COVERAGE.contains(&coverage) && (provisional.len() < 100 || of_bounds >= 0.93));
    }
}

#[test]
fn a_table_and_a_rating_agree_about_the_same_games() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..20 {
        let mut folder = Folder::with([Player::lifelike(&mut rng)]);
        let alone = folder.rate(RUNGS, None, &mut rng).rating(0.0).estimate;
        let in_table = folder.ranking().rating(RUNGS).estimate;
        for (one, other) in [
            (alone.elo, in_table.elo),
            (alone.elo_low, in_table.elo_low),
            (alone.elo_high, in_table.elo_high),
        ] {
            assert_eq!(one.map(f64::round), other.map(f64::round));
        }
    }
}

#[test]
fn a_tournament_that_hangs_on_one_far_rung_gives_only_bounds() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let mut folder = Folder::with([700.0, 1000.0, 1300.0].map(|skill| Player {
        skill,
        forfeits: 0.15,
        spoils: 0.12,
        drawish: 0.0,
    }));
    let entrants = [0, RUNGS, RUNGS + 1, RUNGS + 2];
    for (place, &player) in entrants.iter().enumerate() {
        for &other in &entrants[..place] {
            folder.games(player, other, 100, &mut rng);
        }
    }
    let ranking = folder.ranking();
    for player in RUNGS..RUNGS + 3 {
        let Rating { estimate, is_established, .. } = ranking.rating(player);
        assert!(!is_established && estimate.elo.is_none() && estimate.elo_high.is_none());
        assert!(estimate.elo_low.is_some_and(|low| low > 0.0 && low < folder.players[player].rating()));
    }
}

#[test]
fn a_stopped_run_is_not_judged_by_its_short_games_alone() {
    let mut evidence = Evidence::default();
    for game in 0..24 {
        evidence.add(1000.0, f64::from(game % 3 == 0));
    }
    let finished = evidence.rating(0.0);
    evidence.unfinished = 16;
    let stopped = evidence.rating(0.0);
    assert!(finished.is_established && !covers(finished.estimate, 1100.0));
    assert!(!stopped.is_established && covers(stopped.estimate, 1100.0));
}

#[test]
fn players_who_met_no_rung_are_ranked_from_their_own_mean() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut verdicts = Vec::new();
    for _ in 0..300 {
        let mut folder = Folder::with([(); 4].map(|()| Player::steady(rng.random_range(0.0..600.0))));
        let field = RUNGS..RUNGS + 4;
        for player in field.clone() {
            for other in RUNGS..player {
                folder.games(player, other, 20, &mut rng);
            }
        }
        let ranking = folder.ranking();
        assert_eq!(ranking.apart, [Vec::from_iter(field.clone())]);
        let mean = folder.players[RUNGS..].iter().map(|player| player.skill).sum::<f64>() / 4.0;
        verdicts.extend(
            field.map(|player| covers(ranking.rating(player).estimate, folder.players[player].skill - mean)),
        );
    }
    assert!(COVERAGE.contains(&share(&verdicts)), "{}", share(&verdicts));
}

#[test]
fn two_players_can_differ_although_their_intervals_overlap() {
    let mut folder = Folder::with([Player::default(); 2]);
    let meeting = |players, games, points| Meeting { players, games, points };
    folder.meetings = vec![meeting((RUNGS, 5), 10.0, 5.0), meeting((RUNGS + 1, RUNGS), 400.0, 260.0)];
    for contender in &mut folder.contenders {
        contender.lapses = Lapses { games: 400, wins: 200, ..Lapses::default() };
    }
    let ranking = folder.ranking();
    assert!(ranking.rating(RUNGS + 1).estimate.elo_low < ranking.rating(RUNGS).estimate.elo);
    assert!(ranking.chance_above(RUNGS + 1, RUNGS) > 0.99);
    assert!(ranking.lead_over(RUNGS + 1, RUNGS).margin().is_some_and(|margin| margin < 80.0));
}
