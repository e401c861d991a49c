//! Making a run from a request, or refusing it by name.

use game::{PlayerSpec, Rung, SeatKind};
use lab_wire::{BuiltInBook, LADDER, NewRun, RunKind, SprtTerms, Terms};
use players::{Cost, Origin, Registry, label};
use wire::{ApiError, ClockRequest, chosen_variant};

use super::{RunConfig, Shard, USUAL_DEADLINE};
use crate::{
    Book,
    puzzles::{self, Puzzle, PuzzleSet},
};

const MOST_PLAYERS: usize = 32;
const MOST_GAMES: usize = 1_000_000;
const RUNG_GAMES: u32 = 400;
const RUNG_MARGIN: u32 = 50;
/// How many games a chat model plays at once by default. At ten seconds a move this is under 50 requests a minute,
/// which is what a new account is commonly allowed.
const MODEL_CONCURRENCY: u32 = 8;

impl RunConfig {
    pub fn new(run: NewRun, registry: &Registry, origin: Origin) -> Result<Self, ApiError> {
        let NewRun { kind, players, terms, puzzle_text, .. } = run;
        check_number_of_players(kind, players.len())?;
        let resolved = |(place, spec)| resolve(kind.player_field(place), spec, registry, origin);
        let mut config = Self {
            kind,
            players: players.iter().enumerate().map(resolved).collect::<Result<_, _>>()?,
            terms,
            shard: Shard::WHOLE,
            book: None,
            puzzles: (kind == RunKind::Puzzles).then_some(PuzzleSet::Fresh),
            calibrates: false,
            known_levels: Vec::new(),
            folder: std::env::current_dir().ok().and_then(|folder| folder.to_str().map(String::from)),
        };

        config.settle_terms(registry)?;
        config.check_players(registry)?;
        config.check_extent(registry)?;

        match puzzle_text.filter(|text| !text.trim().is_empty()) {
            Some(text) => config.read_puzzles(&text).map(|given| config.with_puzzles(given)),
            None => Ok(config),
        }
    }

    /// The config for a run that rates a rung against those below it.
    pub(crate) fn calibrating(rung: Rung, registry: &Registry) -> Result<Self, ApiError> {
        let mut terms = Terms::default();
        terms.game.book = Some(BuiltInBook::Generated);
        terms.schedule.seed = Some(rung.get().into());
        terms.extent.games = Some(RUNG_GAMES);
        terms.extent.margin = Some(RUNG_MARGIN);
        terms.extent.concurrency = Some(cores());
        let run = NewRun::new(RunKind::Rating, vec![rung.spec()], terms);
        Ok(Self { calibrates: true, ..Self::new(run, registry, Origin::Operator)? })
    }

    pub fn with_book(mut self, book: &Book) -> Self {
        self.book = Some(book.digest());
        self.terms.game.book = None;
        self
    }

    pub fn with_puzzles(self, given: Vec<Puzzle>) -> Self {
        Self { puzzles: Some(PuzzleSet::Given(given.into())), ..self }
    }

    /// Checks what other code relies on, for a config that may have come from anywhere.
    pub(crate) fn check_shape(&self) -> Result<(), ApiError> {
        check_number_of_players(self.kind, self.players.len())?;
        if self.most_games() > MOST_GAMES {
            return Err(ApiError::field("games", format!("a run has at most {MOST_GAMES} games in all")));
        }
        Ok(())
    }

    /// Gives the terms the one form in which they are stored and compared.
    fn settle_terms(&mut self, registry: &Registry) -> Result<(), ApiError> {
        let Terms { mut game, mut task, mut schedule, mut extent } = self.terms.clone();
        game.variant = Some(chosen_variant(game.variant, game.position)?);
        if game.position.is_some() {
            game.book.get_or_insert(BuiltInBook::Generated);
        }

        let has_chat_model = self.players.iter().any(|player| registry.cost(player).is_chat_model());
        task.clock.map(ClockRequest::time_control).transpose()?;
        task.limit.take_if(|limit| limit.is_none());
        task.aids.take_if(|_| !self.has(SeatKind::is_agent));
        // A model has a deadline only if one is given, so for a model the usual one is no default.
        let has_slow_player = self.players.iter().any(|player| registry.cost(player).mostly_waits());
        task.deadline.take_if(|deadline| *deadline == USUAL_DEADLINE && !has_slow_player);

        // Small enough for any JSON reader to hold exactly.
        schedule.seed.get_or_insert_with(|| rand::random::<u64>() >> 11);
        extent.concurrency.get_or_insert(match self.kind {
            _ if self.has_outsider() && (self.players.len() <= 2 || !has_chat_model) => {
                self.agents_concurrency()
            }
            _ if has_chat_model => MODEL_CONCURRENCY,
            // A pair at a time needs the fewest games, since each pair's rung then depends on all before it.
            RunKind::Rating => 2,
            _ => cores(),
        });

        self.terms = Terms {
            game: game.without_defaults(),
            task: task.without_defaults(),
            schedule: schedule.without_defaults(),
            extent,
        };
        Ok(())
    }

