"""What a user can say about the input."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeAlias

from puzzleq.api_cli.common.formats import INPUT_FORMATS
from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.rows import as_field
from puzzleq.models.errors import UsageError
from puzzleq.models.puzzles import all_kinds, kind_named, optional_fields
from puzzleq.models.puzzles.dice import Dice
from puzzleq.models.puzzles.kind import Kind, PuzzleError

# Told what the user should know, though it is no reason to refuse the input. The reader of a format
# gets one that puts the name of the file before each sentence.
Warn: TypeAlias = Callable[[str], object]


@dataclass
class ReadOptions:
    """How to read. What is None is worked out from the input. A bad value is a `UsageError`."""

    input_format: str | None = None
    kind: str | None = None  # For rows without one.
    defaults: Mapping[str, Any] = field(default_factory=dict)  # Optional fields, likewise.
    keep_going: bool = False  # Whether a bad row becomes an invalid job.
    encoding: str | None = None
    column: Any = None  # Becomes a dict from a field to the name of its column, or FIRST..LAST.
    fields: Any = None  # Becomes a tuple of what each record without names holds.

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            formats = ", ".join(INPUT_FORMATS)
            raise UsageError(f"--input-format is {self.input_format!r}. Use {formats}.")
        kinds = all_kinds() if self.kind is None else [kind_named(self.kind)]
        try:
            b"a\0\0\0".decode("utf-8" if self.encoding is None else self.encoding, "replace")
        except (LookupError, ValueError):
            advice = "Give a name such as utf-8, utf-16, cp1252 or shift_jis."
            raise UsageError(f"--encoding is {self.encoding!r}. {advice}") from None
        known = [field.name for field in optional_fields()]
        texts = {name: as_field(value) for name, value in self.defaults.items()}
        self.defaults = {name: text for name, text in texts.items() if text not in ("", "[]")}
        if unknown := [name for name in self.defaults if name not in known]:
            advice = f"Those are {', '.join(known)}."
            raise UsageError(f"{unknown[0]!r} is no option and no optional field. {advice}")
        self.column, self.fields = _columns(self.column or {}), _fields(self.fields or ())
        # What a row that names no kind may be.
        self.kinds = [kind for kind in kinds if not self.fields or _may_hold(kind, self.fields)]
        if not self.kinds:
            raise UsageError(f"--fields names no one puzzle. It needs {headers.needs(kinds)}.")
        for kind in all_kinds():
            _require_some_puzzle(kind, self.defaults)


def _may_hold(kind: Kind[Any], names: tuple[str, ...]) -> bool:
    given = headers.field_names().intersection(names)
    is_whole = set(kind.required) <= given <= {field.name for field in kind.fields}
    return is_whole or bool(headers.item_columns(names, kind))


def _columns(given: Any) -> dict[str, str]:
    texts = [given] if isinstance(given, str) else given
    pairs = given.items() if isinstance(given, Mapping) else [str(t).split("=", 1) for t in texts]
    if any(len(pair) < 2 or pair[1] == "" for pair in pairs):
        raise UsageError("Write --column FIELD=NAME, or FIELD=FIRST..LAST for a run of columns.")
    fields = _fields([field for field, _ in pairs], "--column")
    return {field: str(name).strip() for field, (_, name) in zip(fields, pairs, strict=True)}


def _fields(given: Any, option: str = "--fields") -> tuple[str, ...]:
    texts = given.split(",") if isinstance(given, str) else map(str, given)
    names = tuple(headers.our_name(text) or text.strip().lower() for text in texts)
    items = (name for kind in all_kinds() for item in headers.item_names(kind) for name in item)
    known = [*sorted({*headers.field_names(), *items}), *headers.LABELS, "answer", "solution"]
    for name in (name for name in names if name != "_"):
        if name not in known:
            raise UsageError(f"{option} names {name!r}. Use {', '.join(known)}, or _ to skip one.")
        if names.count(name) > 1:
            raise UsageError(f"{option} names {name} twice. Name it once.")
    return names


def examples(kind: Kind[Any], count: int) -> Iterator[Any]:
    """Ordinary puzzles of a kind, always the same. There are none if it does not generate."""
    return islice(kind.generate(Dice(0), **{dial.name: dial.default for dial in kind.dials}), count)


def _require_some_puzzle(kind: Kind[Any], defaults: Mapping[str, str]) -> None:
    """Refuse defaults that suit no puzzle once, instead of at every row."""
    optional = {f.name: defaults.get(f.name, "") for f in kind.fields if not f.required}
    given = {name: text for name, text in optional.items() if text}
    if not (given and kind.generates):
        return
    # A goal suits itself as the board, and any length of code suits the lack of clues.
    for text in (*given.values(), ""):
        with suppress(PuzzleError):
            kind.parse(*[text] * len(kind.required), *optional.values())
            return
    try:
        kind.parse(*kind.write(*examples(kind, 1))[: len(kind.required)], *optional.values())
    except PuzzleError as error:
        flags = ", ".join(f"--{name}" for name in given)
        raise UsageError(f"{flags} can't be used: {error}.") from None
