"""The kernel of IDA* over pattern databases, which works on many nodes at a time.

A plain depth-first search waits for memory at each look-up and mispredicts its cuts. This one
takes a *bundle* of nodes from one level and passes all their children through short loops with
no branches, each of which prefetches what the next will read. The children that stay within the
bound form the next level, which is used up before the next bundle of this one is taken.

Indexes are unsigned where that spares Numba's test for a negative one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzleq.worker.solvers.jit import inlined, kernel
from puzzleq.worker.solvers.machine import count_ones, prefetch, signed
from puzzleq.worker.solvers.sliding.patterns.database import (
    LANE,
    MAX_DISTANCE,
    Database,
    bit_at,
    change_of,
    distance_of,
    lane_at,
    place_of,
    slide,
    total_of,
    zone_key,
)
from puzzleq.worker.solvers.sliding.patterns.layouts import MAX_VIEWS
from puzzleq.worker.solvers.sliding.slices import FOUND, PAUSED, new_progress

# A wide bundle hides more waiting, but does more needless work on the way to the solution. So it
# widens with the nodes of the earlier iterations.
_MIN_BUNDLE, _MAX_BUNDLE = 16, 96
_NODES_PER_WIDENING = 64
_MAX_CHILDREN = 4 * _MAX_BUNDLE
_PILES = 4

_NODE = np.dtype([("move", "u4"), ("parent", "u4")])  # The move is one of the automaton's.
_VIEW = np.dtype([("masks", "i8"), ("orders", "i8"), ("distances", "i8")])
_LEVEL = np.dtype([("next", "i8"), ("end", "i8"), ("top", "i8"), ("bundle", "i8")])
_LOOKUP = np.dtype([("lane", "u4"), ("zone_key", "u4"), ("order_key", "u4"), ("place", "u4")])


class Tree(NamedTuple):
    """The levels from the root down to where the search is, one after the other."""

    nodes: NDArray[Any]
    views: NDArray[Any]  # By node and view.
    kept: NDArray[np.uint32]  # From `next` to `end` of each level: the nodes yet to be expanded.
    levels: NDArray[Any]  # `top` is the first node that the level below may use.
    lookups: NDArray[Any]  # One for each child of the bundle at hand.
    piles: NDArray[np.uint32]  # Room to sort them in.
    view_cells: NDArray[np.uint8]  # By view, and cell of the first view.
    progress: NDArray[Any]


def new_tree(view_cells: NDArray[np.uint8]) -> Tree:
    capacity = MAX_DISTANCE * _MAX_CHILDREN
    return Tree(
        np.empty(capacity, _NODE),
        np.empty(capacity * MAX_VIEWS, _VIEW),
        np.empty(capacity, np.uint32),
        np.empty(MAX_DISTANCE, _LEVEL),
        np.empty(_MAX_CHILDREN, _LOOKUP),
        np.empty(_PILES * _MAX_CHILDREN, np.uint32),
        view_cells,
        new_progress(),
    )


@kernel
def plant(database: Database, tree: Tree, homes: bytes, blank: int) -> None:
    """Make the root, from the home of the tile on each cell of the first view."""
    progress = tree.progress[0]
    seen = np.empty(len(homes), np.int64)
    for view, cells in enumerate(tree.view_cells):
        for cell, home in enumerate(homes):
            seen[cells[cell]] = cells[home]
        root = tree.views[view]
        root.masks = root.orders = root.distances = 0
        for pattern, goal_mask in enumerate(database.goal_masks):
            lane, mask, order, unplaced = 16 * pattern, 0, 0, signed(goal_mask)
            for cell in range(len(seen)):
                home = signed(seen[cell])
                if unplaced >> home & 1:
                    mask |= 1 << cell
                    order = order * count_ones(unplaced) + count_ones(unplaced & (1 << home) - 1)
                    unplaced ^= 1 << home
            root.masks |= mask << lane
            root.orders |= order << lane
            root.distances |= distance_of(database, lane, mask, order, cells[blank]) << lane
        progress.bound = max(progress.bound, total_of(root.distances))
    tree.nodes[0].move = blank << 8
    tree.kept[0] = 0
    level = tree.levels[0]
    level.next, level.end, level.top, level.bundle = 0, 1, 1, _MIN_BUNDLE


@kernel
def advance(database: Database, tree: Tree, pause_at: int, node_limit: int) -> int:
    """Search on, in whole bundles. Only `node_limit` cuts one short, and that ends the search."""
    progress = tree.progress[0]
    # A node is kept only if depth and estimate fit the bound, so one at that depth is the goal.
    while progress.depth < progress.bound < MAX_DISTANCE:
        level = tree.levels[progress.depth]
        if progress.generated >= pause_at:
            return PAUSED
        if level.next < level.end:
            if not _descend(database, tree, node_limit):
                return PAUSED
        elif progress.depth > 0:
            progress.depth -= 1
        else:
            progress.bound += 2  # All solutions of a board are even, or all are odd.
            level.next = 0
            level.bundle = min(_MIN_BUNDLE + progress.generated // _NODES_PER_WIDENING, _MAX_BUNDLE)
    return FOUND


@kernel
def trace(tree: Tree) -> NDArray[np.uint8]:
    """The cells that the blank moves to, on its way to the goal that was found."""
    depth = tree.progress[0].depth
    cells = np.empty(depth, np.uint8)
    node = tree.nodes[tree.kept[tree.levels[depth].next]]
    for move in range(depth - 1, -1, -1):
        cells[move] = node.move >> 4 & 15
        node = tree.nodes[node.parent]
    return cells


@inlined
def _descend(database: Database, tree: Tree, node_limit: int) -> bool:
    """Expand the next bundle, and go down to its children. False if the node limit falls in it."""
    progress = tree.progress[0]
    level, below = tree.levels[progress.depth], tree.levels[progress.depth + 1]
    first = level.top
    parents = min(level.bundle, level.end - level.next)
    count = _branch(database, tree, level.next, parents, first)
    if progress.generated + count > node_limit:
        for child in range(first, first + node_limit - progress.generated):
            parent = tree.nodes[child].parent
            progress.expanded += child == first or parent != tree.nodes[child - 1].parent
        progress.generated = node_limit
        return False
    level.next += parents
    progress.expanded += parents
    progress.generated += count
    below.next, below.top, below.bundle = first, first + count, level.bundle
    progress.depth += 1
    for view in range(len(tree.view_cells)):
        _move(database, tree, view, first, count)
        _locate(database, tree, view, first, count)
        count = _sift(database, tree, view, first, count, progress.bound - progress.depth)
    _sort(tree, first, count, progress.bound - progress.depth)
    below.end = first + count
    if count == 0:
        progress.depth -= 1
    return True


@inlined
def _branch(database: Database, tree: Tree, start: int, parents: int, first: int) -> int:
    """Make a node for each move that the automaton allows, and count them."""
    child = first
    for index in range(start, start + parents):
        parent = tree.kept[np.uint64(index)]
        state = signed(tree.nodes[parent].move) >> 8
        for choice in range(4):
            move = database.automaton[4 * state + choice]
            node = tree.nodes[np.uint64(child)]
            node.move, node.parent = move, parent
            tree.kept[np.uint64(child)] = child
            child += move != 0
    return child - first


@inlined
def _move(database: Database, tree: Tree, view: int, first: int, count: int) -> None:
    """Give each child its parent's view, with one tile moved and that pattern's order left out."""
    for index in range(count):
        child = tree.kept[np.uint64(first + index)]
        node, lookup = tree.nodes[child], tree.lookups[index]
        cell = tree.view_cells[view, node.move >> 4 & 15] & 15
        blank = tree.view_cells[view, node.move & 15] & 15
        before, after = _view(tree, node.parent, view), _view(tree, child, view)
        masks, orders, distances = before.masks, before.orders, before.distances
        lane = lane_at(masks, cell)
        mask, order = masks >> lane & LANE, orders >> lane & LANE
        moved, order_key = slide(lane, mask, order, cell, blank)
        prefetch(database.zones, zone_key(moved, cell))
        prefetch(database.orders, order_key)
        lookup.lane, lookup.zone_key, lookup.order_key = lane, zone_key(moved, cell), order_key
        after.masks = masks ^ (mask ^ moved) << lane
        after.orders = orders ^ order << lane
        after.distances = distances


@inlined
def _locate(database: Database, tree: Tree, view: int, first: int, count: int) -> None:
    """Fill in each child's new order, and find its bit in the table."""
    for index in range(count):
        lookup = tree.lookups[index]
        lane, order = signed(lookup.lane), signed(database.orders[lookup.order_key])
        place = place_of(database, lane, database.zones[lookup.zone_key], order)
        prefetch(database.bits, place >> 6)
        lookup.place = place
        _view(tree, tree.kept[np.uint64(first + index)], view).orders |= order << lane


