"""A game's log, which has a row for each item of a field: a guess with its score."""

from collections.abc import Callable

from puzzleq.api_cli.input import doubts, headers
from puzzleq.api_cli.input.guesses import Guesser
from puzzleq.api_cli.input.layout import Layout
from puzzleq.api_cli.input.limits import Unreadable
from puzzleq.api_cli.input.rows import Garbled, Header, Line, Rows, mapping_row, tidied


def gathered(rows: Rows, layout_of: Callable[[Header], Layout], guesser: Guesser) -> Rows:
    """A row for each game, with the columns that are the same all through it."""
    games: dict[object, tuple[Line, list[str], dict[str, list[str]]]] = {}
    labels: dict[str, str] = {}  # An empty cell repeats the one above.
    for row in rows:
        if isinstance(row, Garbled):
            raise Unreadable(row.cause, row.line)
        if not (layout := layout_of(row[1])).log:
            raise Unreadable("the row lacks a column of the log", row[0])
        (kind, places), texts = layout.log, layout.widened(row[2], row[3])[0]
        if not games:
            doubts.about_kind(guesser, kind, layout.names, texts)
        others = [(at, name) for at, name in enumerate(layout.names) if at not in places]
        cells = {name: texts[at] for at, name in others if texts[at] and name != "_"}
        labels |= {name: text for name, text in cells.items() if headers.tells_games_apart(name)}
        _, items, columns = games.setdefault(tuple(labels.values()), (row[0], [], {}))
        items.append("=".join(tidied(texts[at]) for at in places))
        for name, text in (cells | labels).items():
            columns.setdefault(name, []).append(text)
    if len(games) > 1 and all(len(items) == 1 for _, items, _ in games.values()):
        name = next(iter(labels))
        advice = f"If all are one, use {headers.flag('_', name)}."
        guesser.warn(f"Each {name} was read as a game. {advice}")
    for line, items, columns in games.values():
        same = {name: texts[0] for name, texts in columns.items() if len(set(texts)) == 1}
        for name, texts in columns.items():
            if not labels and 1 < len(set(texts)) < len(texts):
                advice = f"If {name} tells games apart, use {headers.flag('id', name)}."
                if texts[:2] in (["0", "1"], ["1", "2"]):  # It counts the turns.
                    advice = f"If a game starts where {name} does, add a column named game."
                guesser.warn(f"All rows were read as one game. {advice}")
        yield mapping_row(line, {"kind": kind.name, kind.fields[0].name: " ".join(items)} | same)
