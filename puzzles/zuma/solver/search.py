"""Running an algorithm's kernel slice by slice, and turning what it finds into a `Result`."""

from collections.abc import Callable
from typing import TypeAlias

from puzzleq.puzzles.zuma import COLOURS, Zuma
from puzzleq.puzzles.zuma.solver.game import (
    FINISHED,
    FULL,
    Record,
    Records,
    new_path,
    new_tally,
    spell,
)
from puzzleq.puzzles.zuma.solver.seen import MAX_STATES, STATE_BYTES, Seen, enlarged, new_seen
from puzzleq.search import Budget, Result

# Takes the path, the tally, the states seen and a quota of nodes, and says why it stopped.
Advance: TypeAlias = Callable[[Records, Record, Seen, int], int]

_FIRST_QUOTA = 200


def run(algorithm: str, advance: Advance, puzzle: Zuma, budget: Budget) -> Result:
    path, tally, seen = new_path(puzzle), new_tally(), new_seen()
    while quota := budget.grant(int(tally["generated"]), first=_FIRST_QUOTA):
        stop = advance(path, tally, seen, quota)
        if stop == FINISHED:
            return _proved(algorithm, puzzle, tally)
        if stop == FULL:
            if len(seen.states) >= MAX_STATES:
                megabytes = MAX_STATES * STATE_BYTES >> 20
                reason = f"the memory cap of {MAX_STATES:,} states ({megabytes} MB) was reached"
                return _at_limit(algorithm, tally, reason)
            seen = enlarged(seen)
    return _at_limit(algorithm, tally, budget.reason)


def _proved(algorithm: str, puzzle: Zuma, tally: Record) -> Result:
    balls = int(tally["solution_length"])
    nodes = int(tally["expanded"]), int(tally["generated"])
    if balls:
        return Result("solved", algorithm, balls, _solution(tally), True, balls, *nodes)
    return Result("unsolvable", algorithm, -1, None, None, None, *nodes, _why_unsolvable(puzzle))


def _at_limit(algorithm: str, tally: Record, reason: str) -> Result:
    nodes = int(tally["expanded"]), int(tally["generated"])
    bound = max(1, int(tally["bound"]))
    return Result("limit", algorithm, None, _solution(tally), False, bound, *nodes, reason)


def _solution(tally: Record) -> str | None:
    return spell(tally["solution"][: tally["solution_length"]].tolist()) or None


def _why_unsolvable(puzzle: Zuma) -> str:
    for colour in COLOURS:
        if colour in puzzle.board and (count := (puzzle.board + puzzle.hand).count(colour)) < 3:
            return f"the board and the hand have only {count} {colour} in all, and a run needs 3"
    return "every way to play the hand leaves balls on the board"
