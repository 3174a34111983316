"""Turning rows into jobs. All that depends on the header alone is worked out once."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeAlias

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.rows import Header, storable
from puzzleq.api_cli.readers.tidying import tidied
from puzzleq.models.puzzles import all_kinds, kind_named
from puzzleq.models.puzzles.kind import Kind, PuzzleError
from puzzleq.models.puzzles.text import unwrap
from puzzleq.models.records import NewJob

# Takes a row's cells as text and as values. Raises `PuzzleError` if the row is no puzzle.
Maker: TypeAlias = Callable[[Sequence[str], Sequence[Any]], NewJob]


class Layout:
    """What each column of one header means."""

    def __init__(self, header: Header, options: ReadOptions, warn: Warn) -> None:
        names = [storable(str(name)).strip() for name in header]
        self.runs = headers.runs_of(names, options.column)
        taken = {at for run in self.runs.values() for at in run}
        for at, name in enumerate(names):  # What `--column` takes or replaces loses its meaning.
            ours = headers.our_name(name)
            if at in self.runs.get("_", ()) or (ours and (at in taken or ours in self.runs)):
                names[at] = f"input_{name}"
        self.names = names = [*names, *self.runs]
        self.meanings = list(map(headers.our_name, names))
        self.columns = {name: at for at, name in enumerate(self.meanings) if name}
        kept = {*headers.field_names(), "expected"}
        self.own = [
            (n, at) for n, at in headers.own_columns(names) if at < len(header) or n in kept
        ]
        self.is_new = True  # Until its first row has been looked at.
        self._unnamed = [name for name, at in self.own if not names[at]]
        self._doubled = headers.doubled(names)
        self._options = options
        self._warn = warn
        self._makers = {kind.name: self._maker(kind) for kind in all_kinds()}
        self._candidates = self._kinds_with_columns()
        self._by_name = lru_cache(64)(self._maker_named)
        self._by_cells = lru_cache(64)(self._maker_for_filled)
        self.log = self._log_columns()
        # The fast way to make a row's job. Where it fails, there is `second_try`.
        self.job = self._choose_maker()

    def widened(self, texts: Sequence[str], values: Sequence[Any]) -> tuple[list[str], list[Any]]:
        """A row with a cell for each of `runs` after its own."""
        more = [",".join(texts[run.start : run.stop]) for run in self.runs.values()]
        pairs = zip(self.runs.values(), more, strict=True)
        return [*texts, *more], [*values, *(t if len(r) > 1 else values[r[0]] for r, t in pairs)]

    def second_try(self, texts: Sequence[str], values: Sequence[Any], place: str) -> NewJob:
        """The job of a row once it is rid of what other programs leave in cells."""
        tidy = list(texts)
        for name, at in self.columns.items():
            if name != "id":
                tidy[at] = tidied(texts[at])
        try:
            return self.job(tidy, values)
        except PuzzleError as error:
            return self._invalid_job(texts, values, f"{place}{error}")

    def _invalid_job(self, texts: Sequence[str], values: Sequence[Any], problem: str) -> NewJob:
        """The job of a row that is no puzzle, with all that it takes to correct it in an export."""
        own = {name: values[at] for name, at in self.own if texts[at] or name not in self._unnamed}
        try:
            kind = self._named_kind(self._text("kind", texts))
        except PuzzleError:
            kind = None
            own.setdefault("input_kind", self._text("kind", texts))
        kinds = [kind_named(kind)] if kind else self._candidates
        for name in (field.name for candidate in kinds for field in candidate.fields):
            if name in self._options.defaults and not self._text(name, texts).strip():
                own[name] = self._options.defaults[name]
        kind = kinds[0].name if len(kinds) == 1 else None
        return NewJob(self._text("id", texts).strip(" ") or None, kind, None, None, own, problem)

    def _log_columns(self) -> tuple[str, str, list[int]] | None:
        """The kind, its field and the places of an item, if each row holds just one item."""
        if not any(self.columns.keys() >= set(headers.required(k)) for k in self._options.kinds()):
            for kind in self._options.kinds():
                if places := headers.item_columns(self.names, kind):
                    return kind.name, kind.fields[0].name, places
        return None

    def _text(self, name: str, texts: Sequence[str]) -> str:
        return texts[self.columns[name]] if name in self.columns else ""

    def _kinds_with_columns(self) -> list[Kind[Any]]:
        """The kinds that a row without `kind` may have."""
        kinds = self._options.kinds()
        whole = [k for k in kinds if all(name in self.columns for name in headers.required(k))]
        partial = [k for k in kinds if any(name in self.columns for name in headers.required(k))]
        return kinds if self._options.kind else whole or partial

    def _choose_maker(self) -> Maker:
        if self._doubled:
            return _refuse(headers.named_twice(self._doubled))
        if "kind" not in self.columns:
            return self._by_name("")
        at, by_name = self.columns["kind"], self._by_name
        return lambda texts, values: by_name(texts[at])(texts, values)

    def _named_kind(self, text: str) -> str | None:
        name = unwrap(text).lower()
        return kind_named(name).name if name else None

    def _maker_named(self, text: str) -> Maker:
        if name := self._named_kind(text):
            return self._makers[name]
        if len(self._candidates) == 1:
            return self._makers[self._candidates[0].name]
        if not self._candidates:
            advice = headers.column_advice(all_kinds())
            return _refuse(f"no column holds a puzzle; name them {advice}")
        fields = headers.field_names()
        names = tuple(name for name in self.columns if name in fields)
        pick, by_cells = _picker([self.columns[name] for name in names]), self._by_cells
        return lambda texts, values: by_cells(names, *map(bool, pick(texts)))(texts, values)

    def _maker_for_filled(self, names: Sequence[str], *flags: bool) -> Maker:
        """How to read a row without `kind`, given which of its fields are filled."""
        filled = {name for name, flag in zip(names, flags, strict=True) if flag}
        needs = {kind.name: set(headers.required(kind)) for kind in self._candidates}
        whole = [name for name, fields in needs.items() if fields <= filled]
        fits = [name for name in whole if not any(needs[name] < needs[other] for other in whole)]
        if len(fits) > 1:
            return self._only_one_of(fits)
        if fits:
            maker = self._makers[fits[0]]
            if wider := [fields - filled for fields in needs.values() if fields > needs[fits[0]]]:
                return _noting(maker, f"read as {fits[0]}, as its {min(wider[0])} is empty")
            return maker
        touched = [k.name for k in self._candidates if any(f.name in filled for f in k.fields)]
        if touched:
            return self._makers[touched[0]]
        return _refuse(f"the row holds no puzzle; fill {headers.column_advice(self._candidates)}")

    def _only_one_of(self, kinds: list[str]) -> Maker:
        either, advice = " or ".join(kinds), "add a kind column, or use --kind"

        def make(texts: Sequence[str], values: Sequence[Any]) -> NewJob:
            jobs, faults = [], []
            for kind in kinds:
                try:
                    jobs.append(self._makers[kind](texts, values))
                except PuzzleError as error:
                    faults.append(f"as {kind}, {error}")
            if len(jobs) > 1:
                raise PuzzleError(f"the row could be {either}; {advice}")
            if not jobs:
                raise PuzzleError("; ".join(faults))
            self._warn(f"Rows that could be {either} are read as the valid one; {advice}.")
            return jobs[0]

        return make

    def _maker(self, kind: Kind[Any]) -> Maker:
        """The code that runs for every row. It looks nothing up by name."""
        columns, own_columns, unnamed = self.columns, self.own, self._unnamed
        name, parse, write, new = kind.name, kind.parse, kind.write, tuple.__new__
        defaults = [self._options.defaults.get(field.name, "") for field in kind.fields]
        # A field without a column is picked from `defaults`, which go after the row's cells.
        places = [columns.get(f.name, at - len(defaults)) for at, f in enumerate(kind.fields)]
        pick, padded = _picker(places), min(places) < 0
        filling = [(at, kind.fields[at].name, text) for at, text in enumerate(defaults) if text]
        lacking = [field for field in headers.required(kind) if field not in columns]
        id_at, expected_at = columns.get("id"), columns.get("expected")
        read_expected = lru_cache(256)(lambda text: _expected(kind, text))

        def make(texts: Sequence[str], values: Sequence[Any]) -> NewJob:
            own = {}
            for column, at in own_columns:
                own[column] = values[at]
            for column in unnamed:
                if own[column] in ("", None):
                    del own[column]
            fields = pick([*texts, *defaults] if padded else texts)
            if filling:
                fields = list(fields)
                for at, column, default in filling:
                    if places[at] < 0 or not fields[at].strip():
                        own[column] = fields[at] = default
            try:
                puzzle = "|".join(write(parse(*fields)))
            except PuzzleError:
                if lacking:
                    raise PuzzleError(f"{name} needs a column named {lacking[0]}") from None
                raise
            label = None if id_at is None else texts[id_at].strip(" ") or None
            expected = None if expected_at is None else read_expected(texts[expected_at])
            # This skips the Python code in `NewJob(...)`.
            return new(NewJob, (label, name, puzzle, expected, own, None))

        return make


def _picker(places: Sequence[int]) -> Callable[[Sequence[str]], Sequence[str]]:
    if len(places) == 1:
        return itemgetter(slice(places[0], places[0] + 1 or None))
    return itemgetter(*places)


def _expected(kind: Kind[Any], text: str) -> str | None:
    try:
        return str(kind.parse_answer(text)) if unwrap(text) else None
    except PuzzleError as error:
        raise PuzzleError(f"in expected, {error}") from None


def _refuse(cause: str) -> Maker:
    def make(texts: Sequence[str], values: Sequence[Any]) -> NewJob:
        raise PuzzleError(cause)

    return make


def _noting(maker: Maker, note: str) -> Maker:
    def make(texts: Sequence[str], values: Sequence[Any]) -> NewJob:
        try:
            return maker(texts, values)
        except PuzzleError as error:
            raise PuzzleError(f"{error} ({note})") from None

    return make
