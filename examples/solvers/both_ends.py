"""A Python solver: breadth-first searches from the board and from the goal, until they meet."""


def solve(puzzle):
    if puzzle["goal"] != "last":
        raise ValueError("I know only the goal `last`.")
    rows = [row.split() for row in puzzle["board"].split("/")]
    start = tuple(int(tile) for row in rows for tile in row)
    goal = (*range(1, len(start)), 0)
    paths = [{start: []}, {goal: []}]  # The tiles that slide, from either end to each board.
    layers = [[start], [goal]]
    while all(layers):
        side = len(layers[1]) < len(layers[0])
        boards, layers[side] = layers[side], []
        for board in boards:
            if board in paths[not side]:
                solution = paths[0][board] + paths[1][board][::-1]
                return {"solution": solution, "nodes_generated": sum(map(len, paths)) - 2}
            for tile, child in slides(board, len(rows[0])):
                if child not in paths[side]:
                    paths[side][child] = [*paths[side][board], tile]
                    layers[side].append(child)
    return "unsolvable"


def slides(board, width):
    row, column = divmod(board.index(0), width)
    for cell, tile in enumerate(board):
        if abs(cell // width - row) + abs(cell % width - column) == 1:
            yield tile, tuple({0: tile, tile: 0}.get(other, other) for other in board)
