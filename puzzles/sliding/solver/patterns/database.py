"""The tables of one layout, and how a kernel reads them.

A kernel keeps the state of a pattern in one *word*: its mask, its order and its distance. A node
has such a word for each pattern in each view. Every move slides a tile of just one pattern of a
split, so the distances of a split add up to a lower bound. Each split in each view has a *lane*,
one byte of a word that holds them all.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.sliding.solver.patterns.automaton import open_automaton
from puzzleq.puzzles.sliding.solver.patterns.builder import build_pattern, compile_builder
from puzzleq.puzzles.sliding.solver.patterns.layouts import PatternLayout
from puzzleq.puzzles.sliding.solver.patterns.space import (
    LOW_BITS,
    MAX_TILES,
    Space,
    open_zones,
    rank_tables,
    reorderings,
    steps_of,
    words_per_zone,
)
from puzzleq.search import Notify
from puzzleq.search.jit import inlined
from puzzleq.search.machine import count_ones, signed, unsigned
from puzzleq.search.tables import MappedTable, open_table

LANES = 8
ORDER_SHIFT, DISTANCE_SHIFT = 32, 48
MASK, ORDER = 2**ORDER_SHIFT - 1, 2 ** (DISTANCE_SHIFT - ORDER_SHIFT) - 1
_MAX_DISTANCE = 200  # Of one pattern.

# A pattern in one view. The last four fields place it in `high_ranks`, `orders` and `bits`.
_PATTERN = np.dtype(
    [
        ("lanes", "i8"),  # A 1 in the lane of each split that it is part of.
        ("word", "u2"),  # Which of a node's words is its own.
        ("seen_in", "u2"),  # Which view.
        ("goal", "u4"),  # Its mask there.
        *[(name, "u4") for name in ("ranks", "orders", "stride", "start")],
    ]
)


class PatternDatabase(NamedTuple):
    """Only `bits` is mapped, so nothing that serves as an index can change under a kernel."""

    bits: NDArray[np.int64]  # The tables of the patterns, end to end.
    patterns: NDArray[Any]
    rounds: NDArray[Any]  # By round and tile: the patterns that have the tile, one in each round.
    views: NDArray[np.uint8]  # By view, and cell of the first view.
    low_ranks: NDArray[np.uint16]
    high_ranks: NDArray[np.uint32]
    zones: NDArray[np.uint32]  # By the zone key that `slide` gives.
    orders: NDArray[np.uint16]  # By its order key.
    automaton: NDArray[np.uint32]
    steps: NDArray[np.int64]
    dark_cells: int  # A mask of the cells of one colour, as on a chessboard.


def open_database(
    layout: PatternLayout, views: NDArray[np.uint8], notify: Notify
) -> tuple[PatternDatabase, MappedTable]:
    """The database, built if need be, and the file behind it."""
    shape, cells = layout.shape, len(layout.shape.cells)
    title = f"the {shape} tables {layout.title}"
    table = open_table(layout.name, title, partial(_build, layout, notify), notify)
    sizes = sorted({mask.bit_count() for mask in layout.masks})
    zones = [open_zones(shape, tiles, notify) for tiles in sizes]
    orders = [reorderings(tiles).transpose(2, 0, 1).ravel() for tiles in sizes]
    high_ranks = [
        rank_tables(cells, tiles)[1] + sum(map(len, zones[:index])) // cells
        for index, tiles in enumerate(sizes)
    ]
    zone_counts = [int(some.max()) + 1 for some in zones]
    patterns = np.zeros((len(views), len(layout.masks)), _PATTERN)
    start = 0
    for number, mask in enumerate(layout.masks):
        index, words = sizes.index(mask.bit_count()), words_per_zone(mask.bit_count())
        places = sum(map(len, high_ranks[:index])), sum(map(len, orders[:index])), words, start
        for view in range(len(views)):
            splits = enumerate(layout.split_masks, view * len(layout.splits))
            lanes = sum(1 << 8 * lane for lane, masks in splits if mask in masks)
            word = view * len(layout.masks) + number
            patterns[view, number] = lanes, word, view, mask, *places
        start += zone_counts[index] * words
    database = PatternDatabase(
        bits=table.words,
        patterns=patterns.ravel(),
        rounds=_rounds(patterns, views),
        views=views,
        low_ranks=rank_tables(cells, 0)[0],
        high_ranks=np.concatenate(high_ranks),
        zones=np.concatenate(zones),
        orders=np.concatenate(orders),
        automaton=open_automaton(shape, notify),
        steps=np.array(steps_of(shape)),
        dark_cells=sum(1 << cell for cell in shape.cells if shape.distance(0, cell) % 2),
    )
    return database, table


def _rounds(patterns: NDArray[Any], views: NDArray[np.uint8]) -> NDArray[Any]:
    """The views alternate. A tile with too few patterns repeats one, which then has no lanes."""
    having = patterns["goal"][:, None] >> views[:, :, None] & 1  # By view, tile and pattern.
    rounds = np.zeros((having.sum(axis=2).max(), *views.shape), _PATTERN)
    for view, tile in np.ndindex(views.shape):
        own = patterns[view, np.flatnonzero(having[view, tile])]
        rounds[:, view, tile] = np.resize(own, len(rounds))
        rounds["lanes"][len(own) :, view, tile] = 0
    return rounds.reshape(-1, views.shape[1])


def _build(
    layout: PatternLayout, notify: Notify, report: Callable[[float], object]
) -> Iterator[NDArray[np.int64]]:
    compile_builder(notify)
    counts = [mask.bit_count() for mask in layout.masks]
    spaces = {tiles: Space(layout.shape, tiles) for tiles in set(counts)}
    sizes = [math.perm(len(layout.shape.cells), tiles) for tiles in counts]

    def report_pattern(pattern: int, share: float) -> None:
        report((sum(sizes[:pattern]) + share * sizes[pattern]) / sum(sizes))

    for pattern, (tiles, mask) in enumerate(zip(counts, layout.masks, strict=True)):
        yield build_pattern(spaces[tiles], mask, layout.home, partial(report_pattern, pattern))


@inlined
def zone_key(database: PatternDatabase, pattern: Any, mask: int, blank: int) -> int:
    rank = signed(database.high_ranks[unsigned(pattern.ranks + (mask >> LOW_BITS))])
    rank += database.low_ranks[unsigned(mask & (1 << LOW_BITS) - 1)]
    return int(rank * database.views.shape[1] + blank)


@inlined
def slide(
    database: PatternDatabase, pattern: Any, word: int, cell: int, blank: int
) -> tuple[int, int, int]:
    """After a tile slides from `cell` to `blank`: the word with no order, and the two keys."""
    mask, order = word & MASK, word >> ORDER_SHIFT & ORDER
    moved = mask ^ (1 << cell | 1 << blank)
    old_slot = count_ones(mask & (1 << cell) - 1)
    new_slot = count_ones(moved & (1 << blank) - 1)
    order_key = pattern.orders + (order * MAX_TILES + old_slot) * MAX_TILES + new_slot
    word = word >> DISTANCE_SHIFT << DISTANCE_SHIFT | moved
    return word, zone_key(database, pattern, moved, cell), order_key


@inlined
def place_of(pattern: Any, zone: int, order: int) -> int:
    """Where the bit of a state is."""
    return (signed(pattern.start) + signed(zone) * signed(pattern.stride)) * 64 + order


@inlined
def rises(database: PatternDatabase, word: int, place: int) -> int:
    """1 if a move from the distance in `word` to the state at `place` is uphill, and else 0."""
    bit = database.bits[unsigned(place >> 6)] >> (place & 63)
    return int(~((word >> DISTANCE_SHIFT) + 1 >> 1 ^ bit) & 1)


@inlined
def step(
    database: PatternDatabase, pattern: Any, word: int, cell: int, blank: int
) -> tuple[int, int]:
    """The word after a tile slides from `cell` to `blank`, and what `rises` says of that."""
    word, zone, order_key = slide(database, pattern, word, cell, blank)
    order = signed(database.orders[order_key])
    rise = rises(database, word, place_of(pattern, database.zones[zone], order))
    return word + (order << ORDER_SHIFT) + (2 * rise - 1 << DISTANCE_SHIFT), rise


@inlined
def distance_of(database: PatternDatabase, pattern: Any, mask: int, order: int, blank: int) -> int:
    """A pattern's distance, found by walking downhill. Only its goal has no move that does so."""
    zones = database.zones
    place = place_of(pattern, zones[zone_key(database, pattern, mask, blank)], order)
    odd = count_ones((mask ^ signed(pattern.goal)) & database.dark_cells) & 1
    low_bits = 2 * (database.bits[place >> 6] >> (place & 63) & 1) + odd
    word = mask | order << ORDER_SHIFT | low_bits << DISTANCE_SHIFT
    for walked in range(_MAX_DISTANCE):
        mask = word & MASK
        key = zone_key(database, pattern, mask, 0)
        for index in range(len(database.steps)):
            cell, free = database.steps[index, 0], database.steps[index, 1]
            if mask >> cell & ~mask >> free & 1 and zones[key + free] == zones[key + blank]:
                moved, rise = step(database, pattern, word, cell, free)
                if not rise:
                    word, blank = moved, cell
                    break
        else:
            return walked
    return _MAX_DISTANCE  # Only a file that changed during the search leads here.
