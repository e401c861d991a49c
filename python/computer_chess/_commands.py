"""The program's commands, as functions."""

from __future__ import annotations

import getpass
import hashlib
import os
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Union
from urllib.parse import quote

from ._program import Conversation
from ._progress import Progress
from ._results import Json, Leaderboard, MatchResult, PuzzleResult, Rating, Row, read
from ._turn import Function

#: The program would cut a longer name, and two checkpoints could then look alike.
LONGEST_NAME = 40

#: A function, or a spec such as "stockfish:5".
Player = Union[Function, str]
#: The value of a flag. True gives the flag alone, and None or False leaves it out.
Option = Union[str, int, float, bool, "os.PathLike[str]", None]


def rate(player: Player, *, name: str | None = None, progress: bool = True, **options: Option) -> Rating:
    """Rates a player on the ladder. Each option is a flag of `computer-chess rate`, as `games=100` or `margin=50`.

    Calls with the same `name` add to one row of the leaderboard, so give each version of a function its own.
    With `concurrency=N`, a function is called for up to N games at once, on threads.
    """
    return read(Rating, *_play("rate", [(player, name)], options, progress))


def match(
    a: Player,
    b: Player,
    *,
    name: str | None = None,
    name_b: str | None = None,
    progress: bool = True,
    **options: Option,
) -> MatchResult:
    """Plays `a`, which is called `name`, against `b`. Each option is a flag of `computer-chess match`."""
    return read(MatchResult, *_play("match", [(a, name), (b, name_b)], options, progress))


def puzzles(player: Player, *, name: str | None = None, progress: bool = True, **options: Option) -> PuzzleResult:
    """Has a player solve puzzles. Each option is a flag of `computer-chess puzzles`, as `count=50` or `file=PATH`."""
    return read(PuzzleResult, *_play("puzzles", [(player, name)], options, progress))


def leaderboard(**options: Option) -> Leaderboard:
    """Ranks every player of the data folder. Each option is a flag of `computer-chess leaderboard`, as `html="site"`."""
    report, text = Conversation(["leaderboard", *_flags(options)], {}, False, Progress(True)).hold()
    return Leaderboard(report, text, [read(Row, row) for row in report["players"]])


def _play(
    command: str, players: Sequence[tuple[Player, str | None]], options: dict[str, Option], progress: bool
) -> tuple[Json, str]:
    for unfit in ("dry_run", "sweep"):
        if options.get(unfit):
            raise ValueError(f"{unfit} prints another kind of report, and is only for the command line")

    functions: dict[str, Function] = {}
    specs = [_spec(player, name, functions) for player, name in players]
    if (prompt := options.pop("prompt", None)) is not None:
        if prompt != "pgn" or not functions:
            raise ValueError('prompt can only be "pgn", for a function that continues turn.pgn')
        specs = [f"{spec},prompt=pgn" if spec.startswith("function:") else spec for spec in specs]
    if functions and options.get("concurrency") is None:
        options["concurrency"] = 1
    side_by_side = str(options.get("concurrency")) != "1"
    return Conversation([command, *_flags(options), "--", *specs], functions, side_by_side, Progress(progress)).hold()


def _spec(player: Player, name: str | None, functions: dict[str, Function]) -> str:
    """Enters a function in `functions`, under the id that its spec has."""
    if name is not None:
        _check_name(name)
    if isinstance(player, str):
        return player if name is None else f"{player},name={name}"
    if not callable(player):
        raise TypeError(f'a player is a function, or a spec such as "stockfish:5", and not {player!r}')

    # Nothing tells whether a function has changed between two calls, so without a name each is a new player.
    if name is None:
        name = f"{getattr(player, '__name__', type(player).__name__).strip('<>')[:30]}-{secrets.token_hex(3)}"
    function_id = f"{quote(name.strip(), safe='')}@{_user_mark()}"
    if functions.setdefault(function_id, player) != player:
        raise ValueError(f"two different functions cannot both be called {name!r}")
    return f"function:{function_id},name={name}"


def _check_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f"a name must be a str, unlike {name!r}")
    if "," in name or not 0 < len(name.strip()) <= LONGEST_NAME:
        raise ValueError(f"a name must have 1 to {LONGEST_NAME} characters and no comma, unlike {name!r}")


def _user_mark() -> str:
    """Keeps a colleague's "step-1000" apart from yours when you import their games."""
    user = ""
    with suppress(KeyError, OSError):
        user = getpass.getuser()
    return hashlib.sha256(user.encode()).hexdigest()[:6]


def _flags(options: Mapping[str, Option]) -> list[str]:
    flags = ["--stdio"]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            flags.append(flag)
        elif value is not None and value is not False:
            flags.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return flags
