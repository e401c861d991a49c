//! Playing one game of a run at an ordinary table.

use std::{sync::Arc, time::Duration};

use game::{
    Command, Entrant, Game, GameId, Limit, Name, Occupant, Pairing, PerHint, PlayerSpec, Seat, SeatKind,
    Setup, Timing, pgn::Imported,
};
use games::{Custody, Refereeing, Table, date};
use jev::play::seeded_rng;
use players::{Cost, Priority};
use rand::Rng;
use shakmaty::{ByColor, Color};
use store::{Change, Record, RunChange, RunGame};
use wire::{ApiError, ClockRequest, ErrorCode};

use super::{Run, entry_of};
use crate::{
    Lab, Outcome,
    format::{Fixture, Opponent, Trial},
    impact,
    openings::Openings,
    puzzles::Puzzle,
    threads::ThreadPlace,
};

pub struct Referee<'a> {
    pub run: &'a Arc<Run>,
    pub lab: &'a Lab,
    pub custody: &'a Arc<Custody>,
    pub openings: Arc<Openings>,
}

impl Referee<'_> {
    /// Plays one game to its end. Dropping the future leaves the game as it stands, and a later call takes it up.
    pub async fn play(&self, trial: Trial, slot: u32) -> Result<(GameId, Outcome), ApiError> {
        let Self { run, lab, .. } = self;
        let Fixture { pairing, round } = trial.fixture;
        let measured_rung = match trial.opponent {
            Opponent::Rung(rung) => run.measured_rung(lab, rung).await?,
            _ => None,
        };
        let puzzle = match &run.config.puzzles {
            Some(set) => Some(lab.puzzle(set, run.config.seed(), round.pair).await?),
            None => None,
        };

        let outsiders = run.agents_in(pairing);
        let _board = match outsiders.iter().any(|&player| run.config.kind_of(player).plays_at_board()) {
            // A person's game may stand for days, and must not keep others from a board.
            true => None,
            false if outsiders.is_empty() => Some(lab.machine_boards.acquire().await),
            false => Some(lab.agent_boards.acquire().await),
        };
        let place = lab.threads.place();
        let earlier = run.standing.borrow().games.get(&trial.fixture).cloned();
        let table = match earlier {
            Some(id) => self.reopen(&id).await?,
            None => self.begin(trial, slot, puzzle.clone(), &place).await?,
        };
        table.token_hashes.send_replace(run.token_hashes(trial.fixture));
        table.referee(self.refereeing(trial));
        run.standing.send_modify(|standing| drop(standing.tables.insert(trial.fixture, table.clone())));

        let last = table.until(|now| now.game.is_over() || now.is_stuck).await;
        let held_up = || {
            ErrorCode::EngineUnavailable
                .saying(last.engine_error.as_deref().unwrap_or("a game's table has stopped"))
        };
        let mut outcome =
            Outcome::of(last.game.finished().ok_or_else(held_up)?, round, trial.opponent.rung());
        outcome.measured_rung = measured_rung;
        outcome.puzzle = puzzle.map(|puzzle| puzzle.facts);
        for side in Entrant::BOTH {
            let impact = impact::measure(&lab.games.players().resources, &last.game, side.color(round)).await;
            outcome.counts[side].absorb(&impact);
        }
        Ok((last.id.clone(), outcome))
    }

    /// The player of the run who has this colour. A rung and a puzzle are none.
    fn player(&self, Trial { fixture, opponent }: Trial, color: Color) -> Option<usize> {
        match (Entrant::playing(color, fixture.round), opponent) {
            (Entrant::A, _) => Some(self.run.pairings[fixture.pairing].lineup.player),
            (Entrant::B, Opponent::Player(player)) => Some(player),
            (Entrant::B, _) => None,
        }
    }

    fn refereeing(&self, trial: Trial) -> Refereeing {
        let config = &self.run.config;
        let registry = self.lab.games.players();
        let machines = ByColor::new_with(|color| match self.player(trial, color) {
            Some(player) if config.is_outsider(player) => None,
            Some(player) => Some(config.machine(player, registry)),
            None => trial.opponent.rung().map(|rung| rung.spec()),
        });
        let entries = ByColor::new_with(|color| {
            let calls_a_model =
                machines[color].as_ref().is_some_and(|spec| registry.cost(spec) != Cost::Free);
            calls_a_model
                .then(|| entry_of(trial.fixture.pairing, Entrant::playing(color, trial.fixture.round)))
        });
        Refereeing {
            machines,
            deadline: Duration::from_secs(config.deadline()),
            models_have_deadline: config.terms.task.deadline.is_some(),
            adjudication: config.adjudication(),
            custody: self.custody.clone(),
            entries,
        }
    }

    async fn reopen(&self, id: &GameId) -> Result<Arc<Table>, ApiError> {
        let table = self.lab.games.cache.find(id).await?;
        // The last stop may still be waiting for a paid move, after which it would adjourn the game.
        table.halt(games::Halt::Pause);
        table.run(vec![Command::Reopen]).await?;
        Ok(table)
    }

    async fn begin(
        &self,
        trial: Trial,
        slot: u32,
        puzzle: Option<Puzzle>,
        place: &ThreadPlace,
    ) -> Result<Arc<Table>, ApiError> {
        let Self { run, lab, .. } = self;
        let Fixture { pairing, round } = trial.fixture;
        let id = GameId::from_random_bits(rand::random());
        let record = Record {
            id: id.clone(),
            game: Game::new(self.setup(trial, puzzle).await?, date()),
            revision: 0,
            token_hashes: run.token_hashes(trial.fixture),
            is_imported: false,
            rematch: None,
        };
        let entry = RunGame { id: id.clone(), outcome: None, slot };
        let entry = RunChange::Game(run.pairings[pairing].id.clone(), round, entry);
        lab.games.commit(vec![Change::Create(record.clone().into()), entry.into()]).await?;
        run.standing.send_modify(|standing| drop(standing.games.insert(trial.fixture, id)));
        let _on_its_thread = place.enter();
        Ok(lab.games.cache.admit(record))
    }

    async fn setup(&self, trial: Trial, puzzle: Option<Puzzle>) -> Result<Setup, ApiError> {
        let Fixture { pairing, round } = trial.fixture;
        let config = &self.run.config;
        let task = &config.terms.task;
        let (opening, solution) = match puzzle {
            Some(Puzzle { start, lead, solution, .. }) => {
                (Imported { start, moves: Vec::from_iter(lead), ..Imported::default() }, Some(solution))
            }
            None => (self.opening(round.pair).await?, None),
        };
        let control = |color| {
            let clock = self.player(trial, color).and_then(|player| config.clock_of(player));
            clock.map(ClockRequest::time_control).transpose()
        };
        let controls = ByColor { white: control(Color::White)?, black: control(Color::Black)? };
        Ok(Setup {
            start: opening.start,
            opening: opening.moves,
            solution,
            hint_limits: PerHint::new_with(|_| Limit::AtMost(task.hints())),
            timing: Timing { controls, margin: config.time_margin() },
            pace: Duration::ZERO,
            seed: Some(self.seed(trial.fixture)),
            max_plies: config.terms.game.max_plies(),
            private: true,
            pairing: Some(Pairing {
                match_id: self.run.pairings[pairing].id.to_string(),
                round,
                tries: task.tries(),
                aids: task.aids(),
            }),
            ..Setup::new(ByColor::new_with(|color| self.seat(trial, color)))
        })
    }

    fn seat(&self, trial: Trial, color: Color) -> Seat {
        let spec = match (self.player(trial, color), trial.opponent) {
            (Some(player), _) => self.run.config.seat(player),
            (None, Opponent::Rung(rung)) => rung.spec(),
            (None, _) => PlayerSpec::new(SeatKind::PUZZLES.as_str(), "", Vec::new()),
        };
        let names = self.run.names_in(trial.fixture.pairing);
        let name = Name::new(&names[Entrant::playing(color, trial.fixture.round)]);
        Seat { name, ..Seat::new(Occupant::of(spec)) }
    }

    /// The seed of one game. A stored run's games depend on the text that it is made from, so that text never changes.
    fn seed(&self, Fixture { pairing, round }: Fixture) -> u64 {
        let of_pairing =
            if self.run.format.has_standings() { format!(" of {pairing}") } else { String::new() };
        seeded_rng(&format!("game {} {round}{of_pairing}", self.run.config.seed())).random()
    }

    async fn opening(&self, pair: u32) -> Result<Imported, ApiError> {
        let openings = self.openings.clone();
        if !openings.needs_a_core() {
            return Ok(openings.of_pair(pair, &|| false).unwrap_or_default());
        }
        let priority = if self.run.config.has_outsider() { Priority::Attended } else { Priority::Lab };
        let core = self.lab.games.players().resources.core(priority).await?;
        Ok(core.run(move |is_cancelled| openings.of_pair(pair, is_cancelled)).await?)
    }
}
