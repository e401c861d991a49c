//! The machines that take seats. Each kind is one file in `kinds/`, and nothing outside this crate tells them apart.

mod asking;
mod caller;
mod consult;
mod cores;
mod engine;
mod hash;
mod kinds;
mod maia_files;
mod naming;
mod options;
mod own_search;
mod program;
mod registry;
mod resources;
mod variations;
mod version;

use std::{
    path::Path,
    sync::{Arc, Weak},
    time::Duration,
};

pub use caller::{Call, Caller};
pub use consult::consult;
pub use cores::{Core, Priority};
use futures::future::BoxFuture;
use game::{
    BadMove, DrawVerdict, ForfeitReason, Game, GameId, Incident, Log, Moment, MoveReport, PlayerSpec,
    SpecError, Variant,
};
pub use hash::{LineDigest, digest, quick_hash};
pub use kinds::{describe_rung, kinds, needs_stockfish, patterns};
pub use maia_files::{MAIA_URL, MaiaConfig, MaiaFiles};
pub use models::{BYTES_IN_A_TOKEN, Expense, Failure, Meter, chat::Quote};
pub use naming::{
    essence, has_tries, label, limited, needs_the_operator, public_options, public_version, shown,
};
pub use registry::{FileError, Origin, Registry};
pub use resources::{EngineConfig, EngineFinding, Question, Resources};
use shakmaty::{Color, Move};
use tokio_util::sync::CancellationToken;
pub use uci::{Log as EngineLog, Supervision};
pub use variations::Variation;
pub use version::Version;
use wire::{ApiError, ErrorCode, KindInfo};

trait PlayerKind: Send + Sync {
    fn describe(&self) -> KindInfo;

    /// Builds a player. Every option of `spec` is one that [`Self::describe`] lists.
    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError>;

    /// What `spec` means if it was typed in `folder`, and this process works in another.
    fn typed_in(&self, spec: PlayerSpec, _folder: &Path) -> PlayerSpec {
        spec
    }
}

pub trait Player: Send + Sync {
    /// Checks that what the player needs is installed. It starts nothing.
    fn check(&self) -> Result<(), Fault>;

    /// Finds out the player's version, which also proves that it starts.
    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>>;

    /// Checks that the player can play this variant, with its options. It may start its program to find out.
    fn vet(&self, _variant: Variant) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(std::future::ready(Ok(())))
    }

    fn cost(&self) -> Cost {
        Cost::Free
    }

    /// What a language model would be asked after `log`, and at what price. It calls nothing.
    fn preview(&self, _log: &Log) -> Option<Preview> {
        None
    }

    /// The most that one try at a move can cost, in dollars, if that is known.
    fn highest_cost_of_a_try(&self) -> Option<f64> {
        None
    }

    /// Waits for a core, a process or a rate limit, off the clock.
    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>>;

    /// Answers a draw offer for the seat that plays `color`, whoever is to move.
    fn answer_draw(&self, turn: Turn, color: Color, meter: Meter)
    -> BoxFuture<'_, Result<DrawAnswer, Fault>>;
}

/// What a player's moves may cost the operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Free,
    /// Only mocks answer for the player's models. Their requests are counted, and cost nothing.
    Mocked,
    /// A service that the operator has set up for every game.
    Metered,
    /// A chat model that the player's spec names. Its moves are slow, and take none of our cores.
    ChatModel {
        may_be_priced: bool,
    },
    /// The user's own code, which may call a paid service and does not tell us.
    Unknown,
}

impl Cost {
    pub fn is_paid(self) -> bool {
        !matches!(self, Self::Free | Self::Mocked)
    }

    pub fn is_chat_model(self) -> bool {
        matches!(self, Self::ChatModel { .. })
    }

    /// Whether the player's moves may take long without searching on this machine.
    pub fn mostly_waits(self) -> bool {
        matches!(self, Self::ChatModel { .. } | Self::Unknown)
    }
}

pub struct Preview {
    pub prompt: String,
    pub quote: Quote,
    /// The tokens of a short answer and of a long one.
    pub usual_output: (u64, u64),
}

impl Preview {
    /// The preview for a player of [`Cost::Unknown`].
    fn unpriced(prompt: String) -> Self {
        let quote = Quote { prices: None, source: "whatever it pays for is not reported to us".into() };
        Self { prompt, quote, usual_output: (1, 2000) }
    }
}

