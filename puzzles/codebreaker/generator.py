"""Random games, also with a given number of possible secrets."""

from collections.abc import Iterator, Mapping
from typing import Any

from puzzleq.kinds import Dice, Draw, PuzzleError, option
from puzzleq.puzzles.bulls.rules import random_code, score
from puzzleq.puzzles.codebreaker.rules import MAX_CLUES, Clue, Game, parse, secrets_of


def generate(dice: Dice, clues: int, length: int, digits: str, repeats: str) -> Iterator[Game]:
    if not 0 <= clues <= MAX_CLUES:
        raise PuzzleError(f"{option('clues')} is {clues}; give a number from 0 to {MAX_CLUES:,}")
    _, length, digits, may_repeat = parse("", str(length), digits, repeats)
    while True:
        secret, *guesses = (random_code(dice, digits, length, may_repeat) for _ in range(clues + 1))
        given = tuple(Clue(guess, *score(secret, guess)) for guess in guesses)
        yield Game(given, length, digits, may_repeat)


def aim(dice: Dice, wanted: Mapping[int, int], **dials: Any) -> Draw[Game]:
    """Counting the secrets is far quicker than the search for a guess."""
    games = generate(dice, **dials)
    codes = secrets_of(next(games)._replace(clues=())).shape[1]
    least, most = (1, codes) if dials["clues"] else (codes, codes)
    if not least <= min(wanted) <= max(wanted) <= most:
        raise PuzzleError(
            f"these games have from {least:,} to {most:,} secrets; change {option('answer')}"
        )
    return lambda answer, shortfall: (game := next(games), secrets_of(game).shape[1])
