//! A UCI engine that stands in for a language model: it forfeits and spoils won games, whoever the opponent is.

use std::io;

use game::notation::legal_line;
use rand::{Rng, seq::IndexedRandom};
use search::Request;
use shakmaty::{CastlingMode, Chess, Move, Position};

/// How a stand-in plays. Each field is a share, from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub struct Character {
    /// The share of moves that a search finds. The others are random.
    pub sound: f64,
    /// The share of games in which the engine answers with an illegal move.
    pub forfeits: f64,
    /// The share of games in which the engine never gives mate.
    pub spoils: f64,
}

pub fn speak(character: Character) {
    let mut rng = rand::rng();
    let mut will_forfeit = false;
    let mut will_spoil = false;
    let mut moves = Vec::new();
    for line in io::stdin().lines().map_while(Result::ok) {
        match line.split(' ').next() {
            Some("uci") => println!("id name Lifelike stand-in\nuciok"),
            Some("isready") => println!("readyok"),
            Some("ucinewgame") => {
                will_forfeit = rng.random_bool(character.forfeits);
                will_spoil = rng.random_bool(character.spoils);
            }
            Some("position") => {
                moves = legal_line(&Chess::default(), line.split(' ').skip(3).flat_map(str::parse))
            }
            Some("go") if will_forfeit => println!("bestmove a1h7"),
            Some("go") => {
                let played = choose(&moves, rng.random_bool(character.sound), will_spoil);
                println!("bestmove {}", played.to_uci(CastlingMode::Standard));
            }
            Some("quit") => return,
            _ => {}
        }
    }
}

fn choose(moves: &[Move], is_sound: bool, avoids_mate: bool) -> Move {
    let start = Chess::default();
    let mut position = start.clone();
    for &played in moves {
        position.play_unchecked(played);
    }
    let is_mate = |played: Move| position.clone().play(played).is_ok_and(|after| after.is_checkmate());
    let is_allowed = |played: &Move| !(avoids_mate && is_mate(*played));

    let searched =
        is_sound.then(|| Request { depth: 2, ..Request::new(&start, moves) }.run(&|| false).best[0].played);
    let legal = position.legal_moves();
    let allowed: Vec<_> = legal.iter().copied().filter(is_allowed).collect();
    searched.filter(is_allowed).or(allowed.choose(&mut rand::rng()).copied()).unwrap_or(legal[0])
}
