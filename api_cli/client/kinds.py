"""The kinds and algorithms of this machine and of the live workers."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from puzzleq.models.abilities import Ability
from puzzleq.models.kinds import all_kinds, package_of
from puzzleq.models.records import Worker
from puzzleq.models.solver_file import load_solvers


@dataclass(frozen=True)
class FieldEntry:
    """One field of a kind."""

    name: str
    required: bool
    help: str


@dataclass(frozen=True)
class KindEntry:
    """A kind. `source` is where it comes from, and `algorithms` has the source of each of those."""

    name: str
    source: str
    summary: str | None
    fields: list[FieldEntry]
    algorithms: dict[str, str]


def list_kinds(home: Path | None, workers: Iterable[Worker]) -> list[KindEntry]:
    kinds: dict[str, KindEntry] = {}
    for kind in all_kinds():
        source = package_of(kind.name)
        fields = [FieldEntry(field.name, field.required, field.help) for field in kind.fields]
        algorithms = dict.fromkeys(["auto", *kind.algorithms], source)
        kinds[kind.name] = KindEntry(kind.name, source, kind.summary, fields, algorithms)
    for solver in load_solvers(home).usable.values():
        kinds[solver.kind].algorithms[solver.name] = f"{solver.file}: {solver.description}"
    for worker in workers:
        source = f"the worker {worker.name}"
        for name, algorithm, _ in map(Ability.read, worker.abilities):
            entry = kinds.setdefault(name, KindEntry(name, source, None, [], {"auto": source}))
            entry.algorithms.setdefault(algorithm or "auto", source)
    return list(kinds.values())
