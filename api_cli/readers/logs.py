"""A game's log, which has a row for each item of a field: a guess with its score."""

from collections.abc import Callable

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.layout import Layout
from puzzleq.api_cli.readers.limits import Unreadable
from puzzleq.api_cli.readers.options import Warn
from puzzleq.api_cli.readers.rows import Garbled, Header, Line, Rows, mapping_row
from puzzleq.api_cli.readers.tidying import tidied


def gathered(rows: Rows, layout_of: Callable[[Header], Layout], warn: Warn) -> Rows:
    """A row for each game, with the columns that are the same all through it."""
    games: dict[object, tuple[Line, list[str], dict[str, list[str]]]] = {}
    labels: dict[str, str] = {}  # An empty cell repeats the one above.
    for row in rows:
        if isinstance(row, Garbled):
            raise Unreadable(row.cause, row.line)
        if not (layout := layout_of(row[1])).log:
            raise Unreadable("the row lacks a column of the log", row[0])
        (kind, places), texts = layout.log, layout.widened(row[2], row[3])[0]
        others = [(at, name) for at, name in enumerate(layout.names) if at not in places]
        cells = {name: texts[at] for at, name in others if texts[at] and name != "_"}
        labels |= {name: text for name, text in cells.items() if headers.tells_games_apart(name)}
        _, items, columns = games.setdefault(tuple(labels.values()), (row[0], [], {}))
        items.append("=".join(tidied(texts[at]) for at in places))
        for name, text in (cells | labels).items():
            columns.setdefault(name, []).append(text)
    if len(games) > 1 and all(len(items) == 1 for _, items, _ in games.values()):
        name = next(iter(labels))
        warn(f"Each {name} was read as a game. If all are one, use {headers.flag('_', name)}.")
    for line, items, columns in games.values():
        same = {name: texts[0] for name, texts in columns.items() if len(set(texts)) == 1}
        for name, texts in columns.items():
            if not labels and 1 < len(set(texts)) < len(texts):
                flag = headers.flag("id", name)
                warn(f"All rows were read as one game. If {name} tells games apart, use {flag}.")
        yield mapping_row(line, {"kind": kind.name, kind.fields[0].name: " ".join(items)} | same)
