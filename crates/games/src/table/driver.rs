//! Getting the moves of a game's machines, in a run as in any game.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{FutureExt, future::OptionFuture};
use game::{Command, Game, Moment, MoveReport, PlayerSpec, SeatKind};
use players::{EngineTrace, Failure, Fault, Priority, Ready, Registry, Turn};
use shakmaty::Move;
use tokio_util::task::AbortOnDropHandle;
use wire::GameId;

use super::{Refereeing, Table, Work, outcome};
use crate::{
    Custody,
    account::{Commitment, Reservation},
    date, now,
};

/// How many times a failed search is retried at once, before anyone is told.
const QUICK_RETRIES: u32 = 2;
/// After this many failures the driver counts as stuck. With the pauses between them, that is some seven seconds.
const MOST_FAILURES: u32 = 4;
const LONGEST_BACKOFF: Duration = Duration::from_secs(15);
/// The pause after a failure that someone has to mend, such as a wrong key.
const PAUSE_FOR_MENDING: Duration = Duration::from_secs(60);

pub enum DriverStep {
    /// The machine can begin, and from here on its clock runs. In a run, a paid move comes with its money.
    Ready(Ready, Option<Reservation>),
    Chosen(ChosenMove),
    CannotStart(Fault),
    Failed(Fault),
}

#[derive(Clone)]
pub struct ChosenMove {
    pub played: Move,
    pub report: MoveReport,
    pub thought: Duration,
    /// When the answer came, which is where the machine's clock stops.
    pub at: Moment,
}

/// What the machine is thinking about. When any of this changes, the thinking starts over. A new level or strategy
/// waits for the next move.
#[derive(Clone, PartialEq)]
struct Assignment {
    position_changes: u64,
    kind: String,
    pace: Duration,
}

pub struct Driver {
    id: GameId,
    players: Arc<Registry>,
    pub refereeing: Option<Refereeing>,
    /// The game is outside any run, and is not this process's to play.
    is_barred: bool,
    /// While this is held, as it is in a run, each engine keeps one process from the first move to the last.
    keeper: Option<Arc<()>>,
    assignment: Option<Assignment>,
    work: Work<DriverStep>,
    quick_retries: u32,
    /// The date at which the machine began, or will begin, to think.
    pub since: Option<Moment>,
    pub error: Option<String>,
    failures: u32,
    /// Trying again is unlikely to help. A run stops there, and any other game keeps trying.
    pub is_stuck: bool,
    commitment: Option<Arc<Commitment>>,
    /// In a run, a request to the model in the seat is in flight.
    pub awaits_a_service: bool,
    /// Outside a run, the work in hand is a move that a paid service has been asked for.
    is_buying: bool,
    /// The game is paused, so the move that is being bought waits until it goes on.
    is_on_hold: bool,
    /// The trace of the engine that is searching, which explains a loss by its own fault.
    trace: Option<EngineTrace>,
}

impl Driver {
    pub fn new(id: GameId, players: Arc<Registry>, is_barred: bool) -> Self {
        Self {
            id,
            players,
            refereeing: None,
            is_barred,
            keeper: None,
            assignment: None,
            work: None,
            quick_retries: 0,
            since: None,
            error: None,
            failures: 0,
            is_stuck: false,
            commitment: None,
            awaits_a_service: false,
            is_buying: false,
            is_on_hold: false,
            trace: None,
        }
    }

    /// Takes up the game's current turn, dropping any thought about another.
    pub fn follow(&mut self, game: &Game) {
        // A person may be away for days, for which no engine should stay in memory.
        let has_person = game.seats().iter().any(|seat| seat.kind().plays_at_board());
        let keeps_processes = self.refereeing.is_some() && !game.is_over() && !has_person;
        self.keeper = if keeps_processes { Some(self.keeper.take().unwrap_or_default()) } else { None };

        if self.keeps_purchase(game) {
            self.is_on_hold = game.machine_to_move().is_none();
            self.since = if self.is_on_hold { None } else { Some(self.since.unwrap_or_else(date)) };
            return;
        }

        // A single step is wanted at once.
        let pace =
            if game.is_between_machines() && !game.is_paused() { game.setup().pace } else { Duration::ZERO };
        let assignment = self.machine(game).map(|spec| Assignment {
            position_changes: game.position_changes(),
            kind: spec.kind().into(),
            pace,
        });
        if assignment != self.assignment {
            self.assignment = assignment;
            self.error = None;
            self.failures = 0;
            self.quick_retries = 0;
            self.is_stuck = false;
            self.prepare(game, pace);
        }
    }

