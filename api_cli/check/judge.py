"""The verdict on a claim: its solution is replayed, then both are held against the best."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from puzzleq.api_cli.check.claims import Claim
from puzzleq.api_cli.check.verdicts import Finding
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds import kind_named
from puzzleq.models.kinds.kind import (
    CheckFailed,
    GoalNotReached,
    IllegalMove,
    Kind,
    Notation,
    Replay,
)
from puzzleq.models.records import Job
from puzzleq.models.search import Answer

# Gives the verdict, once it is given the result of our own search.
Pending: TypeAlias = Callable[[Job], Finding]

# The task of these kinds is to give any solution. That ours is the smallest is an extra.
_ANY_SOLUTION_WILL_DO = ("tilt",)


class _Truth(NamedTuple):
    """What is known of a puzzle."""

    answer: Answer | None
    least: int  # No solution costs less.
    most: int | None  # Some solution costs this much.
    reason: str  # Why no more is known.


def judge(claim: Claim, notations: Mapping[str, Notation[Any]]) -> Finding | Pending:
    job = claim.job
    if job.kind is None or job.puzzle is None:
        return Finding("invalid", str(job.problem).removeprefix(f"{claim.place}: "))
    if claim.is_unreadable:
        return Finding("unreadable", "the reply holds no answer")
    if claim.answer is None and claim.solution is None:
        return Finding("unanswered")
    kind = kind_named(job.kind)
    try:
        puzzle = kind.decode(job.puzzle)
    except PuzzleError as error:  # A plug-in may fail to read what it wrote.
        return Finding("invalid", str(error))
    try:
        solution, notation = claim.solution, notations.get(kind.name)
        if solution is not None and notation:
            solution = notation.read(puzzle, solution)
        replay = None if solution is None else kind.check(puzzle, solution)
        answer = None if claim.answer is None else kind.parse_answer(claim.answer)
    except IllegalMove as error:
        return Finding("illegal", str(error))
    except GoalNotReached as error:
        return Finding("unfinished", str(error))
    except CheckFailed as error:
        return Finding("unknown", str(error))
    except PuzzleError as error:
        return Finding("wrong", str(error))
    if replay and (replay.cost is None or kind.name in _ANY_SOLUTION_WILL_DO):
        truth = _Truth(replay.answer, replay.cost or 0, replay.cost, "")
        return _compare(kind, answer, replay, truth)._replace(best=None)
    return lambda result: _compare(kind, answer, replay, _truth(kind, result, replay))


def _counts_moves(kind: Kind[Any]) -> bool:
    """Whether the answer is the cost of a best solution."""
    return kind.answer_label == kind.cost_label


def _truth(kind: Kind[Any], result: Job, replay: Replay | None) -> _Truth:
    """All that our search and the claimed solution prove between them."""
    cost = replay.cost if replay else None
    if cost is not None and (result.outcome == "unsolvable" or (result.lower_bound or 0) > cost):
        claim = "there is none" if result.lower_bound is None else "none is so short"
        return _Truth(None, 0, cost, f"the solver of {kind.name} wrongly claims that {claim}")
    costs = [valid for valid in (result.solution_cost, cost) if valid is not None]
    most = min(costs, default=None)
    least = most if result.optimal and most is not None else result.lower_bound or 0
    answer = None if result.optimal is False and _counts_moves(kind) else result.answer
    if answer is None and _counts_moves(kind):
        answer = most if most == least else None
    elif answer is None and replay:
        answer = replay.answer
    return _Truth(answer, least, most, result.reason or "the budget ran out")


def _compare(
    kind: Kind[Any], answer: Answer | None, replay: Replay | None, truth: _Truth
) -> Finding:
    cost = replay.cost if replay else None
    best = truth.most if truth.most == truth.least else None
    fault = _fault(kind, answer, truth) if answer is not None else None
    if fault and not (replay and answer == replay.answer):
        return Finding("wrong", fault, cost, best)
    if cost is not None and truth.most is not None and cost > truth.most:
        by = f"{'at least ' if best is None else ''}{cost - truth.most}"
        known = "the best known" if best is None else "the best"
        detail = f"by {by} ({kind.cost_label}: {cost}; {known}: {truth.most})"
        return Finding("longer", detail, cost, best)
    if cost is not None and best is None:
        detail = (
            f"the solution is valid; the best is from {truth.least} to {cost} {kind.cost_label}"
        )
        return Finding("unknown", f"{detail}, and {truth.reason}", cost)
    if truth.answer is None:
        return Finding("unknown", f"the answer may be {answer}, but {truth.reason}", cost)
    return Finding("right", "", cost, best)


def _fault(kind: Kind[Any], answer: Answer, truth: _Truth) -> str | None:
    """Why an answer is wrong, if that is proved."""
    if truth.answer is not None:
        return None if answer == truth.answer else f"it is {truth.answer}, not {answer}"
    if _counts_moves(kind) and isinstance(answer, int):
        if truth.most is not None and not 0 <= answer <= truth.most:
            return f"it is from {truth.least} to {truth.most}, not {answer}"
        if 0 <= answer < truth.least:
            return f"no solution has fewer than {truth.least} {kind.cost_label}, so not {answer}"
    return None
