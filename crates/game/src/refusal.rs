//! Why a command changed nothing.

use shakmaty::Color;

use super::{Hint, SeatKind, Status, notation::MoveError};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the game is over ({0}); start a new one to play on")]
    GameOver(Status),
    #[error("it is {turn}'s turn, not {}'s; wait for your turn", !*turn)]
    WrongTurn { turn: Color },
    #[error("the next move is ply {next}, not ply {sent}; read the state again")]
    StalePly { next: usize, sent: usize },
    #[error("{0} is played by a machine, and it is its turn; wait for its move")]
    MachineToMove(Color),
    #[error("{0} is a centaur: send the move to /suggest, and the person at the board decides")]
    CentaurSuggests(Color),
    #[error("{0} is an {1} seat, which moves through the REST API and not on the board")]
    NotAtBoard(Color, SeatKind),
    #[error("only a centaur suggests moves, and {0}, on move, is of type {1}")]
    NotCentaur(Color, SeatKind),
    #[error("only api-user, api-trainee and centaur seats get hints, and {0}, on move, is of type {1}")]
    NoHintsForSeat(Color, SeatKind),
    #[error("no machine is due to move")]
    NoMachineToMove,
    #[error("a suggestion needs both tactical_reasoning and strategic_reasoning; send it again with both")]
    ReasoningRequired,
    #[error("{0} has no {1} hints left; phone_a_friend in the state shows what remains")]
    BudgetSpent(Color, Hint),
    #[error("{0} has no move to take back")]
    NothingToUndo(Color),
    #[error("{0} has already offered a draw; make a move before offering again")]
    DrawAlreadyOffered(Color),
    #[error("{} has no draw on offer; use the action \"offer\" to make one", !*.0)]
    NoDrawOffer(Color),
    #[error("only a game between two machines can be paused, resumed or stepped")]
    NotTwoMachines,
    #[error("a game of a match allows no undo, draw offer or change of seat; play on, or resign")]
    MatchRules,
    #[error(transparent)]
    Move(#[from] MoveError),
}
