"""The program's reports. Each keeps its whole JSON as `report`, and prints as it does in a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

Json = dict[str, Any]


@dataclass(frozen=True)
class Printed:
    report: Json = field(repr=False)
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text or repr(self)

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        """Shows the same text in a notebook."""
        printer.text(str(self))


@dataclass(frozen=True)
class Score(Printed):
    """An Elo figure with its 95% interval. Where the games give only a bound, the figure and one end are None."""

    elo: float | None
    elo_low: float | None
    elo_high: float | None
    games: int
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Rating(Score):
    """On the ladder, where random moves are 0."""

    id: str
    provisional: bool


@dataclass(frozen=True)
class MatchResult(Score):
    """From the first player's side. The Elo is its lead."""

    id: str


@dataclass(frozen=True)
class PuzzleResult(Printed):
    id: str
    puzzles: int
    solved: int
    #: On the scale of the puzzles' own ratings, if they have any.
    rating: float | None
    rating_low: float | None
    rating_high: float | None


@dataclass(frozen=True)
class Row(Score):
    player: str
    rank: int | None
    provisional: bool
    #: Set if the row is a rung of the ladder.
    rung: int | None


@dataclass(frozen=True)
class Leaderboard(Printed):
    players: list[Row]

    def __getitem__(self, name: str) -> Row:
        return {row.player: row for row in self.players}[name]

    def __contains__(self, name: str) -> bool:
        return any(row.player == name for row in self.players)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.players)


Kind = TypeVar("Kind", bound=Printed)


def read(kind: type[Kind], report: Json, text: str = "") -> Kind:
    figures: Json = {one.name: report.get(one.name) for one in fields(kind)}
    figures.update(report=report, text=text)
    return kind(**figures)
