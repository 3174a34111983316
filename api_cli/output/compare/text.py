"""A comparison for the terminal."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.text import Text

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.conclusions import (
    cost_lead,
    coverage,
    findings,
    harmony,
    node_lead,
    ratio,
    time_lead,
    verdict,
)
from puzzleq.api_cli.output.compare.duel import Contest, Finding, Race
from puzzleq.api_cli.output.compare.pairing import Pair, Run
from puzzleq.api_cli.output.compare.table import method, provenance, table
from puzzleq.api_cli.output.phrases import clip, plural, title
from puzzleq.api_cli.output.report import wording
from puzzleq.api_cli.output.report.screen import WIDTH, aligned, joined, wrapped
from puzzleq.api_cli.output.report.wording import amount, seconds

_EXAMPLES = 5
_NAME_WIDTH = 30


def render(comparison: Comparison) -> RenderableType:
    if len(comparison.runs) > 2:
        return joined([_table(comparison), _disputes(comparison), _provenance(comparison)])
    [duel] = comparison.duels
    paragraphs: list[Iterable[RenderableType]] = [
        _heading(comparison),
        _table(comparison) if comparison.needs_table else [],
        *(_finding(*item) for item in findings(duel).items()),
        *(_costs(*item) for item in duel.unproved.items()),
        *map(_race, duel.races),
    ]
    if duel.shared and not (duel.races or duel.unproved):
        paragraphs.append(["No puzzle was solved by a search on both sides."])
    return joined(paragraphs)


def _table(comparison: Comparison) -> Iterator[RenderableType]:
    """It may outgrow the screen, as the end of a name often tells the runs apart."""
    header, rows, caption = table(comparison)
    _, *widths = (max(map(len, column)) for column in zip(header, *rows, strict=True))
    room = min(max(cell_len(row[0]) for row in (header, *rows)), _NAME_WIDTH)
    for name, *cells in (header, *rows):
        numbers = "".join(cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))
        line = set_cell_size(clip(name, room), room) + numbers
        yield Text(line, "bold" if cells == header[1:] else "")
    yield from wrapped(caption, 3)


def _disputes(comparison: Comparison) -> Iterator[RenderableType]:
    yield Text(f"{harmony(comparison)}.", f"bold {'red' if comparison.disputed else 'green'}")
    names = [clip(run.name, 16) for run in comparison.runs]
    rows = [_pair(puzzle.pair(a, b), names[a], names[b]) for puzzle, a, b in comparison.disputes]
    yield from _examples(rows, comparison.disputed)


def _provenance(comparison: Comparison) -> Iterator[RenderableType]:
    for run in comparison.runs:
        yield from wrapped(f"{clip(run.name, _NAME_WIDTH)}: {provenance(run)}", 3)


def _heading(comparison: Comparison) -> Iterator[RenderableType]:
    [duel] = comparison.duels
    for side, run in zip("AB", comparison.runs, strict=True):
        batch = run.batch
        state = "" if batch.finished else ", unfinished"
        how = "; ".join([*method(run), *wording.setup_values(batch)["solver"]])
        yield from wrapped(f"{side}: {title(batch)}{state}: {how}", 3)
    colour = (
        "red" if duel.disagree.puzzles else "green" if duel.agree or duel.unproved else "yellow"
    )
    yield ""
    yield Text(f"{verdict(duel)}.", f"bold {colour}")
    yield from wrapped(f"{coverage(duel)}.", 2)


def _finding(heading: str, finding: Finding) -> Iterator[RenderableType]:
    yield Text(f"{heading}: {finding.puzzles:,}", "bold")
    yield from _examples([_pair(pair) for pair in finding.examples], finding.puzzles)


def _examples(rows: list[tuple[str, ...]], total: int) -> Iterator[RenderableType]:
    if shown := rows[:_EXAMPLES]:
        yield aligned(shown)
    if total > len(shown):
        yield f"  and {total - len(shown):,} more"


def _pair(pair: Pair, a: str = "A", b: str = "B") -> tuple[str, ...]:
    kind = pair.kind
    return kind, _run(a, kind, pair.a), _run(b, kind, pair.b), wording.puzzle(pair.puzzle, WIDTH)


def _run(side: str, kind: str, run: Run) -> str:
    return f"{side} row {run.row}: {wording.result(kind, run.state, run.answer, run.cost)}"


def _costs(kind: str, contest: Contest) -> Iterator[RenderableType]:
    puzzles, costs = plural(contest.puzzles, "puzzle"), contest.costs
    yield Text.assemble((kind, "bold"), f": {puzzles} with two solutions, not both proved")
    means = f"A {wording.mean(costs.mean_a)}, B {wording.mean(costs.mean_b)}"
    yield from wrapped(f"  mean {wording.cost_unit(kind)}: {means}; {cost_lead(contest)}", 2)
    rows = [_pair(pair)[1:] for pair in contest.differences()]
    yield from _examples(rows, contest.a_cheaper.puzzles + contest.b_cheaper.puzzles)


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
        if measure.ratio is not None:
            mean = f"{ratio(measure.ratio)} ({lead(measure.ratio)})"
            rows.append((name, unit(measure.total_a), unit(measure.total_b), mean))
    yield aligned(rows)
