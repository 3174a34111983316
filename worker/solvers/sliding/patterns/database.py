"""The tables of one layout, and how a kernel reads them.

A kernel keeps all patterns of a board in three words, with a 16-bit *lane* for each pattern:
their masks, their orders and their distances. Every move slides a tile of just one pattern, so
the distances add up to a lower bound.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzleq.worker.solvers import Notify
from puzzleq.worker.solvers.jit import inlined
from puzzleq.worker.solvers.machine import count_ones, lowest_one, signed
from puzzleq.worker.solvers.sliding.patterns.automaton import open_automaton
from puzzleq.worker.solvers.sliding.patterns.builder import build_pattern, compile_builder
from puzzleq.worker.solvers.sliding.patterns.layouts import Layout
from puzzleq.worker.solvers.sliding.patterns.space import (
    MAX_CELLS,
    MAX_TILES,
    reorderings,
    space_of,
    steps_of,
)
from puzzleq.worker.solvers.sliding.storage import Table, open_table

MAX_DISTANCE = 160  # No board of up to 16 cells needs more than 140 moves.
LANE = 0xFFFF
_EACH_LANE = 0x0001_0001_0001_0001
_MAX_ORDERS = math.factorial(MAX_TILES)


class Database(NamedTuple):
    """Only `bits` is mapped, so nothing that serves as an index can change under a kernel."""

    bits: NDArray[np.int64]  # The tables of the patterns, end to end.
    starts: NDArray[np.int64]  # By pattern: the place of its first bit.
    strides: NDArray[np.int64]  # By pattern: the bits from one zone to the next.
    goal_masks: NDArray[np.int64]  # By pattern.
    zones: NDArray[np.uint16]  # By `zone_key`.
    orders: NDArray[np.uint16]  # By the order key that `slide` gives.
    automaton: NDArray[np.uint32]
    steps: NDArray[np.int64]
    dark_cells: int  # A mask of the cells of one colour, as on a chessboard.


def open_database(layout: Layout, notify: Notify) -> tuple[Database, Table]:
    """The database, built if need be, and the file behind it."""
    shape = layout.shape
    title = f"the {shape} tables {layout.split}"
    table = open_table(layout.name, title, partial(_build, layout, notify), notify)
    spaces = [space_of(shape, mask.bit_count()) for mask in layout.masks]
    zones = np.zeros((1 << MAX_CELLS, MAX_CELLS), np.uint16)
    orders = np.zeros((len(spaces), _MAX_ORDERS, MAX_TILES, MAX_TILES), np.uint16)
    for pattern, space in enumerate(spaces):
        zones[space.masks, : len(shape.cells)] = space.zones
        orders[pattern, : math.factorial(space.tiles)] = reorderings(space.tiles).transpose(2, 0, 1)
    strides = np.array([64 * space.words_per_zone for space in spaces])
    sizes = strides * [space.zone_count for space in spaces]
    database = Database(
        bits=table.words,
        starts=sizes.cumsum() - sizes,
        strides=strides,
        goal_masks=np.array(layout.masks),
        zones=zones.ravel(),
        orders=orders.ravel(),
        automaton=open_automaton(shape, notify),
        steps=np.array(steps_of(shape)),
        dark_cells=sum(1 << cell for cell in shape.cells if shape.distance(0, cell) % 2),
    )
    return database, table


def _build(
    layout: Layout, notify: Notify, report: Callable[[float], object]
) -> Iterator[NDArray[np.int64]]:
    compile_builder(notify)
    spaces = [space_of(layout.shape, mask.bit_count()) for mask in layout.masks]
    sizes = [space.zone_count * space.words_per_zone for space in spaces]

    def report_pattern(pattern: int, share: float) -> None:
        report((sum(sizes[:pattern]) + share * sizes[pattern]) / sum(sizes))

    for pattern, (space, mask) in enumerate(zip(spaces, layout.masks, strict=True)):
        yield build_pattern(space, mask, layout.home, partial(report_pattern, pattern))


@inlined
def lane_at(masks: int, cell: int) -> int:
    """The first bit of the lane of the pattern that has a tile on `cell`."""
    return lowest_one(masks >> cell & _EACH_LANE) & 48


@inlined
def total_of(distances: int) -> int:
    return distances * _EACH_LANE >> 48 & LANE


@inlined
def zone_key(mask: int, blank: int) -> int:
    return mask * MAX_CELLS + blank


@inlined
def slide(lane: int, mask: int, order: int, cell: int, blank: int) -> tuple[int, int]:
    """A pattern's mask and the key of its order, after its tile on `cell` slides to `blank`."""
    moved = mask ^ (1 << cell | 1 << blank)
    old_slot = count_ones(mask & (1 << cell) - 1)
    new_slot = count_ones(moved & (1 << blank) - 1)
    row = (lane >> 4) * _MAX_ORDERS + order
    return moved, (row * MAX_TILES + old_slot) * MAX_TILES + new_slot


@inlined
def place_of(database: Database, lane: int, zone: int, order: int) -> int:
    """Where the bit of a state is."""
    pattern = lane >> 4
    return int(database.starts[pattern] + zone * database.strides[pattern] + order)


@inlined
def bit_at(database: Database, place: int) -> int:
    return int(database.bits[np.uint64(place >> 6)] >> (place & 63) & 1)


@inlined
def change_of(distance: int, bit: int) -> int:
    """1 or -1: how a distance changes by a move to a state that has `bit`."""
    return 1 - 2 * (((distance + 1) >> 1 ^ bit) & 1)


@inlined
def distance_of(database: Database, lane: int, mask: int, order: int, blank: int) -> int:
    """A pattern's distance, found by walking downhill. Only its goal has no move that does so."""
    zone = database.zones[zone_key(mask, blank)]
    odd = count_ones((mask ^ database.goal_masks[lane >> 4]) & database.dark_cells) & 1
    low_bits = 2 * bit_at(database, place_of(database, lane, zone, order)) + odd
    for walked in range(MAX_DISTANCE):
        for step in range(len(database.steps)):
            cell, free = database.steps[step, 0], database.steps[step, 1]
            if mask >> cell & ~mask >> free & 1 and database.zones[zone_key(mask, free)] == zone:
                moved, order_key = slide(lane, mask, order, cell, free)
                new_zone = database.zones[zone_key(moved, cell)]
                new_order = signed(database.orders[order_key])
                bit = bit_at(database, place_of(database, lane, new_zone, new_order))
                if change_of(low_bits - walked, bit) < 0:
                    mask, order, zone = moved, new_order, new_zone
                    break
        else:
            return walked
    return MAX_DISTANCE  # The file was altered just now.