@inlined
def _sift(database: Database, tree: Tree, view: int, first: int, count: int, room: int) -> int:
    """Keep the children whose estimate is at most `room`, and count them."""
    end = first
    for index in range(count):
        child = tree.kept[np.uint64(first + index)]
        lookup, after = tree.lookups[index], _view(tree, child, view)
        lane, bit = signed(lookup.lane), bit_at(database, signed(lookup.place))
        after.distances += change_of(after.distances >> lane, bit) << lane
        tree.kept[np.uint64(end)] = child
        end += total_of(after.distances) <= room
    return end - first


@inlined
def _sort(tree: Tree, first: int, count: int, room: int) -> None:
    """Put first the children with most room to spare: the last iteration then ends sooner."""
    heights = 0  # A lane for each pile.
    last_view = len(tree.view_cells) - 1
    for index in range(count):
        child = tree.kept[np.uint64(first + index)]
        one, other = _view(tree, child, 0).distances, _view(tree, child, last_view).distances
        pile = min((room - max(total_of(one), total_of(other))) >> 1, _PILES - 1)
        tree.piles[np.uint64(pile * _MAX_CHILDREN + (heights >> 16 * pile & LANE))] = child
        heights += 1 << 16 * pile
    for pile in range(_PILES - 1, -1, -1):
        for index in range(heights >> 16 * pile & LANE):
            tree.kept[np.uint64(first)] = tree.piles[pile * _MAX_CHILDREN + index]
            first += 1


@inlined
def _view(tree: Tree, node: int, view: int) -> Any:
    return tree.views[np.uint64(node * MAX_VIEWS + view)]
