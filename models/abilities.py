"""What a worker can do and what a batch needs, in the same words: `sliding`, `sliding/beam`."""

import zlib
from collections.abc import Collection, Iterable

from puzzleq.models.puzzles import all_kinds
from puzzleq.models.solver_file import OutsideSolver


def own_abilities(solvers: Iterable[OutsideSolver] = ()) -> tuple[str, ...]:
    """Each kind and each algorithm of this machine, with those of its solvers.toml."""
    kinds = all_kinds()
    algorithms = [f"{kind.name}/{name}" for kind in kinds for name in kind.algorithms]
    algorithms += [f"{solver.kind}/{solver.name}" for solver in solvers]
    return tuple(sorted([*(kind.name for kind in kinds), *algorithms]))


def needs_of(kinds: Collection[str], algorithm: str, known: Collection[str]) -> list[str]:
    """What it takes to solve `kinds` by `algorithm`. A kind not `known` to have that uses auto."""
    return sorted({*kinds, *(need for kind in kinds if (need := f"{kind}/{algorithm}") in known)})


def profile_of(abilities: Iterable[str]) -> str:
    """A short name for a set of abilities. Workers with the same one share a queue."""
    return f"{zlib.crc32(' '.join(sorted(abilities)).encode()):08x}"


def in_words(need: str) -> str:
    kind, _, algorithm = need.partition("/")
    return f"the {kind} solver {algorithm!r}" if algorithm else f"the kind {kind!r}"
