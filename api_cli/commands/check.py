"""`puzzleq check`."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import click

from api_cli.checking.claims import Claim, read_claims
from api_cli.checking.judge import Name, Verdict, judge
from api_cli.commands.options import json_option, search_options
from api_cli.commands.reading import read_options
from api_cli.readers import ReadOptions
from api_cli.terminal import activity, plural, printable, say
from models.options import choose_options, require_algorithm
from models.puzzles import kind_named
from models.results import Options, Result

_WORDS: dict[Name, tuple[str, str]] = {  # With the colour of each.
    "right": ("right", "green"),
    "longer": ("valid but longer than the best", "yellow"),
    "illegal": ("illegal", "red"),
    "unfinished": ("doesn't reach the goal", "red"),
    "wrong": ("wrong answer", "red"),
    "unknown": ("not decided", "yellow"),
    "unanswered": ("unanswered", "reset"),
    "invalid": ("no puzzle", "red"),
}


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--solution",
    metavar="FILE",
    help="A program's output for one puzzle, a line for each of several, or a folder of outputs.",
)
@click.option("--keep-going", is_flag=True, help="Give bad rows a verdict, and judge the rest.")
@search_options
@read_options
@json_option
def check(
    files: tuple[str, ...],
    solution: str | None,
    keep_going: bool,
    reading: ReadOptions,
    as_json: bool,
    **search: Any,
) -> None:
    """Judge other people's solutions and answers, with no queue.

    Reads the columns `solution` and `answer`. In a folder, x.in pairs with x.ans or x.out. The
    exit code is 1 unless all that the rows claim is right, and no solution is longer than the best.
    """
    options = choose_options(**search)
    if solution == "-" and "-" in files:
        raise click.UsageError("Only one of FILE and --solution can be standard input.")
    solve = lru_cache(4096)(partial(_solve, options))  # A class hands in the same few puzzles.
    counts: Counter[Name] = Counter()

    def judged(claims: Iterator[Claim]) -> Iterator[tuple[Claim, Verdict]]:
        for claim in claims:
            verdict = judge(claim, solve)
            counts[verdict.name] += 1
            yield claim, verdict

    with read_claims(files, solution, replace(reading, keep_going=keep_going), say) as read:
        kinds, claims = read
        require_algorithm(options.algorithm, sorted(kinds))
        (_print_json if as_json else _print_lines)(judged(claims))
    sys.stdout.flush()
    tally = ", ".join(f"{counts[name]:,} {_WORDS[name][0]}" for name in _WORDS if counts[name])
    advice = " A larger --time-limit may decide more." if counts["unknown"] else ""
    say(f"{plural(counts.total(), 'row')}: {tally}.{advice}")
    click.get_current_context().exit(0 if counts.keys() <= {"right", "unanswered"} else 1)


def _solve(options: Options, kind_name: str, puzzle: str) -> Result:
    from worker.solvers import Runner

    kind = kind_named(kind_name)
    with activity() as show:
        runner = Runner(options, show, lambda: show("searching for the best solution"))
        return runner.solve(kind, kind.decode(puzzle))[0]


def _print_lines(verdicts: Iterator[tuple[Claim, Verdict]]) -> None:
    for claim, verdict in verdicts:
        words, colour = _WORDS[verdict.name]
        label = f" ({claim.job.id})" if claim.job.id else ""
        detail = verdict.detail and f"{',' if verdict.name == 'longer' else ':'} {verdict.detail}"
        place = printable(f"{claim.place}{label}")
        click.echo(f"{place}: {click.style(words, fg=colour)}{printable(detail)}")


def _print_json(verdicts: Iterator[tuple[Claim, Verdict]]) -> None:
    opening = "["
    for row, (claim, verdict) in enumerate(verdicts, 1):
        item = {"row": row, "place": claim.place, "id": claim.job.id, "kind": claim.job.kind}
        found = {"verdict": verdict.name, "detail": verdict.detail or None}
        print(
            opening,
            json.dumps(item | found | {"cost": verdict.cost, "best": verdict.best}),
            sep="\n",
            end="",
        )
        opening = ","
    print("\n]")
