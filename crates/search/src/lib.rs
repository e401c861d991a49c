//! Alpha-beta search on one thread. It reads no clock and keeps nothing between calls, so the same [`Request`]
//! always gives the same [`Report`] unless the caller stops it.
//!
//! ```
//! let start = shakmaty::Chess::default();
//! let request = search::Request { top: 3, depth: 4, ..search::Request::new(&start, &[]) };
//! let report = request.run(&|| false);
//! assert_eq!((report.depth, report.best.len()), (4, 3));
//! ```

mod eval;
mod exchange;
mod forcing;
mod mate;
mod node;
mod order;
mod root;
mod score;
mod table;
mod tree;

pub use exchange::exchange;
pub use mate::mates_by_checks;
pub use root::{Rated, Report, Request};
pub use score::Score;

/// How the position looks for the side to move, without searching.
pub fn glance(position: &shakmaty::Chess) -> Score {
    Score(eval::evaluate(&node::Node::new(position.clone())))
}
