//! What the players that answer in text have in common: the question, and the reading of the answer.

mod prompt;
mod questioner;
mod verdict;

pub use prompt::movetext_to_continue;
pub use questioner::{PROMPT, PROMPT_FILE, Questioner};
pub use verdict::time_left;
