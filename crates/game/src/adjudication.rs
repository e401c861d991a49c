//! Ending a game on which both machines agree.

use shakmaty::Color;

use super::{Log, Score};

const WINNING_PLIES: usize = 6;
const DRAWN_PLIES: usize = 16;
const EARLIEST_DRAW: usize = 80;

/// The thresholds for adjudicating a game, in centipawns. They are compared with the movers' own scores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Adjudication {
    pub win_score: Option<i32>,
    pub draw_score: Option<i32>,
}

impl Adjudication {
    /// The verdict, if there is one yet: `Some(Some(winner))` for a win, and `Some(None)` for a draw.
    pub fn verdict(self, log: &Log) -> Option<Option<Color>> {
        let all_of_last = |count: usize, test: &dyn Fn(Score) -> bool| {
            let mut scores = log.after(log.len().saturating_sub(count)).map(|ply| ply.report.as_ref()?.score);
            log.len() >= count && scores.all(|score| score.is_some_and(test))
        };
        let wins = |&color: &Color| {
            self.win_score.is_some_and(|lead| all_of_last(WINNING_PLIES, &|score| score.lead(color) >= lead))
        };
        let is_level =
            |lead: i32| all_of_last(DRAWN_PLIES, &|score| (-lead..=lead).contains(&score.lead(Color::White)));
        let is_drawn = log.len() >= EARLIEST_DRAW && self.draw_score.is_some_and(is_level);

        match Color::ALL.into_iter().find(wins) {
            Some(winner) => Some(Some(winner)),
            None if is_drawn => Some(None),
            None => None,
        }
    }
}
