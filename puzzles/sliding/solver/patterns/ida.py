"""The kernel of IDA* over pattern databases, which works on many nodes at a time.

A plain depth-first search waits for memory at each look-up and mispredicts branches. This one
takes a *bundle* of nodes from one level and passes all their children through short loops with
no branches, each of which prefetches what the next will read. The children that stay within the
bound form the next level, which is used up before the next bundle of this one is taken.

A node is a row of words: its link, its rooms, its board, and then the word of each pattern. Each
lane of its *rooms* holds 128 and half of what depth and estimate leave of the bound. So a move
uphill takes 1 from some lanes, and the node is within the bound while all have their top bit.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.sliding.solver.patterns.automaton import CELL, CELL_BITS, STATE_SHIFT
from puzzleq.puzzles.sliding.solver.patterns.database import (
    DISTANCE_SHIFT,
    LANES,
    ORDER_SHIFT,
    PatternDatabase,
    distance_of,
    place_of,
    rises,
    slide,
    step,
)
from puzzleq.puzzles.sliding.solver.slices import EXHAUSTED, FOUND, PAUSED, new_progress
from puzzleq.search.jit import inlined, kernel, uncounted
from puzzleq.search.machine import BLOCK, copy_block, count_ones, prefetch, signed, unsigned

MAX_BUNDLE = 96
_MAX_CHILDREN = 4 * MAX_BUNDLE
_PILES = 4
# A link is `parent << 32 | the automaton's move`. A planted node's parent is `~its prefix`.
_LINK, _ROOMS, _BOARD = range(3)
_MOVE = 2**32 - 1
_EACH_LANE = 0x0101_0101_0101_0101
_TOP_BITS = ~(0x7F * _EACH_LANE)

_LEVEL = np.dtype([("next", "i8"), ("end", "i8"), ("top", "i8")])
_CHILD = np.dtype([("rooms", "i8"), ("move", "u4"), ("parent", "u4"), ("tile", "u8"), ("_", "u8")])
_LOOKUP = np.dtype([("word", "i8"), ("zone_key", "u4"), ("order_key", "u4"), ("place", "i8")])


class Tree(NamedTuple):
    """The start, the planted nodes, and then the levels down to where the search is."""

    nodes: NDArray[np.int64]
    boards: NDArray[np.uint8]  # The same memory. A board holds the home of each cell's tile.
    levels: NDArray[Any]  # From `next` to `end` wait to be expanded. `top` is the first free node.
    children: NDArray[Any]  # Of the bundle at hand.
    words: NDArray[np.int64]  # By round and child: the new word of that pattern.
    lookups: NDArray[Any]  # One for each child that is still within the bound.
    lists: NDArray[np.uint32]  # Those children, and then room to sort them in.
    progress: NDArray[Any]


def new_tree(database: PatternDatabase, deepest: int, planted: int) -> Tree:
    words = _first_pattern.py_func(database) + len(database.patterns)  # type: ignore[attr-defined]
    nodes = np.empty((1 + planted + deepest * _MAX_CHILDREN, words + -words % BLOCK), np.int64)
    return Tree(
        nodes,
        nodes.view(np.uint8),
        np.empty(deepest + 1, _LEVEL),
        np.empty(_MAX_CHILDREN, _CHILD),
        np.empty((len(database.rounds), _MAX_CHILDREN), np.int64),
        np.empty(_MAX_CHILDREN, _LOOKUP),
        np.empty((1 + _PILES) * _MAX_CHILDREN, np.uint32),
        new_progress(),
    )


@kernel
def measure(database: PatternDatabase, tree: Tree, homes: bytes, blank: int) -> int:
    """Make the start, from the home of the tile on each cell of the first view. Gives its bound."""
    start, seen = tree.nodes[0], np.empty(len(homes), np.int64)
    start[_LINK], estimates = blank << STATE_SHIFT, np.zeros(LANES, np.int64)
    for pattern in database.patterns:
        cells = database.views[pattern.seen_in]
        for cell, home in enumerate(homes):
            seen[cells[cell]], tree.boards[0, 8 * _BOARD + cell] = cells[home], home
        mask, order, unplaced = 0, 0, signed(pattern.goal)
        for cell in range(len(seen)):
            if unplaced >> seen[cell] & 1:
                mask |= 1 << cell
                order = order * count_ones(unplaced) + count_ones(unplaced & (1 << seen[cell]) - 1)
                unplaced ^= 1 << seen[cell]
        distance = distance_of(database, pattern, mask, order, signed(cells[blank]))
        word = mask | order << ORDER_SHIFT | distance << DISTANCE_SHIFT
        start[_first_pattern(database) + pattern.word] = word
        for lane in range(LANES):
            estimates[lane] += distance * (pattern.lanes >> 8 * lane & 1)
    start[_ROOMS] = 0  # For the start alone, the lanes hold half of the estimates.
    for lane in range(LANES):
        start[_ROOMS] |= min(estimates[lane] >> 1, 255) << 8 * lane
    return int(estimates.max())


@kernel
def plant(database: PatternDatabase, tree: Tree, bound: int, prefixes: bytes) -> None:
    """Begin an iteration from `prefixes`, which come longest first. Each starts with its length."""
    progress, first = tree.progress[0], _first_pattern(database)
    progress.bound, progress.depth, progress.expanded, progress.generated = bound, prefixes[0], 0, 0
    for level in tree.levels:
        level.next = level.end = 0
    rooms = 0
    for lane in range(LANES):
        room = (bound >> 1) - (tree.nodes[0, _ROOMS] >> 8 * lane & 255)
        rooms |= max(min(128 + room, 255), 0) << 8 * lane
    at, count = 0, 0
    while at < len(prefixes):
        count += 1
        length, node, board = signed(prefixes[at]), tree.nodes[count], tree.boards[count]
        _copy(tree, 0, count)
        node[_ROOMS], move = rooms, node[_LINK]
        for index in range(at + 1, at + 1 + length):
            cell, choice = signed(prefixes[index]), 4 * (move >> STATE_SHIFT)
            while database.automaton[choice] == 0 or _cells(database.automaton[choice])[0] != cell:
                choice += 1
            move = signed(database.automaton[choice])
            blank, tile = move & CELL, board[8 * _BOARD + cell]
            for turn in range(len(database.rounds)):
                pattern = database.rounds[turn, tile]
                if pattern.lanes:
                    cells, word = database.views[pattern.seen_in], first + pattern.word
                    node[word], rise = step(
                        database, pattern, node[word], signed(cells[cell]), signed(cells[blank])
                    )
                    node[_ROOMS] -= rise * pattern.lanes
            board[8 * _BOARD + blank] = tile
        node[_LINK] = ~(count - 1) << 32 | move
        level = tree.levels[length]
        level.next, level.end = level.next or count, count + 1
        at += 1 + length
    for level in tree.levels:
        level.top = count + 1


@uncounted
@kernel
def advance(
    database: PatternDatabase, tree: Tree, bundle: int, pause_at: int, node_limit: int
) -> int:
    """Search on, in whole bundles. Only `node_limit` cuts one short, and that ends the search."""
    progress = tree.progress[0]
    while True:
        level = tree.levels[progress.depth]
        if level.next == level.end:
            if progress.depth == 0:
                return EXHAUSTED
            progress.depth -= 1
        elif progress.depth == progress.bound:  # A node has no room for any estimate but 0 here.
            return FOUND
        elif progress.generated >= pause_at or not _descend(database, tree, bundle, node_limit):
            return PAUSED


@kernel
def trace(tree: Tree, node: int, cells: NDArray[np.uint8]) -> tuple[int, int, int]:
    """A node's prefix, the number of later moves, which end `cells`, and its room."""
    room, moves = 255, 0
    for lane in range(LANES):
        room = min(room, tree.nodes[node, _ROOMS] >> 8 * lane & 255)
    link = tree.nodes[node, _LINK]
    while link >= 0:
        moves += 1
        cells[-moves] = _cells(link)[0]
        link = tree.nodes[link >> 32, _LINK]
    return ~(link >> 32), moves, 2 * (room - 128)


