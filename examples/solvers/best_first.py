"""A command: weighted A* for boards whose goal is `last`. Its argument is the weight."""

import heapq
import sys

rows = [row.split() for row in input().split("/")]
if input() != "last":
    sys.exit("I know only the goal `last`.")
width, weight = len(rows[0]), float(sys.argv[1])
start = tuple(int(tile) for row in rows for tile in row)


def distance(a, b):
    return abs(a // width - b // width) + abs(a % width - b % width)


frontier, seen, solution = [(0, start, ())], {start}, "unsolvable"
while frontier:
    _, board, moves = heapq.heappop(frontier)
    if board == (*range(1, len(board)), 0):
        solution = " ".join(map(str, moves))
        break
    for cell, tile in enumerate(board):
        if distance(cell, board.index(0)) == 1:
            child = tuple({0: tile, tile: 0}.get(other, other) for other in board)
            if child not in seen:
                seen.add(child)
                left = sum(distance(place, t - 1) for place, t in enumerate(child) if t)
                heapq.heappush(frontier, (len(moves) + weight * left, child, (*moves, tile)))
print(f"nodes_generated={len(seen) - 1}\n{solution}")
