//! The one shape of every refusal.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::game::{Refusal, notation::MoveError};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{error}")]
pub struct ApiError {
    /// The cause, and the way out.
    pub error: String,
    pub code: ErrorCode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    MalformedJson,
    InvalidField,
    InvalidFen,
    InvalidPgn,
    UnreadableMove,
    IllegalMove,
    AmbiguousMove,
    PromotionRequired,
    NotStarted,
    GameOver,
    GameInProgress,
    WrongSeat,
    ReasoningRequired,
    NoHintsLeft,
    NothingToUndo,
    DrawAlreadyOffered,
    NoDrawOffer,
    TokenRequired,
    WrongToken,
    ForeignOrigin,
    UnknownHost,
    NoGame,
    NotFound,
    MethodNotAllowed,
    WrongTurn,
    StalePly,
    TooLarge,
    TooManyGames,
    TooManyStreams,
    Internal,
    EngineUnavailable,
    StorageUnavailable,
    /// Made by the page when the server does not answer.
    Unreachable,
}

impl ErrorCode {
    pub fn http_status(self) -> u16 {
        use ErrorCode::*;
        match self {
            MalformedJson | InvalidField | InvalidFen | InvalidPgn | UnreadableMove | IllegalMove
            | AmbiguousMove | PromotionRequired | NotStarted | GameOver | GameInProgress | WrongSeat
            | ReasoningRequired | NoHintsLeft | NothingToUndo | DrawAlreadyOffered | NoDrawOffer => 400,
            TokenRequired => 401,
            WrongToken | ForeignOrigin | UnknownHost => 403,
            NoGame | NotFound => 404,
            MethodNotAllowed => 405,
            WrongTurn | StalePly => 409,
            TooLarge => 413,
            TooManyGames | TooManyStreams => 429,
            Internal => 500,
            EngineUnavailable | StorageUnavailable | Unreachable => 503,
        }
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
            | Refusal::NotJev(..)
            | Refusal::NoMachineToMove
            | Refusal::NotTwoMachines => ErrorCode::WrongSeat,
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
