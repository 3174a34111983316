"""Plain values as they travel between a server and its `Client`.

Either side may be of a later release, so fields that one does not know are dropped.
"""

from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from functools import cache
from itertools import islice
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import orjson

T = TypeVar("T")

API = "/api/v1"
LONGEST_LINE = 32 << 20

_LINE_BYTES = 250_000
_MOST_ROWS = 2_000
_hints = cache(get_type_hints)


def dumps(value: object) -> bytes:
    """Dataclasses become objects, and named tuples arrays."""
    return orjson.dumps(value, default=tuple)


def rebuild(hint: type[T], value: Any) -> T:
    """The value of the type `hint` that `dumps` wrote."""
    return cast(T, _rebuild(hint, value))


def _rebuild(hint: Any, value: Any) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if not isinstance(value, dict | list):
        return value
    if origin is UnionType:
        return _rebuild(next(part for part in parts if part is not NoneType), value)
    if origin in (list, tuple, frozenset):
        return origin(_rebuild(parts[0], item) for item in value)
    if origin is dict and isinstance(value, dict):
        return {key: _rebuild(parts[1], item) for key, item in value.items()}
    if isinstance(hint, type) and is_dataclass(hint) and isinstance(value, dict):
        known = _hints(hint)
        return hint(**{name: _rebuild(known[name], value[name]) for name in value if name in known})
    if hasattr(hint, "_fields"):
        return hint(*map(_rebuild, _hints(hint).values(), value))
    return value


def as_lines(rows: Iterable[tuple[Any, ...]]) -> Iterator[bytes]:
    """Lines that each hold an array of rows: many short rows, or a few long ones."""
    stream, count = iter(rows), 1
    while block := list(map(tuple, islice(stream, count))):
        line = orjson.dumps(block, option=orjson.OPT_APPEND_NEWLINE)
        count = max(1, min(count * _LINE_BYTES // len(line), count * 4, _MOST_ROWS))
        if len(line) < LONGEST_LINE:
            yield line
        else:
            yield from (orjson.dumps([row], option=orjson.OPT_APPEND_NEWLINE) for row in block)
