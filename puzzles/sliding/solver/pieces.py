"""Cutting what is left of an iteration of IDA* into pieces.

A *prefix* is the cells that the blank moves to on the way from the start to a node. A piece is a
list of prefixes: their nodes and all below them, up to a bound. It says nothing of any table, so
a process with other tables can search it as well.
"""

import base64
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzleq.search import Piece

_SEPARATOR = b"\xff"
# The nodes below a node grow by these factors with each move of its room, and of its estimate.
_BY_ROOM, _BY_ESTIMATE = 2.5, 1.05


class Branch(NamedTuple):
    """A node that is yet to be searched."""

    prefix: bytes
    weight: float  # A guess at its nodes, good only for comparing it with others of its iteration.

    @classmethod
    def of(cls, prefix: bytes, room: int) -> "Branch":
        """`room` is how far its depth and its estimate are below the bound."""
        return cls(prefix, _BY_ROOM**room * _BY_ESTIMATE ** -(len(prefix) + room))


class Work(NamedTuple):
    """What a piece holds."""

    bound: int
    with_tables: bool
    prefixes: list[bytes]

    def piece(self, share: float) -> Piece:
        packed = base64.b64encode(zlib.compress(_SEPARATOR.join(self.prefixes), 9))
        return Piece([self.bound, self.with_tables, packed.decode()], share)

    @classmethod
    def of(cls, piece: Piece) -> "Work":
        bound, with_tables, packed = piece.work
        return cls(bound, with_tables, zlib.decompress(base64.b64decode(packed)).split(_SEPARATOR))


def weight_of(branches: Iterable[Branch]) -> float:
    return sum(branch.weight for branch in branches)


def deal(branches: Sequence[Branch], hands: int) -> list[list[Branch]]:
    """At most `hands` lists of about equal weight, none empty, each in the order of `branches`."""
    loads, owners = [0.0] * hands, {}
    for branch in sorted(branches, key=lambda branch: -branch.weight):
        owners[branch] = hand = loads.index(min(loads))
        loads[hand] += branch.weight
    return [[b for b in branches if owners[b] == hand] for hand in sorted(set(owners.values()))]
