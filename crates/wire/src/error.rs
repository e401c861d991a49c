//! The one shape of every refusal.

use std::fmt::Display;

use game::{Refusal, keywords, notation::MoveError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{error}")]
pub struct ApiError {
    /// The cause, and the way out.
    pub error: String,
    pub code: ErrorCode,
}

keywords! {
    pub enum ErrorCode {
        MalformedJson = "malformed_json",
        InvalidField = "invalid_field",
        InvalidFen = "invalid_fen",
        InvalidPgn = "invalid_pgn",
        UnreadableMove = "unreadable_move",
        IllegalMove = "illegal_move",
        AmbiguousMove = "ambiguous_move",
        PromotionRequired = "promotion_required",
        NotStarted = "not_started",
        GameOver = "game_over",
        GameInProgress = "game_in_progress",
        WrongSeat = "wrong_seat",
        ReasoningRequired = "reasoning_required",
        /// MCP refuses a trainee's move that would forfeit for want of a hint.
        HintRequired = "hint_required",
        NoHintsLeft = "no_hints_left",
        NothingToUndo = "nothing_to_undo",
        DrawAlreadyOffered = "draw_already_offered",
        NoDrawOffer = "no_draw_offer",
        TokenRequired = "token_required",
        WrongToken = "wrong_token",
        AccessTokenRequired = "access_token_required",
        WrongAccessToken = "wrong_access_token",
        MatchRules = "match_rules",
        ForeignOrigin = "foreign_origin",
        UnknownHost = "unknown_host",
        NoGame = "no_game",
        NoMatch = "no_match",
        NotFound = "not_found",
        MethodNotAllowed = "method_not_allowed",
        WrongTurn = "wrong_turn",
        StalePly = "stale_ply",
        TooSlow = "too_slow",
        TooLarge = "too_large",
        TooManyGames = "too_many_games",
        TooManyStreams = "too_many_streams",
        Internal = "internal",
        EngineUnavailable = "engine_unavailable",
        StorageUnavailable = "storage_unavailable",
        /// The page makes this error itself when the server does not answer.
        Unreachable = "unreachable",
    }
}

impl ErrorCode {
    pub fn is_sent_over_rest(self) -> bool {
        !matches!(self, Self::HintRequired | Self::Unreachable)
    }

    pub fn saying(self, error: impl Display) -> ApiError {
        ApiError { error: error.to_string(), code: self }
    }
}

impl ApiError {
    pub fn field(name: impl Display, fault: impl Display) -> Self {
        ErrorCode::InvalidField.saying(format!("{name}: {fault}"))
    }
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        let code = match &refusal {
            Refusal::GameOver(_) => ErrorCode::GameOver,
            Refusal::WrongTurn { .. } => ErrorCode::WrongTurn,
            Refusal::StalePly { .. } => ErrorCode::StalePly,
            Refusal::MachineToMove(_)
            | Refusal::CentaurSuggests(_)
            | Refusal::NotAtBoard(..)
            | Refusal::NotCentaur(..)
            | Refusal::NoHintsForSeat(..)
            | Refusal::NoMachineToMove
            | Refusal::NotTwoMachines => ErrorCode::WrongSeat,
            Refusal::MatchRules => ErrorCode::MatchRules,
            Refusal::ReasoningRequired => ErrorCode::ReasoningRequired,
            Refusal::BudgetSpent(..) => ErrorCode::NoHintsLeft,
            Refusal::NothingToUndo(_) => ErrorCode::NothingToUndo,
            Refusal::DrawAlreadyOffered(_) => ErrorCode::DrawAlreadyOffered,
            Refusal::NoDrawOffer(_) => ErrorCode::NoDrawOffer,
            Refusal::Move(MoveError::Unreadable(_)) => ErrorCode::UnreadableMove,
            Refusal::Move(MoveError::Illegal { .. }) => ErrorCode::IllegalMove,
            Refusal::Move(MoveError::Ambiguous { .. }) => ErrorCode::AmbiguousMove,
            Refusal::Move(MoveError::PromotionRequired { .. }) => ErrorCode::PromotionRequired,
        };
        code.saying(refusal)
    }
}

impl From<game::SpecError> for ApiError {
    fn from(error: game::SpecError) -> Self {
        ErrorCode::InvalidField.saying(error)
    }
}
