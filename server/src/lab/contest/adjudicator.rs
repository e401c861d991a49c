//! Ending a game on which both machines agree.

use app::game::Score;
use shakmaty::Color;

use crate::lab::Terms;

const WINNING_PLIES: usize = 6;
const DRAWN_PLIES: usize = 16;
const EARLIEST_DRAW: usize = 80;

/// `scores` are the movers' own, one for each of the last plies. Gives the winner, if there is a verdict.
pub fn verdict(terms: &Terms, scores: &[Option<Score>], plies: usize) -> Option<Option<Color>> {
    let all_of_last = |count: usize, test: &dyn Fn(Score) -> bool| {
        scores.len() >= count && scores.iter().rev().take(count).all(|score| score.is_some_and(test))
    };
    let wins = |&color: &Color| {
        terms.win_score.is_some_and(|lead| all_of_last(WINNING_PLIES, &|score| score.lead(color) >= lead))
    };
    let is_level =
        |lead: i32| all_of_last(DRAWN_PLIES, &|score| (-lead..=lead).contains(&score.lead(Color::White)));
    let is_drawn = plies >= EARLIEST_DRAW && terms.draw_score.is_some_and(is_level);
    Color::ALL.into_iter().find(wins).map(Some).or(is_drawn.then_some(None))
}
