//! A game's beginning, and the main table's settings.

use std::{collections::BTreeMap, num::NonZeroU32, time::Duration};

use game::{
    EngineSetting, Game, GameId, Hint, Limit, Moment, Pairing, PerHint, PlayerSpec, Round, Rung, Seat, Setup,
    Text, TimeControl, Timing, Variant, read_fen_as,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use shakmaty::{ByColor, Chess, Position};

use super::{
    DatabaseError, hint, hint_name, legal_move, level, millis, move_text, occupant, older, unknown, word,
};
use crate::{MainTableRecord, Record};

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredSetup {
    created_ms: u64,
    white: StoredSeat,
    black: StoredSeat,
    /// The starting position, or `None` for the usual one.
    fen: Option<String>,
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    variant: Variant,
    opening: Vec<String>,
    /// The limit on each kind of hint, where `None` is no limit.
    hint_limits: BTreeMap<String, Option<u32>>,
    /// Formats 1 to 8: the initial time and the increment, of both sides.
    #[serde(skip_serializing)]
    clock_ms: Option<(u64, u64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<StoredTiming>,
    pace_ms: u64,
    seed: Option<u64>,
    max_plies: usize,
    private: bool,
    /// Each role's token, as SHA-256 in hex.
    token_hashes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pairing: Option<StoredPairing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredTiming {
    white: Option<StoredControl>,
    black: Option<StoredControl>,
    margin_ms: u64,
}

/// The initial time and the increment in milliseconds, and the moves of a period.
type StoredControl = (u64, u64, Option<NonZeroU32>);

impl StoredTiming {
    fn new(Timing { controls, margin }: Timing) -> Self {
        let ByColor { white, black } = controls.map(|control| {
            control.map(|control| (millis(control.initial), millis(control.increment), control.moves))
        });
        Self { white, black, margin_ms: millis(margin) }
    }

    fn read(self) -> Timing {
        let controls =
            ByColor { white: self.white, black: self.black }.map(|stored| stored.map(time_control));
        Timing { controls, margin: Duration::from_millis(self.margin_ms) }
    }
}

fn time_control((initial, increment, moves): StoredControl) -> TimeControl {
    TimeControl {
        initial: Duration::from_millis(initial),
        increment: Duration::from_millis(increment),
        moves,
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredPairing {
    match_id: String,
    number: u32,
    tries: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unaided: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredSeat {
    kind: String,
    name: Option<String>,
    #[serde(flatten)]
    machine: StoredMachine,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<PlayerSpec>,
    #[serde(skip_serializing)]
    strategy: Option<Map<String, Value>>,
    #[serde(skip_serializing)]
    rung: Option<Rung>,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredMachine {
    engine: String,
    level: u8,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredSettings {
    game: Option<String>,
    white: StoredMachine,
    black: StoredMachine,
    eval_quality: String,
}

impl StoredMachine {
    fn new(EngineSetting { engine, level }: EngineSetting) -> Self {
        Self { engine: engine.to_string(), level: level.get() }
    }

    fn read(self) -> Result<EngineSetting, DatabaseError> {
        Ok(EngineSetting { engine: word(&self.engine)?, level: level(self.level)? })
    }
}

impl StoredSeat {
    fn new(seat: &Seat) -> Self {
        let name = seat.name.as_deref().map(str::to_owned);
        Self {
            kind: seat.kind().to_string(),
            name,
            machine: StoredMachine::new(seat.setting),
            player: seat.spec().cloned(),
            strategy: None,
            rung: None,
        }
    }

    fn read(self) -> Result<Seat, DatabaseError> {
        let setting = self.machine.read()?;
        let spec = self.player.or_else(|| older::spec(&self.kind, setting, self.strategy, self.rung));
        Ok(Seat {
            name: self.name.as_deref().and_then(Text::new),
            occupant: occupant(&self.kind, spec)?,
            setting,
        })
    }
}

impl From<&Record> for StoredSetup {
    fn from(Record { game, token_hashes, .. }: &Record) -> Self {
        let setup = game.setup();
        let limit = |hint| match setup.hint_limits[hint] {
            Limit::AtMost(count) => Some(count),
            Limit::Unlimited => None,
        };
        Self {
            created_ms: game.created().0,
            white: StoredSeat::new(&setup.seats.white),
            black: StoredSeat::new(&setup.seats.black),
            fen: setup.unusual_start(),
            variant: game.variant(),
            opening: setup.opening.iter().copied().map(move_text).collect(),
            hint_limits: Hint::ALL.into_iter().map(|hint| (hint_name(hint).into(), limit(hint))).collect(),
            clock_ms: None,
            timing: game.clock().map(|_| StoredTiming::new(setup.timing)),
            pace_ms: millis(setup.pace),
            seed: setup.seed,
            max_plies: setup.max_plies,
            private: setup.private,
            pairing: setup.pairing.clone().map(|Pairing { match_id, round, tries, aids }| StoredPairing {
                unaided: !aids,
                match_id,
                number: round.number(),
                tries,
            }),
            solution: setup.solution.as_ref().map(ToString::to_string),
            token_hashes: token_hashes.clone(),
        }
    }
}

impl StoredSetup {
    pub fn into_record(self, id: GameId) -> Result<Record, DatabaseError> {
        let start = match &self.fen {
            Some(fen) => read_fen_as(fen, self.variant).map_err(unknown)?,
            None => Chess::default(),
        };
        let mut position = start.clone();
        let mut opening = Vec::new();
        for uci in &self.opening {
            let played = legal_move(&position, uci)?;
            position.play_unchecked(played);
            opening.push(played);
        }

        let mut hint_limits = PerHint::new_with(Hint::default_limit);
        for (name, limit) in self.hint_limits {
            hint_limits[hint(&name)?] = limit.map_or(Limit::Unlimited, Limit::AtMost);
        }

        let older_timing = Timing::of_both(
            self.clock_ms.map(|(initial, increment)| time_control((initial, increment, None))),
        );
        let setup = Setup {
            seats: ByColor { white: self.white.read()?, black: self.black.read()? },
            start,
            opening,
            hint_limits,
            timing: self.timing.map_or(older_timing, StoredTiming::read),
            pace: Duration::from_millis(self.pace_ms),
            seed: self.seed,
            max_plies: self.max_plies,
            private: self.private,
            solution: self.solution.as_deref().map(word).transpose()?,
            pairing: self.pairing.map(|StoredPairing { match_id, number, tries, unaided }| Pairing {
                aids: !unaided,
                match_id,
                round: Round::numbered(number),
                tries,
            }),
        };
        Ok(Record {
            id,
            game: Game::new(setup, Moment(self.created_ms)),
            revision: 0,
            token_hashes: self.token_hashes,
            is_imported: false,
            rematch: None,
        })
    }
}

impl From<&MainTableRecord> for StoredSettings {
    fn from(settings: &MainTableRecord) -> Self {
        Self {
            game: settings.main_game.as_deref().map(str::to_owned),
            white: StoredMachine::new(settings.sticky.white),
            black: StoredMachine::new(settings.sticky.black),
            eval_quality: settings.eval_quality.clone(),
        }
    }
}

impl StoredSettings {
    pub(crate) fn read(self) -> Result<MainTableRecord, DatabaseError> {
        Ok(MainTableRecord {
            main_game: self.game.map(GameId::from),
            sticky: ByColor { white: self.white.read()?, black: self.black.read()? },
            eval_quality: self.eval_quality,
        })
    }
}
