"""Try each set of columns, until flipping it leaves only rows that are all heads or all tails.

`shared` does nothing until a worker asks it to hand over, and then leaves all the work to pieces.
"""

import time
from functools import partial

import numpy as np

from puzzleq.search import Handover, Piece, Result
from puzzleq.search.jit import compiling, kernel
from puzzleq.search.tables import open_table

tables = {}


@kernel
def scan(rows, full, first, end):
    for columns in range(first, end):
        if np.all((rows == columns) | (rows == full ^ columns)):
            return columns
    return -1


def build_bit_counts(report):
    report(0.0)
    return [np.array([mask.bit_count() for mask in range(1 << 16)], np.int64)]


def prepare_all(notify, large):
    with compiling(__name__, notify):
        scan(np.zeros(1, np.int64), 1, 0, 1)
    tables["bits"] = open_table("coins-bits", "the bit counts", build_bit_counts, notify).words


def prepare(puzzle, algorithm, notify):
    if not tables:
        prepare_all(notify, large=False)
    if algorithm == "shared":
        return shared
    return partial(search, f"scan-{len(puzzle)}rows", 0, 1 << len(puzzle[0]))


def search(name, first, end, puzzle, budget):
    rows = np.array([sum(1 << c for c, coin in enumerate(r) if coin == "T") for r in puzzle])
    full, bits, done = (1 << len(puzzle[0])) - 1, tables["bits"], 0
    while quota := budget.grant(done, first=2):
        columns = scan(rows, full, first + done, min(first + done + quota, end))
        if columns >= 0:
            done = columns - first + 1
            columns = min(columns, full ^ columns, key=lambda c: bits[c] + (rows != c).sum())
            moves = [f"r{r + 1}" for r, row in enumerate(rows) if row != columns]
            moves += [f"c{c + 1}" for c in range(len(puzzle[0])) if columns >> c & 1]
            cost = bits[columns] + (rows != columns).sum()  # One of NumPy's numbers.
            return Result("solved", name, cost, " ".join(moves), True, cost, None, done)
        if (done := min(done + quota, end - first)) == end - first:
            return Result("unsolvable", name, -1, nodes_generated=done, reason="no columns fit")
    return Result("limit", name, nodes_generated=done, reason=budget.reason)


def shared(puzzle, budget):
    nothing, turn, masks = Result("limit", "shared"), budget.turn, 1 << len(puzzle[0])
    if turn.piece:
        result = search("shared", *turn.piece.work, puzzle, budget)
        if result.outcome == "unsolvable":
            return Handover(nothing._replace(nodes_generated=result.nodes_generated))
        return result
    if turn.memo == "split":
        return Result("unsolvable", "shared", -1, reason="no piece found a solution")
    while budget.grant(0, first=1) and not budget.may_pause:
        time.sleep(0.02)
    halves = [Piece([0, masks // 2], 0.5), Piece([masks // 2, masks], 0.5)]
    return Handover(nothing, halves, memo="split")
