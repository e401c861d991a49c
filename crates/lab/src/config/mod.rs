//! What is fixed when a run begins.

mod fingerprint;
mod shard;

use std::time::Duration;

use game::{Adjudication, Name, Occupant, Pairing, PlayerSpec, Round, Rung, SeatKind, Timing, Variant};
use lab_wire::{
    Both, Budget, BuiltInBook, Entrant, Holder, LADDER, NewMatch, NewPuzzles, NewRating, NewRun, RunKind,
    SprtTerms,
};
use players::{Cost, Origin, Registry};
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};
pub use shard::Shard;
use wire::{ApiError, ClockRequest, Limits, chosen_variant, read};

use crate::puzzles::{self, Puzzle, PuzzleSet};

const USUAL_GAMES: u32 = 20;
const SPRT_GAMES: u32 = 20_000;
const RATING_GAMES: u32 = 200;
const USUAL_MARGIN: u32 = 100;
const RUNG_GAMES: u32 = 400;
const RUNG_MARGIN: u32 = 50;
/// At ten seconds a move this is under 50 requests a minute, which is what a new account is commonly allowed.
const MODEL_CONCURRENCY: u32 = 8;

/// This JSON is stored, so a released name never changes. [`NewMatch`] explains the fields.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunConfig {
    pub players: Both<PlayerSpec>,
    pub games: u32,
    pub seed: u64,
    pub concurrency: u32,
    pub limit: Limits,
    pub clock: Option<ClockRequest>,
    #[serde(default)]
    pub time_margin_ms: u64,
    pub max_plies: usize,
    pub deadline: u64,
    pub tries: u32,
    pub hints: u32,
    pub win_score: Option<i32>,
    pub draw_score: Option<i32>,
    pub sprt: Option<SprtTerms>,
    /// Of a rating.
    pub margin: Option<u32>,
    /// The digest of a file's openings, which take the place of `openings`.
    pub book: Option<String>,
    #[serde(default = "before_format_8")]
    pub openings: BuiltInBook,
    #[serde(default)]
    pub variant: Variant,
    pub position: Option<u16>,
    pub shard: Shard,
    pub budget: Option<Budget>,
    /// A chat model plays, and `deadline` was asked for.
    #[serde(default)]
    pub models_have_deadline: bool,
    /// An agent plays, and without its aids.
    #[serde(default)]
    pub unaided: bool,
    /// It is the rating of this rung under another Stockfish, which another rating waits for.
    pub measures: Option<Rung>,
    /// In a tournament. `concurrency` and `budget` are then those of all its pairings together.
    pub pairing: Option<TournamentPairing>,
    /// They take B's place, and `games` counts them.
    pub puzzles: Option<PuzzleSet>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TournamentPairing {
    /// From 0.
    pub number: u32,
    /// Among the tournament's players, from 1.
    pub places: Both<usize>,
    /// They differ from those of all its other players.
    pub names: Both<String>,
    pub gauntlet: bool,
}

/// Small enough for any JSON reader to hold exactly.
fn random_seed() -> u64 {
    rand::random::<u64>() >> 11
}

fn before_format_8() -> BuiltInBook {
    BuiltInBook::Generated
}

impl RunConfig {
    /// The ladder is measured with it.
    pub const USUAL_MAX_PLIES: usize = 300;

    /// One for each of the run's pairings.
    pub fn of(run: NewRun, registry: &Registry, origin: Origin) -> Result<Vec<Self>, ApiError> {
        let mut fields = run.terms.fields();
        for (place, spec) in run.players.iter().enumerate() {
            fields.insert(run.kind.player_field(place).into(), spec.to_string().into());
        }
        fields.insert("players".into(), run.players.iter().map(ToString::to_string).collect());
        fields.insert("text".into(), run.puzzle_text.into());
        Ok(match run.kind {
            RunKind::Match => vec![Self::of_match(read(fields)?.request, registry, origin)?],
            RunKind::Rating => vec![Self::of_rating(read(fields)?.request, registry, origin)?],
            RunKind::Puzzles => vec![Self::of_puzzles(read(fields)?.request, registry, origin)?],
            RunKind::Tournament => crate::pairings(read(fields)?.request, registry, origin)?,
        })
    }

    pub fn of_match(request: NewMatch, players: &Registry, origin: Origin) -> Result<Self, ApiError> {
        let (a, b) = (resolve("a", &request.a, players, origin)?, resolve("b", &request.b, players, origin)?);
        Self::settle(NewMatch { a, b, ..request }, players)
    }

