"""Tune the weights of the beam's score on fresh random boards of one shape, and print them.

Both methods start from today's weights. `fit` sets them all, and learns much from each board, but
only sees what pays within some tens of moves. `steer` then sets the few that decide in which order
the board is finished, by the lengths of whole solutions.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from puzzleq.models.kinds.dice import Dice
from puzzleq.puzzles.sliding import KIND, Puzzle
from puzzleq.puzzles.sliding.board import Shape, shape_of
from puzzleq.puzzles.sliding.solver import manhattan
from puzzleq.puzzles.sliding.solver.beam.layers import Pass
from puzzleq.puzzles.sliding.solver.beam.score import CODES, UNIT, geometry_of, score_of
from puzzleq.puzzles.sliding.solver.beam.weights import Weights, weights_for
from puzzleq.puzzles.sliding.solver.slices import ENDLESS, FOUND, PAUSED

TUNED = Weights._fields[:-1]
RIVALS = 12
EVERY = 3  # Layers. Neighbouring ones tell much the same.
RIDGE = 3.0
# How far a trial of `steer` moves each of its weights, as a standard deviation.
STEERED = {
    "square": 0.15, "remote": 0.2, "rim": 0.2, "outside": 0.4, "stranded": 0.7, "astray": 0.6,
    "hole": 2.0, "dead_end": 0.6, "front": 0.2, "pull": 0.25, "tug": 0.3, "mercy": 0.12,
}  # fmt: skip
STEERING_RATE = 0.04  # For each board.

Array = NDArray[Any]


def terms(shape: Shape, weights: Weights, boards: Array, came_from: Array) -> Array:
    """By board and weight, what that weight multiplies. The goal is `first`.

    This is the score worked out afresh, where the search updates it move by move.
    """
    count, cells = boards.shape
    row, column = np.divmod(np.arange(cells, dtype=np.int16), shape.columns)
    is_tile, blank, every = boards != 0, boards.argmin(axis=1), np.arange(count)
    down, right = abs(row[boards] - row) * is_tile, abs(column[boards] - column) * is_tile
    steps, square = down + right, down**2 + right**2
    remote = (row + column) / (row[-1] + column[-1])
    rim = (abs(2 * row - row[-1]) + abs(2 * column - column[-1])) / (row[-1] + column[-1])
    unfinished = (boards != np.arange(cells)) | (np.arange(cells) == 0)
    beside = np.array([[shape.distance(a, b) == 1 for a in shape.cells] for b in shape.cells])
    open_sides = unfinished.astype(np.float32) @ beside
    ranks = geometry_of(shape, 0).ranks[boards] * (steps > 0)
    target = ranks.argmax(axis=1)
    found = {
        "distance": steps,
        "square": square,
        "straight": np.sqrt(square),
        "astray": steps > 0,
        "remote": square * (remote[boards] - 0.5),
        "rim": square * (rim[boards] - 0.5),
        "outside": steps * (rim - 0.5),
        "stranded": (steps > 0) * remote,
        **_pair_terms(shape, boards),
        **{
            name: unfinished & (open_sides == sides)
            for sides, name in enumerate(["hole", "dead_end", "corner", "wall"])
        },
        "front": ranks[every, target],
        "pull": abs(row[target] - row[blank]) + abs(column[target] - column[blank]),
        "tug": steps[every, target],
        "central": rim[blank],
        "ahead": _ahead(shape, weights, boards, blank, came_from),
    }
    return np.column_stack([found[name].reshape(count, -1).sum(axis=1) for name in TUNED])


def _pair_terms(shape: Shape, boards: Array) -> dict[str, Array]:
    grid = np.arange(boards.shape[1]).reshape(shape.rows, shape.columns)
    row, column = np.divmod(boards.astype(np.int8), shape.columns)
    found: dict[str, Any] = {}
    for lines, home_line, home_place in (grid, row, column), (grid.T, column, row):
        earlier, later = np.triu_indices(lines.shape[1], 1)
        one, other = lines[:, earlier], lines[:, later]  # By line and pair.
        line = np.arange(len(lines), dtype=np.int8)[:, None]
        edge = (line == 0) | (line == len(lines) - 1)
        first, second = home_line[:, one] - line, home_line[:, other] - line
        along, across = home_place[:, other] - home_place[:, one], second - first
        both = (boards[:, one] != 0) & (boards[:, other] != 0)
        passing, touching = both & (along < 0), both & (later == earlier + 1)
        conflict = passing & (first == 0) & (second == 0)
        near = passing & (abs(first) + abs(second) == 1)
        joined = touching & (along == 1) & (across == 0)
        for name, values in {
            "conflict": conflict,
            "edge_conflict": conflict & edge,
            "near": near,
            "edge_near": near & edge,
            "beside": passing & (abs(first * second) == 1),
            "kin": passing & (across == 0),
            "passing": passing,
            "touching": touching,
            "joined": joined,
            "turned": touching & (abs(along) + abs(across) == 1) & ~joined,
            "apart": touching * np.minimum(abs(along - 1), 4),
            "crossed": touching * np.clip(1 - along, 0, 4),
        }.items():
            found[name] = found.get(name, 0) + values.sum(axis=(1, 2))
    return found


def _ahead(shape: Shape, weights: Weights, boards: Array, blank: Array, came_from: Array) -> Array:
    geometry, alone = geometry_of(shape, 0), score_of(shape, 0, weights).alone.reshape(-1, CODES)
    best, every = np.full(len(boards), np.inf), np.arange(len(boards))
    for ways in np.ndindex(4, 4):
        before, cell, change = came_from, blank, np.zeros(len(boards))
        for way in ways:
            move = 4 * cell + way
            end = geometry.ends[move].astype(int)
            allowed = (end < boards.shape[1]) & (end != before)
            before, cell = cell, np.where(allowed, end, 0)
            change += np.where(allowed, alone[move, geometry.codes[boards[every, cell]]], np.inf)
        best = np.minimum(best, change)
    return best / UNIT


def layers_of(search: Pass) -> Iterator[tuple[int, Array, Array]]:
    """Run a pass, and give each depth with its candidates and the boards of their parents."""
    progress, depth = search.progress, 0
    while search.advance(int(progress["generated"]) + 1, ENDLESS) == PAUSED:
        if progress["depth"] > depth:
            depth = int(progress["depth"])
            candidates = search.beam.candidates[~depth & 1, : progress["waiting"]]
            yield depth, candidates, search.beam.boards[~depth & 1]


def boards_of(search: Pass, candidates: Array, parents: Array) -> tuple[Array, Array]:
    """The tiles of some candidates, and the cell that the blank of each came from."""
    codes = search.geometry.codes
    starts = candidates["parent"].astype(int) * (len(codes) // 8 * 8 + 8)
    boards = np.searchsorted(codes, parents[starts[:, None] + np.arange(len(codes))])
    every, came_from = np.arange(len(boards)), candidates["move"].astype(int) >> 2
    ends = search.geometry.ends[candidates["move"]]
    boards[every, came_from], boards[every, ends] = boards[every, ends], 0
    return boards, came_from


def contests(puzzle: Puzzle, weights: Weights, width: int) -> Array:
    """By layer, the terms of the winner and then of some rivals."""
    search, random = Pass(puzzle, weights, width, 25 * len(puzzle.tiles)), np.random.default_rng(0)
    rivals = {}
    for depth, candidates, parents in layers_of(search):
        if depth % EVERY == 0 and len(candidates) > width:
            # Only the best half of the beam compete: the cut has had little say in their fate.
            best = candidates[np.argpartition(candidates["total"], width // 2)[: width // 2]]
            rivals[depth] = best["hash"], boards_of(search, random.choice(best, RIVALS), parents)
    path = search.trace() if search.progress["goal"] else b""
    geometry, board, blank = search.geometry, np.array(list(puzzle.tiles)), puzzle.tiles.index(0)
    code, entrants = np.zeros(1, np.int64), []
    for depth, cell in enumerate(path, 1):
        move = 4 * blank + geometry.ends[4 * blank :].tolist().index(cell)
        code += geometry.tile_keys[geometry.codes[board[[cell]]]] * geometry.move_keys[move]
        board[blank], board[cell] = board[cell], 0
        if depth in rivals and code in rivals[depth][0]:
            entrants += [(board[None].copy(), np.array([blank])), rivals[depth][1]]
        blank = cell
    if not entrants:
        return np.empty((0, 1 + RIVALS, len(TUNED)))
    boards, came_from = map(np.concatenate, zip(*entrants, strict=True))
    found = terms(shape_of(puzzle.rows, puzzle.columns), weights, boards, came_from)
    return found.reshape(-1, 1 + RIVALS, len(TUNED))


def likeliest(entrants: Array, old: Array) -> Array:
    """The likeliest weights by Newton's method, scaled to spread the scores as widely as `old`."""
    leads = entrants - entrants[:, :1]
    weights = np.zeros(len(old))
    for _ in range(7):
        scores = leads @ weights
        chances = np.exp(scores.min(axis=1, keepdims=True) - scores)
        chances /= chances.sum(axis=1, keepdims=True)
        expected = np.einsum("ce,cew->cw", chances, leads)
        spread = ((leads - expected[:, None]) * np.sqrt(chances)[..., None]).reshape(-1, len(old))
        curvature = spread.T @ spread + RIDGE * np.eye(len(old))
        weights += np.linalg.solve(curvature, expected.sum(axis=0) - RIDGE * weights)
    return np.asarray(weights * (leads @ old).std() / (leads @ weights).std())


