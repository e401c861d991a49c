//! The JSON shapes, and who may see what.

mod access;
mod analysis;
mod archive;
mod budgets;
mod catalogue;
mod change;
mod clock;
mod digest;
mod error;
mod eval;
pub mod lab;
mod moves;
mod new_game;
mod original;
mod players;
mod read;
mod replies;
mod requests;
mod review;
mod roster;
mod scene;
mod side;
mod snapshot;
mod state;
mod strategy;
mod tries;

pub use access::{GameRef, Role};
pub use analysis::Analysis;
pub use archive::{Archive, ArchiveQuery, Lists, Search, StatusFilter, Summary};
pub use budgets::Ledger;
pub use catalogue::{Army, BoardSet, Boards, Catalogue, PieceSet, Pieces, Texture};
pub use change::{Change, HEARTBEAT, MAIN_TABLE_KEY, Mirror};
pub use clock::ClockRequest;
pub use digest::{Digest, Extent};
pub use error::{ApiError, ErrorCode};
pub use eval::{EvalBar, EvalSource, Qualities, Quality};
use game::numbers;
pub use game::{EngineSetting, GameId, MatchId};
pub use moves::{LegalMoves, LogEntry, MoveList, Recorded, Suggestion, SuggestionFate};
pub use new_game::{NewGame, Resolve, TierKey, chosen_variant};
pub use numbers::{finite, within};
pub use original::{
    SeatChoice, judgement, judgement_in_words, read_judgement, remarks, strategy_of, transcript,
};
pub use players::{ArgumentInfo, KindInfo, NamedPlayer, OptionInfo, PlayerList};
pub use read::{Read, read, read_object, read_options};
pub use replies::*;
pub use requests::*;
pub use review::{Marks, Review, ReviewStage, ReviewedPly, Verdict};
pub use roster::Roster;
pub use scene::{FullScene, Head, Scene};
pub use side::{Side, Sides};
pub use snapshot::{Audience, Snapshot};
pub use state::{ClockState, Detail, DrawAnswer, Fixed, Progress, State, board_ascii, piece_code};
pub use strategy::{JevSeat, JudgeSettings, SearchSettings, Strategies, StrategyRequest, Weights};
pub use tries::Try;
