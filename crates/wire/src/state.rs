//! A game's state as API callers see it.

use game::{ForfeitReason, Game, Moment, Opening, Seat, SeatKind, Setup, Status, Variant, uci, write_fen};
use jev::DrawVerdict;
use serde::{Deserialize, Serialize};
use shakmaty::{Board, ByColor, Chess, File, Piece, Position, Rank, Square};
use utoipa::ToSchema;

use super::{
    Audience, ClockRequest, GameId, JevSeat, Ledger, LogEntry, Rematch, Role, Roster, Side, Sides, Snapshot,
    Suggestion, SuggestionFate,
    budgets::{Budgets, Remaining},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only what may have changed since the last move.
    Lean,
    /// The lean state, and who is playing.
    Full,
    /// The full state, the board grid and the hint accounts.
    Verbose,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct State {
    #[serde(flatten)]
    fixed: Option<Fixed>,
    #[serde(flatten)]
    progress: Progress,
    phone_a_friend: Budgets,
    #[serde(skip_serializing_if = "Option::is_none")]
    rematch: Option<Rematch>,
    /// The opening's name, with `verbose`, once the game has reached a position that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<Opening>,
    /// The board as a grid, rank 8 first.
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Vec<Vec<Option<Cell>>>>,
}

/// Who plays, and on what terms.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fixed {
    pub started: bool,
    pub id: GameId,
    #[serde(flatten)]
    pub roster: Roster,
    /// The variant, left out for standard chess. In Chess960 castling is written as king takes rook.
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    pub variant: Variant,
    /// Where the log begins, unless that is the usual position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_fen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_control: Option<ClockRequest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    #[serde(default, skip_serializing_if = "Sides::is_empty")]
    pub jev: Sides<Option<JevSeat>>,
    /// The id of the match that the game belongs to.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<String>,
}

