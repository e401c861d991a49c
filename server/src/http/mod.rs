//! What both ports share: the checks on every request, and how requests are read and answers written.

pub mod access;
mod extract;
mod guard;
mod listen;
mod respond;
mod status;
pub use extract::{Body, Fields, Query, Warnings, bearer_token, cookie, form_fields};
pub use guard::{Door, Hosts, not_found, refusing_wrong_methods};
pub use listen::{AnswerSize, serve};
pub use respond::{ApiResult, HttpError, JsonReply, download, json_text, match_moves, match_pgn, transcript};
pub use status::status_of;
