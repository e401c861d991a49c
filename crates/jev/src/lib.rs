//! Jev plays chess in three layers. A search proposes moves and keeps them legal; a model, the judge, answers
//! typed questions about them; and for some presets a reasoning model, the planner, chooses what to weigh.
//!
//! Every question is in `play/questions.rs`, and every preset and threshold in [`presets`].

mod judgement;
mod plan;
#[cfg(feature = "play")]
pub mod play;
pub mod presets;
#[cfg(feature = "play")]
pub mod services;
mod signal;
mod strategy;

pub use game::{DrawVerdict, Usage};
pub use judgement::{Aim, Candidate, Judgement, PositionRead, Standing};
pub use plan::{Phase, Plan, PlanId, Posture, Tally, Thinking, Trigger};
pub use presets::{Pipeline, Preset};
pub use signal::{PerSignal, Signal};
pub use strategy::{JudgeOptions, SearchOptions, Strategy};

game::keywords! {
    /// What answers for a model.
    pub enum Mode {
        Live = "live",
        /// A deterministic imitation, which knows nothing of chess.
        Mock = "mock",
        Off = "off",
    }
}
