//! The JSON shapes of runs, reports and the ladder. They stand apart from `wire`, which the board is built from.

mod conduct;
mod export;
mod holder;
mod ladder;
mod new_run;
mod puzzles;
mod ranking;
mod report;
mod requests;
mod runs;
mod terms;
mod text;

pub use conduct::{Conduct, EngineFault, Impact};
pub use export::{ExportQuery, MoveRow, PgnQuery};
pub use game::{Both, Entrant};
pub use holder::Holder;
pub use ladder::{LADDER, Ladder, RatedRung};
pub use new_run::{NewRun, RunKind};
pub use puzzles::{FRESH, MOST_PUZZLES, NewPuzzles, PuzzleReport, PuzzleScore, RATED, Solved};
pub use ranking::{
    Leaderboard, LeaderboardQuery, PairingReport, Ranked, TournamentReport, groups, ladder_error_in_words,
    scale_in_words, tables,
};
pub use report::{Basis, Report, RungScore, Score, Skill, SprtStanding};
pub use requests::{NewMatch, NewRating, NewTournament, Resumption};
pub use runs::{
    MatchKeys, MatchList, MatchListQuery, MatchStatus, MatchView, Measuring, NewKeys, Next, RunState,
    RunView, Slot, TournamentView, ways_to_connect,
};
pub use stats::Estimate;
pub use terms::{
    Budget, BuiltInBook, ExtentTerms, GameTerms, Input, ScheduleTerms, SprtTerms, TaskTerms, Term, Terms,
};
pub use text::elo_in_words;
