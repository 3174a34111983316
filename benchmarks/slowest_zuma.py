"""Search for the Zuma puzzles that `ida` finds slowest, by hill-climbing from random ones.

Nearly all the time goes into the bounds, so a puzzle scores the work of their parser. Unlike
seconds, that count repeats, and a seed finds the same puzzles on any machine.
"""

import click

from puzzleq.models.kinds.dice import Dice
from puzzleq.models.options import Options
from puzzleq.puzzles.zuma import COLOURS, KIND, MAX_BALLS, Zuma
from puzzleq.puzzles.zuma.solver import ida
from puzzleq.worker.runner import Runner

CLIMB_STEPS = 5_000
CLIMB_WORK = 300_000_000


@click.command(help=__doc__)
@click.option("--climbs", default=6, show_default=True, help="Climbs under each rule.")
@click.option("--seed", default=1, show_default=True)
@click.option("--top", default=3, show_default=True, help="Puzzles to list for each rule.")
def main(climbs: int, seed: int, top: int) -> None:
    dice = Dice(seed)
    runner = Runner(Options())
    runner.solve(KIND, KIND.parse("R", "R"))  # Compiling adds to the count of work.
    click.echo("rule     board             hand              answer      nodes  seconds")
    for rule in ("contact", "sweep"):
        peaks = {climb(random_start(dice, rule), dice, runner) for _ in range(climbs)}
        for _, puzzle in sorted(peaks, reverse=True)[:top]:
            result, seconds, _ = runner.solve(KIND, puzzle)
            click.echo(
                f"{rule:9}{puzzle.board:18}{puzzle.hand:18}{result.answer or result.outcome:>6}"
                f"{result.nodes_generated:11,}{seconds:9.3f}"
            )


def random_start(dice: Dice, rule: str) -> Zuma:
    colours, runs = dice.pick(range(2, len(COLOURS) + 1)), dice.pick((False, True))
    puzzles = KIND.generate(
        dice, board=MAX_BALLS, hand=MAX_BALLS, colours=colours, rule=rule, runs=runs
    )
    return next(puzzles)


def climb(puzzle: Zuma, dice: Dice, runner: Runner) -> tuple[int, Zuma]:
    """The most work found, and its puzzle. Small steps down help it off a low peak."""
    peak = (0, puzzle)
    height = spent = 0
    for _ in range(CLIMB_STEPS):
        neighbour = mutate(puzzle, dice)
        work = work_of(neighbour, runner)
        if work >= 0.9 * height:
            puzzle, height = neighbour, work
        peak = max(peak, (work, neighbour))
        spent += work
        if spent >= CLIMB_WORK:
            break
    return peak


def work_of(puzzle: Zuma, runner: Runner) -> int:
    before = ida.scratch.chart["work"]
    runner.solve(KIND, puzzle)
    return int(ida.scratch.chart["work"] - before)


def mutate(puzzle: Zuma, dice: Dice) -> Zuma:
    board, hand, rule = puzzle
    for _ in range(dice.pick((1, 1, 2, 3))):
        if dice.below(3):
            board = edit(board, dice)
        else:
            hand = edit(hand, dice)
    return KIND.parse(board, hand, rule)


def edit(balls: str, dice: Dice) -> str:
    """Move, recolour, add or drop one ball."""
    if len(balls) == MAX_BALLS or (len(balls) > 1 and dice.below(4)):
        place = dice.below(len(balls))
        balls = balls[:place] + balls[place + 1 :]
        if dice.below(8) == 0:
            return balls
    place = dice.below(len(balls) + 1)
    return balls[:place] + dice.pick(COLOURS + balls) + balls[place:]


if __name__ == "__main__":
    main()
