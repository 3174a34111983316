"""IDA* in turns, with any heuristic: its iterations, and dividing one into pieces.

A *prefix* is the cells that the blank moves to on the way from the start to a node. A piece is a
list of prefixes, and covers their subtrees up to a bound. It does not depend on any table, so a
process with other tables can search it as well.
"""

import base64
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from puzzleq.puzzles.sliding.board import Puzzle
from puzzleq.puzzles.sliding.solver.slices import (
    ENDLESS,
    EXHAUSTED,
    FOUND,
    PAUSED,
    SPENT,
    Effort,
    Sliced,
)
from puzzleq.search import Budget, Handover, Piece, Result

_BRANCHES_PER_PIECE = 16  # A branch is split if it is larger than this fraction of a piece.
_MOST_REFINEMENTS = 200
_SEPARATOR = b"\xff"
# A subtree grows by these factors for each move of room under the bound, and of its estimate.
_BY_ROOM, _BY_ESTIMATE = 2.5, 1.05


class Branch(NamedTuple):
    """A node that is yet to be searched."""

    prefix: bytes
    weight: float  # The estimated size of its subtree, relative to others in its iteration.

    @classmethod
    def of(cls, prefix: bytes, room: int) -> "Branch":
        """`room` is how far its depth and its estimate are below the bound."""
        return cls(prefix, _BY_ROOM**room * _BY_ESTIMATE ** -(len(prefix) + room))


class Work(NamedTuple):
    """What a piece holds."""

    bound: int
    with_tables: bool
    prefixes: list[bytes]

    def piece(self, share: float) -> Piece:
        packed = base64.b64encode(zlib.compress(_SEPARATOR.join(self.prefixes), 9))
        return Piece([self.bound, self.with_tables, packed.decode()], share)

    @classmethod
    def of(cls, piece: Piece) -> "Work":
        bound, with_tables, packed = piece.work
        return cls(bound, with_tables, zlib.decompress(base64.b64decode(packed)).split(_SEPARATOR))


class Walk(Sliced, Protocol):
    """A depth-first search of one board, up to a bound below which the board has no solution."""

    algorithm: str
    with_tables: bool
    estimate: int  # The lower bound of the start.

    def plant(self, bound: int, prefixes: Sequence[bytes] | None = None) -> None:
        """Start again, with no nodes counted: from the start, or from what `branches` gave."""

    def branches(self) -> list[Branch]:
        """The unsearched nodes. Giving them to `plant` in this order resumes the search exactly."""


def search(new_walk: Callable[[Puzzle], Walk], puzzle: Puzzle, budget: Budget) -> Result | Handover:
    """One turn of plain IDA*."""
    walk = new_walk(puzzle)
    effort = Effort(puzzle, budget, walk.algorithm)
    if budget.turn.piece:
        return search_piece(effort, walk)
    effort.raise_bound(walk.estimate)
    while effort.bound < effort.cost:
        end = iterate(effort, walk, effort.bound)
        if end == SPENT:
            return effort.at_limit()
        if end == PAUSED:
            return hand_over(effort, walk, effort.bound)
    return effort.solved()


def iterate(effort: Effort, walk: Walk, bound: int, most: int = ENDLESS) -> int:
    """Run one iteration. It gives up after `most` nodes, or else pauses when the budget asks."""
    walk.plant(bound)
    end = effort.run(walk, lambda: most == ENDLESS and effort.budget.may_pause, most)
    effort.count(walk)
    if end == EXHAUSTED:
        effort.raise_bound(bound + 2)
    return end


def search_piece(effort: Effort, walk: Walk) -> Result | Handover:
    assert effort.budget.turn.piece
    work, share = Work.of(effort.budget.turn.piece), effort.budget.turn.piece.share
    walk.plant(work.bound, work.prefixes)
    weight = _weight_of(walk.branches())
    end = effort.run(walk, lambda: effort.budget.may_pause)
    effort.count(walk)
    if end == PAUSED:
        left = min(_weight_of(walk.branches()) / weight, 1)
        return hand_over(effort, walk, work.bound, share=share * left)
    if end == EXHAUSTED:
        return Handover(effort.so_far())
    return effort.solved() if end == FOUND else effort.at_limit()


def hand_over(
    effort: Effort, walk: Walk, bound: int, memo: Any = None, share: float = 1.0
) -> Result | Handover:
    """Cut what a paused walk has left into pieces, which get `share` between them."""
    budget, branches = effort.budget, walk.branches()
    for _ in range(_MOST_REFINEMENTS if budget.spread > 1 else 0):  # Split large branches.
        weights = [branch.weight for branch in branches]
        if max(weights, default=0) * _BRANCHES_PER_PIECE * budget.spread <= sum(weights):
            break
        index = weights.index(max(weights))
        walk.plant(bound, [branches[index].prefix])
        end = effort.run(walk, lambda: False, most=1)
        effort.count(walk)
        if end in (FOUND, SPENT):
            return effort.solved() if end == FOUND else effort.at_limit()
        branches[index : index + 1] = walk.branches()
    total = _weight_of(branches)
    pieces = []
    for part in _distribute(branches, budget.spread):
        work = Work(bound, walk.with_tables, [branch.prefix for branch in part])
        pieces.append(work.piece(share * _weight_of(part) / total))
    if budget.turn.piece:
        return Handover(effort.so_far(), pieces)
    if not pieces:
        effort.raise_bound(bound + 2)
    return Handover(effort.so_far(), pieces, max(bound + 2, effort.bound) if pieces else None, memo)


def _weight_of(branches: Iterable[Branch]) -> float:
    return sum(branch.weight for branch in branches)


def _distribute(branches: Sequence[Branch], count: int) -> list[list[Branch]]:
    """At most `count` lists of about equal weight, none empty, each in the order of `branches`."""
    loads, owners = [0.0] * count, {}
    for branch in sorted(branches, key=lambda branch: -branch.weight):
        owners[branch] = part = loads.index(min(loads))
        loads[part] += branch.weight
    return [[b for b in branches if owners[b] == part] for part in sorted(set(owners.values()))]
