"""What can be solved, and by what: here, and on the live workers."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from puzzleq.models.abilities import Ability
from puzzleq.models.kinds import all_kinds, package_of
from puzzleq.models.records import Worker
from puzzleq.models.solver_file import load_solvers


def list_kinds(home: Path | None, workers: Iterable[Worker]) -> list[dict[str, Any]]:
    kinds: dict[str, dict[str, Any]] = {}
    for kind in all_kinds():
        source = package_of(kind.name)
        fields = [{"name": f.name, "required": f.required, "help": f.help} for f in kind.fields]
        kinds[kind.name] = _entry(kind.name, source) | {"summary": kind.summary, "fields": fields}
        kinds[kind.name]["algorithms"] |= dict.fromkeys(kind.algorithms, source)
    for solver in load_solvers(home).usable.values():
        kinds[solver.kind]["algorithms"][solver.name] = f"{solver.file}: {solver.description}"
    for worker in workers:
        source = f"the worker {worker.name}"
        for name, algorithm, _ in map(Ability.read, worker.abilities):
            entry = kinds.setdefault(name, _entry(name, source))
            entry["algorithms"].setdefault(algorithm or "auto", source)
    return list(kinds.values())


def _entry(name: str, source: str) -> dict[str, Any]:
    algorithms = {"auto": source}
    return {"name": name, "source": source, "summary": None, "fields": [], "algorithms": algorithms}
