//! The JSON shapes of runs, reports and the ladder. They stand apart from `wire`, which the board is built from.

mod conduct;
mod export;
mod holder;
mod ladder;
mod puzzles;
mod ranking;
mod report;
mod requests;
mod runs;
mod text;

pub use conduct::{Conduct, EngineFault, Impact};
pub use export::{ExportQuery, MoveRow, PgnQuery};
pub use game::{Both, Entrant};
pub use holder::Holder;
pub use ladder::{LADDER, Ladder, RatedRung};
pub use puzzles::{FRESH, NewPuzzles, PuzzleReport, PuzzleScore, RATED, Solved};
pub use ranking::{
    Leaderboard, LeaderboardQuery, PairingReport, Ranked, TournamentReport, groups, ladder_error_in_words,
    scale_in_words, tables,
};
pub use report::{Basis, Report, RungScore, Score, Skill, SprtStanding};
pub use requests::{Budget, BuiltInBook, NewMatch, NewRating, NewTournament, Resumption, SprtTerms};
pub use runs::{
    MatchKeys, MatchList, MatchListQuery, MatchStatus, MatchView, Measuring, NewKeys, Next, RunState,
    RunView, Slot, TournamentView, ways_to_connect,
};
pub use stats::Estimate;
pub use text::elo_in_words;
