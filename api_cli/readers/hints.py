"""Noticing what a row may have meant, and naming the option that says so."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, permutations

from puzzleq.api_cli.readers.headers import flag, item_names, our_name, required
from puzzleq.api_cli.readers.limits import Unreadable
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.parting import fitting, is_usual
from puzzleq.models.puzzles import all_kinds, kind_named
from puzzleq.models.records import NewJob

_WATCHED_ROWS = 20_000
_LONGEST = 1_000  # Of a puzzle that is kept for its kind to look at.
_MOST_COLUMNS = 110


def column_hint(names: Sequence[str], texts: Sequence[str], options: ReadOptions) -> str | None:
    """The `--column` options that would make a puzzle of the most of a row's text."""
    ours = {our_name(name) or "": text for name, text in zip(names, texts, strict=True)}
    spare = [at for at, name in enumerate(names[:_MOST_COLUMNS]) if name and not our_name(name)]
    one = [(names[at], texts[at]) for at in spare if texts[at].strip()]
    runs = [
        (f"{names[a]}..{names[z]}", ",".join(texts[a : z + 1])) for a, z in combinations(spare, 2)
    ]
    hints = []
    for kind, needs in ((k, n) for k in options.kinds() for n in (required(k), *item_names(k))):
        lacking = [name for name in needs if name not in ours]
        sources = (
            one + runs
            if len(needs) == 1 and not item_names(kind)
            else one[: 110 // len(needs) ** 2]
        )
        for picks in permutations(sources, len(lacking)) if lacking else ():
            taken = dict(zip(lacking, picks, strict=True))
            if cells := fitting(kind, ours | {f: text for f, (_, text) in taken.items()}, options):
                size = sum(len(cells[name]) for name in needs)
                flags = " ".join(flag(f, name) for f, (name, _) in taken.items() if f != name)
                hints.append(((is_usual(cells), size), f"for {kind.name}, use {flags}"))
    return max(hints, key=lambda hint: hint[0])[1] if hints else None


def reviewed(
    job: NewJob, names: Sequence[str], texts: Sequence[str], options: ReadOptions, warn: Warn
) -> NewJob:
    """The first job under a header, whose fields may stand in columns of other names."""
    if job.problem:
        hint = column_hint(names, texts, options)
        return job._replace(problem=f"{job.problem}; {hint}") if hint else job
    kind, ours = kind_named(str(job.kind)), set(map(our_name, names))
    if "_" in names:  # The user has been through the columns.
        return job
    spare = {n: text for n, text in zip(names, texts, strict=True) if text and not our_name(n)}
    first, *others = (field.name for field in kind.fields)
    if spare and first not in ours:  # It may be left out.
        if hint := column_hint(names, texts, options):
            raise Unreadable(f"no column is named {first}; {hint}")
        warn(
            f"No column is named {first}. If one holds them, use {flag(first, next(iter(spare)))}."
        )
    elif others and others[0] not in (*ours, *options.defaults):
        own = str(job.puzzle).partition("|")[0]
        for name, text in spare.items():
            both = fitting(kind, {first: own, others[0]: text}, options)
            if both and both[others[0]] != own and fitting(kind, {first: text}, options):
                advice = flag(others[0], name)
                warn(f"The column {name} was not read. If it is the {others[0]}, use {advice}.")
    return job


def with_doubts(jobs: Iterator[NewJob], options: ReadOptions, warn: Warn) -> Iterator[NewJob]:
    """The same jobs. Each kind looks at those of the first that set no optional field."""

    def watched() -> Iterator[NewJob]:
        puzzles: dict[str, list[str]] = defaultdict(list)
        usual = {
            kind.name: [
                (f.name, options.defaults.get(f.name)) for f in kind.fields if not f.required
            ]
            for kind in all_kinds()
        }
        for job in islice(jobs, _WATCHED_ROWS):
            yield job
            if job.kind and job.puzzle and len(job.puzzle) < _LONGEST and job.expected != "-1":
                for name, option in usual[job.kind]:
                    if job.input.get(name) not in (None, "", option):
                        break
                else:
                    puzzles[job.kind].append(job.puzzle)
        for kind in map(kind_named, puzzles):
            if doubt := kind.doubt(map(kind.decode, puzzles[kind.name])):
                warn(doubt)

    return chain(watched(), jobs)
