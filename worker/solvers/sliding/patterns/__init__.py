"""`ida-pdb`: IDA* with additive pattern databases, for any goal on up to 16 cells."""

from puzzleq.models.options import MAX_NODE_LIMIT
from puzzleq.models.puzzles.sliding.board import BLANK, Puzzle, shape_of
from puzzleq.models.results import Result
from puzzleq.models.turns import Handover
from puzzleq.worker.solvers import Notify, Search
from puzzleq.worker.solvers.budget import Budget
from puzzleq.worker.solvers.jit import compiling, is_compiled
from puzzleq.worker.solvers.sliding.patterns import ida
from puzzleq.worker.solvers.sliding.patterns.database import Database, open_database
from puzzleq.worker.solvers.sliding.patterns.layouts import (
    Layout,
    Turn,
    default_layout,
    large_layout,
    turn_of,
)
from puzzleq.worker.solvers.sliding.slices import run_in_slices
from puzzleq.worker.solvers.sliding.storage import Table, table_path

_opened: dict[Layout, tuple[Database, Table]] = {}


class _TableChanged(Exception):
    """The file changed under a search, which therefore has proved nothing."""


def prepare(puzzle: Puzzle, notify: Notify, large: bool = False) -> Search:
    """Open the best tables that are there. With `large`, build the large ones if they are not."""
    turn = turn_of(shape_of(puzzle.rows, puzzle.columns), puzzle.goal.index(BLANK))
    layout = large_layout(turn.shape, turn.home)
    if layout is None or not (large or table_path(layout.name).exists()):
        layout = default_layout(turn.shape, turn.home)
    if layout not in _opened or not _opened[layout][1].is_intact():
        database, table = open_database(layout, notify)
        if not is_compiled(ida.trace):
            _compile(database, turn, notify)
        _opened[layout] = database, table
    database, table = _opened[layout]

    def search(puzzle: Puzzle, budget: Budget) -> Result | Handover:
        try:
            return _search(database, table, turn, f"ida-pdb-{layout.split}", puzzle, budget)
        except _TableChanged:
            again = prepare(puzzle, notify)
        budget.start()
        return again(puzzle, budget)

    return search


def _compile(database: Database, turn: Turn, notify: Notify) -> None:
    tree = ida.new_tree(turn.view_cells)
    with compiling("sliding", notify):
        ida.plant(database, tree, turn.shape.cells, turn.home)
    with compiling("sliding", notify):  # Taken anew, to give notice between two long waits.
        ida.advance(database, tree, 0, 0)
        ida.trace(tree)


def _search(
    database: Database, table: Table, turn: Turn, algorithm: str, puzzle: Puzzle, budget: Budget
) -> Result:
    turned = bytes([puzzle.tiles[cell] for cell in turn.origins])
    homes = turned.translate(bytes.maketrans(puzzle.goal, turn.cells))
    tree = ida.new_tree(turn.view_cells)
    ida.plant(database, tree, homes, homes.index(turn.home))

    def advance(pause_at: int) -> int:
        end = ida.advance(database, tree, pause_at, budget.node_limit or MAX_NODE_LIMIT)
        if not table.is_intact():
            raise _TableChanged
        return end

    def trace() -> list[int]:
        return [turn.origins[cell] for cell in ida.trace(tree).tolist()]

    return run_in_slices(puzzle, budget, algorithm, tree.progress, advance, trace)
