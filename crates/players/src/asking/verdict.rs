//! What an answer comes to: a move, a spent try, or a missed deadline.

use std::time::Duration;

use game::{
    BadMove, Dialogue, Exchange, Log, MoveReport,
    notation::{FirstMove, MoveError, read_reply},
};
use models::chat::{Answer, Finish};
use shakmaty::Move;

use super::{Questioner, prompt::Style};
use crate::{Choice, Expense, Fault, Turn};

pub struct Verdict {
    reading: Result<Move, BadMove>,
    is_late: bool,
}

impl Verdict {
    pub fn into_choice(self) -> Choice {
        if self.is_late {
            return Err(Fault::missed_deadline());
        }
        Ok((self.reading.map_err(Fault::BadAnswer)?, MoveReport::default()))
    }
}

/// What the turn's earlier tries have left of its deadline, if it has one.
pub fn time_left(turn: &Turn) -> Option<Duration> {
    let used: Duration = turn.game.own_refusals().map(|(exchange, _)| exchange.took).sum();
    Some(turn.deadline?.saturating_sub(used))
}

impl Questioner {
    /// Gives the record of a try, and its verdict. `asked` is the last that the player was told.
    pub fn judge(&self, turn: &Turn, asked: &str, answer: Answer, took: Duration) -> (Expense, Verdict) {
        let game = &turn.game;
        let Answer { model, host, text, thinking, finish, usage } = answer;
        let reading = self.read(game.log(), &text, finish);
        let objection =
            reading.as_ref().err().and_then(|(fault, error)| self.style.objection(*fault, error.as_ref()));
        let reading = reading.map_err(|(fault, _)| fault);

        let exchange = Exchange {
            turn: game.position_changes(),
            ply: game.log().len() + 1,
            model,
            host,
            refused: reading.err(),
            usage,
            took,
        };
        let dialogue = Dialogue { prompt: asked.into(), thinking, reply: text, objection };
        let is_late = time_left(turn).is_some_and(|left| took > left);
        (Expense::Exchange(exchange, dialogue), Verdict { reading, is_late })
    }

    fn read(&self, log: &Log, text: &str, finish: Finish) -> Result<Move, (BadMove, Option<MoveError>)> {
        // A continuation nearly always runs into its limit, some moves after the one that counts.
        let first_move = (self.style == Style::Pgn).then(|| FirstMove::of(log, text));
        let is_whole = first_move.as_ref().is_some_and(|first| first.is_whole);
        let reading = match (finish, first_move) {
            (Finish::Declined, _) => return Err((BadMove::Declined, None)),
            (Finish::CutOff, _) if !is_whole => return Err((BadMove::CutOff, None)),
            _ if text.trim().is_empty() => return Err((BadMove::Empty, None)),
            (_, Some(first)) => first.read(log),
            (_, None) => read_reply(log, text),
        };
        reading.map_err(|error| ((&error).into(), Some(error)))
    }
}
