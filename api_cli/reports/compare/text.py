"""A comparison for the terminal."""

from collections.abc import Iterable, Iterator

from click import style

from api_cli.reports import wording
from api_cli.reports.compare.comparison import Comparison, Finding, Race
from api_cli.reports.compare.pairing import Run
from api_cli.reports.compare.wording import coverage, findings, node_lead, ratio, time_lead, verdict
from api_cli.reports.layout import WIDTH, aligned, joined, wrapped
from api_cli.reports.wording import amount, seconds
from api_cli.terminal import plural

_EXAMPLES = 5


def render(comparison: Comparison) -> str:
    paragraphs: list[Iterable[str]] = [
        _heading(comparison),
        *(_finding(*item) for item in findings(comparison).items()),
        *map(_race, comparison.races),
    ]
    if comparison.shared and not comparison.races:
        paragraphs.append(["No puzzle was solved by a search on both sides."])
    return joined(paragraphs)


def _heading(comparison: Comparison) -> Iterator[str]:
    for side, batch in (("A", comparison.a), ("B", comparison.b)):
        state = "" if batch.finished else ", unfinished"
        yield from wrapped(f"{side}: {wording.title(batch)}{state}: {wording.search(batch)}", 2)
    colour = "red" if comparison.disagree.puzzles else "green" if comparison.agree else "yellow"
    yield ""
    yield style(f"{verdict(comparison)}.", fg=colour, bold=True)
    yield from wrapped(f"{coverage(comparison)}.", 2)


def _finding(heading: str, finding: Finding) -> Iterator[str]:
    yield style(f"{heading}: {finding.puzzles:,}", bold=True)
    examples = finding.examples[:_EXAMPLES]
    yield from aligned(
        [
            (kind, _run("A", kind, a), _run("B", kind, b), wording.puzzle(puzzle, WIDTH))
            for kind, puzzle, a, b in examples
        ]
    )
    if finding.puzzles > len(examples):
        yield f"  and {finding.puzzles - len(examples):,} more"


def _run(side: str, kind: str, run: Run) -> str:
    return f"{side} row {run.row}: {wording.result(kind, run.state, run.answer)}"


def _race(race: Race) -> Iterator[str]:
    yield f"{style(race.kind, bold=True)}: {plural(race.puzzles, 'puzzle')} that both searched"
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
    yield from aligned(rows)
