"""A comparison for the terminal: the table, the verdict, and each run against the first."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.text import Text

from puzzleq.api_cli.output import phrases
from puzzleq.api_cli.output.compare import sentences, table
from puzzleq.api_cli.output.compare.comparison import Comparison, Duel, Examples
from puzzleq.api_cli.output.compare.run import Run
from puzzleq.api_cli.output.phrases import clip
from puzzleq.api_cli.output.report.text import WIDTH, aligned, joined, wrapped

_EXAMPLES = 5
_NAME_WIDTH = 30
_COLOURS = {"good": "green", "warn": "yellow", "bad": "red"}


def render(comparison: Comparison) -> RenderableType:
    runs = comparison.runs
    mood, verdict = sentences.verdict(comparison)
    paragraphs: list[Iterable[RenderableType]] = [
        _table(comparison),
        [Text(verdict, f"bold {_COLOURS[mood]}"), *_examples(comparison.disagree, runs)],
        *(_duel(duel, runs) for duel in comparison.duels),
        [line for run in runs for line in wrapped(f"{run.label}: {sentences.provenance(run)}", 5)],
    ]
    return joined(paragraphs)


def _table(comparison: Comparison) -> Iterator[RenderableType]:
    """It may be wider than the screen, as the end of a name often tells the runs apart."""
    rows = table.cells(comparison)
    _, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    room = min(max(cell_len(row[0]) for row in rows), _NAME_WIDTH)
    for place, (name, *cells) in enumerate(rows):
        numbers = "".join(cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))
        yield Text(set_cell_size(clip(name, room), room) + numbers, "" if place else "bold")
    yield from wrapped(table.caption(comparison), 3)


def _duel(duel: Duel, runs: list[Run]) -> Iterator[RenderableType]:
    a, b = duel.labels
    yield Text.assemble((f"{b} against {a}", "bold underline"), " (factors are geometric means)")
    yield from wrapped(f"{sentences.coverage(duel)}.", 2)
    for heading, examples in sentences.one_sided(duel):
        yield Text(f"{heading}: {examples.count:,}", "bold")
        yield from _examples(examples, runs)
    for kind, contest in duel.contests():
        yield Text.assemble((kind, "bold"), f": {sentences.scope(contest)}")
        finders = (
            ", ".join(sorted(names)) for names in (contest.algorithms_a, contest.algorithms_b)
        )
        rows = [["", a, b, ""], ["algorithm", *(clip(names, 24) for names in finders), ""]]
        rows += sentences.measures(kind, contest, duel.labels)
        yield aligned(rows, wrap=True)
        yield from _examples(contest.unequal, runs)


def _examples(examples: Examples, runs: list[Run]) -> Iterator[RenderableType]:
    rows = []
    for kind, puzzle, a, b, sides in examples.pairs[:_EXAMPLES]:
        results = [
            f"{runs[side].label} row {e.row}: {phrases.result(kind, e.state, e.answer, e.cost)}"
            for side, e in zip(sides, (a, b), strict=True)
        ]
        rows.append([kind, *results, phrases.puzzle(puzzle, WIDTH)])
    if rows:
        yield aligned(rows)
    if examples.count > len(rows):
        yield f"  and {examples.count - len(rows):,} more"
