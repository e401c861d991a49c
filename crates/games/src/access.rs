//! One caller at one table: what they may do there, and how each action runs.

use std::sync::{Arc, Weak};

use game::{
    Adjustment, Command, Door, DrawAction, Game, Guard, Hint, Ply, Refusal,
    notation::{MoveError, read_move},
};
use players::{DrawAnswer, Priority, Question, Registry, Turn, quick_hash};
use shakmaty::Color;
use wire::{
    Advice, ApiError, Audience, Detail, DrawRequest, ErrorCode, HintRequest, MoveRequest, Role, Snapshot,
    State, StrategyRequest,
};

use crate::{Table, date, keys, now, table::Committed};

pub struct GameAccess {
    pub table: Arc<Table>,
    players: Arc<Registry>,
    private: bool,
    pub(super) role: Option<Role>,
}

pub struct AcceptedMove {
    pub snapshot: Arc<Snapshot>,
    /// The number of the caller's move; `None` if a trainee forfeited instead.
    pub ply: Option<usize>,
    /// Whether the move was in the log already.
    pub repeated: bool,
}

impl GameAccess {
    /// Finds the caller's role from `token`. A game that is not private ignores the token.
    pub(super) fn new(
        table: Arc<Table>,
        players: Arc<Registry>,
        token: Option<&str>,
    ) -> Result<Self, ApiError> {
        let private = table.snapshot().game.setup().private;
        let unknown = || ErrorCode::WrongToken.saying("this token is not one of this game's");
        let role: Option<Role> = match token {
            Some(token) if private => {
                Some(keys::role_of(&table.token_hashes.borrow(), token).ok_or_else(unknown)?)
            }
            _ => None,
        };
        Ok(Self { table, players, private, role })
    }

    pub fn audience(&self) -> Audience {
        Audience { role: self.role, now: now(), date: date() }
    }

    pub fn state(&self, snapshot: &Snapshot, detail: Detail) -> State {
        State::of(snapshot, detail, self.audience())
    }

    /// The snapshot from which to give the analysis and the legal moves. Fails if a match withholds them.
    pub fn aided(&self) -> Result<Arc<Snapshot>, ApiError> {
        let snapshot = self.table.snapshot();
        if !snapshot.game.shows_aids() {
            return Err(ErrorCode::MatchRules.saying("this match withholds the analysis and the legal moves"));
        }
        Ok(snapshot)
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

    /// Checks that the caller may speak for `color`. A centaur's person may end the game or bargain over it, just
    /// as its agent may.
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

    pub async fn play(&self, request: MoveRequest, door: Door) -> Result<AcceptedMove, ApiError> {
        let seats = self.table.snapshot().game.seats().clone();
        // A centaur's person holds a token of their own, and with it plays as at the board.
        let is_person = self.role.is_some_and(|role| role.color().map(Role::person) == Some(role));
        let door = if is_person { Door::Board } else { door };
        let mover = |color| {
            if door == Door::Board { Role::mover(color, seats[color].kind()) } else { Role::seat(color) }
        };
        let guard = self.require_turn(request.guard(), mover)?;

        let command = Command::Play { notes: request.notes(), text: request.text.clone(), guard, door };
        let Committed { snapshot, changed } = self.table.run(vec![command]).await?;
        if changed && snapshot.game.has_spent_a_try() {
            read_move(snapshot.game.position(), &request.text)
                .map_err(|error| lost_try(error, &snapshot.game))?;
        }

        let ply = if changed {
            // A puzzle's reply is in the log already.
            let own = snapshot.game.log().after(0).rev().find(|ply| !ply.by.is_machine());
            own.filter(|_| snapshot.game.forfeit_reasons().is_empty()).map(|ply| ply.number)
        } else {
            guard.ply
        };
        Ok(AcceptedMove { snapshot, ply, repeated: !changed })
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

    /// Gives a new game's snapshot, after waiting for the move of a machine that opens against a person or an agent.
    pub async fn await_opening(&self) -> Arc<Snapshot> {
        let snapshot = self.table.snapshot();
        if snapshot.game.is_between_machines() { snapshot } else { self.await_machine(snapshot).await }
    }

    pub async fn suggest(&self, request: MoveRequest) -> Result<Arc<Snapshot>, ApiError> {
        let guard = self.require_turn(request.guard(), Role::seat)?;
        let command = Command::Suggest { notes: request.notes(), text: request.text, guard };
        Ok(self.table.run(vec![command]).await?.snapshot)
    }

    /// Asks an engine for a hint. The hint is charged only once it has been found, and only if its position still
    /// stands.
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
            let question = Question::at_level(&asked.game, engine, level);
            let purpose = quick_hash(&asked.id);
            tokio::select! {
                finding = self.players.resources.ask(question, Priority::Attended, purpose, Weak::new()) => break finding,
                moved_on = self.table.until(|now| now.game.position_changes() != turn || now.game.is_over()) => {
                    asked = moved_on;
                }
            }
        };

        let answer = finding
            .and_then(|found| Ok((found.best, (hint == Hint::Eval).then(|| found.reading()).transpose()?)));
        if answer.is_err() {
            self.table.run(vec![Command::WaiveHint { guard }]).await?;
        }
        let (best, score) = answer?;

        let snapshot = self.table.run(vec![spend]).await?.snapshot;
        Ok((Advice::new(&snapshot.game, hint, best, score), snapshot))
    }

