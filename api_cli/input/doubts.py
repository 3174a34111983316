"""Noticing that an input may mean something else, and naming the option that settles it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, permutations
from typing import Any, NamedTuple

from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.delimited import cells_of
from puzzleq.api_cli.input.fitting import WORD, is_one_word, is_usual
from puzzleq.api_cli.input.guesses import LABEL, Guesser
from puzzleq.api_cli.input.headers import flag, our_name
from puzzleq.api_cli.input.hints import ReadOptions, Warn
from puzzleq.api_cli.input.limits import Unreadable
from puzzleq.api_cli.input.rows import Bare
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds import kind_named
from puzzleq.models.kinds.kind import Kind
from puzzleq.models.kinds.text import quote
from puzzleq.models.messages import option
from puzzleq.models.records import NewJob

RECORDS_THAT_TELL = 24
_ROWS_THAT_TELL = 20_000
_LONGEST = 1_000  # Of a puzzle that is kept for its kind to look at.
_MOST_COLUMNS = 110
_BY_CHANCE = 7  # The characters of a 2×2 board, which a year may look like.
_LEADS = {  # A number, a name in a cell of its own, or the sides of a square.
    ("_",): LABEL,
    ("id",): re.compile(r"[a-z][\w.-]{0,40}[,;\t]"),
    ("_", "_"): re.compile(r"([0-9]{1,2})[ ,x]\1[ ,]"),
}


def about_arguments(guesser: Guesser, texts: Sequence[str], line: int) -> None:
    """Refuse first lines that may be one argument each, unless an option says what they are."""
    options = guesser.options
    if options.kind or options.fields or any(len(WORD.findall(text)) != 1 for text in texts):
        return
    if all(len(text) > 4 and guesser.readings(text) for text in texts):
        return  # Two long codes are hardly both boards by chance.
    for kind, size in ((kind, len(kind.required)) for kind in options.kinds):
        lines = (" ".join(texts[at : at + size]) for at in range(0, len(texts), size))
        if size > 1 and all(guesser.as_kind(kind, text) for text in lines):
            advice = f"use {option('kind', kind.name)}, or the kind that it is"
            raise Unreadable(f"this looks like one argument a line; {advice}", line)


def about_header(guesser: Guesser, top: Sequence[Bare]) -> None:
    """Refuse a table whose header has other names than ours."""
    if guesser.options.fields or len(top) < 2:
        return
    mark = max("\t;|,", key=(first := top[0].text).count)
    if re.search(r"[^\W\d]", first) and (mark in first or is_one_word(first)):
        names, texts = (cells_of(record.text.partition("\n")[0], mark) for record in top[:2])
        is_header = len(names) == len(texts) and not rivals(guesser, [first], usual=True)
        if is_header and (hint := _column_hint(guesser, names, texts)):
            raise headers.no_header(guesser.options.kinds, top[0].line, hint)


def about_records(guesser: Guesser, top: Sequence[Bare], count: int) -> None:
    """Warn if the first of `count` puzzles could all be read in another way."""
    top = [] if guesser.options.fields else [r for r in top if r.cells.keys() <= {"kind"}]
    ways, quiet = defaultdict(list), Guesser(guesser.options, lambda text: None)
    for text in (record.text for record in top if "\n" not in record.text):
        with suppress(PuzzleError):
            ways[tuple(name for name in quiet.puzzle_in(text) if name != "kind")].append(text)
    for names, texts in ways.items():
        if others := rivals(guesser, texts, but=names, usual=len({*names} - {"id"}) < 2):
            advice = f"Give that option to confirm it, or else {others}."
            guesser.warn(f"was read as {_fields(names)}, as in {quote(texts[0])}. {advice}")
    for kind in guesser.options.kinds if top and count % 2 == 0 == len(top) % 2 else ():
        names = _with_one_more(kind)
        if len(kind.required) == 1 < len(names) and _are_pairs(guesser, kind, top):
            guesser.warn(
                f"was read as {count:,} puzzles. If each {names[0]} is followed by its "
                f"{names[1]}, use {_fields(names)}; {_fields(names[:1])} confirms that it is not."
            )


def _are_pairs(guesser: Guesser, kind: Kind[Any], top: Sequence[Bare]) -> bool:
    """Two puzzles, grids, and lines that are set off in twos may be starts and goals."""
    (first, second, *_), starts, goals = kind.fields, top[::2], top[1::2]
    is_grouped = all(r.after_gap for r in starts[1:]) and not any(r.after_gap for r in goals)
    is_likely = is_grouped or "\n" in top[0].text or len({r.text for r in goals}) == 1
    pairs = ({first.name: a.text, second.name: b.text} for a, b in zip(starts, goals, strict=True))
    fits = (guesser.as_kind(kind, p[second.name]) and guesser.fitting(kind, p) for p in pairs)
    return is_likely and second.name not in guesser.options.defaults and all(fits)


def rivals(guesser: Guesser, texts: list[str], but: Sequence[str] = (), usual: bool = False) -> str:
    """The values of `fields` that fit all the texts, the likeliest first."""
    found = []
    for kind in guesser.options.kinds:
        for names in _field_lists(kind, texts, but):
            with suppress(PuzzleError):
                fits = [guesser.parted(kind, names, [text]) for text in texts]
                # A few tiles also parse as one-digit codes, which does not merit a warning.
                is_idle = but and len(fits[0].get(kind.fields[0].name, "..")) < 2
                if names != but and not is_idle and (not usual or all(map(is_usual, fits))):
                    found.append(names)
    found.sort(key=lambda n: (not headers.item_columns(n), len({*n} - headers.field_names())))
    return " or ".join(map(_fields, found[:3]))


def _field_lists(
    kind: Kind[Any], texts: list[str], but: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    """What lines of a kind tend to hold: a number, the puzzle, its goal, its answer."""
    leads = [lead for lead, start in _LEADS.items() if all(map(start.match, texts))]
    for lead in [(), *(lead for lead in leads if lead == ("_",) or not but)]:
        yield from [(*lead, *item) for item in headers.item_names(kind)[:1] if len(texts) > 1]
        own = ("id",) if lead and "id" in but else lead
        for fields in dict.fromkeys([kind.required, _with_one_more(kind)]):
            yield from [(*own, *fields), (*own, *fields, "expected")]


def _with_one_more(kind: Kind[Any]) -> tuple[str, ...]:
    return tuple(field.name for field in kind.fields[: len(kind.required) + 1])


def _fields(names: Sequence[str]) -> str:
    return option("fields", ",".join(names))


def about_columns(guesser: Guesser, job: NewJob, names: list[str], texts: Sequence[str]) -> NewJob:
    """The first job under a header, whose fields may stand in columns of other names."""
    if job.problem:
        hint = _column_hint(guesser, names, texts)
        return job._replace(problem=f"{job.problem}; {hint}") if hint else job
    kind, ours = kind_named(str(job.kind)), set(map(our_name, names))
    spare = {n: text for n, text in zip(names, texts, strict=True) if text and not our_name(n)}
    first, *others = (field.name for field in kind.fields)
    if "_" in names or not spare:  # With `_`, the user has been through the columns.
        return job
    if "kind" not in ours:
        about_kind(guesser, kind, names, texts)
    if first not in ours:  # It may be left out.
        if hint := _column_hint(guesser, names, texts):
            raise Unreadable(f"no column is named {first}; {hint}")
        advice = flag(first, next(iter(spare)))
        guesser.warn(f"No column is named {first}. If one holds them, use {advice}.")
    elif others and (second := others[0]) not in (*ours, *guesser.options.defaults):
        run = headers.runs_of(names, guesser.options.column).get(first, range(0))
        if len(run) > 1 and (end := run.stop + len(run)) < len(names):  # As many columns again.
            spare[f"{names[run.stop]}..{names[end - 1]}"] = ",".join(texts[run.stop : end])
        own = str(job.puzzle).partition("|")[0]
        for name, text in spare.items():
            both = guesser.fitting(kind, {first: own, second: text})
            if both and both[second] != own and guesser.fitting(kind, {first: text}):
                advice = f"If it is the {second}, use {flag(second, name)}."
                guesser.warn(f"The column {name} was not read. {advice}")
    return job


def about_kind(guesser: Guesser, kind: Kind[Any], names: list[str], texts: Sequence[str]) -> None:
    """With one more column, a row may be of a kind that comes earlier among the readings."""
    for way in _ways(guesser, names, texts) if not guesser.options.column else ():
        if (
            way.kind.place < kind.place
            and len(way.flags) == 1
            and way.rank[:2] > (True, _BY_CHANCE)
        ):
            advice = f"Confirm it with {option('kind', kind.name)}, or use {way.flags[0]}"
            guesser.warn(
                f"The rows were read as {kind.name}. {advice} {option('kind', way.kind.name)}."
            )


class _Way(NamedTuple):
    """Options that make a puzzle of a row."""

    rank: tuple[bool, int, int]  # If it is usual, its characters, and the names that are alike.
    kind: Kind[Any]
    flags: list[str]


def _column_hint(guesser: Guesser, names: Sequence[str], texts: Sequence[str]) -> str | None:
    best = max(_ways(guesser, names, texts), key=lambda way: way.rank, default=None)
    return best and f"for {best.kind.name}, use {' '.join(best.flags)}"


def _ways(guesser: Guesser, names: Sequence[str], texts: Sequence[str]) -> Iterator[_Way]:
    ours = {headers.meaning(name) or "": text for name, text in zip(names, texts, strict=True)}
    spare = [at for at, n in enumerate(names[:_MOST_COLUMNS]) if n and not headers.meaning(n)]
    ends = combinations(spare, 2)
    singles = [(names[at], texts[at]) for at in spare if texts[at].strip()]
    runs = [(f"{names[a]}..{names[z]}", ",".join(texts[a : z + 1])) for a, z in ends]
    for kind in guesser.options.kinds:
        items = headers.item_names(kind)
        is_one_value = len(kind.required) == 1 and not items and kind.required[0] not in ours
        for needs in (kind.required, *([_with_one_more(kind)] if is_one_value else items)):
            lacking = [name for name in needs if name not in ours]
            may_run = lacking == [needs[0]] and (is_one_value or needs in items)
            sources = singles + runs if may_run else singles[: _MOST_COLUMNS // len(needs) ** 2]
            for picks in permutations(sources, len(lacking)) if lacking else ():
                taken = dict(zip(lacking, picks, strict=True))
                if cells := guesser.fitting(kind, ours | {f: t for f, (_, t) in taken.items()}):
                    alike = sum(f[:3] in name.lower() for f, (name, _) in taken.items())
                    rank = is_usual(cells), sum(len(cells[name]) for name in needs), alike
                    yield _Way(rank, kind, [flag(f, name) for f, (name, _) in taken.items()])


def about_values(jobs: Iterator[NewJob], options: ReadOptions, warn: Warn) -> Iterator[NewJob]:
    """Yield `jobs`. Each kind's `doubt` sees the first ones that set no optional field."""
    puzzles = defaultdict(list)
    for job in islice(jobs, _ROWS_THAT_TELL):
        yield job
        if job.kind and job.puzzle and len(job.puzzle) < _LONGEST and job.expected != "-1":
            names = (field.name for field in kind_named(job.kind).fields if not field.required)
            if all(job.input.get(name) in (None, "", options.defaults.get(name)) for name in names):
                puzzles[job.kind].append(job.puzzle)
    for kind in map(kind_named, puzzles):
        if doubt := kind.doubt(map(kind.decode, puzzles[kind.name])):
            warn(doubt)
    yield from jobs
