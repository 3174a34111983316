"""A comparison for scripts. The keys are a contract, which docs/output.md describes."""

from typing import Any

from puzzleq.api_cli.reports.compare.comparison import Comparison, Finding, Race
from puzzleq.api_cli.reports.compare.pairing import Run
from puzzleq.api_cli.reports.json import describe_batch


def render(comparison: Comparison) -> dict[str, Any]:
    return {
        "a": describe_batch(comparison.a),
        "b": describe_batch(comparison.b),
        "finished": comparison.a.finished and comparison.b.finished,
        "disagree": _finding(comparison.disagree),
        "only_a_solved": _finding(comparison.only_a_solved),
        "only_b_solved": _finding(comparison.only_b_solved),
        "kinds": {race.kind: _race(race) for race in comparison.races},
        "counts": {
            name: getattr(comparison, name)
            for name in ("shared", "agree", "neither_solved", "only_in_a", "only_in_b")
        },
    }


def _finding(finding: Finding) -> dict[str, Any]:
    examples = [
        {"kind": pair.kind, "puzzle": pair.puzzle, "a": _run(pair.a), "b": _run(pair.b)}
        for pair in finding.examples
    ]
    return {"count": finding.puzzles, "examples": examples}


def _run(run: Run) -> dict[str, Any]:
    return {"row": run.row, "id": run.id, "state": run.state, "answer": run.answer}


def _race(race: Race) -> dict[str, Any]:
    return {
        "searched": race.puzzles,
        "time_ratio": race.seconds.ratio,
        "node_ratio": race.nodes.ratio,
    }