    /// Offers, accepts or declines a draw. An offer to a machine is stored together with its answer, which is also
    /// returned.
    pub async fn draw(&self, request: DrawRequest) -> Result<(Option<DrawAction>, Arc<Snapshot>), ApiError> {
        let color = request.player.color();
        self.require_side(color)?;
        self.check_not_barred()?;
        loop {
            let Snapshot { id, game, .. } = &*self.table.snapshot();
            let command = Command::Draw(color, request.action);
            let is_new_offer = request.action == DrawAction::Offer && game.draw_offer() != Some(!color);
            let Some(machine) = game.seats()[!color].spec().filter(|_| is_new_offer) else {
                return Ok((None, self.table.run(vec![command]).await?.snapshot));
            };
            game.decide(command.clone(), now())?;

            let turn = Turn::new(id.clone(), game.clone(), now(), Priority::Attended);
            let DrawAnswer { accepts, grounds } = self
                .players
                .machine(machine)?
                .answer_draw(turn, !color, self.table.meter(!color, None))
                .await?;
            let answer = if accepts { DrawAction::Accept } else { DrawAction::Decline };

            let unchanged = Command::Check(Guard { color: None, ply: Some(game.log().len() + 1) });
            let grounds = grounds.map(|verdict| Command::WeighDraw(!color, verdict));
            let commands =
                [unchanged, command].into_iter().chain(grounds).chain([Command::Draw(!color, answer)]);
            match self.table.run(commands.collect()).await {
                // The answer was about a position that has passed.
                Err(refusal) if refusal.code == ErrorCode::StalePly => {}
                outcome => return Ok((Some(answer), outcome?.snapshot)),
            }
        }
    }

    pub(super) fn check_not_barred(&self) -> Result<(), ApiError> {
        if self.table.is_barred {
            return Err(ErrorCode::MatchRules
                .saying("this game can be watched here, but its players are not this server's"));
        }
        Ok(())
    }

    pub async fn set_strategy(&self, request: StrategyRequest) -> Result<Arc<Snapshot>, ApiError> {
        self.require(Role::Owner)?;
        let game = &self.table.snapshot().game;
        let adjustments = request.adjustments(game)?;

        // Another preset may call a service that the seat's first one did not.
        for (color, adjustment) in &adjustments {
            let mut seat = game.seats()[*color].clone();
            seat.adjust(adjustment.clone());
            if let Some(spec) = seat.spec() {
                self.players.check_spending(spec)?;
            }
        }

        let commands = adjustments.into_iter().map(|(color, adjustment)| Command::Adjust(color, adjustment));
        Ok(self.table.run(commands.collect()).await?.snapshot)
    }

    pub(super) fn check_adjustment(&self, color: Color, adjustment: &Adjustment) -> Result<(), ApiError> {
        let needed = if matches!(adjustment, Adjustment::Name(_)) { Role::seat(color) } else { Role::Owner };
        self.require(needed)?;

        let game = &self.table.snapshot().game;
        match adjustment {
            Adjustment::Engine(engine)
                if !game.is_over() && game.seats()[color].playing_engine().is_some() =>
            {
                if !engine.plays(game.variant()) {
                    return Err(ApiError::field(
                        "engine",
                        format!("{} cannot play Chess960", engine.label()),
                    ));
                }
                Ok(self.players.resources.check(*engine)?)
            }
            _ => Ok(()),
        }
    }
}

/// The error for a bad move in a match, which is refused as in any game and also costs a try.
fn lost_try(error: MoveError, game: &Game) -> ApiError {
    let bare = error.without_help();
    let ApiError { error, code } = ApiError::from(Refusal::from(error));
    let error = if game.shows_aids() { error } else { bare };
    match game.tries_left() {
        Some(left @ 1..) => code.saying(format!("{error}; tries left for this move: {left}")),
        _ => code.saying(format!("{error}; that was the last try, so this game is lost")),
    }
}

/// Ply `number`, if a machine played it.
pub fn machine_move(snapshot: &Snapshot, number: usize) -> Option<&Ply> {
    snapshot.game.log().get(number).filter(|ply| ply.by.is_machine())
}
