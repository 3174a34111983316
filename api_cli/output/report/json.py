"""A report for scripts. The keys are a contract, which docs/output.md describes."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from puzzleq.api_cli.output.report.costs import Costs, Gap, mean_of
from puzzleq.api_cli.output.report.problems import Problem
from puzzleq.api_cli.output.report.sentences import next_step
from puzzleq.api_cli.output.report.summary import Counts, KindSummary, Summary, elapsed
from puzzleq.api_cli.output.statistics import Spread
from puzzleq.models.records import Batch, Job

_JOB_KEYS = (
    *("row", "id", "puzzle", "outcome", "answer", "expected", "reason"),
    *("seconds", "nodes_generated", "solution_cost", "lower_bound"),
)


def render(summary: Summary) -> dict[str, Any]:
    return {
        "batch": describe_batch(summary.batch),
        "finished": summary.finished,
        "succeeded": summary.succeeded,
        "counts": _counts(summary.counts),
        "crashes": summary.batch.crashes,
        "kinds": {kind.kind.name: _kind(kind) for kind in summary.kinds},
        "problems": [_problem(problem) for problem in summary.problems],
        "next": next_step(summary).command,
    }


def describe_batch(batch: Batch) -> dict[str, Any]:
    wall_time = elapsed(batch)
    return {
        "id": batch.id,
        "name": batch.name,
        "source": batch.source,
        "version": batch.version,
        "setups": list(batch.setups),
        "options": asdict(batch.options),
        "retries": [asdict(options) for options in batch.retries],
        "submitted_at": batch.submitted_at,
        "wall_seconds": wall_time and round(wall_time, 6),
    }


def _counts(counts: Counts) -> dict[str, int]:
    return {
        "total": counts.total,
        **counts.states,
        "matches": counts.matches,
        "mismatches": counts.mismatches,
        "unproved": counts.unproved,
        "limit_with_solution": counts.limit_with_solution,
    }


def _kind(summary: KindSummary) -> dict[str, Any]:
    others = {"others": summary.other_answers} if summary.other_answers else {}
    return {
        "counts": _counts(summary.counts),
        "algorithms": dict(summary.stored_algorithms.most_common()),
        "credited": summary.algorithms,
        "answers": {str(answer): jobs for answer, jobs in summary.answers.items()} | others,
        "costs": _costs(summary.costs),
        "seconds": _spread(summary.seconds),
        "nodes_generated": _spread(summary.nodes),
        "workers": {share.name: share.jobs for share in summary.workers},
        "hardest": [_job(job) for job in summary.hardest],
    }


def _costs(costs: Costs) -> dict[str, Any] | None:
    if not costs.all:
        return None
    return {
        "all": _numbers(costs.all),
        "unproved": _numbers(costs.unproved),
        "gap_to_lower_bound": _gap(costs.to_bound),
        "gap_to_expected": _gap(costs.to_expected),
    }


def _numbers(jobs: Counter[int]) -> dict[str, float] | None:
    if not jobs:
        return None
    return {"count": jobs.total(), "min": min(jobs), "mean": mean_of(jobs), "max": max(jobs)}


def _gap(gap: Gap) -> dict[str, float] | None:
    sizes = _numbers(gap.sizes)
    return sizes and sizes | {"mean_cost": gap.mean_cost, "equal": gap.sizes[0]}


def _spread(spread: Spread | None) -> dict[str, float] | None:
    if spread is None:
        return None
    rounded = {name: round(value, 9) for name, value in asdict(spread).items()}
    return {name: int(value) if value.is_integer() else value for name, value in rounded.items()}


def _problem(problem: Problem) -> dict[str, Any]:
    return {
        "type": problem.trouble,
        "kind": problem.kind,
        "reason": problem.reason,
        "count": problem.jobs,
        "has_solution": problem.has_solution,
        "examples": [_job(job) for job in problem.examples],
    }


def _job(job: Job) -> dict[str, Any]:
    return {key: getattr(job, key) for key in _JOB_KEYS}
