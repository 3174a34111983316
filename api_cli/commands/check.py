"""`puzzleq check`."""

import sys
from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import click

from api_cli.commands.options import json_option, search_options
from api_cli.commands.reading import read_options
from api_cli.readers import ReadOptions
from api_cli.terminal import activity, even_if_closed, print_json_array, say
from models.options import choose_options, require_algorithm
from models.puzzles import kind_named
from models.results import Options, Result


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
    from api_cli.checking import verdicts
    from api_cli.checking.claims import Claim, read_claims
    from api_cli.checking.judge import judge

    options = choose_options(**search)
    if solution == "-" and "-" in files:
        raise click.UsageError("Only one of FILE and --solution can be standard input.")
    solve = lru_cache(4096)(partial(_solve, options))  # A class hands in the same few puzzles.
    counts: Counter[verdicts.Name] = Counter()

    def judged(claim: Claim) -> verdicts.Verdict:
        verdict = judge(claim, solve)
        counts[verdict.name] += 1
        return verdict

    reading = replace(reading, keep_going=keep_going)
    with read_claims(files, solution, reading, say) as (kinds, claims):
        require_algorithm(options.algorithm, kinds)
        rows = ((row, claim, judged(claim)) for row, claim in enumerate(claims, 1))
        with even_if_closed(sys.stdout):
            if as_json:
                print_json_array(verdicts.as_json(*row) for row in rows)
            else:
                for _, claim, verdict in rows:
                    click.echo(verdicts.as_line(claim, verdict))
            sys.stdout.flush()
        for _ in rows:  # After a closed pipe, the rest still decide the exit code.
            pass
    say(verdicts.tally(counts))
    click.get_current_context().exit(0 if verdicts.all_pass(counts) else 1)


def _solve(options: Options, kind_name: str, puzzle: str) -> Result:
    from worker.solvers import Runner

    kind = kind_named(kind_name)
    with activity() as show:
        runner = Runner(options, show, lambda: show("searching for the best solution"))
        return runner.solve(kind, kind.decode(puzzle))[0]
