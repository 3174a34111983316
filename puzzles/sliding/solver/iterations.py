"""IDA* in turns, whichever lower bound it uses: its iterations, and their pieces."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from puzzleq.puzzles.sliding.board import Puzzle
from puzzleq.puzzles.sliding.solver.effort import ENDLESS, Effort, Sliced
from puzzleq.puzzles.sliding.solver.pieces import Branch, Work, deal, weight_of
from puzzleq.puzzles.sliding.solver.slices import EXHAUSTED, FOUND, PAUSED, SPENT
from puzzleq.search import Budget, Handover, Result

_BRANCHES_PER_PIECE = 16  # No branch should be more than one such part of a piece.
_MOST_REFINEMENTS = 200


class Walk(Sliced, Protocol):
    """A depth-first search of one board, up to a bound below which the board has no solution."""

    algorithm: str
    with_tables: bool
    estimate: int  # The lower bound of the start.

    def plant(self, bound: int, prefixes: Sequence[bytes] | None = None) -> None:
        """Start again, with no nodes counted: from the start, or from what `branches` gave."""

    def branches(self) -> list[Branch]:
        """All that is left. Planted in this order, the search goes on just as it would have."""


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
    """Run one iteration. Without `most` nodes to give up at, it pauses when it may."""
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
    weight = weight_of(walk.branches())
    end = effort.run(walk, lambda: effort.budget.may_pause)
    effort.count(walk)
    if end == PAUSED:
        left = min(weight_of(walk.branches()) / weight, 1)
        return hand_over(effort, walk, work.bound, share=share * left)
    if end == EXHAUSTED:
        return Handover(effort.so_far())
    return effort.solved() if end == FOUND else effort.at_limit()


def hand_over(
    effort: Effort, walk: Walk, bound: int, memo: Any = None, share: float = 1.0
) -> Result | Handover:
    """Cut what a paused walk has left into pieces, which get `share` between them."""
    budget, branches = effort.budget, walk.branches()
    for _ in range(_MOST_REFINEMENTS if budget.spread > 1 else 0):  # Step into large branches.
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
    total = weight_of(branches)
    pieces = [
        Work(bound, walk.with_tables, [branch.prefix for branch in hand]).piece(
            share * weight_of(hand) / total
        )
        for hand in deal(branches, budget.spread)
    ]
    if budget.turn.piece:
        return Handover(effort.so_far(), pieces)
    if not pieces:
        effort.raise_bound(bound + 2)
    return Handover(effort.so_far(), pieces, max(bound + 2, effort.bound) if pieces else None, memo)