    /// Whether the move that is being bought is still wanted, now or after a pause.
    fn keeps_purchase(&self, game: &Game) -> bool {
        let kind = game.seats()[game.turn()].spec().map(PlayerSpec::kind);
        let is_same_turn = self.assignment.as_ref().is_some_and(|assignment| {
            assignment.position_changes == game.position_changes() && kind == Some(&assignment.kind)
        });
        self.is_buying && is_same_turn && !game.is_over()
    }

    /// Whether a move is under way that a run pays for.
    pub fn is_paying(&self) -> bool {
        self.commitment.is_some()
    }

    pub async fn next(&mut self) -> DriverStep {
        if self.is_on_hold {
            return std::future::pending().await;
        }
        let step = outcome(&mut self.work).await;
        self.is_buying = false;
        self.awaits_a_service = false;
        step
    }

    /// Starts the search in a task of its own, so that it neither waits for the table's writes nor is charged for them.
    /// Tells whether the machine has started, which it does not once its run's budget is spent.
    pub fn start(
        &mut self,
        ready: Ready,
        money: Option<Reservation>,
        game: &Game,
        table: &Arc<Table>,
    ) -> bool {
        if let Some(money) = money {
            self.commitment = Commitment::new(money);
            if self.commitment.is_none() {
                return false;
            }
        }

        let is_heard_out = matches!(game.seats()[game.turn()].kind(), SeatKind::LLM | SeatKind::FUNCTION);
        self.awaits_a_service = self.is_paying() && is_heard_out;
        self.is_buying = self.refereeing.is_none()
            && self.machine(game).is_some_and(|spec| self.players.cost(spec).is_paid());
        self.trace.clone_from(&ready.trace);

        let meter = table.meter(game.turn(), self.commitment.clone());
        let earlier_tries: Duration = game.own_refusals().map(|(exchange, _)| exchange.took).sum();
        let began = Instant::now();
        let search = tokio::spawn(ready.choose(meter).map(move |choice| match choice {
            Ok((played, report)) => DriverStep::Chosen(ChosenMove {
                played,
                report,
                thought: earlier_tries + began.elapsed(),
                at: now(),
            }),
            Err(fault) => DriverStep::Failed(fault),
        }));
        let ended =
            |error: tokio::task::JoinError| DriverStep::Failed(Fault::Infrastructure(error.to_string()));
        self.work = Some(AbortOnDropHandle::new(search).map(move |step| step.unwrap_or_else(ended)).boxed());
        true
    }

    /// The commands for a loss: a record of what is known of the losing engine, if it has a trace, and then `loss`.
    pub fn explained(&self, loss: Command, game: &Game) -> Vec<Command> {
        match &self.trace {
            Some(trace) => vec![Command::Explain(trace.incident(game).into()), loss],
            None => vec![loss],
        }
    }

    /// Asks the machine again, after an answer that has spent a try.
    pub fn ask_again(&mut self, game: &Game) {
        self.error = None;
        self.quick_retries = 0;
        self.prepare(game, Duration::ZERO);
    }

    pub fn search_again(&mut self, fault: Fault, game: &Game) {
        match fault {
            // The service's client does its own waiting, and knows when to give up.
            Fault::Service(Failure::Passing(cause)) => {
                self.error = (self.quick_retries >= QUICK_RETRIES).then_some(cause);
            }
            Fault::Service(_) => return self.prepare_again(fault, game),
            _ if self.quick_retries >= QUICK_RETRIES => return self.prepare_again(fault, game),
            _ => tracing::warn!("game {}: {fault}; restarting it", self.id),
        }
        self.quick_retries += 1;
        self.prepare(game, Duration::ZERO);
    }

    pub fn prepare_again(&mut self, fault: Fault, game: &Game) {
        let pause = if let Fault::Service(Failure::Lasting(cause)) = fault {
            // A run reports the cause once, as it stops.
            if self.refereeing.is_none() && self.error.as_ref() != Some(&cause) {
                tracing::warn!("game {}: {cause}", self.id);
            }
            self.error = Some(cause);
            self.is_stuck = true;
            PAUSE_FOR_MENDING
        } else {
            self.show_failure(fault.to_string())
        };
        self.prepare(game, pause);
    }

