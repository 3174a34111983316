"""`puzzleq` with a Bulls and Cows solver that misbehaves on a few secrets.

A gated puzzle is searched until the file `gate` appears in the current folder, so that a test can
strike in the middle of a batch without a race. Each start of one adds a line to the file `starts`.
"""

import os
import signal
import time
from pathlib import Path

from puzzleq.models.search import Result

GATED = {"secret": "700001", "guess": "100007", "expected": "4A2B"}
RAISES = {"secret": "700002", "guess": "100007"}
KILLS = {"secret": "700003", "guess": "100007"}
LIES = {"secret": "700004", "guess": "100007"}
UNSTORABLE = {"secret": "700005", "guess": "100007"}


def rig():
    from puzzleq.puzzles.bulls import KIND, solver

    honest_prepare = solver.prepare

    def prepare(puzzle, algorithm, notify):
        search = honest_prepare(puzzle, algorithm, notify)
        secret = KIND.write(puzzle)[0]
        if secret == RAISES["secret"]:
            raise ValueError("rigged\0to raise")
        if secret == KILLS["secret"]:
            os.kill(os.getpid(), signal.SIGKILL)
        if secret == LIES["secret"]:
            return lambda puzzle, budget: Result("solved", "rigged", "6A0B")
        if secret == UNSTORABLE["secret"]:
            return lambda puzzle, budget: search(puzzle, budget)._replace(reason="\ud800")
        if secret != GATED["secret"]:
            return search

        def gated(puzzle, budget):
            with Path("starts").open("a") as starts:
                print(os.getpid(), file=starts)
            while budget.grant(0, first=1) and not Path("gate").exists():
                time.sleep(0.02)
            return search(puzzle, budget)

        return gated

    solver.prepare = prepare


if __name__ == "__main__":
    from puzzleq.api_cli.cli.main import main

    rig()
    main()