    pub fn of_rating(request: NewRating, players: &Registry, origin: Origin) -> Result<Self, ApiError> {
        let NewRating {
            player,
            games,
            margin,
            seed,
            book,
            variant,
            deadline,
            tries,
            aids,
            concurrency,
            budget,
        } = request;
        let between = NewMatch::between(
            resolve("player", &player, players, origin)?,
            PlayerSpec::new(LADDER, "", Vec::new()),
        );
        let margin = margin.or(games.is_none().then_some(USUAL_MARGIN));
        // A pair at a time needs the fewest games, since each pair's rung then depends on all before it.
        let is_quick = !is_agent(&between.a) && !players.cost(&between.a).is_chat_model();
        let (games, concurrency) = (games.or(Some(RATING_GAMES)), concurrency.or(is_quick.then_some(2)));
        Ok(Self {
            margin,
            ..Self::settle(
                NewMatch {
                    games,
                    seed,
                    book,
                    variant,
                    concurrency,
                    deadline,
                    tries,
                    aids,
                    budget,
                    ..between
                },
                players,
            )?
        })
    }

    /// A request can be sent again, so an entry of its text that cannot be played refuses it.
    pub fn of_puzzles(request: NewPuzzles, players: &Registry, origin: Origin) -> Result<Self, ApiError> {
        let (seed, mut fault) = (request.seed.unwrap_or_else(random_seed), None);
        let read = |text: &str| {
            puzzles::read(text.trim_start_matches('\u{feff}').as_bytes(), request.count, seed, |first| {
                _ = fault.get_or_insert(first)
            })
        };
        let given = request.text.as_deref().filter(|text| !text.trim().is_empty()).map(read).transpose();
        let given = given.map_err(|error| error.to_string());
        let given = fault.map_or(given, Err).map_err(|fault| ApiError::field("text", fault))?;
        Self::of_read_puzzles(NewPuzzles { seed: Some(seed), ..request }, given, players, origin)
    }

    /// Without any that are `given`, they are fresh.
    pub fn of_read_puzzles(
        request: NewPuzzles,
        given: Option<Vec<Puzzle>>,
        players: &Registry,
        origin: Origin,
    ) -> Result<Self, ApiError> {
        let NewPuzzles { player, count, seed, limit, deadline, tries, aids, concurrency, budget, text: _ } =
            request;
        let between = NewMatch::between(
            resolve("player", &player, players, origin)?,
            PlayerSpec::new(SeatKind::PUZZLES.as_str(), "", Vec::new()),
        );
        let count = given.as_ref().map_or(count.unwrap_or(NewPuzzles::USUAL), |given| given.len() as u32);
        let (games, book) = (Some(count.next_multiple_of(2)), Some(BuiltInBook::Start));
        let config = Self::settle(
            NewMatch { games, seed, book, limit, concurrency, deadline, tries, aids, budget, ..between },
            players,
        )?;
        Ok(Self {
            games: count,
            puzzles: Some(given.map_or(PuzzleSet::Fresh, |given| PuzzleSet::Given(given.into()))),
            ..config
        })
    }

    pub(crate) fn of_rung(rung: Rung, players: &Registry) -> Result<Self, ApiError> {
        let between = NewMatch::between(rung.spec(), PlayerSpec::new(LADDER, "", Vec::new()));
        let (games, seed, book) = (Some(RUNG_GAMES), Some(rung.get().into()), Some(BuiltInBook::Generated));
        let config = Self::settle(NewMatch { games, seed, book, ..between }, players)?;
        Ok(Self { margin: Some(RUNG_MARGIN), measures: Some(rung), ..config })
    }

    pub(crate) fn settle(request: NewMatch, registry: &Registry) -> Result<Self, ApiError> {
        let games = request.games.unwrap_or(if request.sprt.is_some() { SPRT_GAMES } else { USUAL_GAMES });
        if games % 2 == 1 {
            let fault = format!(
                "each opening is played with both colours, so ask for {} or {}",
                games - 1,
                games + 1
            );
            return Err(ApiError::field("games", fault));
        }
        let players = Both { a: request.a, b: request.b };
        for player in players.iter() {
            registry.limited(player, request.limit).map_err(|fault| ApiError::field("nodes", fault))?;
            if request.budget.is_some() && registry.cost(player) == (Cost::ChatModel { may_be_priced: false })
            {
                let advice =
                    "add ,price_in=DOLLARS,price_out=DOLLARS to the player, each for a million tokens";
                return Err(ApiError::field(
                    "budget",
                    format!("the service of {} reports no cost; {advice}", players::label(player)),
                ));
            }
            if request.win_score.or(request.draw_score).is_some() && !registry.gives_scores(player) {
                let fault =
                    format!("both players must give scores, and {} gives none", players::label(player));
                return Err(ApiError::field(
                    if request.win_score.is_some() { "win_score" } else { "draw_score" },
                    fault,
                ));
            }
        }
        let has_chat_model = players.iter().any(|player| registry.cost(player).is_chat_model());
        request.clock.map(ClockRequest::time_control).transpose()?;
        Ok(Self {
            games,
            seed: request.seed.unwrap_or_else(random_seed),
            concurrency: request.concurrency.unwrap_or(usual_concurrency(&players, registry)).min(games),
            limit: request.limit,
            clock: request.clock,
            max_plies: request.max_plies.unwrap_or(Self::USUAL_MAX_PLIES),
            deadline: request.deadline.unwrap_or(120),
            tries: request.tries.unwrap_or(Pairing::USUAL_TRIES),
            hints: request.hints.unwrap_or(0),
            win_score: request.win_score,
            draw_score: request.draw_score,
            sprt: request.sprt.map(SprtTerms::checked).transpose()?,
            margin: None,
            budget: request.budget,
            unaided: request.aids == Some(false) && players.iter().any(is_agent),
            models_have_deadline: has_chat_model && request.deadline.is_some(),
            book: None,
            measures: None,
            pairing: None,
            puzzles: None,
            openings: request.book.unwrap_or(if request.position.is_some() {
                BuiltInBook::Generated
            } else {
                BuiltInBook::Named
            }),
            variant: chosen_variant(request.variant, request.position)?,
            position: request.position,
            time_margin_ms: request.time_margin_ms.unwrap_or(0),
            shard: Shard::WHOLE,
            players,
        })
    }

