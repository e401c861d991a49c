//! The request that starts a game.

use std::{collections::HashMap, time::Duration};

use game::{
    Engine, EngineSetting, Hint, Level, Limit, Name, Occupant, PerHint, PlayerSpec, Rung, Seat, Setup,
    SpecError, Tier, Timing, Variant, chess960_start, keywords,
    pgn::{self, PgnError},
    read_fen_as,
};
use jev::Preset;
use serde::Deserialize;
use shakmaty::{ByColor, Chess, Color, Move};
use utoipa::ToSchema;

use super::{
    ApiError, ClockRequest, ErrorCode, JudgeSettings, SearchSettings, SeatChoice, Weights, numbers::within,
    ranges,
};

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct NewGame {
    /// Who plays White. Default `api-user`.
    #[schema(inline)]
    pub white: Option<SeatChoice>,
    /// Who plays Black. Default `engine`.
    #[schema(inline)]
    pub black: Option<SeatChoice>,
    /// Wins over `white`: a spec such as `stockfish:5`, or a name. `GET /api/players` lists both.
    #[schema(value_type = Option<String>)]
    pub white_player: Option<PlayerSpec>,
    /// Wins over `black`, as `white_player` does over `white`.
    #[schema(value_type = Option<String>)]
    pub black_player: Option<PlayerSpec>,
    /// Both sides' difficulty, 0 to 20. The main table keeps its last value; otherwise 10.
    #[schema(value_type = Option<u8>)]
    pub level: Option<Level>,
    /// Wins over `level` for White.
    #[schema(value_type = Option<u8>)]
    pub white_level: Option<Level>,
    /// Wins over `level` for Black.
    #[schema(value_type = Option<u8>)]
    pub black_level: Option<Level>,
    /// Both sides' engine. The main table keeps its last value; otherwise `gnuchess`.
    pub engine: Option<Engine>,
    /// Wins over `engine` for White.
    pub white_engine: Option<Engine>,
    /// Wins over `engine` for Black.
    pub black_engine: Option<Engine>,
    /// The rung of both `sparring` seats; `GET /api/ladder` lists them. Default 0, which moves at random.
    #[schema(value_type = Option<u8>)]
    pub rung: Option<Rung>,
    /// Wins over `rung` for White.
    #[schema(value_type = Option<u8>)]
    pub white_rung: Option<Rung>,
    /// Wins over `rung` for Black.
    #[schema(value_type = Option<u8>)]
    pub black_rung: Option<Rung>,
    /// The preset of both `jev` seats; `GET /api/strategies` lists them. Default `balanced`.
    pub strategy: Option<Preset>,
    /// Wins over `strategy` for White.
    pub white_strategy: Option<Preset>,
    /// Wins over `strategy` for Black.
    pub black_strategy: Option<Preset>,
    /// Weights that differ from the preset's, each from 0 to 1, as `{"search": 0.6}`.
    pub white_weights: Weights,
    /// Black's weights, as `white_weights`.
    pub black_weights: Weights,
    /// A `jev` seat's `depth`, `budget_ms` and `band`.
    pub white_search: SearchSettings,
    /// Black's search, as `white_search`.
    pub black_search: SearchSettings,
    /// A `jev` seat's `search_hints`, `capture_evidence`, `audit_signals` and `min_confidence`.
    pub white_judge: JudgeSettings,
    /// Black's judge, as `white_judge`.
    pub black_judge: JudgeSettings,
    /// White's name, cut to 40 characters.
    pub white_name: Option<String>,
    /// Black's name, cut to 40 characters.
    pub black_name: Option<String>,
    /// Level-10 hints for each side from each engine: 0 to 50, or -1 for no limit. Default 2.
    #[schema(value_type = Option<i32>)]
    pub friend_level10_limit: Option<Limit>,
    /// Level-20 hints, counted like those of level 10. Default 1.
    #[schema(value_type = Option<i32>)]
    pub friend_level20_limit: Option<Limit>,
    /// Evaluations, counted like hints. Default 1.
    #[schema(value_type = Option<i32>)]
    pub friend_eval_limit: Option<Limit>,
    /// Limits by engine and tier, as `{"stockfish": {"10": 5}}`. They win over the fields above.
    #[schema(value_type = HashMap<String, HashMap<String, i32>>)]
    pub friend_limits: HashMap<Engine, HashMap<TierKey, Option<Limit>>>,
    /// Default `standard`.
    pub variant: Option<Variant>,
    /// Chess960's starting position, 0 to 959. Default: a random one.
    #[serde(deserialize_with = "ranges::position")]
    pub position: Option<u16>,
    /// Start from this position.
    pub fen: Option<String>,
    /// Start after the moves of this game.
    pub pgn: Option<String>,
    /// `{"initial": 180, "increment": 2}`, in seconds. It runs once both sides have moved.
    pub clock: Option<ClockRequest>,
    /// The pause before each move between two machines, up to 60000. Default 1000.
    #[serde(deserialize_with = "within::<_, _, 0, 60_000>")]
    pub pace_ms: Option<u64>,
    /// Kept with the game, to fix the server's own random choices. An engine's own are beyond it.
    #[serde(deserialize_with = "ranges::seed")]
    pub seed: Option<u64>,
    /// The game is drawn as `adjudicated` at this length, up to 20000. Default 2000.
    #[serde(deserialize_with = "ranges::max_plies")]
    pub max_plies: Option<usize>,
    /// Gives each seat a token. Not on the main table.
    pub private: bool,
}

