"""From records to rows with named fields: by `--fields`, or else by a guess."""

from collections import deque
from itertools import islice, takewhile
from typing import Any

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.guesses import Guesser
from puzzleq.api_cli.readers.rows import Bare, Garbled, Records, Row, Rows, garbled, mapping_row
from puzzleq.models.puzzles.kind import PuzzleError

_RECORDS_THAT_TELL = 24


def named(records: Records, guesser: Guesser) -> Rows:
    """A first record that is a number and no puzzle must count the puzzles."""
    ahead = deque(islice(records, _RECORDS_THAT_TELL))
    top = [record for record in ahead if isinstance(record, Bare) and record.text]
    guesser.review_top(top)
    count, found, game = None, 0, 0
    while ahead:
        first = ahead[0]
        game += isinstance(first, Bare) and first.after_gap
        row, used = _row(ahead, guesser, game) if isinstance(first, Bare) else (first, 1)
        is_number = isinstance(first, Bare) and first.text.isdigit() and len(ahead) > 1
        if is_number and isinstance(row, Garbled) and not (found or count):
            count, used = top.pop(0), 1
        else:
            found += 1
            yield row
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(records, used))
    if count and count.text != str(found):
        cause = f"is neither the size of a board below nor the number of puzzles, {found}"
        yield garbled(count.line, f"{count.text} {cause}", count.text)
    guesser.review_all(top, found)


def _row(ahead: deque[Any], guesser: Guesser, game: int) -> tuple[Row | Garbled, int]:
    """The row that starts with the next record, and how many records it takes."""
    first: Bare = ahead[0]
    names, used = guesser.names_for(first), 1
    try:
        if not names:
            cells = guesser.cells(first.text, first.cells.get("kind")) if first.text else {}
        else:  # Values that stand alone, as grids do, are taken with what follows them.
            group = [record.text for record in takewhile(_has_text, islice(ahead, len(names)))]
            used = len(list(takewhile(guesser.is_one_value, group)))
            used, cells = guesser.first_fit(names, group[: used + 1])
            cells |= {"game": str(game)} if headers.item_columns(cells) else {}
    except PuzzleError as error:
        return garbled(first.line, error, first.text), used or 1
    for record in islice(ahead, used):
        cells = cells | record.cells | cells if record.cells else cells
    is_spelled = first.text and headers.field_names().isdisjoint(first.cells)
    return mapping_row(first.line, cells if is_spelled else guesser.respelled(cells)), used


def _has_text(record: object) -> bool:
    return isinstance(record, Bare) and bool(record.text)
