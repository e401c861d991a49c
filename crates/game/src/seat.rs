//! Who plays a side.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shakmaty::{Color, Move};

use super::{
    Amendment, Engine, EngineSetting, Level, Log, Name, PlayerSpec,
    notation::{FirstMove, MoveError, read_reply},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Seat {
    pub name: Option<Name>,
    pub occupant: Occupant,
    pub setting: EngineSetting,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Occupant {
    /// A person, who moves at the board.
    Person,
    /// An agent, which moves through the API. A trainee forfeits unless each move comes with reasoning and follows
    /// a hint.
    Agent { trainee: bool },
    /// An agent suggests, and a person at the board decides.
    Centaur,
    /// A machine, whose moves the server finds.
    Machine(PlayerSpec),
}

impl Occupant {
    /// This and the next two are the kinds of spec that do not name a machine.
    pub const AGENT: &str = "agent";
    pub const PERSON: &str = "person";
    pub const CENTAUR: &str = "centaur";

    pub fn of(spec: PlayerSpec) -> Self {
        match spec.kind() {
            Self::AGENT => Self::Agent { trainee: false },
            Self::PERSON => Self::Person,
            Self::CENTAUR => Self::Centaur,
            _ => Self::Machine(spec),
        }
    }

    /// The occupant of a seat of this kind. `None` for a machine, which needs a spec.
    pub fn of_kind(kind: SeatKind) -> Option<Self> {
        match kind {
            SeatKind::ApiUser | SeatKind::ApiTrainee => {
                Some(Self::Agent { trainee: kind == SeatKind::ApiTrainee })
            }
            SeatKind::WebUser => Some(Self::Person),
            SeatKind::Centaur => Some(Self::Centaur),
            SeatKind::Machine(_) => None,
        }
    }
}

impl PlayerSpec {
    /// The kind of seat that this player takes.
    pub fn seat_kind(&self) -> SeatKind {
        Seat::new(Occupant::of(self.clone())).kind()
    }
}

/// A change to a seat during a game.
#[derive(Debug, Clone, PartialEq)]
pub enum Adjustment {
    Name(Option<Name>),
    Level(Level),
    Engine(Engine),
    Machine(Amendment),
}

impl Seat {
    pub fn new(occupant: Occupant) -> Self {
        Self::with_setting(occupant, EngineSetting::default())
    }

    /// An unnamed seat with `setting`, unless the occupant is an engine, whose spec gives its own.
    pub fn with_setting(occupant: Occupant, setting: EngineSetting) -> Self {
        let seat = Self { name: None, occupant, setting };
        Self { setting: seat.spec().and_then(EngineSetting::of).unwrap_or(setting), ..seat }
    }

    pub fn agent() -> Self {
        Self::new(Occupant::Agent { trainee: false })
    }

    pub fn kind(&self) -> SeatKind {
        match &self.occupant {
            Occupant::Person => SeatKind::WebUser,
            Occupant::Agent { trainee: false } => SeatKind::ApiUser,
            Occupant::Agent { trainee: true } => SeatKind::ApiTrainee,
            Occupant::Centaur => SeatKind::Centaur,
            Occupant::Machine(spec) => SeatKind::of_machine(spec),
        }
    }

    /// The occupant's spec, if it is a machine.
    pub fn spec(&self) -> Option<&PlayerSpec> {
        if let Occupant::Machine(spec) = &self.occupant { Some(spec) } else { None }
    }

    /// The move that a stored reply of this seat's player gives as the next of `log`.
    pub fn read_reply(&self, log: &Log, reply: &str) -> Result<Move, MoveError> {
        if self.spec().is_some_and(PlayerSpec::continues_pgn) {
            FirstMove::of(log, reply).read(log)
        } else {
            read_reply(log, reply)
        }
    }

    /// The engine that plays this seat, if one of the two does.
    pub fn playing_engine(&self) -> Option<Engine> {
        (self.kind() == SeatKind::ENGINE).then_some(self.setting.engine)
    }

    pub fn adjust(&mut self, adjustment: Adjustment) {
        match (adjustment, &mut self.occupant) {
            (Adjustment::Name(name), _) => self.name = name,
            (Adjustment::Level(level), _) => self.set(EngineSetting { level, ..self.setting }),
            (Adjustment::Engine(engine), _) => self.set(EngineSetting { engine, ..self.setting }),
            (Adjustment::Machine(amendment), Occupant::Machine(spec)) => *spec = spec.amended(&amendment),
            (Adjustment::Machine(_), _) => {}
        }
    }

    pub fn set(&mut self, setting: EngineSetting) {
        if let Some(spec) = self.spec()
            && self.playing_engine().is_some()
        {
            self.occupant = Occupant::Machine(setting.spec(spec.options().to_vec()));
        }
        self.setting = setting;
    }

    pub fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| self.kind().title(self.setting.engine), Name::to_string)
    }

    /// The name stamped on this seat's moves.
    pub fn signature(&self) -> Option<Name> {
        self.name.clone().or_else(|| self.spec().and_then(|_| Name::new(&self.title())))
    }
}

/// An occupant in one word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SeatKind {
    ApiUser,
    ApiTrainee,
    WebUser,
    Centaur,
    Machine(MachineKind),
}

/// The word for a kind of machine. It is stored inline, padded with spaces, so that it can be `Copy` and a constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MachineKind([u8; 15]);

impl SeatKind {
    pub(crate) const fn machine(word: &str) -> Self {
        let mut letters = [b' '; 15];
        let mut index = 0;
        while index < word.len() && index < letters.len() {
            letters[index] = word.as_bytes()[index];
            index += 1;
        }
        Self::Machine(MachineKind(letters))
    }

    /// The kind that `word` names. An unknown word is taken for a kind of machine.
    pub fn named(word: &str) -> Self {
        let others = [Self::ApiUser, Self::ApiTrainee, Self::WebUser, Self::Centaur];
        others.into_iter().find(|kind| kind.as_str() == word).unwrap_or(Self::machine(word))
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::ApiUser => "api-user",
            Self::ApiTrainee => "api-trainee",
            Self::WebUser => "web-user",
            Self::Centaur => "centaur",
            Self::Machine(MachineKind(letters)) => {
                str::from_utf8(letters.trim_ascii_end()).unwrap_or_default()
            }
        }
    }

    /// Whether the server finds this seat's moves.
    pub fn is_machine(self) -> bool {
        matches!(self, Self::Machine(_))
    }

    /// Whether a person makes this seat's moves on the page.
    pub fn plays_at_board(self) -> bool {
        matches!(self, Self::WebUser | Self::Centaur)
    }

    /// Whether an outside agent speaks for this seat, and may ask for hints.
    pub fn is_agent(self) -> bool {
        matches!(self, Self::ApiUser | Self::ApiTrainee | Self::Centaur)
    }
}

impl fmt::Display for SeatKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for SeatKind {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for SeatKind {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self::named(&String::deserialize(input)?.trim().to_ascii_lowercase()))
    }
}

/// "White" or "Black".
pub fn color_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}
