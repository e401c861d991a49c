//! One caller at one table: what they may do there, and how each action runs.

use std::sync::Arc;

use app::{
    game::{
        Adjustment, Command, Door, DrawAction, Game, Guard, Hint, Ply, Refusal, Setup,
        notation::{MoveError, read_move},
    },
    wire::{
        Advice, ApiError, Detail, DrawRequest, ErrorCode, HintRequest, MoveRequest, Role, Sight, Snapshot,
        State, StrategyRequest,
    },
};
use shakmaty::Color;

use crate::{
    machine::{Machines, Purpose, Question},
    now,
    table::{Committed, Table},
};

pub struct Visit {
    pub table: Arc<Table>,
    machines: Arc<Machines>,
    private: bool,
    role: Option<Role>,
}

pub struct Played {
    pub snapshot: Arc<Snapshot>,
    /// The number of the caller's move; `None` if a trainee forfeited instead.
    pub ply: Option<usize>,
    /// The move was in the log already.
    pub repeated: bool,
}

impl Visit {
    /// An open game pays no heed to a token.
    pub(super) fn new(
        table: Arc<Table>,
        machines: Arc<Machines>,
        token: Option<&str>,
    ) -> Result<Self, ApiError> {
        let private = table.snapshot().game.setup().private;
        let unknown = || ErrorCode::WrongToken.saying("this token is not one of this game's");
        let role = token
            .filter(|_| private)
            .map(|token| table.keys.borrow().role_of(token).ok_or_else(unknown))
            .transpose()?;
        Ok(Self { table, machines, private, role })
    }

    pub fn sight(&self) -> Sight {
        Sight { role: self.role, now: now() }
    }

    pub fn state(&self, snapshot: &Snapshot, detail: Detail) -> State {
        State::of(snapshot, detail, self.sight())
    }

    pub fn require(&self, needed: Role) -> Result<(), ApiError> {
        match self.role {
            _ if !self.private => Ok(()),
            Some(held) if held == needed => Ok(()),
            _ if needed == Role::Owner && self.table.snapshot().game.setup().pairing.is_some() => {
                Err(ErrorCode::MatchRules.saying("a game of a match has no owner; play on, or resign"))
            }
            Some(held) => {
                Err(ErrorCode::WrongToken
                    .saying(format!("this takes the {needed} token, not the {held} token")))
            }
            None => Err(ErrorCode::TokenRequired.saying(format!(
                "this game is private: send the {needed} token as \"Authorization: Bearer TOKEN\""
            ))),
        }
    }

    /// Checks the token for the side that `guard` speaks of, and pins the guard to that side, so that a change
    /// of turn in between cannot lend the token to the other.
    fn require_turn(&self, guard: Guard, role: impl Fn(Color) -> Role) -> Result<Guard, ApiError> {
        let game = &self.table.snapshot().game;
        let color = guard.color.or(guard.ply.map(|ply| game.log().color_of(ply))).unwrap_or(game.turn());
        self.require(role(color))?;
        Ok(if self.private { Guard { color: Some(color), ..guard } } else { guard })
    }

    /// A centaur's person may end the game or bargain over it, just as its agent may.
    fn require_side(&self, color: Color) -> Result<(), ApiError> {
        if self.role == Some(Role::person(color)) { Ok(()) } else { self.require(Role::seat(color)) }
    }

    /// Runs a side's resignation or undo, or one of the owner's commands.
    pub async fn order(&self, command: Command) -> Result<Arc<Snapshot>, ApiError> {
        match command {
            Command::Resign(color) | Command::Undo(color) => self.require_side(color)?,
            _ => self.require(Role::Owner)?,
        }
        Ok(self.table.run(vec![command]).await?.snapshot)
    }

    pub async fn play(&self, request: MoveRequest, door: Door) -> Result<Played, ApiError> {
        let seats = self.table.snapshot().game.seats().clone();
        // A centaur's person holds a token of their own, and with it plays as at the board.
        let is_person = self.role.is_some_and(|role| role.color().map(Role::person) == Some(role));
        let door = if is_person { Door::Board } else { door };
        let mover = |color| {
            if door == Door::Board { Role::mover(color, seats[color].kind) } else { Role::seat(color) }
        };
        let guard = self.require_turn(request.guard(), mover)?;
        let command = Command::Play { notes: request.notes(), text: request.text.clone(), guard, door };
        let Committed { snapshot, changed } = self.table.run(vec![command]).await?;
        if changed && snapshot.game.has_stumbled() {
            read_move(snapshot.game.position(), &request.text)
                .map_err(|error| lost_try(error, &snapshot.game))?;
        }
        let ply = if changed {
            snapshot.game.lapses().is_empty().then(|| snapshot.game.log().len())
        } else {
            guard.ply
        };
        Ok(Played { snapshot, ply, repeated: !changed })
    }

    /// Waits until the machine that is on move in `from` has moved, or will not.
    pub async fn await_machine(&self, from: Arc<Snapshot>) -> Arc<Snapshot> {
        if from.game.machine_to_move().is_none() {
            return from;
        }
        let settled = |now: &Snapshot| {
            now.game.position_changes() != from.game.position_changes()
                || now.game.machine_to_move().is_none()
                || now.engine_error.is_some()
        };
        self.table.until(settled).await
    }

    /// A new game, once a machine that opens against a person or an agent has moved.
    pub async fn await_opening(&self) -> Arc<Snapshot> {
        let snapshot = self.table.snapshot();
        if snapshot.game.is_between_machines() { snapshot } else { self.await_machine(snapshot).await }
    }