    pub fn is_rating(&self) -> bool {
        self.players.b.kind() == LADDER
    }

    pub fn is_agent(&self, entrant: Entrant) -> bool {
        is_agent(&self.players[entrant])
    }

    pub fn has_agent(&self) -> bool {
        self.players.iter().any(is_agent)
    }

    pub(crate) fn clock_of(&self, entrant: Entrant) -> Option<ClockRequest> {
        ClockRequest::of(&self.players[entrant]).ok().flatten().or(self.clock)
    }

    pub(crate) fn timing(&self, round: Round) -> Result<Timing, ApiError> {
        let control =
            |color| self.clock_of(Entrant::playing(color, round)).map(ClockRequest::time_control).transpose();
        let controls = ByColor { white: control(Color::White)?, black: control(Color::Black)? };
        Ok(Timing { controls, margin: Duration::from_millis(self.time_margin_ms) })
    }

    /// `rung` is where the ladder stands.
    pub(crate) fn player(&self, entrant: Entrant, rung: Rung) -> PlayerSpec {
        if entrant == Entrant::B && self.is_rating() { rung.spec() } else { self.players[entrant].clone() }
    }

    /// They fit a seat's name, and always differ.
    pub fn names(&self) -> Both<String> {
        if let Some(pairing) = &self.pairing {
            return pairing.names.clone();
        }
        let cut = |text: &str| Name::new(text).as_deref().unwrap_or_default().to_owned();
        let labels = Both::new_with(|entrant| cut(&players::label(&self.players[entrant])));
        if labels.a != labels.b {
            return labels;
        }
        let stem: String = labels.a.chars().take(Name::LIMIT - 4).collect();
        Both::new_with(|entrant| cut(&format!("{stem} ({entrant:?})")))
    }

    pub fn schedule(&self) -> impl Iterator<Item = Round> + use<> {
        // Each pairing begins with another shard, so that short ones are shared out too.
        let (shard, offset) = (self.shard, self.pairing.as_ref().map_or(0, |pairing| pairing.number));
        let puzzles = self.puzzles.clone();
        // A puzzle is half of a pair: the half in which A has the solver's colour.
        let round = move |number| match &puzzles {
            Some(set) => Round { pair: number, is_return: set.solver(number).is_black() },
            None => Round::numbered(number),
        };
        (1..=self.games).map(round).filter(move |round| (round.pair + offset) % shard.count == shard.index)
    }

    /// What its key is called, for each that there is.
    pub(crate) fn key_name(&self, holder: Holder) -> Option<String> {
        match (holder.entrant(), &self.pairing) {
            (Some(entrant), _) if !self.is_agent(entrant) => None,
            (Some(entrant), Some(pairing)) => Some(pairing.places[entrant].to_string()),
            _ => Some(holder.to_string()),
        }
    }

    pub(crate) fn adjudication(&self) -> Adjudication {
        Adjudication { win_score: self.win_score, draw_score: self.draw_score }
    }
}

pub(crate) fn usual_concurrency(players: &Both<PlayerSpec>, registry: &Registry) -> u32 {
    if players.iter().any(is_agent) {
        1
    } else if players.iter().any(|player| registry.cost(player).is_chat_model()) {
        MODEL_CONCURRENCY
    } else {
        std::thread::available_parallelism().map_or(1, usize::from).min(32) as u32
    }
}

fn is_agent(spec: &PlayerSpec) -> bool {
    spec.kind() == Occupant::AGENT
}

pub(crate) fn resolve(
    field: &str,
    spec: &PlayerSpec,
    players: &Registry,
    origin: Origin,
) -> Result<PlayerSpec, ApiError> {
    if spec.kind() == LADDER {
        return Err(ApiError::field(
            field,
            "the ladder is no player; name a rung, as sparring:3, or ask for a rating",
        ));
    }
    players.resolve(spec, origin).map_err(|fault| ApiError::field(field, fault))
}
