//! A game that goes on for as long as it is needed.

use game::{Command, EngineSetting, Game, Moment, MoveReport, Occupant, Seat, Setup};
use jev::play::seeded_rng;
use rand::seq::IndexedRandom;
use shakmaty::{ByColor, Move, Position};

/// Pawn moves and captures are saved until this many plies have passed without one, when the fifty-move rule draws
/// near.
const QUIET_PLIES: u32 = 60;

/// Gives this many legal moves in UCI, after none of which the game is over.
pub fn endless(plies: usize) -> Vec<String> {
    let mut rng = seeded_rng("bench");
    let fresh = || {
        Game::new(
            Setup::new(ByColor::new_with(|_| {
                Seat::new(Occupant::Machine(EngineSetting::default().spec(Vec::new())))
            })),
            Moment::default(),
        )
    };

    let mut game = fresh();
    while game.log().len() < plies {
        let is_due = game.position().halfmoves() >= QUIET_PLIES;
        let sequels: Vec<_> = game
            .legal_moves()
            .into_iter()
            .filter_map(|played| Some((played, after(&game, played)?)))
            .collect();
        let weight = |(played, _): &(Move, Game)| if played.is_zeroing() == is_due { 10_000 } else { 1 };
        game = match sequels.choose_weighted(&mut rng, weight) {
            Ok((_, sequel)) => sequel.clone(),
            Err(_) => fresh(),
        };
    }
    game.log().after(0).map(|ply| ply.uci.to_string()).collect()
}

fn after(game: &Game, played: Move) -> Option<Game> {
    let mut next = game.clone();
    let events = game.decide(Command::Reply(played, MoveReport::default()), Moment::default()).ok()?;
    for event in &events {
        next.apply(event);
    }
    (!next.is_over()).then_some(next)
}
