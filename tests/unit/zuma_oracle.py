"""Zuma by exhaustive search, written plainly and apart from the product."""

from functools import cache
from itertools import groupby


def runs_of(row):
    return ["".join(run) for _, run in groupby(row)]


def has_long_run(row):
    return any(len(run) >= 3 for run in runs_of(row))


def after_move(row, ball, gap, rule):
    left, right = row[:gap], ball + row[gap:]
    joined = True
    while joined:
        rest_left, rest_right = left.rstrip(right[0]), right.lstrip(right[0])
        if len(left + right) - len(rest_left + rest_right) < 3:
            break
        left, right = rest_left, rest_right
        joined = left and right and left[-1] == right[0]
    row = left + right
    while rule == "sweep" and has_long_run(row):
        runs = runs_of(row)
        runs.remove(next(run for run in runs if len(run) >= 3))
        row = "".join(runs)
    return row


def successors(row, hand, rule):
    return {
        (after_move(row, ball, gap, rule), hand.replace(ball, "", 1))
        for ball in set(hand)
        for gap in range(len(row) + 1)
    }


@cache
def fewest(row, hand, rule):
    """The fewest balls that clear `row`, or -1."""
    if not row:
        return 0
    answers = [fewest(*state, rule) for state in successors(row, hand, rule)]
    return min((1 + answer for answer in answers if answer >= 0), default=-1)
