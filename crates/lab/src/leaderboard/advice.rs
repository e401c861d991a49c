//! Why a row is provisional, and what would establish it.

use game::{Rung, SeatKind};
use lab_wire::Ranked;
use stats::{FEWEST_NEAR_GAMES, NEAR, WIDEST_MARGIN};

use super::Pool;

impl Pool {
    /// Fills in a provisional row's advice and command. `on_the_ladder` is the player's row before any anchor has moved
    /// it.
    pub(super) fn advise(&self, row: &mut Ranked, on_the_ladder: &Ranked, player: usize) {
        let Some(course) = self.terms.course else {
            row.advice =
                Some(format!("It needs {FEWEST_NEAR_GAMES} games, with some points won and some lost."));
            return;
        };
        let estimate = on_the_ladder.estimate;
        let has_scale = on_the_ladder.group == 0;
        let advice = if has_scale && estimate.elo_high.is_some_and(|high| high <= -NEAR) {
            "It scores far under half even against random moves, so no rung is weak enough to rate it.".into()
        } else if has_scale && estimate.elo_low.is_some_and(|low| low >= course.rating(Rung::TOP) + NEAR) {
            "It scores far over half even against the top rung, so no rung is strong enough to rate it."
                .into()
        } else {
            // A rating that is extended plays new games, where a second one would begin with the same.
            // A person goes on from the run's page, and needs no command.
            let of_a_machine =
                self.main_source(player).filter(|source| !source.config.has(SeatKind::plays_at_board));
            row.command = of_a_machine.map(|source| source.next_command());
            match estimate.elo {
                _ if row.score.games == 0 => "It has no game that counts.".into(),
                _ if !has_scale => "No chain of games ties it to the ladder.".into(),
                None => {
                    "Its games only bound it: it needs more against rated opponents near its level.".into()
                }
                Some(_) => format!(
                    "It needs {FEWEST_NEAR_GAMES} games or more against rated opponents near its level, and an interval within ±{WIDEST_MARGIN}."
                ),
            }
        };
        row.advice = Some(advice);
    }
}
