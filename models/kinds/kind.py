"""The shape that every kind of puzzle has. Commands, readers and reports are built from it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from puzzleq.models.kinds.text import parse_move_count
from puzzleq.models.search import Answer

P = TypeVar("P")

Tone: TypeAlias = Literal[
    "plain", "faint", "marked", "solid", "red", "yellow", "blue", "green", "white"
]

# Gives a random puzzle that is likely to have an answer, and its answer if that needs no search.
# The second argument grows for as long as the answers of such puzzles turn out too low.
Draw: TypeAlias = Callable[[int, float], tuple[P, int | None]]

# Gives a best solution, or None if there is none. It calls its second argument for each node.
Solve: TypeAlias = Callable[[P, Callable[[], None]], str | None]


class BadSolution(Exception):
    """A solution that does not replay."""


class IllegalMove(BadSolution):
    """The solution can't be read, or breaks a rule. The message names the first bad move."""


class GoalNotReached(BadSolution):
    """Every move is legal, but the puzzle is not solved at the end."""


class CheckFailed(BadSolution):
    """A plug-in's `check` broke, so nobody knows whether the solution is valid."""


class Replay(NamedTuple):
    """What a valid solution amounts to."""

    answer: Answer  # The answer, if this solution is a best one.
    cost: int | None  # What the kind minimises, and `lower_bound` bounds.


class Cell(NamedTuple):
    """One square of a drawing. The text alone must tell it: the tone only helps the eye."""

    text: str
    tone: Tone = "plain"


class Frame(NamedTuple):
    """One step of a drawing."""

    caption: str
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Field:
    """One column of a puzzle. An optional field is also a command-line option."""

    name: str
    help: str
    required: bool = True
    # If the field is a list that may come an item a row: each set of columns that makes an item,
    # as the names of a column, parted by "|". `parse` gets an item's cells joined by "=".
    items: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Dial:
    """One option of `generate`. A `bool` is a flag."""

    name: str
    help: str
    type: type[int] | type[str] | type[bool]
    default: int | str | bool | None = None


@dataclass(frozen=True)
class Notation(Generic[P]):
    """Another way to spell a solution, which `--notation` names."""

    name: str
    help: str
    write: Callable[[P, str | None], str]  # Gets None where the puzzle has no solution.
    # Respells a solution for `check`, where that would not take it. May raise `BadSolution`.
    read: Callable[[P, str], str] = lambda puzzle, solution: solution


def _write_as_text(puzzle: object) -> tuple[str, ...]:
    return tuple(map(str, puzzle)) if isinstance(puzzle, tuple) else (str(puzzle),)


def _nothing(*_: object) -> Iterator[Any]:
    return iter(())


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[P]):
    """A family of puzzles. docs/extending.md says which parts other packages can rely on."""

    name: str
    summary: str
    fields: tuple[Field, ...]  # The required ones first.
    algorithms: tuple[str, ...] = ()  # The choices besides `auto`.
    answer_type: type[int] | type[str] = int
    answer_label: str = "moves"  # What an answer is, as on the axis of a chart: "moves".
    cost_label: str | None = ""  # The unit of `Replay.cost`, in the plural; "" is `answer_label`.
    place: int = 100  # In lists, and among the readings of a row that names no kind.

    # Takes one text for each field, in order, as people write it; "" where it is left out.
    # Returns a hashable puzzle that is safe to solve, or raises `PuzzleError`.
    parse: Callable[..., P]
    # The one spelling of each field. `parse(*write(puzzle)) == puzzle`, and no text holds "|".
    write: Callable[[P], tuple[str, ...]] = _write_as_text
    # Reads an `expected` or a claimed answer, or raises `PuzzleError`.
    parse_answer: Callable[[str], Answer] = parse_move_count
    # Replays a solution without the solver, or raises `BadSolution`.
    check: Callable[[P, str], Replay]
    # A plain function, or the name of a module that is a `puzzleq.search.Solver`.
    solve: Solve[P] | str
    # Draws the puzzle and then, given a valid solution, each of its steps.
    render: Callable[[P, str | None], Iterator[Frame]] = _nothing
    # Takes `Dice` and one keyword for each dial, and yields random puzzles without end.
    generate: Callable[..., Iterator[P]] = _nothing

    dials: tuple[Dial, ...] = ()
    notations: tuple[Notation[P], ...] = ()
    # Each way in which one move may stand in free text. Without any, a solution must be marked.
    # What the group `picture` matches, such as a blank, shows that its neighbours are no moves.
    moves: tuple[re.Pattern[str], ...] = ()
    # Looks at the first puzzles of an input, and says so if they seem to be meant otherwise.
    doubt: Callable[[Iterator[P]], str | None] = lambda puzzles: None
    # For `generate --answer`, where plain `generate` would do badly. Takes `Dice`, how many puzzles
    # are wanted for each answer, and the dials. Raises `PuzzleError` for what can't be had.
    aim: Callable[..., Draw[P]] | None = None

    def __post_init__(self) -> None:
        if self.cost_label == "":
            object.__setattr__(self, "cost_label", self.answer_label)
        if self.render is _nothing:
            object.__setattr__(self, "render", self._render_as_text)

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields if field.required)

    @property
    def generates(self) -> bool:
        return self.generate is not _nothing

    def _render_as_text(self, puzzle: P, solution: str | None) -> Iterator[Frame]:
        yield Frame("puzzle", [[Cell(text)] for text in self.write(puzzle) if text])

    def encode(self, puzzle: P) -> str:
        """The text under which a puzzle is stored and compared."""
        return "|".join(self.write(puzzle))

    def decode(self, text: str) -> P:
        """The puzzle that `encode` wrote."""
        return self.parse(*text.split("|"))
