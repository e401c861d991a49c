"""What a function is told, and what it may answer."""

from dataclasses import dataclass
from typing import Callable, Literal, Protocol, Union


@dataclass(frozen=True)
class Turn:
    """A position in which the function is to move."""

    fen: str
    #: The game so far, in UCI, from `start_fen`.
    moves: list[str]
    color: Literal["white", "black"]
    #: In UCI. In Chess960 castling is written as king takes rook.
    legal_moves: list[str]
    start_fen: str
    #: The game so far, for a model to continue: "1. e4 e5 2."
    pgn: str
    chess960: bool
    #: Why each earlier reply in this turn was refused.
    refusals: list[str]


class Move(Protocol):
    """A move of a chess library, such as python-chess's."""

    def uci(self) -> str: ...


Function = Callable[[Turn], Union[str, Move]]


def reply_of(function: Function, turn: Turn) -> str:
    """Any other kind of answer is a bug in the function, which must not be scored as a bad move."""
    answer = function(turn)
    if isinstance(answer, str):
        return answer
    if hasattr(answer, "uci"):
        return answer.uci()
    raise TypeError(f"the function must return a move or a reply as a str, and returned {answer!r}")
