"""Drawing how each clue narrows down the secrets, and how the guess splits the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from puzzleq.kinds import Cell, Frame
from puzzleq.puzzles.codebreaker.rules import Game, all_codes, fitting, read_guess, scores_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_DRAWN_CLUES = 12
_DRAWN_ROWS, _DRAWN_COLUMNS = 4, 4


def render(game: Game, solution: str | None) -> Iterator[Frame]:
    secrets = all_codes(game.length, game.digits, game.repeats)
    clues = [[Cell(str(clue))] for clue in game.clues] or [[Cell("no clues", "faint")]]
    if len(clues) > _DRAWN_CLUES:
        clues[_DRAWN_CLUES - 1 :] = [[Cell("...", "faint")]]
    yield Frame(f"{secrets.shape[1]:,} codes", clues)
    if solution is None:
        return
    for clue in game.distinct_clues():
        secrets = fitting(secrets, clue)
        yield Frame(f"{clue} leaves {secrets.shape[1]:,}", _sample(secrets))
    guess = read_guess(game, solution)
    yield Frame(f"then {guess} leaves", _split(secrets, guess))


def _sample(secrets: NDArray[np.uint8]) -> list[list[Cell]]:
    room = _DRAWN_ROWS * _DRAWN_COLUMNS
    cells = [Cell(bytes(code).decode()) for code in secrets.T[:room]]
    if secrets.shape[1] > room:
        cells[-1] = Cell("...", "faint")
    return [cells[at : at + _DRAWN_COLUMNS] for at in range(0, len(cells), _DRAWN_COLUMNS)]


def _split(secrets: NDArray[np.uint8], guess: str) -> list[list[Cell]]:
    import numpy as np

    counts = np.bincount(scores_of(secrets, guess)).tolist()
    worst = max(counts)
    return [
        [Cell(f"{key // 100}A{key % 100}B"), Cell(f"{n:,}", "marked" if n == worst else "plain")]
        for key, n in enumerate(counts)
        if n
    ]