    pub async fn suggest(&self, request: MoveRequest) -> Result<Arc<Snapshot>, ApiError> {
        let guard = self.require_turn(request.guard(), Role::seat)?;
        let command = Command::Suggest { notes: request.notes(), text: request.text, guard };
        Ok(self.table.run(vec![command]).await?.snapshot)
    }

    /// The hint is charged only once it has been found, and only if its position still stands.
    pub async fn hint(&self, request: HintRequest) -> Result<(Advice, Arc<Snapshot>), ApiError> {
        let guard = self.require_turn(request.guard(), Role::seat)?;
        let hint = request.hint()?;
        let (engine, level) = hint.adviser();
        let mut asked = self.table.snapshot();
        let guard = Guard { ply: guard.ply.or(Some(asked.game.log().len() + 1)), ..guard };
        let spend = Command::SpendHint { hint, guard };
        let finding = loop {
            asked.game.decide(spend.clone(), now())?;
            let turn = asked.game.position_changes();
            let question = Question::new(&asked.id, &asked.game, engine, level, Purpose::Advice);
            tokio::select! {
                finding = self.machines.engines.ask(question) => break finding,
                moved_on = self.table.until(|now| now.game.position_changes() != turn || now.game.is_over()) => {
                    asked = moved_on;
                }
            }
        };
        let answer = finding.and_then(|found| {
            Ok((found.best, (hint == Hint::Eval).then(|| found.reading(engine)).transpose()?))
        });
        if answer.is_err() {
            self.table.run(vec![Command::WaiveHint { guard }]).await?;
        }
        let (best, score) = answer?;
        let snapshot = self.table.run(vec![spend]).await?.snapshot;
        Ok((Advice::new(&snapshot.game, hint, best, score), snapshot))
    }

    /// An offer to a machine is stored together with its answer, which is also returned.
    pub async fn draw(&self, request: DrawRequest) -> Result<(Option<DrawAction>, Arc<Snapshot>), ApiError> {
        let color = request.player.color();
        self.require_side(color)?;
        let command = Command::Draw(color, request.action);
        let Snapshot { id, game, .. } = &*self.table.snapshot();
        let is_new_offer = request.action == DrawAction::Offer && game.draw_offer() != Some(!color);
        let (mut commands, mut answer) = (vec![command.clone()], None);
        if is_new_offer && game.seats()[!color].kind.is_machine() {
            game.decide(command, now())?;
            let (accepts, verdict) = self.machines.weigh_draw(id, game, !color).await?;
            answer = Some(if accepts { DrawAction::Accept } else { DrawAction::Decline });
            commands.extend(verdict.map(|verdict| Command::WeighDraw(!color, verdict)));
            commands.extend(answer.map(|answer| Command::Draw(!color, answer)));
        }
        Ok((answer, self.table.run(commands).await?.snapshot))
    }

    /// The same game again, with the colours swapped. Any of a private game's tokens may ask for it.
    pub fn rematch(&self) -> Result<Setup, ApiError> {
        let game = &self.table.snapshot().game;
        if game.setup().pairing.is_some() {
            return Err(ErrorCode::MatchRules.saying("a game of a match has no rematch"));
        }
        self.require(self.role.unwrap_or(Role::Owner))?;
        if !game.is_over() {
            return Err(ErrorCode::GameInProgress.saying("a rematch has to wait for the end of the game"));
        }
        Ok(Setup { seats: game.seats().clone().into_swapped(), seed: None, ..game.setup().clone() })
    }

    /// With no side named, every Jev seat is meant.
    pub async fn set_strategy(&self, request: StrategyRequest) -> Result<Arc<Snapshot>, ApiError> {
        self.require(Role::Owner)?;
        let seats = self.table.snapshot().game.seats().clone();
        let lacks_jev = seats.iter().all(|seat| seat.jev().is_none());
        let is_meant = |&color: &Color| {
            request.color.map_or(lacks_jev || seats[color].jev().is_some(), |side| side.color() == color)
        };
        let adjust = |color| Command::Adjust(color, Adjustment::Strategy(request.amendment().into()));
        Ok(self
            .table
            .run([Color::White, Color::Black].into_iter().filter(is_meant).map(adjust).collect())
            .await?
            .snapshot)
    }

    pub(super) fn check_adjustment(&self, color: Color, adjustment: &Adjustment) -> Result<(), ApiError> {
        self.require(if matches!(adjustment, Adjustment::Name(_)) {
            Role::seat(color)
        } else {
            Role::Owner
        })?;
        let game = &self.table.snapshot().game;
        match adjustment {
            Adjustment::Engine(engine)
                if !game.is_over() && game.seats()[color].playing_engine().is_some() =>
            {
                self.machines.engines.locate(*engine).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// In a match a bad move is refused as ever, and also counted.
fn lost_try(error: MoveError, game: &Game) -> ApiError {
    let ApiError { error, code } = Refusal::from(error).into();
    match game.tries_left() {
        Some(left @ 1..) => code.saying(format!("{error}; tries left for this move: {left}")),
        _ => code.saying(format!("{error}; that was the last try, so this game is lost")),
    }
}

/// Ply `number`, if a machine played it.
pub fn machine_move(snapshot: &Snapshot, number: usize) -> Option<&Ply> {
    snapshot.game.log().get(number).filter(|ply| ply.by.is_machine())
}
