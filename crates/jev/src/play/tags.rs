//! A few words on each candidate, put together by code from the rules and the judge's scores.

use std::cmp::Ordering;

use game::{role_name, value};
use shakmaty::Chess;

use super::{
    composite::choice_signal,
    shortlist::{Nominee, Shortlist},
};
use crate::{
    Candidate, Signal,
    presets::{FAVOURITE_ABOVE, MOST_TAGS, NOTABLE_FROM, RISKY_UP_TO, SAFE_FROM},
};

const PRAISE: [(Signal, &str); 5] = [
    (Signal::KingPressure, "attacks the king"),
    (Signal::Activity, "activates a piece"),
    (Signal::PawnStructure, "improves the pawns"),
    (Signal::EndgameTechnique, "good technique"),
    (Signal::Quality, "strong"),
];

pub fn attach(shortlist: &Shortlist, candidates: &mut [Candidate]) {
    for nominee in &shortlist.nominees {
        let candidate = &candidates[nominee.rank];
        let is_favourite = candidate.chosen && choice_signal(candidate, candidates) > Some(FAVOURITE_ABOVE);
        let opinions = opinions(candidate).chain(is_favourite.then_some("Jev's favourite")).map(String::from);
        let facts = capture(&shortlist.position, nominee).into_iter().chain(event(nominee));
        candidates[nominee.rank].tags = facts.chain(opinions).take(MOST_TAGS).collect();
    }
}

/// The tag for a capture. It is judged by the whole exchange on the square, so taking a free pawn with the queen is not
/// a sacrifice.
fn capture(position: &Chess, nominee: &Nominee) -> Option<String> {
    let victim = nominee.played.capture()?;
    let gain = search::exchange(position, nominee.played);
    Some(match gain.cmp(&0) {
        Ordering::Greater if gain >= 100 * i32::from(value(victim)?) => {
            format!("wins a {}", role_name(victim))
        }
        Ordering::Greater => "wins material".into(),
        Ordering::Equal => "trade".into(),
        Ordering::Less => "sacrifice".into(),
    })
}

fn event(Nominee { played, score, .. }: &Nominee) -> Option<String> {
    let mate = score.mate().filter(|&moves| moves > 0).map(|moves| format!("mate in {moves}"));
    mate.or(played.is_castle().then(|| "castles".into())).or(played.is_promotion().then(|| "promotes".into()))
}

fn opinions(candidate: &Candidate) -> impl Iterator<Item = &'static str> + use<> {
    let scores = candidate.dimensions;
    let safety = scores[Signal::Safety].and_then(|safety| match safety {
        SAFE_FROM.. => Some("safe"),
        ..=RISKY_UP_TO => Some("risky"),
        _ => None,
    });
    let praise = PRAISE.into_iter().filter(move |&(dimension, _)| scores[dimension] >= Some(NOTABLE_FROM));
    safety.into_iter().chain(praise.map(|(_, tag)| tag))
}
