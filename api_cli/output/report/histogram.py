"""A kind's answers or costs, gathered into a few bars."""

from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from puzzleq.api_cli.output.report.summary import KindSummary


class Bar(NamedTuple):
    label: str
    jobs: int


def histogram(summary: KindSummary, most: int) -> list[Bar]:
    """At most `most` bars: equal ranges of numbers, or the commonest texts."""
    others = summary.other_answers
    if summary.kind.answer_type is int and summary.answers:
        numbers = {int(answer): jobs for answer, jobs in summary.answers.items()}
        bars = ranges(numbers, most - bool(others))
    else:
        bars = [Bar(str(answer), jobs) for answer, jobs in summary.answers.items()]
        if len(bars) + bool(others) > most:
            others += sum(bar.jobs for bar in bars[most - 1 :])
            del bars[most - 1 :]
    return [*bars, Bar("others", others)] if others else bars


def ranges(numbers: Mapping[int, int], most: int) -> list[Bar]:
    """At most `most` equal ranges, from the number of jobs that have each value."""
    low, high = min(numbers), max(numbers)
    widths = (step * 10**power for power in count() for step in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < most)
    counts: Counter[int] = Counter()
    for number, jobs in numbers.items():
        counts[number // width * width] += jobs
    return [
        Bar(f"{start}–{start + width - 1}" if width > 1 else str(start), counts[start])
        for start in range(low // width * width, high + 1, width)
    ]
