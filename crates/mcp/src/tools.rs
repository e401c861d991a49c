//! What each tool does. Like the REST API, it is a thin adapter over the games.

use std::sync::Arc;

use game::{Adjustment, Command, Door, DrawAction, ForfeitReason, Name, SeatKind};
use games::{GameAccess, Games};
use lab::Lab;
use lab_wire::RunKind;
use rmcp::model::JsonObject;
use serde::Deserialize;
use shakmaty::Color;
use wire::{
    ApiError, Digest, DrawRequest, ErrorCode, Extent, GameRef, LogEntry, MoveRequest, NewGame, Patience,
    Role, Side, Snapshot, Tokens, TranscriptQuery,
};

use super::{
    ToolName,
    arguments::Arguments,
    matches,
    output::{ToolOutput, digest},
};

pub async fn call(lab: &Arc<Lab>, tool: ToolName, arguments: JsonObject) -> Result<String, ApiError> {
    let games = &lab.games;
    let mut arguments = Arguments::new(arguments);
    let lines = match tool {
        ToolName::StartGame => start_game(games, &mut arguments).await,
        ToolName::JoinGame => GameCall::new(games, &mut arguments).await?.join().await,
        ToolName::Look => GameCall::new(games, &mut arguments).await?.look(),
        ToolName::MakeMove => GameCall::new(games, &mut arguments).await?.make_move().await,
        ToolName::Wait => GameCall::new(games, &mut arguments).await?.wait().await,
        ToolName::SuggestMove => GameCall::new(games, &mut arguments).await?.suggest().await,
        ToolName::Hint => GameCall::new(games, &mut arguments).await?.hint().await,
        ToolName::Draw => GameCall::new(games, &mut arguments).await?.draw().await,
        ToolName::Resign => GameCall::new(games, &mut arguments).await?.resign().await,
        ToolName::Transcript => GameCall::new(games, &mut arguments).await?.transcript(),
        ToolName::Review => GameCall::new(games, &mut arguments).await?.review(lab).await,
        ToolName::StartMatch => matches::start_match(lab, &mut arguments).await,
        ToolName::StartPuzzles => matches::start(lab, RunKind::Puzzles, &mut arguments).await,
        ToolName::StartTournament => matches::start(lab, RunKind::Tournament, &mut arguments).await,
        ToolName::NextMatchGame => matches::next_game(lab, &mut arguments).await,
    };
    Ok([lines?, arguments.into_warnings()].concat().join("\n"))
}

/// The arguments that have no twin in the REST API.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    beside: bool,
    brief: bool,
    legal: bool,
    name: Option<String>,
}

async fn start_game(games: &Games, arguments: &mut Arguments) -> ToolOutput {
    let request: NewGame = arguments.read()?;
    let beside = arguments.read::<Options>()?.beside || request.private;
    let (access, tokens) = if beside {
        games.start_beside(request).await?
    } else {
        (games.start_main(request).await?, Tokens::new())
    };

    let snapshot = access.await_opening().await;
    let seats = snapshot.game.seats();
    let caller = [Color::White, Color::Black].into_iter().find(|&color| seats[color].kind().is_agent());
    let mut lines = vec![format!("new game: white={}  black={}", seats.white.kind(), seats.black.kind())];
    if beside {
        lines.push(format!("game: {}", snapshot.id));
    }
    lines.extend(tokens.iter().map(|(role, token)| format!("{role} token: {token}")));
    lines.push(digest(&access, &snapshot, caller).to_string());
    Ok(lines)
}

/// A call about a game that exists.
struct GameCall<'a> {
    games: &'a Games,
    place: GameRef,
    access: GameAccess,
    arguments: &'a mut Arguments,
}

impl<'a> GameCall<'a> {
    async fn new(games: &'a Games, arguments: &'a mut Arguments) -> Result<Self, ApiError> {
        let place = arguments.read()?;
        Ok(Self { games, access: games.access(&place).await?, place, arguments })
    }

    async fn join(self) -> ToolOutput {
        let color = self.arguments.color()?;
        let Options { name, .. } = self.arguments.read()?;

        let seats = self.access.table.snapshot().game.seats().clone();
        let own = seats[color].kind();
        let other = seats[!color].kind();
        if !own.is_agent() {
            let advice = "join the other side, or call start_game";
            return Err(ErrorCode::WrongSeat
                .saying(format!("{color} is of type {own}, which no agent plays; {advice}")));
        }
        self.access.require(Role::seat(color))?;
        if let Some(name) = name {
            self.games.adjust(&self.place, vec![(color, Adjustment::Name(Name::new(&name)))]).await?;
        }

        let duty = match own {
            SeatKind::ApiTrainee => {
                "; before each move call hint while you have any, and send both reasonings"
            }
            SeatKind::Centaur => "; you call suggest_move, and a person makes the move",
            _ => "",
        };
        let position = digest(&self.access, &self.access.table.snapshot(), Some(color)).to_string();
        Ok(vec![format!("joined as {color} ({own}); opponent is {other}{duty}"), position])
    }

