"""A comparison for scripts. The keys are a contract, which docs/output.md describes."""

from typing import Any

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.duel import Contest, Duel, Finding, Race
from puzzleq.api_cli.output.compare.pairing import Pair, Run
from puzzleq.api_cli.output.compare.standing import Standing
from puzzleq.api_cli.output.report.json import describe_batch


def render(comparison: Comparison) -> dict[str, Any]:
    runs = comparison.runs
    return (_duel(comparison.duels[0]) if len(runs) == 2 else _disputes(comparison)) | {
        "finished": comparison.finished,
        "common": comparison.common,
        "runs": list(map(_standing, runs)),
    }


def _standing(run: Standing) -> dict[str, Any]:
    credit = {"left_out": run.left_out, "found_by": dict(run.found_by.most_common())}
    return figures(run) | credit | {"batch": describe_batch(run.batch)}


def figures(run: Standing) -> dict[str, Any]:
    """A row of the table."""
    means = {"mean_cost": run.mean_cost, "geomean_seconds": run.seconds, "geomean_nodes": run.nodes}
    rounded = {name: mean and float(f"{mean:.10g}") for name, mean in means.items()}
    return {"run": run.name, **run.counts, **rounded}


def _disputes(comparison: Comparison) -> dict[str, Any]:
    examples = [
        _pair(puzzle.pair(*sides)) | {"batches": [comparison.runs[s].batch.id for s in sides]}
        for puzzle, *sides in comparison.disputes
    ]
    return {"disagree": {"count": comparison.disputed, "examples": examples}}


def _duel(duel: Duel) -> dict[str, Any]:
    return {
        "a": describe_batch(duel.a),
        "b": describe_batch(duel.b),
        "disagree": _finding(duel.disagree),
        "only_a_solved": _finding(duel.only_a_solved),
        "only_b_solved": _finding(duel.only_b_solved),
        "kinds": {race.kind: _race(race) for race in duel.races},
        "costs": {kind: _costs(contest) for kind, contest in duel.unproved.items()},
        "counts": {
            name: getattr(duel, name)
            for name in ("shared", "agree", "neither_solved", "only_in_a", "only_in_b")
        },
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {"count": finding.puzzles, "examples": list(map(_pair, finding.examples))}


def _pair(pair: Pair) -> dict[str, Any]:
    return {"kind": pair.kind, "puzzle": pair.puzzle, "a": _run(pair.a), "b": _run(pair.b)}


def _run(run: Run) -> dict[str, Any]:
    result = {"state": run.state, "answer": run.answer, "solution_cost": run.cost}
    return {"row": run.row, "id": run.id, **result}


def _race(race: Race) -> dict[str, Any]:
    return {
        "searched": race.puzzles,
        "time_ratio": race.seconds.ratio,
        "node_ratio": race.nodes.ratio,
    }


def _costs(contest: Contest) -> dict[str, Any]:
    return {
        "puzzles": contest.puzzles,
        "mean_a": contest.costs.mean_a,
        "mean_b": contest.costs.mean_b,
        "a_cheaper": _finding(contest.a_cheaper),
        "b_cheaper": _finding(contest.b_cheaper),
    }
