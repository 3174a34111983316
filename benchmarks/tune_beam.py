"""Tune the weights of the beam's score for one shape, and print them.

An evolution strategy: each round tries pairs of opposite changes to the weights on the same few
fresh random boards, and moves towards the better of each pair. It starts from today's weights,
and gives the mean of the last third of its rounds.
"""

import time
from itertools import islice

import click
import numpy as np

from puzzleq.models.puzzles.dice import Dice
from puzzleq.models.puzzles.sliding import KIND, Puzzle
from puzzleq.worker.solvers.sliding import manhattan
from puzzleq.worker.solvers.sliding.beam.layers import Pass
from puzzleq.worker.solvers.sliding.beam.weights import Weights, weights_for
from puzzleq.worker.solvers.sliding.effort import ENDLESS
from puzzleq.worker.solvers.sliding.slices import FOUND

PAIRS, BOARDS = 8, 3
# How far a trial moves each weight, as a standard deviation.
STEPS = Weights(
    square=0.06, straight=0.3, astray=0.4, remote=0.2, rim=0.2, stranded=0.5,
    conflict=0.5, near=0.2, beside=0.15, kin=0.15, passing=0.05,
    touching=0.25, joined=0.2, turned=0.2, along=0.06, across=0.06,
    hole=1.0, dead_end=0.6, corner=0.3, wall=0.2,
    front=0.15, pull=0.15, tug=0.2, ahead=0.1, mercy=0.12,
)  # fmt: skip


def length(puzzle: Puzzle, weights: Weights, width: int) -> int:
    """The moves of the solution found. A pass that finds none counts as a very long one."""
    deepest = 2 * manhattan.estimate(*manhattan.lay_out(puzzle)) + 40
    search = Pass(puzzle, weights, width, deepest)
    return len(search.trace()) if search.advance(ENDLESS, ENDLESS) == FOUND else deepest


@click.command(help=__doc__)
@click.argument("shape")
@click.option("--width", default=200, show_default=True)
@click.option("--seconds", default=180.0, show_default=True, help="CPU time.")
@click.option("--rate", default=1.0, show_default=True, help="How far the first rounds move.")
@click.option("--seed", default=1000, show_default=True)
def main(shape: str, width: int, seconds: float, rate: float, seed: int) -> None:
    boards, random = KIND.generate(Dice(seed), shape, "last"), np.random.default_rng(seed)
    first = next(boards)
    rounds = [np.array(weights_for(first.rows, first.columns))]
    length(first, Weights(*rounds[0]), width)  # Compiles.
    started, means = time.process_time(), []
    while (left := 1 - (time.process_time() - started) / seconds) > 0:
        puzzles = list(islice(boards, BOARDS))
        changes = random.normal(size=(PAIRS, len(STEPS))) * STEPS
        changes = np.concatenate([changes, -changes])
        trials = [Weights(*(rounds[-1] + change).tolist()) for change in changes]
        lengths = np.array([[length(p, trial, width) for p in puzzles] for trial in trials])
        beaten = np.sign(lengths[None] - lengths[:, None]).mean(axis=(1, 2))
        rounds.append(rounds[-1] + rate * (0.3 + left) * beaten @ changes / PAIRS)
        means.append(lengths.mean())
    progress = " ".join(f"{part.mean():.1f}" for part in np.array_split(means, 6))
    click.echo(f"{len(means)} rounds. Mean lengths of the trials: {progress}", err=True)
    tuned = np.mean(rounds[-len(rounds) // 3 :], axis=0)
    for name, weight in zip(Weights._fields, tuned, strict=True):
        click.echo(f"{name} {weight:.2f}")


if __name__ == "__main__":
    main()
