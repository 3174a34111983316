"""`astar` and `bfs`: searches that remember every board, up to a cap on memory.

Both expand a node of the lowest *cost*, the newest first. For `bfs` the cost is the node's depth,
and for `astar` its depth and its estimate from `manhattan`. No move lowers the cost, so a board
is expanded at its least depth. The goal is one move from a node whose cost is at most the goal's
depth, and no solution is shorter than that cost, so the search can stop on generating the goal.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.sliding.board import BLANK, Puzzle
from puzzleq.puzzles.sliding.fallback import spell
from puzzleq.puzzles.sliding.solver.manhattan import (
    MAX_NEIGHBOURS,
    NEIGHBOURS,
    Board,
    CellTable,
    estimate,
    lay_out,
    slide,
)
from puzzleq.puzzles.sliding.solver.slices import FIRST_SLICE, FOUND, FULL, PAUSED, new_progress
from puzzleq.search import Budget, Result
from puzzleq.search.jit import inlined, kernel

MEMORY_CAP_MB = 256
_NONE = 0  # Nodes count from 1, so that fresh memory is an empty index.
_ROOT = 1
_FIRST_SLOTS = 1 << 12
_INDEX_BYTES_PER_NODE = 8
_NODE = np.dtype(
    [
        ("parent", "i4"),
        ("next", "i4"),  # The next node in the stack of those with the same cost.
        ("depth", "i2"),
        ("estimate", "i2"),
        ("blank", "i1"),
        ("tried", "i1"),
    ]
)
_COUNTS = np.dtype([("stored", "i8"), ("indexed", "i8"), ("current", "i8")])


class Store(NamedTuple):
    """Every node so far."""

    nodes: NDArray[Any]
    boards: NDArray[np.uint8]  # By node.
    stacks: NDArray[np.int32]  # By cost modulo 3, as a move adds at most 2 to the cost.
    counts: NDArray[Any]
    progress: NDArray[Any]


def search(algorithm: str, puzzle: Puzzle, budget: Budget) -> Result:
    board, grid = lay_out(puzzle)
    informed = algorithm == "astar"
    store = _new_store(board, puzzle.tiles.index(BLANK), estimate(board, grid), informed)
    index = np.zeros(_FIRST_SLOTS, np.int32)  # A hash table of nodes, at most half full.
    end, generated = PAUSED, 0
    while end == PAUSED and (quota := budget.grant(generated, FIRST_SLICE)):
        end = _advance(store, index, grid, informed, generated + quota)
        generated = store.progress["generated"].item()
        if end == FULL and len(index) < 2 * len(store.nodes):
            index = np.zeros(min(8 * len(index), 2 * len(store.nodes)), np.int32)
            store.counts["indexed"] = 0
            end = PAUSED
    bound, _, expanded, generated = store.progress.item()
    if end == FOUND:
        path = _trace(store)
        moves, solution = len(path), spell(puzzle, path)
        return Result("solved", algorithm, moves, solution, True, moves, expanded, generated)
    reason = f"the memory cap of {MEMORY_CAP_MB} MB was reached" if end == FULL else budget.reason
    return Result("limit", algorithm, None, None, False, bound, expanded, generated, reason)


def _new_store(board: Board, blank: int, remaining: int, informed: bool) -> Store:
    node_bytes = _NODE.itemsize + len(board) + _INDEX_BYTES_PER_NODE
    capacity = int(MEMORY_CAP_MB * 1e6) // node_bytes
    store = Store(
        np.empty(capacity, _NODE),
        np.empty((capacity, len(board)), np.uint8),
        np.zeros(3, np.int32),
        np.array([(_ROOT, 0, _ROOT)], _COUNTS),
        new_progress(),
    )
    store.nodes[_ROOT] = _NONE, _NONE, 0, remaining, blank, 0
    store.boards[_ROOT] = board
    store.progress["bound"] = remaining if informed else 0
    return store


def _trace(store: Store) -> list[int]:
    """The blank's path to the newest node."""
    path = []
    node = store.nodes[store.counts["stored"].item()]
    while node["parent"] != _NONE:
        path.append(int(node["blank"]))
        node = store.nodes[node["parent"]]
    return path[::-1]


@kernel
def _advance(
    store: Store, index: NDArray[np.int32], grid: CellTable, informed: bool, pause_at: int
) -> int:
    progress, counts = store.progress[0], store.counts[0]
    while counts.indexed < counts.stored:  # A new index is filled in slices too.
        if progress.generated >= pause_at:
            return PAUSED
        pause_at -= 1
        counts.indexed += 1
        index[_slot_of(store, index, counts.indexed)] = counts.indexed
    while store.nodes[counts.stored].estimate > 0:
        if progress.generated >= pause_at:
            return PAUSED
        if 2 * (counts.stored + 1) >= len(index) or counts.stored + 1 == len(store.nodes):
            return FULL
        node = store.nodes[counts.current]
        if node.tried < MAX_NEIGHBOURS:
            progress.expanded += node.tried == 0
            cell = grid[node.blank, NEIGHBOURS + node.tried]
            node.tried += 1
            if cell >= 0 and (node.parent == _NONE or cell != store.nodes[node.parent].blank):
                progress.generated += 1
                _generate(store, index, grid, informed, cell)
            continue
        while store.stacks[progress.bound % 3] == _NONE:
            progress.bound += 1
        counts.current = store.stacks[progress.bound % 3]
        store.stacks[progress.bound % 3] = store.nodes[counts.current].next
    return FOUND


@inlined
def _generate(
    store: Store, index: NDArray[np.int32], grid: CellTable, informed: bool, cell: int
) -> None:
    """Store the current node's child by the move to `cell`, unless it is known at that depth."""
    counts = store.counts[0]
    new = counts.stored + 1
    parent, child = store.nodes[counts.current], store.nodes[new]
    for place in range(store.boards.shape[1]):
        store.boards[new, place] = store.boards[counts.current, place]
    child.estimate = parent.estimate + slide(store.boards[new], grid, cell, parent.blank)
    child.parent, child.depth, child.blank, child.tried = counts.current, parent.depth + 1, cell, 0
    slot = _slot_of(store, index, new)
    if index[slot] != _NONE:
        known = store.nodes[index[slot]]
        if known.depth <= child.depth:
            return
        known.tried = MAX_NEIGHBOURS  # The child takes its place.
    index[slot] = counts.stored = counts.indexed = new
    stack = (child.depth + informed * child.estimate) % 3
    child.next, store.stacks[stack] = store.stacks[stack], new


@inlined
def _slot_of(store: Store, index: NDArray[np.int32], node: int) -> int:
    """The slot that holds a node with the same board, or else the free slot for it."""
    cells = store.boards.shape[1]
    code = 0
    for cell in range(cells):
        code = (code + store.boards[node, cell]) * 0x5851_F42D_4C95_7F2D
    slot = (code >> 32 & 0xFFFF_FFFF) * len(index) >> 32
    while index[slot] != _NONE:
        for cell in range(cells):
            if store.boards[index[slot], cell] != store.boards[node, cell]:
                break
        else:
            break
        slot = slot + 1 if slot + 1 < len(index) else 0
    return slot
