//! What is fixed when a match begins.

mod request;

use std::{fmt, num::NonZeroU32, str::FromStr, time::Duration};

use app::{
    game::{Limit, Name, Pairing, PerHint, Round, Rung, Seat, Setup, pgn::Imported},
    wire::{ApiError, ClockRequest},
};
use jev::play::dice;
use rand::Rng;
pub use request::{NewMatch, NewRating, SprtTerms};
use serde::{Deserialize, Serialize};
use shakmaty::ByColor;

use super::{
    Both, Entrant, MatchId, Player,
    player::{Effort, Kind},
};
use crate::hash::digest;

/// This JSON is stored, so a released name never changes. [`NewMatch`] explains the fields.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Terms {
    pub players: Both<Player>,
    pub games: u32,
    pub seed: u64,
    pub concurrency: u32,
    pub limit: Effort,
    pub clock: Option<ClockRequest>,
    pub max_plies: usize,
    pub deadline: u64,
    pub tries: u32,
    pub hints: u32,
    pub win_score: Option<i32>,
    pub draw_score: Option<i32>,
    pub sprt: Option<SprtTerms>,
    /// Of a rating.
    pub margin: Option<u32>,
    /// The digest of the book's openings; without one they come from the seed.
    pub book: Option<String>,
    pub shard: Shard,
}

impl Terms {
    /// The ladder is measured with it.
    pub const USUAL_MAX_PLIES: usize = 300;

    pub fn is_rating(&self) -> bool {
        matches!(self.players.b.kind, Kind::Ladder)
    }

    /// It names a file or a program, which only the command line may do.
    pub fn is_local(&self) -> bool {
        self.book.is_some() || self.players.iter().any(|player| matches!(player.kind, Kind::Uci { .. }))
    }

    /// Names all that decides the games. Shards of one match share it, and so does the same match made longer.
    pub fn fingerprint(&self) -> String {
        let essence =
            Self { games: 0, concurrency: 0, margin: None, sprt: None, shard: Shard::WHOLE, ..self.clone() };
        digest(&serde_json::to_string(&essence).unwrap_or_default())[..12].into()
    }

    /// They fit a seat's name, and always differ.
    pub fn names(&self) -> Both<String> {
        let cut = |text: &str| Name::new(text).as_deref().unwrap_or_default().to_owned();
        let labels = Both::new_with(|entrant| cut(&self.players[entrant].label()));
        if labels.a != labels.b {
            return labels;
        }
        let stem: String = labels.a.chars().take(Name::LIMIT - 4).collect();
        Both::new_with(|entrant| cut(&format!("{stem} ({entrant:?})")))
    }

    pub fn schedule(&self) -> impl Iterator<Item = Round> + use<> {
        let shard = self.shard;
        (1..=self.games).map(Round::numbered).filter(move |round| round.pair % shard.count == shard.index)
    }

    pub fn deadline(&self) -> Duration {
        Duration::from_secs(self.deadline)
    }

    /// `rung` is where the ladder stands.
    pub fn setup(
        &self,
        id: &MatchId,
        round: Round,
        opening: Imported,
        rung: Rung,
    ) -> Result<Setup, ApiError> {
        let names = self.names();
        let seats = ByColor::new_with(|color| {
            let entrant = Entrant::playing(color, round);
            Seat { name: Name::new(&names[entrant]), ..self.players[entrant].seat(self.limit, rung) }
        });
        Ok(Setup {
            start: opening.start,
            opening: opening.moves,
            hint_limits: PerHint::new_with(|_| Limit::AtMost(self.hints)),
            time_control: self.clock.map(ClockRequest::time_control).transpose()?,
            pace: Duration::ZERO,
            seed: Some(dice(&format!("game {} {round}", self.seed)).random()),
            max_plies: self.max_plies,
            private: true,
            pairing: Some(Pairing { match_id: id.to_string(), round, tries: self.tries }),
            ..Setup::new(seats)
        })
    }
}

/// Every `count`th pair. Both 0 and `count` name the last slice, so schedulers may count from either 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    count: NonZeroU32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: NonZeroU32::MIN };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read =
            |(index, count): (&str, &str)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?));
        let parts: Option<(u32, NonZeroU32)> = text.split_once('/').and_then(read);
        let (index, count) = parts
            .filter(|(index, count)| *index <= count.get())
            .ok_or("a shard is K/N with K at most N, as 2/8")?;
        Ok(Self { index: index % count, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.index, self.count)
    }
}
