//! Every term of a run. The flags, the request bodies, the MCP tools and the forms are all made from this file.
//!
//! A run is stored with these names, and without the terms that have their default. So a released name never
//! changes, and a default changes only together with a migration.
//!
//! A flag or a form gives a number as text, so each number names a reader, such as `within`, that takes both.

use game::{Pairing, Variant};
use wire::{ClockRequest, Limits, ranges, within};

use super::{
    Budget, BuiltInBook, SprtTerms,
    shorthand::object_or_text,
    term::{Input, Term, terms},
};
use crate::{
    MOST_PUZZLES,
    RunKind::{self, Match, Puzzles, Rating, Tournament},
};

const GAMES: &[RunKind] = &[Match, Rating, Tournament];
/// The ladder's figures hold only for games that are played out, so a rating cannot cut its games short.
const FREE_GAMES: &[RunKind] = &[Match, Tournament];

terms! {
    /// What changes the game itself. Only games with the same of these can be compared.
    pub struct GameTerms {
        /// The openings. The command line also takes a PGN or EPD file.
        book: BuiltInBook = BuiltInBook::Named => Term::new("Openings", BuiltInBook::input()).only_in(GAMES),
        /// In Chess960 each pair of games has another start, in an order that the seed fixes.
        variant: Variant = Variant::Standard => Term::new("Variant", variants()).only_in(GAMES),
        /// One start of Chess960 for all games, 0 to 959. The openings are then `generated` by default.
        #[serde(deserialize_with = "ranges::position")]
        position: u16 => Term::new("Chess960 position", Input::Whole("N")).only_in(FREE_GAMES),
        /// A game is drawn at this length, its opening included.
        #[serde(deserialize_with = "ranges::max_plies")]
        max_plies: usize = 300 => Term::new("Draw after plies", Input::Whole("N")).only_in(FREE_GAMES),
        /// A game is won once both players have seen a lead of this many centipawns for three moves.
        #[serde(deserialize_with = "within::<_, _, 1, 20_000>")]
        win_score: i32 => Term::new("Win at centipawns", Input::Whole("CP")).only_in(FREE_GAMES),
        /// After ply 80, a game is drawn once both players have seen no larger lead than this for eight moves.
        #[serde(deserialize_with = "within::<_, _, 0, 1000>")]
        draw_score: i32 => Term::new("Draw within centipawns", Input::Whole("CP")).only_in(FREE_GAMES),
    }

    /// What changes one player's task. Each is part of the identity of the players that it bears on.
    pub struct TaskTerms {
        /// `{"depth": 8}`, `{"nodes": 5000}` or `{"movetime_ms": 100}`, for each engine or Jev that has no limit of
        /// its own.
        limit: Limits => Term::new("Search limit", search_limits()),
        /// In seconds, for each player that has no clock of its own: 10+0.1, 1:30+1 or 40/60+0.6.
        #[serde(deserialize_with = "object_or_text")]
        clock: ClockRequest => Term::new("Clock", Input::shorthand::<ClockRequest>("SECONDS+INCREMENT", None))
            .only_in(GAMES),
        /// Milliseconds that a player may overstep its clock, up to 60000.
        #[serde(deserialize_with = "ranges::time_margin_ms")]
        time_margin_ms: u64 = 0 => Term::new("Time margin, ms", Input::Whole("MS"))
            .with_flag("time-margin")
            .only_in(GAMES),
        /// Seconds for each move of an agent, a model, or an engine with no time limit. Missing them loses the game.
        #[serde(deserialize_with = "within::<_, _, 1, 86_400>")]
        deadline: u64 => Term::new("Seconds per move", Input::Whole("SECONDS")).usually("120, or none for a model"),
        /// An agent or a model that sends this many bad moves in one turn loses the game.
        #[serde(deserialize_with = "within::<_, _, 1, 100>")]
        tries: u32 = Pairing::USUAL_TRIES => Term::new("Tries per move", Input::Whole("N")),
        /// How many hints of each kind an agent has in each game.
        #[serde(deserialize_with = "ranges::hints")]
        hints: u32 = 0 => Term::new("Agent's hints", Input::Whole("N")).only_in(GAMES),
        /// Without aids, an agent is given neither the analysis nor the legal moves.
        aids: bool = true => Term::new("No analysis or legal moves for an agent", Input::Switch(false))
            .with_flag("no-aids"),
    }

    /// What decides which games are played. A resumed run keeps these.
    pub struct ScheduleTerms {
        /// The first player meets each of the others, and those do not meet each other.
        gauntlet: bool = false => Term::new("Gauntlet: only the first player meets the others", Input::Switch(true))
            .only_in(&[Tournament])
            .main(),
        /// Fixes the openings, the puzzles and our own random choices. A server keeps it secret until the end.
        #[serde(deserialize_with = "ranges::seed")]
        seed: u64 => Term::new("Seed", Input::Whole("N")).usually("random, or 1 on the command line"),
    }

    /// How much is played, and how fast. A resumed run may have others.
    pub struct ExtentTerms {
        /// Stop a rating once half the width of its 95% interval is at most this many Elo.
        #[serde(deserialize_with = "within::<_, _, 1, 2000>")]
        margin: u32 => Term::new("Until within ± Elo", Input::Whole("ELO"))
            .usually("100, unless games is given")
            .only_in(&[Rating])
            .main(),
        /// A rating begins against the rungs near this Elo. It saves games, and has no part in the result.
        #[serde(deserialize_with = "within::<_, _, 0, 5000>")]
        start: u32 => Term::new("Start near Elo", Input::Whole("ELO"))
            .usually("where earlier games put the player")
            .only_in(&[Rating]),
        /// The most games between two players, or of each player's rating. It is an even number up to 100000, since
        /// each opening is played with both colours.
        #[serde(deserialize_with = "within::<_, _, 2, 100_000>")]
        games: u32 => Term::new("Games", Input::Whole("N"))
            .worded_in(Match, "Games", "20, or 20000 with sprt")
            .worded_in(Rating, "At most this many games", "200")
            .worded_in(Tournament, "Games for each pairing", "20")
            .only_in(GAMES)
            .main(),
        /// How many puzzles are drawn by the seed, up to 5000.
        #[serde(deserialize_with = "within::<_, _, 1, { MOST_PUZZLES as u64 }>")]
        count: u32 => Term::new("Puzzles", Input::Whole("N"))
            .usually("100, or all of a suite")
            .only_in(&[Puzzles])
            .main(),
        /// Stop once an SPRT decides between two Elo leads of the first player, such as 0,10. It also takes
        /// alpha=, beta= and model=normalized.
        #[serde(deserialize_with = "object_or_text")]
        sprt: SprtTerms => Term::new("SPRT", Input::shorthand::<SprtTerms>("ELO0,ELO1", Some("0,10")))
            .only_in(&[Match]),
        /// Stop the run once it has cost this many dollars. It can be resumed.
        budget: Budget => Term::new("Budget, dollars", Input::Dollars).usually("no limit").main(),
        /// How many games are played at once. An agent asks `next` for each with a `slot`.
        #[serde(deserialize_with = "within::<_, _, 1, 256>")]
        concurrency: u32 => Term::new("Games at a time", Input::Whole("N"))
            .usually("1 with an agent, 8 with a model, else one per core")
            .worded_in(Rating, "Games at a time", "1 with an agent, 8 with a model, else 2"),
    }
}

fn variants() -> Input {
    Input::Choice(vec![(Variant::Standard.as_str(), "Standard"), (Variant::Chess960.as_str(), "Chess960")])
}

fn search_limits() -> Input {
    let part = |name, label, unit, help| Term::new(label, Input::Whole(unit)).named(name, help);
    Input::Parts(vec![
        part(
            "depth",
            "Search depth",
            "N",
            "Plies to search, for each engine or Jev with no limit of its own.",
        ),
        part("nodes", "Search nodes", "N", "Nodes to search, for each engine with no limit of its own."),
        part(
            "movetime_ms",
            "Search time, ms",
            "MS",
            "Milliseconds to search, for each engine or Jev with no limit of its own.",
        ),
    ])
}
