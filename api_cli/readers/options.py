"""What a user can say about the input."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from puzzleq.api_cli.common.formats import INPUT_FORMATS
from puzzleq.api_cli.readers.rows import as_field
from puzzleq.models.errors import UsageError
from puzzleq.models.puzzles import all_kinds, kind_named, optional_fields
from puzzleq.models.puzzles.dice import Dice
from puzzleq.models.puzzles.kind import Kind, PuzzleError

# Told what the user should know, though it is no reason to refuse the input. The reader of a format
# gets one that puts the name of the file before each sentence.
Warn: TypeAlias = Callable[[str], object]


@dataclass(frozen=True)
class ReadOptions:
    """How to read. What is None is worked out from the input. A bad value is a `UsageError`."""

    input_format: str | None = None
    kind: str | None = None  # For rows without one.
    defaults: Mapping[str, Any] = field(default_factory=dict)  # Optional fields, likewise.
    keep_going: bool = False  # Whether a bad row becomes an invalid job.
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            formats = ", ".join(INPUT_FORMATS)
            raise UsageError(f"--input-format is {self.input_format!r}. Use {formats}.")
        if self.kind is not None:
            kind_named(self.kind)
        if self.encoding is not None:
            _require_encoding(self.encoding)
        known = [field.name for field in optional_fields()]
        if unknown := [name for name in self.defaults if name not in known]:
            raise UsageError(
                f"{unknown[0]!r} is no option and no optional field. Those are {', '.join(known)}."
            )
        texts = {name: text for name, value in self.defaults.items() if (text := as_field(value))}
        object.__setattr__(self, "defaults", texts)
        for kind in all_kinds():
            _require_some_puzzle(kind, self.defaults)

    def kinds(self) -> list[Kind[Any]]:
        """What a row that names no kind may be."""
        return [kind_named(self.kind)] if self.kind else all_kinds()


def examples(kind: Kind[Any]) -> Iterator[Any]:
    """Ordinary puzzles of a kind, always the same."""
    return kind.generate(Dice(0), **{dial.name: dial.default for dial in kind.dials})


def _require_encoding(name: str) -> None:
    try:
        b"a\0\0\0".decode(name, "replace")
    except (LookupError, ValueError):
        raise UsageError(
            f"--encoding is {name!r}. Give a name such as utf-8, utf-16, cp1252 or shift_jis."
        ) from None


def _require_some_puzzle(kind: Kind[Any], defaults: Mapping[str, str]) -> None:
    """Refuse defaults that suit no puzzle once, instead of at every row."""
    optional = {f.name: defaults.get(f.name, "") for f in kind.fields if not f.required}
    given = {name: text for name, text in optional.items() if text}
    if not given:
        return
    count = len(kind.fields) - len(optional)
    sample = next(examples(kind))
    # A goal suits itself as the board, and any length of code suits the lack of clues.
    for text in (*given.values(), ""):
        with suppress(PuzzleError):
            kind.parse(*[text] * count, *optional.values())
            return
    try:
        kind.parse(*kind.write(sample)[:count], *optional.values())
    except PuzzleError as error:
        flags = ", ".join(f"--{name}" for name in given)
        raise UsageError(f"{flags} can't be used: {error}.") from None