/// A game, as it is put to a machine.
#[derive(Clone)]
pub struct Turn {
    pub id: GameId,
    pub game: Game,
    /// When the clocks are read.
    pub now: Moment,
    pub priority: Priority,
    /// How long an engine that is told no time may take.
    pub patience: Duration,
    /// How long a model may take over all its tries, if there is a limit.
    pub deadline: Option<Duration>,
    /// While the keeper lives, an engine keeps its process from move to move.
    pub keeper: Weak<()>,
    /// Once this is cancelled, a search gives its best move so far. A model cannot be hurried.
    pub hurry: CancellationToken,
}

pub type Choice = Result<(Move, MoveReport), Fault>;

/// A machine that can think at once.
pub struct Ready {
    choose: Box<dyn FnOnce(Meter) -> BoxFuture<'static, Choice> + Send>,
    pub trace: Option<EngineTrace>,
}

/// Tells what an engine's process has said, even after its search was given up.
#[derive(Clone)]
pub struct EngineTrace(uci::Trace);

impl EngineTrace {
    pub fn incident(&self, game: &Game) -> Incident {
        let uci::LastWords { line, exit_status, stderr } = self.0.last_words();
        let exit_status = exit_status.map(|status| status.to_string());
        Incident { fen: game::write_fen(game.position()), line, exit_status, stderr: stderr.into() }
    }
}

pub struct DrawAnswer {
    pub accepts: bool,
    pub grounds: Option<DrawVerdict>,
}

/// Why a machine gave no move. Only `Player` and `BadAnswer` may lose a game.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Fault {
    /// The player's own failure, which loses a game of a run.
    #[error("{1}")]
    Player(ForfeitReason, String),
    /// An answer that holds no legal move. It spends a try.
    #[error("its answer was refused: {0}")]
    BadAnswer(BadMove),
    #[error("{0}")]
    Infrastructure(String),
    /// The player was asked for what it cannot do.
    #[error("{0}")]
    Unfit(String),
    /// A service's trouble. Where it is passing, preparing again waits it out.
    #[error(transparent)]
    Service(#[from] Failure),
}

impl Fault {
    pub fn missed_deadline() -> Self {
        Self::Player(ForfeitReason::Deadline, ForfeitReason::Deadline.reason().into())
    }
}

impl Turn {
    /// How long an engine that is told no time may take, outside a run.
    pub const USUAL_PATIENCE: Duration = Duration::from_secs(120);

    /// A turn with the settings that hold outside a run.
    pub fn new(id: GameId, game: Game, now: Moment, priority: Priority) -> Self {
        Self {
            id,
            game,
            now,
            priority,
            patience: Self::USUAL_PATIENCE,
            deadline: None,
            keeper: Weak::new(),
            hurry: CancellationToken::new(),
        }
    }

    /// How long `color` may think about one move, if it has a clock: a slice of its time, and never most of it.
    fn allowance(&self, color: Color) -> Option<Duration> {
        const HANDOVER: Duration = Duration::from_millis(100);
        const USUAL_SLICES: u32 = 30;
        let spendable = self.game.clock()?.left(color, self.now)?.saturating_sub(HANDOVER);
        let slices = self.game.moves_to_go(color).map_or(USUAL_SLICES, |moves| USUAL_SLICES.min(moves + 1));
        let increment = self.game.setup().timing.controls[color]?.increment;
        Some((spendable / slices + increment * 3 / 4).min(spendable / 2))
    }

    /// The seed that fixes our own random choices.
    fn seed(&self) -> String {
        self.game.setup().seed.map_or(self.id.to_string(), |seed| seed.to_string())
    }
}

impl Ready {
    fn new<F: Future<Output = Choice> + Send + 'static>(
        choose: impl FnOnce(Meter) -> F + Send + 'static,
    ) -> Self {
        Self { choose: Box::new(|meter| Box::pin(choose(meter))), trace: None }
    }

    /// Chooses the move. Dropping the future cancels the thinking.
    pub fn choose(self, meter: Meter) -> BoxFuture<'static, Choice> {
        (self.choose)(meter)
    }
}

impl From<Fault> for ApiError {
    fn from(fault: Fault) -> Self {
        let code = match fault {
            Fault::Unfit(_) => ErrorCode::InvalidField,
            _ => ErrorCode::EngineUnavailable,
        };
        code.saying(fault)
    }
}
