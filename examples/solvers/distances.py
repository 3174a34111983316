"""A heuristic: the Manhattan distance of many boards at once. A trained model would go here."""

import numpy as np


def estimate(boards, goal):
    count, _, width = boards.shape
    rows, columns = np.divmod(boards.reshape(count, -1).argsort(), width)  # Of each tile.
    home_rows, home_columns = np.divmod(goal.ravel().argsort(), width)
    return (abs(rows - home_rows) + abs(columns - home_columns))[:, 1:].sum(axis=1)
