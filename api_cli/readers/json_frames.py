"""Tables in one JSON object, as data frames write them: by column, or split from their header."""

from typing import Any

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.guesses import Guesser
from puzzleq.models.puzzles import all_kinds

_ROWS_THAT_TELL = 20


def rows_in_frame(members: dict[str, Any], guesser: Guesser) -> list[dict[str, Any]]:
    """The rows of such a table, or none if the object is something else."""
    if _is_split(members):
        return [
            dict(zip(map(str, members["columns"]), row, strict=True)) for row in members["data"]
        ]
    if not headers.strength(list(members), guesser.options.column):  # Its names may be in a list.
        shared = {name: value for name, value in members.items() if headers.our_name(name)}
        lists = (v for v in members.values() if type(v) is list and set(map(type, v)) == {dict})
        return [shared | row for row in next(lists, [])]
    columns = members.values()
    if all(type(column) is dict for column in columns):
        index = dict.fromkeys(key for column in columns for key in column)
        return [{name: column.get(key) for name, column in members.items()} for key in index]
    if all(type(column) is list for column in columns) and len(set(map(len, columns))) == 1:
        rows = [dict(zip(members, row, strict=True)) for row in zip(*columns, strict=True)]
        return (
            rows
            if headers.item_columns(members) or _are_puzzles(rows[:_ROWS_THAT_TELL], guesser)
            else []
        )
    return []


def _is_split(members: dict[str, Any]) -> bool:
    names, data = members.get("columns"), members.get("data")
    if type(names) is not list or type(data) is not list:
        return False
    return all(type(row) is list and len(row) == len(names) for row in data)


def _are_puzzles(rows: list[dict[str, Any]], guesser: Guesser) -> bool:
    """Tell rows from the parts of one puzzle: its balls, its digits, its tiles or its clues."""
    fields = {name for kind in all_kinds() for name in headers.required(kind)}
    lists = [headers.required(kind) for kind in all_kinds() if kind.fields[0].items]
    if not rows or list(map(headers.our_name, rows[0])) in lists:
        return False
    texts = [
        [str(cell) for name, cell in row.items() if cell and headers.our_name(name) in fields]
        for row in rows
    ]
    are_symbols = all(len(text) == 1 for row in texts for text in row)
    puzzles = sum(bool(guesser.readings(" ".join(row))) for row in texts)
    return not are_symbols and 2 * puzzles > len(rows)