keywords! {
    pub enum TierKey {
        Ten = "10",
        Twenty = "20",
    }
}

impl From<Tier> for TierKey {
    fn from(tier: Tier) -> Self {
        if tier == Tier::Ten { Self::Ten } else { Self::Twenty }
    }
}

/// Checks a spec, and gives what it stands for if it is a name.
pub type Resolve<'a> = &'a (dyn Fn(&PlayerSpec) -> Result<PlayerSpec, SpecError> + Sync);

impl NewGame {
    /// `last` is what each side gets if the request names no engine or level. `lot` picks a start of Chess960 if no seed does.
    pub fn into_setup(
        self,
        last: ByColor<EngineSetting>,
        lot: u64,
        resolve: Resolve,
    ) -> Result<Setup, ApiError> {
        let seat = |color| self.seat(color, last[color], resolve);
        let seats = ByColor { white: seat(Color::White)?, black: seat(Color::Black)? };
        let (start, opening) = self.beginning(self.seed.unwrap_or(lot))?;

        let max_plies = self.max_plies.unwrap_or(Setup::DEFAULT_MAX_PLIES);
        if opening.len() > max_plies {
            let fault =
                format!("{max_plies} is fewer than the {} half-moves of the PGN; raise it", opening.len());
            return Err(ApiError::field("max_plies", fault));
        }

        let control = |color: Color| {
            let own = color.fold_wb(&self.white_player, &self.black_player).as_ref();
            let own = own.map(|typed| ClockRequest::of(&resolve(typed)?)).transpose()?.flatten();
            own.or(self.clock).map(ClockRequest::time_control).transpose()
        };
        let timing = Timing {
            controls: ByColor { white: control(Color::White)?, black: control(Color::Black)? },
            ..Timing::default()
        };

        Ok(Setup {
            seats,
            start,
            opening,
            hint_limits: PerHint::new_with(|hint| self.limit(hint)),
            timing,
            pace: self.pace_ms.map_or(Setup::DEFAULT_PACE, Duration::from_millis),
            seed: self.seed,
            max_plies,
            private: self.private,
            pairing: None,
            solution: None,
        })
    }

    fn seat(&self, color: Color, last: EngineSetting, resolve: Resolve) -> Result<Seat, ApiError> {
        let spec = color.fold_wb(&self.white_player, &self.black_player).as_ref().map(resolve).transpose();
        let spec = spec.map_err(|fault| ApiError::field(format!("{color}_player"), fault))?;
        let name = color.fold_wb(&self.white_name, &self.black_name).as_deref().and_then(Name::new);
        let name = name.or_else(|| spec.as_ref()?.name());
        let setting = self.setting(color, last);
        let occupant = spec.map_or_else(|| self.occupant(color, setting), Occupant::of);
        Ok(Seat { name, ..Seat::with_setting(occupant, setting) })
    }

    fn limit(&self, hint: Hint) -> Limit {
        let limit = match hint {
            Hint::Eval => self.friend_eval_limit,
            Hint::Move(engine, tier) => {
                let own = self.friend_limits.get(&engine).and_then(|tiers| *tiers.get(&tier.into())?);
                own.or(if tier == Tier::Ten { self.friend_level10_limit } else { self.friend_level20_limit })
            }
        };
        limit.unwrap_or(hint.default_limit())
    }

    fn beginning(&self, lot: u64) -> Result<(Chess, Vec<Move>), ApiError> {
        let variant = chosen_variant(self.variant, self.position)?;
        match (&self.fen, &self.pgn) {
            (None, None) if variant.is_standard() => Ok(Default::default()),
            (None, None) => Ok((
                chess960_start(self.position.unwrap_or((lot % u64::from(Variant::STARTS)) as u16)),
                Vec::new(),
            )),
            _ if self.position.is_some() => {
                Err(ApiError::field("position", "send it, fen or pgn, but only one of them"))
            }
            (Some(_), Some(_)) => {
                Err(ApiError::field("fen", "send fen or pgn, not both; a PGN can carry a FEN tag"))
            }
            (Some(fen), None) => match read_fen_as(fen, variant) {
                Ok(start) => Ok((start, Vec::new())),
                Err(error) => Err(ErrorCode::InvalidFen.saying(format!("fen: {error}"))),
            },
            (None, Some(text)) => {
                pgn::read_as(text, variant).map(|game| (game.start, game.moves)).map_err(|error| {
                    let code = if matches!(error, PgnError::TooLong) {
                        ErrorCode::TooLarge
                    } else {
                        ErrorCode::InvalidPgn
                    };
                    code.saying(format!("pgn: {error}"))
                })
            }
        }
    }
}

/// The variant that a request asks for. Giving a `position` means Chess960.
pub fn chosen_variant(variant: Option<Variant>, position: Option<u16>) -> Result<Variant, ApiError> {
    match (variant, position) {
        (Some(Variant::Standard), Some(_)) => {
            Err(ApiError::field("position", "only the variant chess960 has one"))
        }
        (_, Some(_)) => Ok(Variant::Chess960),
        (variant, None) => Ok(variant.unwrap_or_default()),
    }
}
