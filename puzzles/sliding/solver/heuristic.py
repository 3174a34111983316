"""Searches of a sliding board that ask someone's heuristic about many boards at a time."""

import heapq
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from time import process_time
from typing import Any

import numpy as np

from puzzleq.models.solver_file import OutsideSolver
from puzzleq.puzzles.sliding import KIND, Puzzle, is_solvable
from puzzleq.puzzles.sliding.board import BLANK, shape_of
from puzzleq.worker.outside.messages import Reply, Task, time_ran_out


class _Limit(Exception):
    """The search must stop, for the reason in the message."""


class Guided:
    def __init__(self, solver: OutsideSolver, estimate: Callable[..., Any]) -> None:
        self._solver = solver
        self._estimate = estimate
        self._takes_goal = False
        with suppress(ValueError):  # A compiled function may have no signature.
            self._takes_goal = "goal" in inspect.signature(estimate).parameters

    def solve(self, task: Task) -> Reply:
        solver, puzzle = self._solver, KIND.parse(*task.fields.values())
        if not is_solvable(puzzle):
            return Reply("unsolvable")
        estimate = self._estimate
        if self._takes_goal:
            estimate = partial(estimate, goal=_as_array(puzzle, [puzzle.goal])[0])
        search = _Search(puzzle, estimate, task)
        try:
            if solver.search == "beam":
                search.beam(solver.width)
            else:
                search.astar(solver.weight, solver.batch)
            reply = Reply(search.solution())
        except _Limit as limit:
            reply = Reply(limit=str(limit))
        return reply._replace(nodes_expanded=search.expanded, nodes_generated=search.generated)


class _Search:
    """Both searches end once the goal is among the boards that they have reached."""

    def __init__(self, puzzle: Puzzle, estimate: Callable[..., Any], task: Task) -> None:
        self.expanded = self.generated = 0
        self._puzzle = puzzle
        self._estimate = estimate
        self._task = task
        self._last_second = process_time() + task.time_limit
        self._neighbours = shape_of(puzzle.rows, puzzle.columns).neighbours
        # For each tile, the translation that swaps it with the blank.
        self._slides = [
            bytes.maketrans(bytes([BLANK, tile]), bytes([tile, BLANK]))
            for tile in range(len(puzzle.tiles))
        ]
        self._reached = {puzzle.tiles: (0, BLANK)}  # The fewest moves to a board, and the last one.

    def astar(self, weight: float, batch: int) -> None:
        """Expand the `batch` boards with the least moves + `weight` × estimate, again and again."""
        reached, frontier = self._reached, [(0.0, 0, self._puzzle.tiles)]
        while self._puzzle.goal not in reached:
            boards: list[bytes] = []
            while frontier and len(boards) < batch:
                _, less_moves, board = heapq.heappop(frontier)  # Of equals, the deepest first.
                if reached[board][0] == -less_moves:
                    boards.append(board)
            better = {}
            for child, step in self._expand(boards):
                if child not in reached or step[0] < reached[child][0]:
                    reached[child], better[child] = step, step[0]
            for (child, moves), score in zip(better.items(), self._score([*better]), strict=True):
                heapq.heappush(frontier, (moves + weight * score, -moves, child))

    def beam(self, width: int) -> None:
        """Keep the `width` new boards with the least estimate, a move further each time."""
        reached, goal, boards = self._reached, self._puzzle.goal, [self._puzzle.tiles]
        while goal not in reached:
            steps = {child: step for child, step in self._expand(boards) if child not in reached}
            if not steps:
                raise _Limit(f"the beam of width {width:,} ran into a dead end")
            boards = [goal] if goal in steps else [*steps]
            if len(boards) > width:
                boards = [boards[i] for i in np.argsort(self._score(boards), kind="stable")[:width]]
            reached.update((board, steps[board]) for board in boards)

    def solution(self) -> str:
        board, tiles = self._puzzle.goal, []
        while tile := self._reached[board][1]:
            tiles.append(str(tile))
            board = board.translate(self._slides[tile])
        return " ".join(reversed(tiles))

    def _expand(self, boards: list[bytes]) -> Iterator[tuple[bytes, tuple[int, int]]]:
        """Each board that is one move on, with its number of moves and the tile that slid."""
        if process_time() > self._last_second:
            raise _Limit(time_ran_out(self._task))
        for board in boards:
            self.expanded += 1
            moves, last = self._reached[board]
            for cell in self._neighbours[board.index(BLANK)]:
                if (tile := board[cell]) != last:
                    if self.generated == self._task.node_limit:
                        raise _Limit(f"the node limit of {self.generated:,} ran out")
                    self.generated += 1
                    yield board.translate(self._slides[tile]), (moves + 1, tile)

    def _score(self, boards: list[bytes]) -> list[float]:
        if not boards:
            return []
        scores = np.asarray(self._estimate(_as_array(self._puzzle, boards)), dtype=float)
        if scores.size != len(boards):
            raise ValueError(f"it must score each of {len(boards)} boards, but gave {scores.size}")
        if np.isnan(scores).any():
            raise ValueError("it gave a score that is no number")
        return list(scores.ravel().tolist())


def _as_array(puzzle: Puzzle, boards: list[bytes]) -> Any:
    """Signed and wide, so that a heuristic can subtract tiles and index with them."""
    flat = np.frombuffer(b"".join(boards), np.uint8)
    return flat.reshape(-1, puzzle.rows, puzzle.columns).astype(np.int64)