    fn look(self) -> ToolOutput {
        #[derive(Deserialize)]
        struct ReaderSide {
            color: Option<Side>,
        }
        let extent = match self.arguments.read()? {
            Options { legal: true, .. } => Extent::Whole,
            Options { brief: true, .. } => Extent::Brief,
            _ => Extent::Usual,
        };
        let audience = self.access.audience();
        let stated = self.arguments.read::<ReaderSide>()?.color.map(Side::color);
        let reader = stated.or(audience.role.and_then(Role::color));
        Ok(vec![Digest::new(&self.access.table.snapshot(), audience, reader, extent).to_string()])
    }

    async fn make_move(self) -> ToolOutput {
        let color = self.arguments.color()?;
        let patience = self.arguments.read()?;
        let request: MoveRequest = self.arguments.read()?;
        self.access.require(Role::seat(color))?;
        spare_trainee(&self.access.table.snapshot(), color, &request)?;

        let played = self.access.play(request, Door::Api).await?;
        let entry = played.ply.and_then(|ply| played.snapshot.game.log().get(ply)).map(LogEntry::from);
        let receipt = entry.map(|entry| format!("played: {} ({}), ply {}", entry.san, entry.uci, entry.ply));
        Ok(receipt.into_iter().chain([self.next_turn(color, patience).await?]).collect())
    }

    async fn suggest(self) -> ToolOutput {
        let color = self.arguments.color()?;
        let patience = self.arguments.read()?;
        self.access.suggest(self.arguments.read()?).await?;
        Ok(vec![self.next_turn(color, patience).await?])
    }

    async fn wait(self) -> ToolOutput {
        let color = self.arguments.color()?;
        let patience = self.arguments.read()?;
        Ok(vec![self.next_turn(color, patience).await?])
    }

    async fn next_turn(&self, color: Color, patience: Patience) -> Result<String, ApiError> {
        let snapshot = self.games.await_turn(&self.access, color, patience).await?;
        if snapshot.game.calls_on(color) {
            return Ok(digest(&self.access, &snapshot, Some(color)).to_string());
        }
        Ok(format!("{}\nNothing to do yet: call wait.", self.brief(&snapshot, color)))
    }

    async fn hint(self) -> ToolOutput {
        self.arguments.color()?;
        Ok(vec![self.access.hint(self.arguments.read()?).await?.0.to_string()])
    }

    async fn draw(self) -> ToolOutput {
        #[derive(Deserialize)]
        struct Bargain {
            action: DrawAction,
        }
        let color = self.arguments.color()?;
        let Bargain { action } = self.arguments.read()?;
        let (answer, snapshot) = self.access.draw(DrawRequest { player: color.into(), action }).await?;
        let answer = answer.map(|answer| format!("{} answers: {answer}", !color));
        Ok(answer.into_iter().chain([self.brief(&snapshot, color)]).collect())
    }

    async fn resign(self) -> ToolOutput {
        let color = self.arguments.color()?;
        let snapshot = self.access.order(Command::Resign(color)).await?;
        Ok(vec![digest(&self.access, &snapshot, None).status()])
    }

    fn transcript(self) -> ToolOutput {
        Ok(vec![self.arguments.read::<TranscriptQuery>()?.answer(&self.access.table.snapshot().game, None)?])
    }

    async fn review(self, lab: &Arc<Lab>) -> ToolOutput {
        Ok(lab.await_review(self.access.table.snapshot()).await?.lines())
    }

    fn brief(&self, snapshot: &Arc<Snapshot>, color: Color) -> String {
        Digest::new(snapshot, self.access.audience(), Some(color), Extent::Brief).to_string()
    }
}

/// Holds back a move that would forfeit, as the skill's script does.
fn spare_trainee(
    Snapshot { game, .. }: &Snapshot,
    color: Color,
    request: &MoveRequest,
) -> Result<(), ApiError> {
    let is_next =
        game.turn() == color && request.ply.is_none_or(|ply| ply == game.log().len() + 1) && !game.is_over();
    let refusal = |code: ErrorCode, duty| {
        Err(code.saying(format!("this move would forfeit, so it was not played; {duty}")))
    };
    match game.skipped_duties(&request.notes()).next() {
        Some(ForfeitReason::NoHint) if is_next => refusal(ErrorCode::HintRequired, "call hint first"),
        Some(_) if is_next => {
            refusal(ErrorCode::ReasoningRequired, "send tactical_reasoning and strategic_reasoning")
        }
        _ => Ok(()),
    }
}