@uncounted
@inlined
def _descend(database: PatternDatabase, tree: Tree, bundle: int, node_limit: int) -> bool:
    """Expand the next bundle, and go down to its children. False if the node limit falls in it."""
    progress = tree.progress[0]
    level, below = tree.levels[progress.depth], tree.levels[progress.depth + 1]
    parents = min(bundle, level.end - level.next)
    count = _branch(database, tree, level.next, parents)
    if progress.generated + count > node_limit:
        for index in range(node_limit - progress.generated):
            parent = tree.children[index].parent
            progress.expanded += index == 0 or parent != tree.children[index - 1].parent
        progress.generated = node_limit
        return False
    level.next += parents
    progress.expanded += parents
    progress.generated += count
    for turn in range(len(database.rounds)):
        _move(database, tree, turn, count)
        _locate(database, tree, turn, count)
        count = _sift(database, tree, turn, count)
    _sort(tree, count)
    _keep(database, tree, level.top, count)
    below.next = level.top
    below.end = below.top = level.top + count
    progress.depth += 1
    return True


@inlined
def _branch(database: PatternDatabase, tree: Tree, start: int, parents: int) -> int:
    """Make a child for each move that the automaton allows, and count them."""
    count = 0
    for parent in range(start, start + parents):
        link, rooms = tree.nodes[unsigned(parent), _LINK], tree.nodes[unsigned(parent), _ROOMS]
        for choice in range(4):
            move = database.automaton[unsigned(4 * ((link & _MOVE) >> STATE_SHIFT) + choice)]
            child = tree.children[unsigned(count)]
            child.rooms, child.move, child.parent = rooms, move, parent
            count += move != 0
    for index in range(count):
        child = tree.children[index]
        child.tile = tree.boards[child.parent, unsigned(8 * _BOARD + _cells(child.move)[0])]
        tree.lists[index] = index
    return count


