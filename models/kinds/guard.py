"""Calling another package's kind, so that a fault in it spoils one row at most."""

import numbers
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds.kind import (
    BadSolution,
    Cell,
    CheckFailed,
    Frame,
    IllegalMove,
    Kind,
    Replay,
)
from puzzleq.models.search import Answer

T = TypeVar("T")

# The commands send what is printed meanwhile to standard error.
in_plug_in = ContextVar("in_plug_in", default=False)

_NUMBERS_END = 2**63  # A database's column holds no more.


def described(error: BaseException) -> str:
    """The type and the message of an error, on one line."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".rstrip(".: ")


def guarded(kind: Kind[Any]) -> Kind[Any]:
    """`kind`, with functions that raise only the errors and return only the types that they should.

    `solve` is guarded where it runs, in `worker/plain_solver.py`.
    """
    return replace(
        kind,
        parse=partial(_call, kind, "parse", PuzzleError, kind.parse),
        write=partial(_call, kind, "write", PuzzleError, partial(_write, kind)),
        parse_answer=partial(_call, kind, "parse_answer", PuzzleError, partial(_answer_in, kind)),
        check=partial(_check, kind),
        render=partial(_render, kind),
        generate=partial(_generate, kind) if kind.generates else kind.generate,
    )


def as_replay(kind: Kind[Any], given: Any) -> Replay:
    """What `check` returned, in Python's own types."""
    try:
        if not (isinstance(given, tuple) and len(given) == len(Replay._fields)):
            raise TypeError(f"{given!r:.40} is no Replay(answer, cost)")
        answer, cost = given
        return Replay(_as_answer(kind, answer), None if cost is None else _whole(cost, "the cost"))
    except TypeError as error:
        raise CheckFailed(f"the check of {kind.name} returned a wrong type: {error}") from None


def _call(
    kind: Kind[Any], part: str, allowed: type[Exception], function: Callable[..., T], *given: Any
) -> T:
    """Any error of `function` but the `allowed` sort becomes one of those."""
    before = in_plug_in.set(True)
    try:
        return function(*given)
    except (allowed, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise allowed(f"the {part} of {kind.name} raised {described(error)}") from error
    finally:
        in_plug_in.reset(before)


def _write(kind: Kind[Any], puzzle: Any) -> tuple[str, ...]:
    texts = kind.write(puzzle)
    if isinstance(texts, str) or len(texts := tuple(texts)) != len(kind.fields):
        raise TypeError(f"it must return a tuple with a text for each field, not {texts!r:.40}")
    if any(sign in "".join(texts) for sign in "|\n\0"):
        raise ValueError(f"{texts!r:.40} holds a | or a control code")
    return texts


def _answer_in(kind: Kind[Any], text: str) -> Answer:
    return _as_answer(kind, kind.parse_answer(text))


def _check(kind: Kind[Any], puzzle: Any, solution: str) -> Replay:
    """A checker that trips over a solution, as `int` does over a letter, could not read it."""
    try:
        return as_replay(kind, _call(kind, "check", BadSolution, kind.check, puzzle, solution))
    except BadSolution as error:
        if type(error) is not BadSolution:
            raise
        is_unread = isinstance(error.__cause__, ValueError | LookupError | PuzzleError)
        raise (IllegalMove if is_unread else CheckFailed)(str(error)) from error.__cause__


def _render(kind: Kind[Any], puzzle: Any, solution: str | None) -> Iterator[Frame]:
    """A drawing that fails ends with the cause."""

    def frames() -> Iterator[Frame]:
        for caption, rows in kind.render(puzzle, solution):
            yield Frame(str(caption), [[Cell(str(c.text), c.tone) for c in row] for row in rows])

    try:
        yield from _each(kind, "render", frames())
    except PuzzleError as error:
        yield Frame(str(error), [])


def _generate(kind: Kind[Any], dice: Any, **dials: Any) -> Iterator[Any]:
    def puzzles() -> Iterator[Any]:
        yield from kind.generate(dice, **dials)

    return _each(kind, "generate", puzzles())


def _each(kind: Kind[Any], part: str, items: Iterator[T]) -> Iterator[T]:
    end: Any = object()
    while (item := _call(kind, part, PuzzleError, next, items, end)) is not end:
        yield item


def _as_answer(kind: Kind[Any], value: object) -> Answer:
    if kind.answer_type is int:
        return _whole(value, "the answer")
    if not isinstance(value, str):
        raise TypeError(f"the answer is {value!r:.40}, but answer_type is str")
    return str(value)


def _whole(value: Any, what: str) -> int:
    """NumPy's numbers count as numbers too."""
    is_number = isinstance(value, numbers.Real)
    if is_number and -_NUMBERS_END < value < _NUMBERS_END and value == int(value):
        return int(value)
    raise TypeError(f"{what} is {value!r:.40}, and must be a whole number below 2^63")
