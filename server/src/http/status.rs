//! The status that goes with each refusal.

use wire::ErrorCode;

pub fn status_of(code: ErrorCode) -> u16 {
    use ErrorCode::*;
    match code {
        MalformedJson | InvalidField | InvalidFen | InvalidPgn | UnreadableMove | IllegalMove
        | AmbiguousMove | PromotionRequired | NotStarted | GameOver | GameInProgress | WrongSeat
        | ReasoningRequired | HintRequired | NoHintsLeft | NothingToUndo | DrawAlreadyOffered
        | NoDrawOffer => 400,
        TokenRequired | AccessTokenRequired => 401,
        WrongToken | WrongAccessToken | MatchRules | ForeignOrigin | UnknownHost => 403,
        NoGame | NoMatch | NotFound => 404,
        MethodNotAllowed => 405,
        TooSlow => 408,
        WrongTurn | StalePly => 409,
        TooLarge => 413,
        TooManyGames | TooManyStreams => 429,
        Internal => 500,
        EngineUnavailable | StorageUnavailable | Unreachable => 503,
    }
}