@inlined
def _move(database: PatternDatabase, tree: Tree, turn: int, count: int) -> None:
    """Slide each child's tile in this round's pattern."""
    view, first = unsigned(turn % len(database.views)), _first_pattern(database)
    for index in range(count):
        child, lookup = tree.children[tree.lists[index]], tree.lookups[index]
        pattern = database.rounds[unsigned(turn), child.tile]
        cell, blank = _cells(child.move)
        lookup.word, zone_key, order_key = slide(
            database,
            pattern,
            tree.nodes[child.parent, unsigned(first + pattern.word)],
            signed(database.views[view, unsigned(cell)]) & CELL,
            signed(database.views[view, unsigned(blank)]) & CELL,
        )
        prefetch(database.zones, zone_key)
        prefetch(database.orders, order_key)
        lookup.zone_key, lookup.order_key = zone_key, order_key


@inlined
def _locate(database: PatternDatabase, tree: Tree, turn: int, count: int) -> None:
    """Fill in each child's new order, and find its bit in the table."""
    for index in range(count):
        lookup = tree.lookups[index]
        pattern = database.rounds[unsigned(turn), tree.children[tree.lists[index]].tile]
        order = signed(database.orders[lookup.order_key])
        lookup.place = place = place_of(pattern, database.zones[lookup.zone_key], order)
        prefetch(database.bits, place >> 6)
        lookup.word |= order << ORDER_SHIFT


@inlined
def _sift(database: PatternDatabase, tree: Tree, turn: int, count: int) -> int:
    """List the children that are still within the bound, and count them."""
    kept = 0
    for index in range(count):
        number, lookup = tree.lists[index], tree.lookups[index]
        child, word = tree.children[number], lookup.word
        rise = rises(database, word, lookup.place)
        lanes = database.rounds[unsigned(turn), child.tile].lanes
        child.rooms = rooms = child.rooms - (-rise & lanes)
        tree.words[unsigned(turn), number] = word + (2 * rise - 1 << DISTANCE_SHIFT)
        tree.lists[unsigned(kept)] = number
        kept += rooms & _TOP_BITS == _TOP_BITS
    return kept


@inlined
def _sort(tree: Tree, count: int) -> None:
    """Put first the children with most room to spare: the last iteration then ends sooner."""
    heights = 0  # 16 bits for each pile.
    for index in range(count):
        number, pile = tree.lists[index], 0
        for room in range(1, _PILES):
            pile += tree.children[number].rooms - room * _EACH_LANE & _TOP_BITS == _TOP_BITS
        tree.lists[unsigned((1 + pile) * _MAX_CHILDREN + (heights >> 16 * pile & 0xFFFF))] = number
        heights += 1 << 16 * pile
    end = 0
    for pile in range(_PILES - 1, -1, -1):
        for index in range(heights >> 16 * pile & 0xFFFF):
            tree.lists[unsigned(end)] = tree.lists[unsigned((1 + pile) * _MAX_CHILDREN + index)]
            end += 1


@inlined
def _keep(database: PatternDatabase, tree: Tree, top: int, count: int) -> None:
    """Make a node of each listed child."""
    first = _first_pattern(database)
    for index in range(count):
        child, node = tree.children[tree.lists[index]], unsigned(top + index)
        _copy(tree, signed(child.parent), top + index)
        tree.nodes[node, _LINK] = signed(child.parent) << 32 | signed(child.move)
        tree.nodes[node, _ROOMS] = child.rooms
        tree.boards[node, unsigned(8 * _BOARD + _cells(child.move)[1])] = child.tile
        prefetch(database.automaton, 4 * (signed(child.move) >> STATE_SHIFT))
    for turn in range(len(database.rounds)):
        for index in range(count):
            number = tree.lists[index]
            word = first + database.rounds[turn, tree.children[number].tile].word
            tree.nodes[unsigned(top + index), unsigned(word)] = tree.words[turn, number]


@inlined
def _copy(tree: Tree, source: int, target: int) -> None:
    words = tree.nodes.shape[1]
    for word in range(0, words, BLOCK):
        copy_block(tree.nodes, source * words + word, tree.nodes, target * words + word)


@inlined
def _cells(move: int) -> tuple[int, int]:
    """The cells of a move's tile and of its blank."""
    return signed(move) >> CELL_BITS & CELL, signed(move) & CELL


@inlined
def _first_pattern(database: PatternDatabase) -> int:
    return int(_BOARD + (database.views.shape[1] + 7) // 8)
