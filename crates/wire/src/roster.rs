//! Who is playing.

use game::{Engine, Rung, Seat, SeatKind};
use jev::Preset;
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};
use utoipa::ToSchema;

use super::{Side, Sides, jev_seat::jev_strategy, moves::owned};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Roster {
    #[schema(value_type = HashMap<Side, String>)]
    pub players: Sides<SeatKind>,
    #[schema(value_type = HashMap<Side, Option<String>>)]
    pub player_names: Sides<Option<String>>,
    /// `engine_levels` and `engine_names` mean something only for an `engine` seat.
    pub engine_levels: Sides<u8>,
    pub engine_names: Sides<Engine>,
    /// The preset of each `jev` seat.
    #[serde(default, skip_serializing_if = "Sides::is_empty")]
    pub strategies: Sides<Option<Preset>>,
    /// The rung of each `sparring` seat.
    #[serde(default, skip_serializing_if = "Sides::is_empty")]
    #[schema(value_type = HashMap<Side, Option<u8>>)]
    pub rungs: Sides<Option<u8>>,
}

impl Roster {
    pub fn of(seats: &ByColor<Seat>) -> Self {
        Self {
            players: Sides::new_with(|color| seats[color].kind()),
            player_names: Sides::new_with(|color| owned(seats[color].name.as_deref())),
            engine_levels: Sides::new_with(|color| seats[color].setting.level.get()),
            engine_names: Sides::new_with(|color| seats[color].setting.engine),
            strategies: Sides::new_with(|color| Some(jev_strategy(&seats[color])?.preset)),
            rungs: Sides::new_with(|color| seats[color].spec()?.rung().map(Rung::get)),
        }
    }

    pub fn title(&self, color: Color) -> String {
        self.player_names[color]
            .clone()
            .unwrap_or_else(|| self.players[color].title(self.engine_names[color]))
    }
}
