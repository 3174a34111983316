"""`generate --answer`: puzzles whose answers are spread evenly over a range."""

import re
from collections import Counter
from concurrent.futures import Future
from itertools import cycle, islice
from statistics import fmean
from typing import Any

from puzzleq.api_cli.client.searches import Searches
from puzzleq.models.errors import UsageError
from puzzleq.models.kinds.dice import Dice
from puzzleq.models.kinds.kind import Draw, Kind
from puzzleq.models.messages import option
from puzzleq.models.options import Options
from puzzleq.models.progress import OnProgress, Progress
from puzzleq.models.records import Job

_RANGE = re.compile(r"([0-9]{1,7})(?: ?(?:-|\.\.) ?([0-9]{1,7}))?")
_FIRST_ROUND, _ROUND = 8, 400  # A round's puzzles depend only on those of the rounds before.
_PATIENCE = 20_000  # Give up after this many useless draws in a row.


def graded(
    kind: Kind[Any], dice: Dice, dials: dict[str, Any], answer: Any, count: int, tell: OnProgress
) -> list[tuple[Any, int]]:
    """`count` different puzzles with their answers, in random order."""
    wanted = _shares(kind, answer, count)
    draw = kind.aim(dice, wanted, **dials) if kind.aim else _plain_draw(kind, dice, dials)
    found: dict[Any, int] = {}
    tried: set[Any] = set()
    shortfall = dict.fromkeys(wanted, 0.0)
    size, in_vain = _FIRST_ROUND, 0
    with Searches(Options(), tell, count) as searches:
        while wanted := +wanted:
            if in_vain > _PATIENCE:
                raise _too_rare(wanted)
            aims = list(islice(cycle(wanted), min(size, wanted.total() + in_vain)))
            in_vain, size = in_vain + len(aims), min(2 * size, _ROUND)
            drawn: dict[Any, tuple[int, int | Future[Job]]] = {}
            for aim in aims:
                puzzle, known = draw(aim, shortfall[aim])
                if puzzle not in tried:
                    tried.add(puzzle)
                    text = kind.encode(puzzle)
                    drawn[puzzle] = aim, searches.start(kind.name, text) if known is None else known
            misses: dict[int, list[int]] = {}
            for puzzle, (aim, result) in drawn.items():
                tell(progress := Progress("solving", len(found), count))
                got = (
                    result
                    if isinstance(result, int)
                    else _proved(searches.result(result, progress))
                )
                misses.setdefault(aim, []).append(aim - got)
                if wanted[got] > 0:
                    wanted[got] -= 1
                    found[puzzle], in_vain = got, 0
            for aim, by in misses.items():
                shortfall[aim] = max(shortfall[aim] + fmean(by) / 2, 0)
    tell(Progress("finished", count, count))
    puzzles = list(found.items())
    dice.shuffle(puzzles)
    return puzzles


def _shares(kind: Kind[Any], answer: Any, count: int) -> Counter[int]:
    """How many puzzles each answer gets."""
    if kind.answer_type is not int:
        raise UsageError(
            f"The answer of {kind.name} is not a number. Leave out {option('answer')}."
        )
    if isinstance(answer, range | tuple | list) and answer:
        answer = f"{answer[0]}-{answer[-1]}"
    match = _RANGE.fullmatch(str(answer).strip())
    answers = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not answers:
        raise UsageError(
            f"{option('answer')} is {answer!r}. Give a count or a rising range, such as 10-50."
        )
    return Counter(answers[(2 * at + 1) * len(answers) // (2 * count)] for at in range(count))


def _plain_draw(kind: Kind[Any], dice: Dice, dials: dict[str, Any]) -> Draw[Any]:
    puzzles = kind.generate(dice, **dials)
    return lambda answer, shortfall: (next(puzzles), None)


def _proved(job: Job) -> int:
    """Raise at a limit, as skipping the puzzle would make the result depend on the machine."""
    if job.answer is None:
        raise UsageError(
            f"A puzzle's answer could not be proved: {job.reason}. "
            f"Lower {option('answer')}, or the size."
        )
    return int(job.answer)


def _too_rare(wanted: Counter[int]) -> UsageError:
    answers = ", ".join(map(str, islice(wanted, 10)))
    return UsageError(
        f"{_PATIENCE:,} draws in a row gave no further puzzle with the answer {answers}. There are "
        f"too few, or none. Lower {option('count')}, "
        f"or change {option('answer')} or the other options."
    )