def length(puzzle: Puzzle, weights: Weights, width: int) -> int:
    """The moves of the solution found. A pass that finds none counts as a very long one."""
    deepest = 2 * manhattan.estimate(*manhattan.lay_out(puzzle)) + 20
    search = Pass(puzzle, weights, width, deepest)
    return len(search.trace()) if search.advance(ENDLESS, ENDLESS) == FOUND else deepest


def fit(puzzles: list[Puzzle], weights: Weights, width: int, _: np.random.Generator) -> Array:
    """In each layer, one of the best candidates leads on to the solution.

    A logistic regression finds the weights that best tell it from its rivals. Go half way there.
    """
    entrants = np.concatenate([contests(puzzle, weights, width) for puzzle in puzzles])
    old = np.array(weights[:-1])
    return np.append((old + likeliest(entrants, old)) / 2, weights.mercy)


def steer(puzzles: list[Puzzle], weights: Weights, width: int, dice: np.random.Generator) -> Array:
    """Solve each board with a random change and with its opposite, and go the way of the better."""
    steps = [STEERED.get(name, 0) for name in Weights._fields]
    changes = dice.normal(size=(len(puzzles), len(steps))) * steps
    gains = np.array(
        [
            length(puzzle, Weights(*weights - change), width)
            - length(puzzle, Weights(*weights + change), width)
            for puzzle, change in zip(puzzles, changes, strict=True)
        ]
    )
    return np.asarray(weights + np.tanh(gains / abs(gains).mean()) @ changes * STEERING_RATE)


@click.command(help=__doc__)
@click.argument("method", type=click.Choice(["fit", "steer"]))
@click.argument("shape")
@click.option("--width", default=1000, show_default=True)
@click.option("--boards", default=40, show_default=True, help="In each round.")
@click.option("--rounds", default=3, show_default=True)
@click.option("--seed", default=1000, show_default=True)
def main(method: str, shape: str, width: int, boards: int, rounds: int, seed: int) -> None:
    puzzles, dice = KIND.generate(Dice(seed), shape, "first"), np.random.default_rng(seed)
    weights = weights_for(*next(puzzles)[:2])
    for _ in range(rounds):
        improve = fit if method == "fit" else steer
        better = improve(list(islice(puzzles, boards)), weights, width, dice)
        weights = Weights(*better.round(2).tolist())
        click.echo(f"{shape} {weights}")


if __name__ == "__main__":
    main()
