//! From the ladder to people's ratings, by way of three Maias that have both. `docs/rating.md` has the sources.

use lab_wire::{HumanAnchor, HumanRating};
use stats::Estimate;

use super::Course;

/// The players that have both a ladder rating and a lichess rating, weakest first.
pub(super) const ANCHORS: [HumanAnchor; 3] = [
    HumanAnchor { player: "maia:1100", elo: 1626.0, lichess_rapid: 1543 },
    HumanAnchor { player: "maia:1500", elo: 1733.0, lichess_rapid: 1649 },
    HumanAnchor { player: "maia:1900", elo: 1757.0, lichess_rapid: 1793 },
];

/// The anchors fix an offset and no slope, so they speak only for ratings this near to them.
const REACH: f64 = 200.0;
/// A range is rounded outwards to a multiple of this. A finer figure would claim more than is known.
const STEP: f64 = 50.0;

impl Course {
    /// The anchors that hold on this course. They were measured from the named openings alone.
    pub fn human_anchors(self) -> &'static [HumanAnchor] {
        if self == Self::Named { &ANCHORS } else { &[] }
    }

    /// Converts a ladder rating to a range of lichess rapid ratings. Each end of the interval is moved by the offset of
    /// the anchor that widens it most. With one end beyond their reach, it claims no more than that the player is below
    /// the weakest anchor, or above the strongest.
    pub(crate) fn human_rating(self, Estimate { elo_low, elo_high, .. }: Estimate) -> Option<HumanRating> {
        let anchors = self.human_anchors();
        let weakest = anchors.first()?;
        let strongest = anchors.last()?;
        let floor = weakest.elo - REACH;
        let ceiling = strongest.elo + REACH;
        let converted =
            |elo: f64| anchors.iter().map(move |anchor| elo - anchor.elo + f64::from(anchor.lichess_rapid));

        let low = elo_low.filter(|&low| low >= floor).and_then(|low| converted(low).reduce(f64::min));
        let high = elo_high.filter(|&high| high <= ceiling).and_then(|high| converted(high).reduce(f64::max));
        let (low, high) = match (low, high) {
            (None, Some(high)) => (None, Some(high.max(weakest.lichess_rapid.into()))),
            (Some(low), None) => (Some(low.min(strongest.lichess_rapid.into())), None),
            both => both,
        };
        HumanRating::new(
            low.map(|low| ((low / STEP).floor() * STEP) as u32),
            high.map(|high| ((high / STEP).ceil() * STEP) as u32),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_words(course: Course, elo_low: Option<f64>, elo_high: Option<f64>) -> Option<String> {
        Some(course.human_rating(Estimate { elo: None, elo_low, elo_high })?.to_string())
    }

    #[test]
    fn each_anchor_falls_within_its_own_range() {
        for HumanAnchor { elo, lichess_rapid, .. } in ANCHORS {
            let estimate = Estimate { elo: Some(elo), elo_low: Some(elo), elo_high: Some(elo) };
            let HumanRating { low, high, .. } = Course::Named.human_rating(estimate).expect("a range");
            assert!(
                low.is_some_and(|low| low <= lichess_rapid) && high >= Some(lichess_rapid),
                "{low:?} {high:?}"
            );
        }
    }

    #[test]
    fn far_from_the_anchors_no_number_is_invented() {
        for high in [100.0, 1300.0, 1450.0] {
            assert_eq!(
                in_words(Course::Named, Some(0.0), Some(high)).as_deref(),
                Some("below 1550 in lichess rapid")
            );
        }
        for low in [2100.0, 3000.0] {
            assert_eq!(
                in_words(Course::Named, Some(low), None).as_deref(),
                Some("above 1750 in lichess rapid")
            );
        }
        assert_eq!(in_words(Course::Named, Some(900.0), Some(2500.0)), None);
        assert_eq!(in_words(Course::Named, None, Some(2500.0)), None);
        assert_eq!(in_words(Course::Chess960, Some(1600.0), Some(1700.0)), None);
    }
}
