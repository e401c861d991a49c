//! Accuracy, by lichess's formulas. Winning chances run from 0 to 100.

use shakmaty::Color;
use stats::Moments;

/// What lichess adds to each move's accuracy, for the uncertainty of the analysis.
const BONUS: f64 = 1.0;

fn of_a_move(chances_lost: f64) -> f64 {
    (103.1668 * (-0.04354 * chances_lost).exp() - 3.1669).clamp(0.0, 100.0)
}

/// One side's accuracy in a game. `chances` are White's in each position, and `moves` the indices of those in which
/// `color` chose a move.
///
/// The accuracy lies halfway between the harmonic mean, which a few bad moves pull down, and a mean in which a move
/// counts the more, the more the game swings around it.
pub fn of_a_game(chances: &[f64], color: Color, moves: impl Iterator<Item = usize>) -> Option<f64> {
    let window = (chances.len().saturating_sub(1) / 10).clamp(2, 8).min(chances.len());
    let mut weighted = Moments::default();
    let mut reciprocals = Moments::default();
    for index in moves {
        let lost = (chances[index] - chances[index + 1]) * color.fold_wb(1.0, -1.0);
        let accuracy = (of_a_move(lost.max(0.0)) + BONUS).min(100.0);
        let around =
            Moments::from_iter(chances[(index + 2).saturating_sub(window)..][..window].iter().copied());
        weighted.add(accuracy, around.variance().unwrap_or(0.0).sqrt().clamp(0.5, 12.0));
        reciprocals.add(1.0 / accuracy.max(1.0), 1.0);
    }
    Some(weighted.mean()?.midpoint(1.0 / reciprocals.mean()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_blunder_is_not_hidden_by_the_moves_of_a_lost_game() {
        let chances = [50.0, 5.0, 5.0, 5.0, 5.0, 5.0];
        // The blunder scores 12.375 with weight 12, and the two others 100 with weight 0.5.
        let expected = ((12.375 * 12.0 + 100.0) / 13.0 + 3.0 / (1.0 / 12.375 + 0.02)) / 2.0;
        assert!((of_a_game(&chances, Color::White, [0, 2, 4].into_iter()).unwrap() - expected).abs() < 0.01);
        assert_eq!(of_a_game(&chances, Color::Black, [1, 3].into_iter()), Some(100.0));
        assert_eq!(of_a_game(&[50.0], Color::White, [].into_iter()), None);
    }
}
