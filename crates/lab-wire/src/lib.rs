//! The JSON shapes of runs, reports and the ladder. They stand apart from `wire`, which the board is built from.

mod career;
mod conduct;
mod export;
mod forecast;
mod human;
mod kind;
mod ladder;
mod leaderboard;
mod neighbours;
mod new_run;
mod profile;
mod profile_text;
mod puzzles;
mod ranking;
mod report;
mod runs;
mod tables;
mod terms;
mod text;
mod tournament;

pub use career::{Career, CountedRun, Opponent, OwnGame, slug};
pub use conduct::{Conduct, EngineFault, Impact};
pub use export::{ExportQuery, MoveRow, PgnQuery};
pub use forecast::{Forecast, PlayerForecast, PlayerPrice, Span};
pub use game::{Both, Entrant, MatchStatus};
pub use human::{HumanAnchor, HumanRating};
pub use kind::RunKind;
pub use ladder::{LADDER, Ladder, RatedRung};
pub use leaderboard::{Leaderboard, LeaderboardQuery, LeftOut, PoolSummary};
pub use neighbours::Neighbours;
pub use new_run::NewRun;
pub use profile::{
    EngineMatch, GamePhase, Overrides, Peer, Play, Profile, ProfileQuery, Share, Stretch, WorstMove,
};
pub use profile_text::{
    Chart, ChartRow, commonest_first, ending_in_words, reason_in_words, refusal_in_words,
};
pub use puzzles::{FRESH, MOST_PUZZLES, PuzzleReport, PuzzleScore, RATED, Solved, USUAL_PUZZLES};
pub use ranking::Ranked;
pub use report::{Basis, Report, RungScore, Score, Skill, SprtStanding};
pub use runs::{
    MatchKeys, MatchList, MatchListQuery, MatchView, Measuring, NewKeys, Next, RunReport, RunState, RunView,
    Slot, TournamentView, ways_to_connect,
};
pub use stats::Estimate;
pub use tables::{Line, Section, aligned, groups, scale_in_words};
pub use terms::{
    Budget, BuiltInBook, ExtentTerms, GameTerms, Input, ScheduleTerms, SprtTerms, TaskTerms, Term, Terms,
};
pub use text::{elo_in_words, share_in_words};
pub use tournament::{PairingReport, TournamentReport};
