"""`ida-pdb`: IDA* with additive pattern databases, for any goal on up to 16 cells."""

from functools import partial

import numpy as np

from models.puzzles.sliding.board import BLANK, Puzzle, shape_of
from models.results import Result
from worker.solvers import Notify, Search
from worker.solvers.budget import Budget
from worker.solvers.jit import compiling
from worker.solvers.sliding.patterns import ida
from worker.solvers.sliding.patterns.database import Database, open_database
from worker.solvers.sliding.patterns.layouts import Layout, default_layout, large_layout, turns
from worker.solvers.sliding.slices import run_in_slices
from worker.solvers.sliding.storage import Table, table_path

_NO_LIMIT = 2**62

_opened: dict[Layout, tuple[Database, Table]] = {}


def prepare(puzzle: Puzzle, notify: Notify, large: bool = False) -> Search:
    """Open the best tables that are there. With `large`, build the large ones if they are not."""
    upright, ways = turns(shape_of(puzzle.rows, puzzle.columns), puzzle.goal.index(BLANK))
    home = ways[0][puzzle.goal.index(BLANK)]
    layout = large_layout(upright, home)
    if layout is None or not (large or table_path(layout.name).exists()):
        layout = default_layout(upright, home)
    if layout not in _opened or not _opened[layout][1].is_intact():
        _open(layout, notify)
    return partial(_search_safely, layout, notify)


def _open(layout: Layout, notify: Notify) -> None:
    _opened.pop(layout, None)
    database, table = open_database(layout, notify)
    with compiling("sliding", notify):
        shape = layout.shape
        tree = ida.new_tree(np.array([list(shape.cells)], np.uint8))
        ida.plant(database, tree, shape.cells, layout.home)
        notify("preparing the sliding solver")
        ida.advance(database, tree, 0, 0)
        ida.trace(tree)
    _opened[layout] = database, table


def _search_safely(layout: Layout, notify: Notify, puzzle: Puzzle, budget: Budget) -> Result:
    """Search, and start again on sound tables if their file changed meanwhile."""
    database, table = _opened[layout]
    result = _search(database, f"ida-pdb-{layout.split}", puzzle, budget)
    if table.is_intact():
        return result
    search = prepare(puzzle, notify)
    budget.start()
    return search(puzzle, budget)


def _search(database: Database, algorithm: str, puzzle: Puzzle, budget: Budget) -> Result:
    rows, columns, tiles, goal = puzzle
    shape = shape_of(rows, columns)
    _, ways = turns(shape, goal.index(BLANK))
    origins = bytes.maketrans(ways[0], shape.cells)[: len(tiles)]  # Undoes the first way.
    homes = bytes(tiles[cell] for cell in origins).translate(bytes.maketrans(goal, ways[0]))
    tree = ida.new_tree(np.array([[way[cell] for cell in origins] for way in ways], np.uint8))
    ida.plant(database, tree, homes, ways[0][tiles.index(BLANK)])
    node_limit = budget.node_limit or _NO_LIMIT
    return run_in_slices(
        puzzle,
        budget,
        algorithm,
        tree.progress,
        advance=lambda pause_at: ida.advance(database, tree, pause_at, node_limit),
        trace=lambda: [origins[cell] for cell in ida.trace(tree).tolist()],
    )
