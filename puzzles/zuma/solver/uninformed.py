"""`bfs` and `brute`: the searches that use no lower bound."""

from puzzleq.puzzles.zuma.solver.game import (
    FINISHED,
    FULL,
    PAUSED,
    Record,
    Records,
    keep_solution,
    last_move,
    list_moves,
    play_next,
    size,
)
from puzzleq.puzzles.zuma.solver.seen import Seen, number_of, unpack
from puzzleq.search.jit import inlined, kernel


@kernel
def bfs(path: Records, tally: Record, seen: Seen, quota: int) -> int:
    """Expand each state once, in order of depth, so that the first empty row is a nearest one."""
    start, position, child = path[0], path[1], path[2]
    if tally.seen == 0:
        position.number = number_of(start, seen, tally) - 1
    last_node = tally.generated + quota
    while True:
        if position.tried == position.move_count:
            position.number += 1
            if position.number == tally.seen:
                return FINISHED
            unpack(seen.states[position.number], position)
            position.sweep = start.sweep and position.number == 0
            list_moves(position)
            tally.bound = size(start.hand - position.hand) + 1
        elif tally.generated == last_node:
            return PAUSED
        elif tally.seen == len(seen.states):
            return FULL
        else:
            play_next(position, child, tally)
            if child.length == 0:
                _retrace(position, tally, seen)
                return FINISHED
            known = tally.seen
            if child.hand and number_of(child, seen, tally) == known:
                state = seen.states[known]
                state.parent, state.move = position.number, last_move(position)


@inlined
def _retrace(position: Record, tally: Record, seen: Seen) -> None:
    """Keep the moves that led to `position`, and the last one from it."""
    tally.solution_length = tally.bound
    number, move = position.number, last_move(position)
    for depth in range(tally.bound - 1, -1, -1):
        tally.solution[depth] = move
        number, move = seen.states[number].parent, seen.states[number].move


@kernel
def brute(path: Records, tally: Record, seen: Seen, quota: int) -> int:
    """Backtrack through every game shorter than the best so far, which is optimal at the end."""
    if tally.depth < 0:
        tally.depth = 0
        list_moves(path[0])
    last_node = tally.generated + quota
    while tally.depth >= 0:
        position, child = path[tally.depth], path[tally.depth + 1]
        if position.tried == position.move_count or 0 < tally.solution_length <= tally.depth + 1:
            tally.depth -= 1
        elif tally.generated == last_node:
            return PAUSED
        else:
            play_next(position, child, tally)
            if child.length == 0:
                keep_solution(path, tally)
            elif child.hand:
                tally.depth += 1
                list_moves(child)
    return FINISHED
