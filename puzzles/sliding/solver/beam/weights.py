"""The weights of the beam's score. Only their ratios matter.

`benchmarks/tune_beam.py` tunes them on random boards. The middle column is from `fit 7x7`. From
there, `fit 5x5 --width 2000 --boards 120 --rounds 2` gave the first, and `steer 10x10 --width 600
--boards 50 --rounds 10` the last. `mercy` was chosen from a few values by hand.
"""

from typing import NamedTuple


class Weights(NamedTuple):
    # For each tile.
    distance: float  # Its Manhattan distance from home.
    square: float  # Its squared Euclidean distance from home.
    straight: float  # Its Euclidean distance from home.
    astray: float  # It is not at home.
    remote: float  # `square`, scaled by how far its home is from the blank's.
    rim: float  # `square`, scaled by how far its home is from the middle.
    outside: float  # `distance`, scaled by how far it stands from the middle.
    stranded: float  # It is misplaced, by how far it stands from the blank's home.
    # For two tiles of a row or column that must pass each other.
    conflict: float  # Both belong in this line.
    edge_conflict: float  # And it is an edge of the board.
    near: float  # One belongs in this line, and the other in the next.
    edge_near: float  # And it is an edge.
    beside: float  # Both belong in a next line.
    kin: float  # Both belong in the same line, whichever it is.
    passing: float  # Wherever they belong.
    # For two tiles that touch.
    touching: float  # Whichever they are.
    joined: float  # They touch as in the goal.
    turned: float  # They touch in the goal, but on another side.
    apart: float  # How far their homes are from touching in this way, along their line.
    crossed: float  # How far their homes are in the opposite order.
    # For each unfinished cell, by how many of its neighbours are unfinished too.
    hole: float  # None.
    dead_end: float  # One.
    corner: float  # Two.
    wall: float  # Three.
    # For the blank. The *target* is the misplaced tile whose home is farthest from the blank's.
    front: float  # The number of homes that are nearer than the target's.
    pull: float  # The distance from the blank to the target.
    tug: float  # The distance from the target to its home.
    central: float  # How far the blank stands from the middle.
    ahead: float  # What the best two next moves do to the terms of their own tiles.
    mercy: float  # How far the cutoff rises for a blank's cell, as a share of its best board's lag.


# fmt: off
_TABLE = {  # For boards whose longer side is up to 5, 8 and 10.
    "distance":      ( 1.74,  1.53,  1.53),
    "square":        ( 0.77,  0.58,  0.58),
    "straight":      (-1.92, -1.15, -1.15),
    "astray":        ( 0.34, -0.20,  0.08),
    "remote":        ( 0.08, -0.09,  0.03),
    "rim":           ( 0.47,  0.66,  0.64),
    "outside":       ( 0.85,  1.10,  1.38),
    "stranded":      ( 0.29,  0.76,  0.40),
    "conflict":      ( 2.75,  2.79,  2.79),
    "edge_conflict": ( 3.33,  3.62,  3.62),
    "near":          ( 0.81,  0.92,  0.92),
    "edge_near":     ( 1.08,  1.26,  1.26),
    "beside":        ( 0.24,  0.29,  0.29),
    "kin":           (-0.37, -0.21, -0.21),
    "passing":       (-0.22, -0.06, -0.06),
    "touching":      ( 0.02, -0.78, -0.78),
    "joined":        (-0.15, -0.08, -0.08),
    "turned":        (-0.07, -0.04, -0.04),
    "apart":         (-0.00,  0.05,  0.05),
    "crossed":       ( 0.49,  0.44,  0.44),
    "hole":          ( 4.04,  4.00,  4.82),
    "dead_end":      ( 1.49,  1.96,  2.17),
    "corner":        ( 0.11,  0.24,  0.24),
    "wall":          (-0.01,  0.02,  0.02),
    "front":         ( 0.04,  0.17,  0.53),
    "pull":          ( 0.20,  0.22,  0.74),
    "tug":           ( 0.44,  0.57,  0.50),
    "central":       ( 1.10,  0.10,  0.10),
    "ahead":         ( 0.48,  0.38,  0.38),
    "mercy":         ( 0.25,  0.25,  0.37),
}
# fmt: on


def weights_for(rows: int, columns: int) -> Weights:
    side = max(rows, columns)
    return Weights(**{name: row[(side > 5) + (side > 8)] for name, row in _TABLE.items()})
