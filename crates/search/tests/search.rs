//! The search, through its one door.

use std::cell::Cell;

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use search::{Report, Request};
use shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen, san::San};

fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().expect("a FEN").into_position(CastlingMode::Standard).expect("a legal position")
}

fn line(start: &Chess, moves: &str) -> Vec<Move> {
    let mut position = start.clone();
    let play = |san: &str| {
        let played = san.parse::<San>().expect("SAN").to_move(&position).expect("a legal move");
        position.play_unchecked(played);
        played
    };
    moves.split_whitespace().map(play).collect()
}

fn search(start: &Chess, moves: &[Move], top: usize, depth: u8) -> Report {
    Request { top, depth, ..Request::new(start, moves) }.run(&|| false)
}

#[test]
fn mates_are_found_and_counted() {
    let cases = [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 1, "Ra8#", 1),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 90", 1, "Ra8#", 1),
        ("r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1", 3, "Qg8+", 2),
        ("k7/2K5/8/8/8/8/8/1R6 b - - 0 1", 3, "", -1),
    ];
    for (fen, depth, best, moves) in cases {
        let start = position(fen);
        let found = search(&start, &[], 1, depth).best[0];
        assert!(
            best.is_empty() || [found.played] == line(&start, best.trim_end_matches(['+', '#']))[..],
            "{fen}"
        );
        assert_eq!(found.score.mate(), Some(moves), "{fen}");
    }
}

#[test]
fn the_losing_side_takes_a_third_repetition_and_the_winning_side_avoids_it() {
    let start = position("6k1/8/8/8/8/8/Q7/K7 b - - 0 1");
    let history = line(&start, "Kh8 Qb2 Kg8 Qa2 Kh8 Qb2 Kg8 Qa2");
    assert!(search(&start, &history[..4], 1, 3).best[0].score.centipawns() < -500, "twice is no draw");
    assert_eq!(search(&start, &history, 1, 3).best[0].score.centipawns(), 0);
    let options = search(&start, &history[..7], usize::MAX, 3).best;
    assert!(
        options[0].played != history[7]
            && options.iter().any(|rated| rated.played == history[7] && rated.score.centipawns() == 0)
    );
}

#[test]
fn a_queen_or_a_rook_mates_a_bare_king() {
    for fen in ["8/8/8/4k3/8/8/8/1Q2K3 w - - 0 1", "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"] {
        let start = position(fen);
        let mut moves = Vec::new();
        let mut now = start.clone();
        while !now.is_game_over() && moves.len() < 100 {
            let played = search(&start, &moves, 1, 5).best[0].played;
            now.play_unchecked(played);
            moves.push(played);
        }
        assert!(now.is_checkmate(), "{fen}");
    }
}

#[test]
fn it_stops_when_told_and_still_has_a_move() {
    let start = Chess::default();
    let polls = Cell::new(0);
    let report = Request { top: 5, ..Request::new(&start, &[]) }.run(&|| polls.replace(polls.get() + 1) >= 3);
    assert!(report.best.len() == 5 && report.depth >= 1 && report.nodes < 6000, "{report:?}");
    assert_eq!(search(&position("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), &[], 3, 3).best, []);
}

fn random_position(picks: &[Index]) -> Chess {
    let mut position = Chess::default();
    for pick in picks {
        let mut next = position.clone();
        next.play_unchecked(*pick.get(&position.legal_moves()));
        if !next.is_game_over() {
            position = next;
        }
    }
    position
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1950), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_top_moves_have_the_scores_that_a_search_of_every_move_gives(picks in prop::collection::vec(any::<Index>(), 0..120), top in 1..8_usize) {
        let start = random_position(&picks);
        let all = search(&start, &[], usize::MAX, 2).best;
        let few = search(&start, &[], top, 2).best;
        prop_assert_eq!(all.len(), start.legal_moves().len());
        prop_assert!(few.iter().map(|rated| rated.score).eq(all.iter().take(top).map(|rated| rated.score)));
        prop_assert!(few.iter().all(|rated| all.contains(rated)));
    }

    #[test]
    fn a_node_limit_is_kept_and_gives_the_same_report(picks in prop::collection::vec(any::<Index>(), 0..120)) {
        let start = random_position(&picks);
        let request = Request { top: 3, nodes: 30_000, ..Request::new(&start, &[]) };
        let report = request.run(&|| false);
        prop_assert!(report.nodes <= 30_000 || report.depth == 1);
        prop_assert_eq!(report, request.run(&|| false));
    }

    #[test]
    fn the_evaluation_favours_neither_colour(picks in prop::collection::vec(any::<Index>(), 0..160)) {
        let start = random_position(&picks);
        let mirrored = start.to_setup(shakmaty::EnPassantMode::Legal).into_mirrored().position::<Chess>(CastlingMode::Standard);
        prop_assert_eq!(search::glance(&start), search::glance(&mirrored.expect("a legal position")));
    }
}
