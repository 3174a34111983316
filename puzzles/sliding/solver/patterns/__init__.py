"""`ida-pdb`: IDA* with additive pattern databases, for any goal on up to 25 cells."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from puzzleq.puzzles.sliding.board import BLANK, Puzzle, shape_of
from puzzleq.puzzles.sliding.solver.iterations import Branch
from puzzleq.puzzles.sliding.solver.patterns import ida
from puzzleq.puzzles.sliding.solver.patterns.database import PatternDatabase, open_database
from puzzleq.puzzles.sliding.solver.patterns.layouts import (
    Orientation,
    PatternLayout,
    default_layout,
    large_layout,
    orientation_of,
)
from puzzleq.search import Notify
from puzzleq.search.jit import compiling, is_compiled
from puzzleq.search.tables import MappedTable, table_path

_MIN_BUNDLE = 16
_USUAL_DEPTH = 80
_START = b"\0"  # A single empty prefix, as `ida.plant` takes it.


class TableChanged(Exception):
    """The file changed under a search, which therefore has proved nothing."""


class _Tables(NamedTuple):
    database: PatternDatabase
    file: MappedTable
    algorithm: str


_opened: dict[PatternLayout, _Tables] = {}


def prepare(puzzle: Puzzle, notify: Notify, large: bool = False) -> "Callable[[Puzzle], TableWalk]":
    """Open the best tables that are there. With `large`, build the large ones if they are not."""
    orientation = orientation_of(shape_of(puzzle.rows, puzzle.columns), puzzle.goal.index(BLANK))
    layout = large_layout(orientation.shape, orientation.home)
    if layout is None or not (large or table_path(layout.name).exists()):
        layout = default_layout(orientation.shape, orientation.home)
    if layout not in _opened or not _opened[layout].file.is_intact():
        database, file = open_database(layout, orientation.view_cells, notify)
        if not is_compiled(ida.trace):
            _compile(database, orientation, notify)
        _opened[layout] = _Tables(database, file, f"ida-pdb-{layout.title}")
    return partial(TableWalk, _opened[layout], orientation)


def _compile(database: PatternDatabase, orientation: Orientation, notify: Notify) -> None:
    tree = ida.new_tree(database, 0, 1)
    with compiling(__name__, notify):
        ida.measure(database, tree, orientation.shape.cells, orientation.home)
        ida.plant(database, tree, 0, _START)
    with compiling(__name__, notify):  # Locked again, to report progress between two long waits.
        ida.advance(database, tree, _MIN_BUNDLE, 0, 0)
        ida.trace(tree, 1, np.empty(0, np.uint8))


class TableWalk:
    """The node of a prefix has been generated, and is yet to be expanded."""

    with_tables = True

    def __init__(self, tables: _Tables, orientation: Orientation, puzzle: Puzzle) -> None:
        self._database, self._file, self.algorithm = tables
        self._orientation = orientation
        turned = bytes([puzzle.tiles[cell] for cell in orientation.origins])
        self._homes = turned.translate(bytes.maketrans(puzzle.goal, orientation.cells))
        self._make_room(_USUAL_DEPTH, 1)

    def _make_room(self, deepest: int, planted: int) -> None:
        self._room = deepest, planted
        self._tree = ida.new_tree(self._database, deepest, planted)
        self.progress = self._tree.progress[0]
        blank = self._homes.index(self._orientation.home)
        self.estimate = ida.measure(self._database, self._tree, self._homes, blank)
        self._check_file()

    def _check_file(self) -> None:
        if not self._file.is_intact():
            raise TableChanged

    def plant(self, bound: int, prefixes: Sequence[bytes] | None = None) -> None:
        self._prefixes, packed = [b""], _START
        if prefixes:
            self._prefixes = sorted(prefixes, key=len, reverse=True)
            turned = bytes.maketrans(self._orientation.origins, self._orientation.shape.cells)
            packed = b"".join(bytes([len(p)]) + p.translate(turned) for p in self._prefixes)
        if bound > self._room[0] or len(self._prefixes) > self._room[1]:
            self._make_room(bound + _USUAL_DEPTH // 4, len(self._prefixes))
        ida.plant(self._database, self._tree, bound, packed)
        # A wide bundle hides more memory latency, but wastes more work before it finds a solution.
        self._bundle = min(_MIN_BUNDLE << max((bound - self.estimate) // 2 - 2, 0), ida.MAX_BUNDLE)

    def advance(self, pause_at: int, node_limit: int) -> int:
        end = ida.advance(self._database, self._tree, self._bundle, pause_at, node_limit)
        self._check_file()
        return end

    def trace(self) -> bytes:
        node = self._tree.levels.item(self.progress["depth"])[0]
        return self._paths([node])[0][0]

    def branches(self) -> list[Branch]:
        levels = self._tree.levels[: self.progress["depth"] + 1].tolist()
        nodes = [node for first, end, _ in reversed(levels) for node in range(first, end)]
        return [Branch.of(*path) for path in self._paths(nodes)]

    def _paths(self, nodes: list[int]) -> list[tuple[bytes, int]]:
        """The prefix and the room of each node."""
        unturned = bytes.maketrans(self._orientation.shape.cells, self._orientation.origins)
        cells, paths = np.empty(len(self._tree.levels), np.uint8), []
        for node in nodes:
            prefix, moves, room = ida.trace(self._tree, node, cells)
            later = cells[len(cells) - moves :].tobytes().translate(unturned)
            paths.append((self._prefixes[prefix] + later, room))
        return paths