    /// Offers a move that could not be saved again, after a pause. It may have been paid for, so it is not sought a
    /// second time.
    pub fn offer_again(&mut self, chosen: ChosenMove, cause: impl ToString) {
        let pause = self.show_failure(cause.to_string());
        self.work = Some(
            tokio::time::sleep(pause)
                .map(move |()| DriverStep::Chosen(ChosenMove { at: now(), ..chosen }))
                .boxed(),
        );
    }

    /// Logs and counts a failure, and gives the pause before the next try, which grows.
    fn show_failure(&mut self, cause: String) -> Duration {
        tracing::warn!("game {}: {cause}", self.id);
        self.error = Some(cause);
        self.failures += 1;
        self.is_stuck = self.failures >= MOST_FAILURES;
        Duration::from_secs(2_u64.saturating_pow(self.failures - 1)).min(LONGEST_BACKOFF)
    }

    fn machine<'a>(&'a self, game: &'a Game) -> Option<&'a PlayerSpec> {
        if self.is_barred {
            return None;
        }
        let seat = game.machine_to_move()?;
        if game.setup().pairing.is_some() {
            self.refereeing.as_ref()?.machines[game.turn()].as_ref()
        } else {
            seat.spec()
        }
    }

    fn prepare(&mut self, game: &Game, delay: Duration) {
        self.commitment = None;
        self.trace = None;
        self.is_buying = false;
        self.is_on_hold = false;
        self.awaits_a_service = false;
        let Some(spec) = self.machine(game) else {
            self.since = None;
            self.work = None;
            return;
        };

        let priority = match self.refereeing {
            _ if !game.is_between_machines() => Priority::Attended,
            Some(_) => Priority::Lab,
            None => Priority::Unattended,
        };
        let deadline = match &self.refereeing {
            Some(rules) if rules.models_have_deadline => Some(rules.deadline),
            _ => None,
        };
        let turn = Turn {
            patience: self.refereeing.as_ref().map_or(Turn::USUAL_PATIENCE, |refereeing| refereeing.deadline),
            deadline,
            keeper: self.keeper.as_ref().map(Arc::downgrade).unwrap_or_default(),
            ..Turn::new(self.id.clone(), game.clone(), now(), priority)
        };

        let player = self.players.machine(spec);
        let unused_answer = self.unused_answer(game, turn.deadline);
        let payer = self.payer(game).map(|(custody, entry)| (custody.clone(), entry));
        let step = async move {
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            if let Some(step) = unused_answer {
                return step;
            }
            let ready = async {
                let player = player?;
                let money = payer.map(|(custody, entry)| {
                    Reservation::wait_for(custody, entry, player.highest_cost_of_a_try())
                });
                let money = OptionFuture::from(money).await;
                Ok(DriverStep::Ready(player.prepare(turn).await?, money))
            };
            ready.await.unwrap_or_else(DriverStep::CannotStart)
        };
        self.since = Some(date() + delay);
        self.work = Some(step.boxed());
    }

    /// What comes of an answer that the game holds already, so that it is not bought a second time.
    fn unused_answer(&self, game: &Game, deadline: Option<Duration>) -> Option<DriverStep> {
        let (exchange, reading) = game.unused_answer()?;
        if let Some((custody, entry)) = self.payer(game)
            && !custody.account.accepts_version(entry, &exchange.model)
        {
            return None;
        }

        let thought = game.tries_for(exchange.ply).map(|asked| asked.exchange.took).sum();
        Some(match reading {
            _ if deadline.is_some_and(|deadline| thought > deadline) => {
                DriverStep::Failed(Fault::missed_deadline())
            }
            Ok(played) => {
                DriverStep::Chosen(ChosenMove { played, report: MoveReport::default(), thought, at: now() })
            }
            Err(bad_move) => DriverStep::Failed(Fault::BadAnswer(bad_move)),
        })
    }

    /// In a run, where the spending of the side to move is counted.
    fn payer(&self, game: &Game) -> Option<(&Arc<Custody>, usize)> {
        let Refereeing { custody, entries, .. } = self.refereeing.as_ref()?;
        Some((custody, entries[game.turn()]?))
    }
}
