"""Rates chess players from Python: functions, engines and language models.

>>> import random, computer_chess
>>> result = computer_chess.rate(lambda turn: random.choice(turn.legal_moves), name="random", games=20)
>>> result.elo, result.elo_low, result.elo_high

Each call runs the `computer-chess` program, which holds all the rules and stores every game.
"""

from ._commands import Player, leaderboard, match, puzzles, rate
from ._program import Error
from ._results import Leaderboard, MatchResult, PuzzleResult, Rating, Row
from ._turn import Function, Turn

__all__ = [
    "Error",
    "Function",
    "Leaderboard",
    "MatchResult",
    "Player",
    "PuzzleResult",
    "Rating",
    "Row",
    "Turn",
    "leaderboard",
    "match",
    "puzzles",
    "rate",
]
