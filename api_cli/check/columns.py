"""The columns of a file of claims: those that are judged, and those that come back out."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.hints import Warn
from puzzleq.api_cli.input.rows import Header, storable
from puzzleq.models.errors import UsageError
from puzzleq.models.kinds.text import quote
from puzzleq.models.messages import option

CLAIMS = ("answer", "solution")

_LIKE_OURS = re.compile("(?i)answer|solution")
_LIKE_A_REPLY = re.compile(
    r"(?i)answer|solution|respon|repl[yi]|output|predict|complet|generat(?:ion|ed)|submi[st]"
    r"|^(?:pred|attempt)$|^model_?(?:text|out)|(?<![a-z])(?:llm|gpt)"
)
_A_MEASURE = re.compile(r"(?i)(?:time|tokens?|length|len|seconds|ms|count|id|cost|[_ ]at)$|^nodes")


@lru_cache(64)
def own_names(header: Header) -> list[str]:
    """The names as they are written, made unique."""
    names: list[str] = []
    for place, written in enumerate(header, 1):
        name = storable(str(written)).strip() or f"column_{place}"
        names.append(f"{name}_{place}" if name in names else name)
    return names


def review(row: Mapping[str, object], judged: Collection[str], extract: bool, warn: Warn) -> None:
    """Warn of a column that seems to hold replies, as judging the answer key would pass all."""
    spare = [name for name in row if not headers.our_name(name) and not _A_MEASURE.search(name)]
    likely = list(filter(_LIKE_A_REPLY.search, spare))
    if extract and spare and not likely:  # Some column is meant to hold free text.
        likely = [max(spare, key=lambda name: len(str(row[name])))]
    for name in likely:
        flags = " or ".join(headers.flag(claim, name) for claim in reversed(CLAIMS))
        advice = f"If {quote(name)} holds what is to be checked, use {flags}."
        if not judged and _LIKE_OURS.search(name):
            raise UsageError(f"No column is named solution or answer. {advice}")
        warn(f"The column {quote(name)} was not judged. {advice}")


def find(name: str, columns: Collection[str]) -> str:
    """The column that the option `by` names."""
    if run := headers.runs_of(list(columns), {"by": name}).get("by"):
        return list(columns)[run[0]]
    raise UsageError(
        f"{option('by')} is {quote(name)}, which is not a column. Use {', '.join(columns)}."
    )


def beside(columns: Collection[str], ours: Sequence[str]) -> Iterator[str]:
    """The names of the input's columns in the output. One that clashes with ours is renamed."""
    taken = {*columns, *ours}
    for name in columns:
        if name in ours:
            while name in taken:
                name = f"input_{name}"
        taken.add(name)
        yield name
