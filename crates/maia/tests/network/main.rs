//! The network against a plain computation, and its reader against damaged files.

mod plain;
mod sample;

use maia::{Network, file::Net};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, fen::Fen, san::San};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The games whose positions are compared. Between them they have castling, en passant, repetition, all promotions and
/// both short histories.
const GAMES: [(&str, &str); 3] = [
    (START, "e4 Nf6 e5 d5 Nf3 Ng8 Ng1 Nf6 Nf3 e6 Bd3 Be7 Qe2 O-O"),
    ("r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 3 40", "Rh2 Rh7 Kd2"),
    ("r3k2r/8/8/1N6/3q4/8/8/R3K2R b Kq - 11 30", "O-O-O"),
];

#[test]
fn the_policy_is_that_of_a_plain_computation() {
    let net = sample::net();
    let network = Network::read(&sample::file(&net)).expect("a network");
    for (fen, line) in GAMES {
        let start: Chess =
            fen.parse::<Fen>().expect("a FEN").into_position(CastlingMode::Standard).expect("a position");
        let mut position = start.clone();
        let mut moves = Vec::new();
        let mut fens = Vec::new();
        for san in line.split(' ') {
            fens.push(Fen::from_position(&position, EnPassantMode::Legal).to_string());
            let policy = network.policy(&start, &moves);
            assert_eq!(policy.len(), position.legal_moves().len());
            assert!(policy.is_sorted_by(|one, next| one.1 >= next.1));

            let ucis = Vec::from_iter(
                policy.iter().map(|(legal, _)| legal.to_uci(CastlingMode::Chess960).to_string()),
            );
            for ((legal, chance), expected) in policy.iter().zip(plain::chances(&net.weights, &fens, &ucis)) {
                assert!(
                    (f64::from(*chance) / expected - 1.0).abs() < 1e-3,
                    "{legal:?} after {fens:?}: {chance}, {expected}"
                );
            }
            let played = san.parse::<San>().expect("SAN").to_move(&position).expect("a legal move");
            position.play_unchecked(played);
            moves.push(played);
        }
    }
}

#[test]
fn a_damaged_file_is_refused() {
    let sound = sample::file(&sample::net());
    assert!(Network::read(&sound[..sound.len() / 2]).is_err());
    assert!(Network::read(b"<html>").is_err());

    let damages: [fn(&mut Net); 5] = [
        |net| net.magic += 1,
        |net| net.weights.input.weights.values.truncate(100),
        |net| net.weights.input.mean.values.clear(),
        |net| net.weights.residuals[1].excitation.second_bias.values.extend([0, 0]),
        |net| net.weights.second_policy = net.weights.first_policy.clone(),
    ];
    for damage in damages {
        let mut net = sample::net();
        damage(&mut net);
        assert!(Network::read(&sample::file(&net)).is_err());
    }
}