    /// The default concurrency of a run with an outsider. An agent plays one game at a time, and two machines may meet
    /// beside it.
    fn agents_concurrency(&self) -> u32 {
        let machines = (0..self.players.len()).filter(|&player| !self.is_outsider(player)).count();
        if machines >= 2 { cores() } else { 1 }
    }

    fn check_players(&self, registry: &Registry) -> Result<(), ApiError> {
        let Terms { game, task, .. } = &self.terms;
        for player in &self.players {
            let limit = task.limit.unwrap_or_default();
            registry.check_limits(player, limit).map_err(|fault| ApiError::field("nodes", fault))?;
            if game.win_score.or(game.draw_score).is_some() && !registry.gives_scores(player) {
                let field = if game.win_score.is_some() { "win_score" } else { "draw_score" };
                let fault = format!("both players must give scores, and {} gives none", label(player));
                return Err(ApiError::field(field, fault));
            }
        }
        Ok(())
    }

    pub(super) fn check_extent(&self, registry: &Registry) -> Result<(), ApiError> {
        let extent = &self.terms.extent;
        if let Some(games) = extent.games.filter(|games| games % 2 == 1) {
            let fault = format!(
                "each opening is played with both colours, so ask for {} or {}",
                games - 1,
                games + 1
            );
            return Err(ApiError::field("games", fault));
        }
        extent.sprt.map(SprtTerms::checked).transpose()?;
        if extent.budget.is_some() {
            self.players.iter().try_for_each(|player| check_is_priced(player, registry))?;
        }
        self.check_shape()
    }

    /// Reads the puzzles in a request's text. One unplayable entry refuses the whole request, since it can be sent
    /// again.
    fn read_puzzles(&self, text: &str) -> Result<Vec<Puzzle>, ApiError> {
        let mut first_fault = None;
        let note = |fault| _ = first_fault.get_or_insert(fault);
        let bytes = text.trim_start_matches('\u{feff}').as_bytes();
        let given = puzzles::read(bytes, self.terms.extent.count, self.seed(), note);
        match first_fault {
            Some(fault) => Err(ApiError::field("text", fault)),
            None => given.map_err(|error| ApiError::field("text", error)),
        }
    }
}

fn check_is_priced(player: &PlayerSpec, registry: &Registry) -> Result<(), ApiError> {
    let advice = match registry.cost(player) {
        Cost::ChatModel { may_be_priced: false } => {
            "try `computer-chess prices update`, or add ,price_in=DOLLARS,price_out=DOLLARS to the player, each for a million tokens"
        }
        Cost::Unknown => "limit the number of games instead",
        _ => return Ok(()),
    };
    Err(ApiError::field("budget", format!("the price of {} is unknown; {advice}", label(player))))
}

fn check_number_of_players(kind: RunKind, players: usize) -> Result<(), ApiError> {
    let allowed = match kind {
        RunKind::Match => 2..=2,
        RunKind::Rating => 1..=MOST_PLAYERS,
        RunKind::Puzzles => 1..=1,
        RunKind::Tournament => 2..=MOST_PLAYERS,
    };
    if allowed.contains(&players) {
        return Ok(());
    }
    Err(ApiError::field("players", format!("a {kind} has {} to {} players", allowed.start(), allowed.end())))
}

fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, usize::from).min(32) as u32
}

fn resolve(
    field: &str,
    spec: &PlayerSpec,
    registry: &Registry,
    origin: Origin,
) -> Result<PlayerSpec, ApiError> {
    if spec.kind() == LADDER {
        return Err(ApiError::field(
            field,
            "the ladder is no player; name a rung, as sparring:3, or ask for a rating",
        ));
    }
    let spec = registry.resolve(spec, origin).map_err(|fault| ApiError::field(field, fault))?;
    // Without one, all people would share one row of the leaderboard.
    if spec.seat_kind().plays_at_board() && spec.name().is_none() {
        return Err(ApiError::field(field, format!("a {0} needs a name, as {0},name=Ada", spec.kind())));
    }
    Ok(spec)
}
