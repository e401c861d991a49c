//! Who plays a side.

use std::{fmt, ops::RangeInclusive, time::Duration};

use jev::{Amendment, Strategy};
use shakmaty::Color;
use vocabulary::keywords;

use super::Name;

keywords! {
    pub enum SeatKind {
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
        /// Any engine, in a match on the command line. No request can ask for it.
        Uci = "uci",
    }
}

impl SeatKind {
    /// Those that a new game may have.
    pub fn offered() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&kind| kind != Self::Uci)
    }

    /// The server finds this seat's moves.
    pub fn is_machine(self) -> bool {
        matches!(self, Self::Engine | Self::Jev | Self::Sparring | Self::Uci)
    }

    /// A person makes this seat's moves on the page.
    pub fn plays_at_board(self) -> bool {
        matches!(self, Self::WebUser | Self::Centaur)
    }

    /// An outside agent speaks for this seat, and may ask for hints.
    pub fn is_agent(self) -> bool {
        matches!(self, Self::ApiUser | Self::ApiTrainee | Self::Centaur)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::ApiUser => "API user",
            Self::ApiTrainee => "API trainee",
            Self::WebUser => "Web user",
            Self::Engine => "Engine",
            Self::Centaur => "Centaur",
            Self::Jev => "Jev",
            Self::Sparring => "Sparring",
            Self::Uci => "UCI engine",
        }
    }

    /// What a seat without a name is called.
    pub fn title(self, engine: Engine) -> &'static str {
        if self == Self::Engine { engine.label() } else { self.label() }
    }
}

keywords! {
    #[derive(Default)]
    pub enum Engine {
        #[default]
        GnuChess = "gnuchess",
        Stockfish = "stockfish",
    }
}

impl Engine {
    pub fn label(self) -> &'static str {
        match self {
            Self::GnuChess => "GNU Chess",
            Self::Stockfish => "Stockfish",
        }
    }
}

/// An engine's difficulty, from 0 to 20.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    pub const RANGE: RangeInclusive<u8> = 0..=20;
    pub const DEFAULT: Self = Self(10);
    pub const STRONGEST: Self = Self(20);

    pub fn new(level: u8) -> Option<Self> {
        Self::RANGE.contains(&level).then_some(Self(level))
    }

    pub fn get(self) -> u8 {
        self.0
    }

    /// The longest that an engine at this level thinks about one move.
    pub fn time_cap(self) -> Duration {
        Duration::from_millis(200 + 240 * u64::from(self.0))
    }

    /// The depth at which `engine` stops searching, if it stops before the time cap.
    pub fn depth(self, engine: Engine) -> Option<u8> {
        match engine {
            Engine::GnuChess => Some(1 + (0.7 * f64::from(self.0)).round_ties_even() as u8),
            // A weakened Stockfish fixes its move at this depth, so searching on would only waste time.
            Engine::Stockfish => (self != Self::STRONGEST).then_some(self.0 + 1),
        }
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A step of the ladder of sparring partners. Rung 0 moves at random.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rung(u8);

impl Rung {
    pub const TOP: Self = Self(16);
    pub const COUNT: usize = Self::TOP.index() + 1;

    pub fn new(rung: u8) -> Option<Self> {
        (rung <= Self::TOP.0).then_some(Self(rung))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::TOP.0).map(Self)
    }

    pub fn get(self) -> u8 {
        self.0
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Seat {
    pub kind: SeatKind,
    pub name: Option<Name>,
    /// Every seat reports an engine and a level, though only an engine seat uses them.
    pub engine: Engine,
    pub level: Level,
    /// Only a Jev seat uses it.
    pub strategy: Strategy,
    /// Only a sparring seat uses it.
    pub rung: Rung,
}

/// A change to a seat during a game.
#[derive(Debug, Clone, PartialEq)]
pub enum Adjustment {
    Name(Option<Name>),
    Level(Level),
    Engine(Engine),
    Strategy(Box<Amendment>),
}

impl Seat {
    pub fn new(kind: SeatKind) -> Self {
        Self {
            kind,
            name: None,
            engine: Engine::default(),
            level: Level::DEFAULT,
            strategy: Strategy::default(),
            rung: Rung::default(),
        }
    }

    /// The engine that plays this seat, if one does.
    pub fn playing_engine(&self) -> Option<Engine> {
        (self.kind == SeatKind::Engine).then_some(self.engine)
    }

    /// How Jev plays this seat, if it does.
    pub fn jev(&self) -> Option<Strategy> {
        (self.kind == SeatKind::Jev).then_some(self.strategy)
    }

    /// The rung that plays this seat, if one does.
    pub fn sparring(&self) -> Option<Rung> {
        (self.kind == SeatKind::Sparring).then_some(self.rung)
    }

    pub fn adjust(&mut self, adjustment: Adjustment) {
        match adjustment {
            Adjustment::Name(name) => self.name = name,
            Adjustment::Level(level) => self.level = level,
            Adjustment::Engine(engine) => self.engine = engine,
            Adjustment::Strategy(amendment) => self.strategy = self.strategy.amended(*amendment),
        }
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(self.kind.title(self.engine))
    }

    /// The name stamped on this seat's moves.
    pub fn signature(&self) -> Option<Name> {
        self.name.clone().or_else(|| self.kind.is_machine().then(|| Name::new(self.title())).flatten())
    }
}

/// "White" or "Black".
pub fn color_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}
