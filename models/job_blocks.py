"""Taking a stream of jobs a block at a time, so that the work on it can go by columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from puzzleq.models.records import Job

_BLOCK_CHARACTERS = 1_000_000
_WEIGH_EVERY = 50


def blocks(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    """The jobs in order: a few thousand to a block, or fewer where they are long."""
    stream = iter(jobs)
    block: list[Job] = []
    size = 0
    while some := list(islice(stream, _WEIGH_EVERY)):
        block += some
        size += len(some) * len(repr(some[0]))
        if size >= _BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block


def by_field(block: Sequence[Job]) -> dict[str, Sequence[Any]]:
    """The values of each field of `Job`, for a block that is not empty."""
    return dict(zip(Job._fields, zip(*block, strict=True), strict=True))
