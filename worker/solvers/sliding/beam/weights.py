"""The weights of the beam's score, in moves. Manhattan distance has the weight 1.

`benchmarks/tune_beam.py` finds them by an evolution strategy, on fresh random boards of 5×5, 7×7
and 10×10. docs/solver-performance.md gives the widths and times of the tuning.
"""

from typing import NamedTuple


class Weights(NamedTuple):
    # For each tile.
    square: float  # The square of the straight line to its home.
    straight: float  # That line itself.
    astray: float  # It is not at home.
    remote: float  # Scales all of these, by how far its home is from the blank's,
    rim: float  # and by how far from the middle.
    stranded: float  # It is astray, by how far it stands from the blank's home.
    # For two tiles of a row or column that must pass each other.
    conflict: float  # Both belong in this line.
    near: float  # One does, and the other in the next.
    beside: float  # Both belong in a next line.
    kin: float  # Both belong in the same line, whichever it is.
    passing: float  # Wherever they belong.
    # For two tiles that touch.
    touching: float  # Whichever they are.
    joined: float  # They touch as in the goal.
    turned: float  # They touch in the goal, but on another side.
    along: float  # How far their homes are from touching so, in their line,
    across: float  # and across it.
    # For each unfinished cell, by how many of its neighbours are unfinished too.
    hole: float  # None.
    dead_end: float  # One.
    corner: float  # Two.
    wall: float  # Three.
    # For the blank. The *target* is the tile astray whose home is farthest from the blank's.
    front: float  # The number of homes that are nearer than the target's.
    pull: float  # The distance from the blank to the target.
    tug: float  # The distance from the target to its home.
    ahead: float  # What the best next move does to the terms of its tile.
    mercy: float  # The share that each cell of the blank is forgiven of what its best board lags.


# fmt: off
_TABLE = {  # For boards whose longer side is up to 5, 8 and 10.
    "square":   (0.30, 0.30, 0.30),
    "straight": (0.00, 0.00, 0.00),
    "astray":   (0.00, 0.00, 0.00),
    "remote":   (0.50, 0.50, 0.50),
    "rim":      (0.50, 0.50, 0.50),
    "stranded": (0.00, 0.00, 0.00),
    "conflict": (3.00, 3.00, 3.00),
    "near":     (0.50, 0.50, 0.50),
    "beside":   (0.00, 0.00, 0.00),
    "kin":      (0.00, 0.00, 0.00),
    "passing":  (0.00, 0.00, 0.00),
    "touching": (-0.5, -0.5, -0.5),
    "joined":   (0.00, 0.00, 0.00),
    "turned":   (0.00, 0.00, 0.00),
    "along":    (0.20, 0.20, 0.20),
    "across":   (0.20, 0.20, 0.20),
    "hole":     (4.00, 4.00, 4.00),
    "dead_end": (3.00, 3.00, 3.00),
    "corner":   (1.00, 1.00, 1.00),
    "wall":     (0.50, 0.50, 0.50),
    "front":    (0.50, 0.50, 0.50),
    "pull":     (0.50, 0.50, 0.50),
    "tug":      (0.00, 0.00, 0.00),
    "ahead":    (0.20, 0.20, 0.20),
    "mercy":    (0.20, 0.20, 0.20),
}
# fmt: on


def weights_for(rows: int, columns: int) -> Weights:
    side = max(rows, columns)
    return Weights(**{name: row[(side > 5) + (side > 8)] for name, row in _TABLE.items()})
