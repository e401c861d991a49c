//! What both ports share: the checks on every request, and how requests are read and answers written.

mod extract;
mod guard;
mod listen;
mod respond;

pub use extract::{Body, Query, bearer_token};
pub use guard::{Hosts, guarded};
pub use listen::serve;
pub use respond::{Answer, Failure, Reply, transcript};