/// The part of a game's state that moves change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Progress {
    pub status: Status,
    pub game_over: bool,
    pub winner: Option<Side>,
    pub turn: Side,
    pub in_check: bool,
    pub fen: String,
    pub board_ascii: String,
    pub fullmove_number: u32,
    pub halfmove_clock: u32,
    pub last_move: Option<LogEntry>,
    pub pending_suggestion: Sides<Option<Suggestion>>,
    /// What became of the suggestion for each centaur's last move.
    #[serde(default, skip_serializing_if = "Sides::is_empty")]
    pub last_suggestion: Sides<Option<SuggestionFate>>,
    /// The trainee on move forfeits if it moves before asking for a hint.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hint_owed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<ClockState>,
    /// Why a model, or the loser of a match game, forfeited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<ForfeitReason>,
    /// The last line, the exit status and the last of the stderr of an engine that lost by its own fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incident: Option<String>,
    /// A puzzle's solution, once the puzzle is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<ShownSolution>,
    /// False where a match withholds the analysis and the legal moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aids: Option<bool>,
    /// The side whose offer stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw_offer: Option<Side>,
    /// Jev's grounds for its answer to the last offer, until the side that offered moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw_answer: Option<DrawAnswer>,
    /// The side that asks to take a move back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo_request: Option<Side>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// Why the engine on move has not moved. The server keeps trying.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine_error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ShownSolution {
    /// The solution's moves, as `19... Rxe3 20. fxe3 Qxa1+`.
    pub text: String,
    /// The move that was to be played where the solver went wrong, in UCI.
    pub missed: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DrawAnswer {
    pub by: Side,
    pub verdict: DrawVerdict,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClockState {
    /// The time left. Null only where just the other player was given a clock.
    pub white_ms: Option<u64>,
    pub black_ms: Option<u64>,
    /// Whether the time of the side to move is running.
    pub running: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Cell {
    code: String,
    color: Side,
    #[serde(rename = "type")]
    role: char,
}

impl State {
    pub fn of(snapshot: &Snapshot, detail: Detail, audience: Audience) -> Self {
        let game = &snapshot.game;
        let verbose = detail == Detail::Verbose;
        Self {
            fixed: (detail != Detail::Lean).then(|| Fixed::of(snapshot)),
            progress: Progress::of(game, snapshot.engine_error.clone(), audience),
            phone_a_friend: if verbose { Budgets::Expanded(Ledger::of(game).into()) } else { compact(game) },
            rematch: snapshot.rematch.clone(),
            opening: if verbose { Opening::of(game.log()) } else { None },
            board: verbose.then(|| grid(game.position().board())),
        }
    }

    /// What `wait` reports before any game.
    pub fn not_started() -> Self {
        let now = Moment::default();
        let blank = Game::new(Setup::new(ByColor::new_with(|_| Seat::agent())), now);
        let progress = Progress {
            status: Status::NotStarted,
            ..Progress::of(&blank, None, Audience { role: None, now, date: now })
        };
        Self {
            fixed: None,
            progress,
            phone_a_friend: compact(&blank),
            rematch: None,
            opening: None,
            board: None,
        }
    }
}

fn compact(game: &Game) -> Budgets {
    Budgets::Compact(Sides::new_with(|color| Remaining::of(game, color)))
}

impl Fixed {
    pub(super) fn of(Snapshot { id, game, .. }: &Snapshot) -> Self {
        let setup = game.setup();
        Self {
            started: true,
            id: id.clone(),
            roster: Roster::of(game.seats()),
            variant: game.variant(),
            start_fen: setup.unusual_start(),
            time_control: setup.timing.shared().map(Into::into),
            // With the seed, a match's agent could foresee a sparring partner's moves.
            seed: setup.seed.filter(|_| setup.pairing.is_none()),
            match_id: setup.pairing.as_ref().map(|pairing| pairing.match_id.clone()),
            private: setup.private,
            jev: Sides::new_with(|color| JevSeat::of(game, color)),
        }
    }
}

impl Progress {
    pub fn of(game: &Game, engine_error: Option<String>, Audience { role, now, .. }: Audience) -> Self {
        let position: &Chess = game.position();
        let may_see = |color| !game.setup().private || role.and_then(Role::color) == Some(color);
        let suggestion = |color| game.proposal().filter(|_| color == game.turn() && may_see(color));
        let is_trainees_turn = game.seats()[game.turn()].kind() == SeatKind::ApiTrainee;

        Self {
            status: game.status(),
            game_over: game.is_over(),
            winner: game.winner().map(Side::from),
            turn: game.turn().into(),
            in_check: position.is_check(),
            fen: write_fen(position),
            board_ascii: board_ascii(position.board()),
            fullmove_number: position.fullmoves().get(),
            halfmove_clock: position.halfmoves(),
            last_move: game.log().last().map(LogEntry::from),
            pending_suggestion: Sides::new_with(|color| suggestion(color).map(Suggestion::from)),
            last_suggestion: Sides::new_with(|color| {
                SuggestionFate::of(game, color).filter(|_| may_see(color))
            }),
            forfeit: if is_trainees_turn { None } else { game.forfeit_reasons().first().copied() },
            hint_owed: game.owes_hint(),
            incident: game.finished().and_then(|finished| Some(finished.incident()?.to_string())),
            solution: game.finished().and_then(|finished| {
                Some(ShownSolution {
                    text: finished.solution()?,
                    missed: finished.missed_move().map(|missed| uci(position, missed)),
                })
            }),
            aids: (!game.shows_aids()).then_some(false),
            clock: game.clock().map(|clock| {
                let Sides { white, black } =
                    Sides::new_with(|color| Some(clock.left(color, now)?.as_millis() as u64));
                ClockState { white_ms: white, black_ms: black, running: clock.is_running() }
            }),
            draw_offer: game.draw_offer().map(Side::from),
            draw_answer: game
                .draw_verdict()
                .map(|(by, verdict)| DrawAnswer { by: (*by).into(), verdict: verdict.clone() }),
            undo_request: game.undo_request().map(Side::from),
            paused: game.is_paused(),
            engine_error,
        }
    }
}

fn rows(board: &Board) -> impl Iterator<Item = [Option<Piece>; 8]> {
    Rank::ALL
        .into_iter()
        .rev()
        .map(|rank| File::ALL.map(|file| board.piece_at(Square::from_coords(file, rank))))
}

/// The board as eight rows of eight letters or dots, rank 8 first.
pub fn board_ascii(board: &Board) -> String {
    let mut text = String::with_capacity(128);
    for row in rows(board) {
        text.extend(row.into_iter().flat_map(|piece| [piece.map_or('.', Piece::char), ' ']).take(15));
        text.push('\n');
    }
    text.pop();
    text
}

pub(super) fn grid(board: &Board) -> Vec<Vec<Option<Cell>>> {
    let cell = |piece: Piece| Cell {
        code: piece_code(piece),
        color: piece.color.into(),
        role: piece.role.upper_char(),
    };
    rows(board).map(|row| row.into_iter().map(|piece| piece.map(cell)).collect()).collect()
}

/// A piece's code, such as `wN` for a white knight.
pub fn piece_code(piece: Piece) -> String {
    format!("{}{}", piece.color.char(), piece.role.upper_char())
}
