"""Random choices that a seed fixes on every machine."""

import random
from collections.abc import MutableSequence, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `Random.random` alone, the one method that Python keeps stable across versions."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(str(seed)).random  # As a number, -1 would seed like 1.

    def below(self, bound: int) -> int:
        return int(self._random() * bound)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self._random() * len(choices))]

    def shuffle(self, items: MutableSequence[T]) -> None:
        draw = self._random
        for last in range(len(items) - 1, 0, -1):
            other = int(draw() * (last + 1))
            items[last], items[other] = items[other], items[last]

    def sample(self, bound: int, count: int) -> list[int]:
        """`count` different numbers below `bound`: the start of a shuffle."""
        moved: dict[int, int] = {}
        for place in range(count):
            other = place + self.below(bound - place)
            moved[place], moved[other] = moved.get(other, other), moved.get(place, place)
        return [moved[place] for place in range(count)]
