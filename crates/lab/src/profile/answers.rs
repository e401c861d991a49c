//! The answers of a model or an agent that were refused.

use std::collections::BTreeMap;

use game::{BadMove, Finished, SpentTry, notation::Flaw};
use lab_wire::{Share, Stretch};
use shakmaty::{Color, Position};

use super::record::Examined;

const STRETCH_MOVES: u32 = 10;
const STRETCHES: u32 = 5;

/// One side's answers in one game, each by the number of its move.
pub struct GameAnswers {
    legal: Vec<u32>,
    /// The refused answers, each with what was wrong with it.
    refused: Vec<(u32, &'static str)>,
}

impl GameAnswers {
    pub fn of(Examined { facts, subject, .. }: &Examined) -> Self {
        let game = &subject.game;
        let start = game.log().start();
        let move_number =
            |ply: usize| start.fullmoves().get() + (ply as u32 - u32::from(start.turn().is_white())) / 2;
        let own = game.log().after(game.setup().opening.len()).filter(|ply| ply.color == facts.color);
        let flaws = game.finished().map(|finished| flaws_of_a_model(finished, facts.color));
        let mut flaws = flaws.unwrap_or_default().into_iter();
        let refusal = |SpentTry { ply, kind, flaw, .. }| {
            let flaw = match flaw {
                None if kind == BadMove::Illegal => {
                    flaws.find(|&(asked, _)| asked == ply).and_then(|(_, reread)| reread)
                }
                known => known,
            };
            (move_number(ply), flaw.map_or(kind.as_str(), Flaw::as_str))
        };
        Self {
            legal: own.map(|ply| move_number(ply.number)).collect(),
            refused: game.spent_tries(facts.color).map(refusal).collect(),
        }
    }
}

/// Each illegal reply with its ply, read once more in the position that it was meant for.
fn flaws_of_a_model(finished: Finished, color: Color) -> Vec<(usize, Option<Flaw>)> {
    let game = finished.game();
    let illegal =
        game.asked().filter(|asked| asked.color == color && asked.exchange.refused == Some(BadMove::Illegal));
    let reread = illegal.map(|asked| {
        let mut log = game.log().clone();
        log.truncate((asked.exchange.ply - 1).min(log.len()));
        let reading = game.seats()[color].read_reply(&log, &finished.dialogue(asked).reply);
        (asked.exchange.ply, reading.err().and_then(|error| error.flaw()))
    });
    reread.collect()
}

/// Each fault's share of the refused answers.
pub fn by_fault(games: &[GameAnswers]) -> BTreeMap<String, Share> {
    let share = |fault: &str| {
        let in_game = |game: &GameAnswers| {
            (game.refused.iter().filter(|&&(_, own)| own == fault).count() as u32, game.refused.len() as u32)
        };
        Share::of_games(games.iter().map(in_game))
    };
    let faults: std::collections::BTreeSet<_> =
        games.iter().flat_map(|game| &game.refused).map(|&(_, fault)| fault).collect();
    faults.into_iter().map(|fault| (fault.into(), share(fault))).collect()
}

pub fn by_move(games: &[GameAnswers]) -> Vec<Stretch> {
    let stretch = |index: u32| {
        let first_move = index * STRETCH_MOVES + 1;
        let last_move = (index + 1 < STRETCHES).then_some(first_move + STRETCH_MOVES - 1);
        let is_within = |number: &u32| (first_move..=last_move.unwrap_or(u32::MAX)).contains(number);
        let in_game = |game: &GameAnswers| {
            let refused = game.refused.iter().map(|&(number, _)| number).filter(is_within).count() as u32;
            (refused, refused + game.legal.iter().copied().filter(is_within).count() as u32)
        };
        Stretch { first_move, last_move, refused: Share::of_games(games.iter().map(in_game)) }
    };
    (0..STRETCHES).map(stretch).filter(|stretch| stretch.refused.of > 0).collect()
}
