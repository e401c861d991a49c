//! From the requests' fields that name particular machines, such as `white_level` and `strategy`, to specs.
//! A new kind of player needs none of this.

use game::{Adjustment, Amendment, Game, Occupant, PlayerSpec, SeatKind, keywords};
use jev::Signal;
use serde_json::{Value, json};
use shakmaty::Color;

use super::{ApiError, EngineSetting, ErrorCode, NewGame, StrategyRequest};

keywords! {
    #[schema(as = SeatKind)]
    pub enum SeatChoice {
        /// Moves through the REST API.
        ApiUser = "api-user",
        /// Like `api-user`, but forfeits unless each move comes with reasoning and follows a hint.
        ApiTrainee = "api-trainee",
        /// A person at the board.
        WebUser = "web-user",
        /// GNU Chess or Stockfish.
        Engine = "engine",
        /// An agent suggests, and a person at the board decides.
        Centaur = "centaur",
        /// A search proposes moves, and a model judges them.
        Jev = "jev",
        /// A rung of the ladder.
        Sparring = "sparring",
    }
}

impl SeatChoice {
    pub fn kind(self) -> SeatKind {
        SeatKind::named(self.as_str())
    }
}

impl NewGame {
    pub(super) fn setting(&self, color: Color, last: EngineSetting) -> EngineSetting {
        EngineSetting {
            engine: color
                .fold_wb(self.white_engine, self.black_engine)
                .or(self.engine)
                .unwrap_or(last.engine),
            level: color.fold_wb(self.white_level, self.black_level).or(self.level).unwrap_or(last.level),
        }
    }

    /// The seat's occupant as the field `white` or `black` chooses it, with the fields that go with that choice.
    pub(super) fn occupant(&self, color: Color, setting: EngineSetting) -> Occupant {
        let choice = color
            .fold_wb(self.white.unwrap_or(SeatChoice::ApiUser), self.black.unwrap_or(SeatChoice::Engine));
        Occupant::of_kind(choice.kind()).unwrap_or_else(|| {
            Occupant::Machine(match choice {
                SeatChoice::Jev => self.jev_spec(color),
                SeatChoice::Sparring => {
                    color.fold_wb(self.white_rung, self.black_rung).or(self.rung).unwrap_or_default().spec()
                }
                _ => setting.spec(Vec::new()),
            })
        })
    }

    fn jev_spec(&self, color: Color) -> PlayerSpec {
        let preset =
            color.fold_wb(self.white_strategy, self.black_strategy).or(self.strategy).unwrap_or_default();
        let groups = [
            json!(color.fold_wb(self.white_weights, self.black_weights)),
            json!(color.fold_wb(self.white_search, self.black_search)),
            json!(color.fold_wb(self.white_judge, self.black_judge)),
        ];
        PlayerSpec::new(
            SeatChoice::Jev.as_str(),
            preset.as_str(),
            groups.iter().flat_map(as_options).collect(),
        )
    }
}

fn as_options(fields: &Value) -> impl Iterator<Item = (String, String)> {
    let given =
        fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && **value != false);
    given.map(|(key, value)| (key.clone(), value.to_string()))
}

impl StrategyRequest {
    /// The adjustment for each seat that the request means: with no side named, every Jev. A new preset brings
    /// its own weights.
    pub fn adjustments(&self, game: &Game) -> Result<Vec<(Color, Adjustment)>, ApiError> {
        let kind = |color| game.seats()[color].kind();
        let meant: Vec<_> = match self.color {
            Some(side) => vec![side.color()],
            None => [Color::White, Color::Black]
                .into_iter()
                .filter(|&color| kind(color) == SeatKind::JEV)
                .collect(),
        };
        let first = meant.first().copied().unwrap_or(Color::White);
        if kind(first) != SeatKind::JEV {
            return Err(ErrorCode::WrongSeat
                .saying(format!("only a jev seat has a strategy, and {first} is of type {}", kind(first))));
        }

        let amendment = Amendment {
            argument: self.strategy.map(|preset| preset.to_string()),
            dropped: self.strategy.iter().flat_map(|_| Signal::ALL).map(ToString::to_string).collect(),
            options: as_options(&json!(self.weights)).collect(),
        };
        Ok(meant.into_iter().map(|color| (color, Adjustment::Machine(amendment.clone()))).collect())
    }
}
