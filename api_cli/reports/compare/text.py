"""A comparison for the terminal."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.text import Text

from puzzleq.api_cli.common.phrases import plural, title
from puzzleq.api_cli.reports import wording
from puzzleq.api_cli.reports.compare.comparison import Comparison, Finding, Race
from puzzleq.api_cli.reports.compare.conclusions import (
    coverage,
    findings,
    node_lead,
    ratio,
    time_lead,
    verdict,
)
from puzzleq.api_cli.reports.compare.pairing import Run
from puzzleq.api_cli.reports.screen import WIDTH, aligned, joined, wrapped
from puzzleq.api_cli.reports.wording import amount, seconds

_EXAMPLES = 5


def render(comparison: Comparison) -> RenderableType:
    paragraphs: list[Iterable[RenderableType]] = [
        _heading(comparison),
        *(_finding(*item) for item in findings(comparison).items()),
        *map(_race, comparison.races),
    ]
    if comparison.shared and not comparison.races:
        paragraphs.append(["No puzzle was solved by a search on both sides."])
    return joined(paragraphs)


def _heading(comparison: Comparison) -> Iterator[RenderableType]:
    for side, batch in (("A", comparison.a), ("B", comparison.b)):
        state = "" if batch.finished else ", unfinished"
        yield from wrapped(f"{side}: {title(batch)}{state}: {wording.search(batch)}", 2)
    colour = "red" if comparison.disagree.puzzles else "green" if comparison.agree else "yellow"
    yield ""
    yield Text(f"{verdict(comparison)}.", f"bold {colour}")
    yield from wrapped(f"{coverage(comparison)}.", 2)


def _finding(heading: str, finding: Finding) -> Iterator[RenderableType]:
    yield Text(f"{heading}: {finding.puzzles:,}", "bold")
    examples = finding.examples[:_EXAMPLES]
    yield aligned(
        [
            (kind, _run("A", kind, a), _run("B", kind, b), wording.puzzle(puzzle, WIDTH))
            for kind, puzzle, a, b in examples
        ]
    )
    if finding.puzzles > len(examples):
        yield f"  and {finding.puzzles - len(examples):,} more"


def _run(side: str, kind: str, run: Run) -> str:
    return f"{side} row {run.row}: {wording.result(kind, run.state, run.answer)}"


def _race(race: Race) -> Iterator[RenderableType]:
    yield Text.assemble(
        (race.kind, "bold"), f": {plural(race.puzzles, 'puzzle')} that both searched"
    )
    time, nodes = race.seconds, race.nodes
    yield from wrapped(
        f"  A by {', '.join(sorted(race.algorithms_a))}; "
        f"B by {', '.join(sorted(race.algorithms_b))}",
        2,
    )
    rows = [("", "total A", "total B", "B/A, geometric mean")]
    for name, measure, unit, lead in (
        ("time", time, seconds, time_lead),
        ("nodes", nodes, amount, node_lead),
    ):
        mean = f"{ratio(measure.ratio)} ({lead(measure.ratio)})"
        rows.append((name, unit(measure.total_a), unit(measure.total_b), mean))
    yield aligned(rows)
