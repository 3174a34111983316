"""Two lower bounds on the balls that clear a row under `contact`, each written as a grammar.

Every won game is a derivation of its row that costs no more, in any colour, than the game played.
So the cheapest derivation that the hand can pay for is a lower bound, and if there is none, the
row is unsolvable. Both grammars rest on these facts, where a *group* is the balls that vanish
together:

1. A group has one colour, and whatever lay between two of its balls vanished before it did.
2. A run vanishes as soon as it grows to 3. So a *part*, any run that stands on the board, is one
   ball, two balls, or a *long* piece of a run that the row starts with.
3. A group is a part and the ball played into it, or two parts that meet. They meet when a group of
   another colour vanishes between them.
"""

from collections.abc import Iterator
from itertools import product

from puzzleq.puzzles.zuma.solver.chart import ANY, Grammar, Leaf, Rule, Symbol, tabulate
from puzzleq.puzzles.zuma.solver.game import BALLS, END, ONE_BALL

_WALLS = (*BALLS, ANY)


def group_grammar() -> Grammar:
    """The quick bound: split the row into groups that don't cross, and top each one up.

    It leaves the played balls out of the row. A group with one ball of the row then costs 2. One
    with two costs 1, and so does a long part on its own. Two parts with 3 balls in all are free if
    balls of the row lie between them; if none do, a group of played balls did, which costs 3.
    """
    leaves = [Leaf(("ball", c), ball=c) for c in BALLS]
    group, cleared = ("group",), ("cleared",)
    rules = [Rule(cleared, group), Rule(cleared, group, cleared)]
    for c in BALLS:
        ball, two = ("ball", c), ("two", c)
        rules += _unbroken_parts(c)
        rules += [Rule(("ball, gap", c), ball, cleared), Rule(two, ("ball, gap", c), ball)]
        rules += [Rule(group, ball, cost=_played(c, 2))]
        larger = [("pair", c), two, ("long", c)]
        for part in larger:
            rules += [
                Rule(group, part, cost=_played(c, 1)),
                Rule(group, ("ball, gap", c), part),
                Rule(("part, gap", c), part, cleared),
            ]
        rules += [Rule(group, ("part, gap", c), part) for part in [ball, *larger]]
        rules += [
            Rule(group, left, right, _played(other, 3))
            for left, right in product([ball, *larger], repeat=2)
            for other in BALLS
            if other != c and (left, right) != (ball, ball)
        ]
    return tabulate(leaves, rules, goal=cleared)


def wall_grammar() -> Grammar:
    """The tight bound: a run vanishes whole, so a group's neighbours have other colours.

    Write all the balls of a game in one line, each played ball directly after the ball that was on
    its left (one that completes a group, at the group's right end). A *stretch* of that line lies
    between two *walls*, balls that outlast it. The last group to vanish in a stretch cuts it into
    smaller ones, and is a wall to each.

    That group differs in colour from each wall that is on the board by then. A ball of the row
    is. So is a played ball on the right: had it come later, the ball that was then on its left
    would lie between the two and outlast the group. A played ball on the left may come later, so
    as a left wall it counts as `ANY`, like an end of the row, and forbids no colour.

    A played ball that directly adjoins another of its group changes no wall, so it is left out of
    the line and paid for as a top-up. A symbol's `wall` is what its last ball is to the right.
    """
    leaves = [Leaf(("ball", c), ball=c) for c in BALLS]
    leaves += [Leaf(("played", c), cost=_played(c, 1)) for c in BALLS]
    leaves += [
        Leaf(("empty", left, right), before=left, after=END if right == ANY else ANY)
        for left, right in product(_WALLS, repeat=2)
    ]
    rules = [rule for c in BALLS for rule in (*_walled_groups(c), *_stretches_ended_by(c))]
    return tabulate(leaves, rules, goal=("stretch", ANY, ANY))


def _walled_groups(c: int) -> Iterator[Rule]:
    yield from _unbroken_parts(c)
    for wall, one, larger in (
        (c, ("ball", c), [("pair", c), ("two", c, c), ("long", c)]),
        (ANY, ("played", c), [("two", c, ANY)]),
    ):
        group, gap = ("group", c, wall), ("stretch", wall, c)
        yield Rule(("one, gap", c), one, gap)
        yield Rule(("two", c, wall), ("one, gap", c), one)
        yield Rule(group, one, cost=_played(c, 2))
        yield Rule(group, ("part, gap", c), one)
        for part in larger:
            yield Rule(("part, gap", c), part, gap)
            yield Rule(group, part, cost=_played(c, 1))
            yield Rule(group, ("one, gap", c), part)
            yield Rule(group, ("part, gap", c), part)


def _stretches_ended_by(c: int) -> Iterator[Rule]:
    """A stretch is a lead (a smaller stretch, then the last group) and another smaller stretch."""
    others = [wall for wall in _WALLS if wall != c]
    for left, wall, side in product(others, (c, ANY), ("stretch", "empty")):
        lead = ("lead", left, c, wall)
        yield Rule(lead, (side, left, c), ("group", c, wall))
        for right in others:
            yield Rule(("stretch", left, right), lead, (side, wall, right))


def _unbroken_parts(c: int) -> list[Rule]:
    ball: Symbol = ("ball", c)
    pair, long = ("pair", c), ("long", c)
    return [Rule(pair, ball, ball), Rule(long, pair, ball), Rule(long, long, ball)]


def _played(c: int, count: int) -> int:
    return count * int(ONE_BALL[c])
