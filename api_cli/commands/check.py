"""`puzzleq check`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import click

import puzzleq
from puzzleq.api_cli.commands.options import json_option, read_options, search_options
from puzzleq.api_cli.commands.streams import even_if_closed
from puzzleq.api_cli.common.phrases import plural, printable
from puzzleq.api_cli.terminal.console import coloured, print_json_array, say

_WORDS = {  # With the colour of each.
    "right": ("right", "green"),
    "longer": ("valid but longer than the best", "yellow"),
    "illegal": ("illegal", "red"),
    "unfinished": ("doesn't reach the goal", "red"),
    "wrong": ("wrong answer", "red"),
    "unknown": ("not decided", "yellow"),
    "unanswered": ("unanswered", "default"),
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
def check(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Judge other people's solutions and answers, with no queue.

    Reads the columns `solution` and `answer`. In a folder, x.in pairs with x.ans or x.out. The
    exit code is 1 unless all that the rows claim is right, and no solution is longer than the best.
    """
    counts: Counter[str] = Counter()
    verdicts = _counted(puzzleq.check(files, progress=True, on_warning=say, **options), counts)
    with even_if_closed(sys.stdout):
        if as_json:
            print_json_array(map(asdict, verdicts))
        else:
            sys.stdout.writelines(_lines(verdicts))
        sys.stdout.flush()
    for _ in verdicts:  # After a closed pipe, the rest still decide the exit code.
        pass
    say(_tally(counts))
    click.get_current_context().exit(0 if counts.keys() <= {"right", "unanswered"} else 1)


def _counted(
    verdicts: Iterable["puzzleq.Verdict"], counts: Counter[str]
) -> Iterator["puzzleq.Verdict"]:
    for verdict in verdicts:
        counts[verdict.verdict] += 1
        yield verdict


def _lines(verdicts: Iterable["puzzleq.Verdict"]) -> Iterator[str]:
    words = {name: coloured(*in_colour) for name, in_colour in _WORDS.items()}
    for found in verdicts:
        place = f"{found.place} ({found.id})" if found.id else found.place
        detail = (
            f"{',' if found.verdict == 'longer' else ':'} {found.detail}" if found.detail else ""
        )
        yield f"{printable(place)}: {words[found.verdict]}{printable(detail)}\n"


def _tally(counts: Counter[str]) -> str:
    parts = [f"{counts[name]:,} {words}" for name, (words, _) in _WORDS.items() if counts[name]]
    advice = " A larger --time-limit or --node-limit may decide more." if counts["unknown"] else ""
    return f"{plural(counts.total(), 'row')}: {', '.join(parts)}.{advice}"
