"""Finding the final answer in free text. It is chosen without looking at the puzzle."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any, TypeAlias

from puzzleq.api_cli.check import candidates
from puzzleq.api_cli.check.candidates import CLEAR, LOOSE, Candidate
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds.kind import Kind

# Gives the candidates in a text, in order. It is told whether a mark stands before that text.
Finder: TypeAlias = Callable[[str, bool], list[Candidate]]

_THINK_TAG = re.compile(r"(?i)<(/?)think(?:ing)?>")
_MARK = re.compile(
    r"(?i)(?P<tag><answer>)|(?P<box>\\boxed\{)|(?m:^#+ answer *\r?$)"
    r"|(?<![a-z])(?:final|correct(?:ed)?)[ _](?:answer|solution)(?: \([^()\n]{1,40}\))?"
    r"""[*_" ]{0,4}(?:[:=\r\n]|[-\u2013\u2014] |is\b)"""
    r"""|(?<!the )\b(?:answer|correction)[*_" ]{0,4}[:=]"""
)
_WEAK_MARK = re.compile(r"(?i)\b(?:(?:answer|solution) is\b|the answer[* ]{0,3}:)")
_LABEL = re.compile(
    r"""(?im)(?:^[ #*]{0,9}|")(?:\w{1,9} )?(?<!possible )(?:solution|moves)[*" ]{0,4}:"""
)
_TAG_END = re.compile(r"(?i)</answer>|\Z")
_IN_BRACES = re.compile(r"(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+")
_CODE_BLOCK = re.compile(r"(?s)```(?:\w{1,20}\r?\n)?(.*?)```")
_EITHER = re.compile(r"[ ,]*(?:or|\.{3}|\u2026)[ ,]*")
_SYMBOL = re.compile(r"[^\W_]")
_MOST_MARKS = 20

# LaTeX, Markdown, the keys within a move in JSON, and the words before a place.
_MARKUP = re.compile(
    r"\\[a-zA-Z]+|[{}$*`\\~\r]|(?m:^[-+=|:\u2500-\u257f]{3,}\n)|(?<!\w)_+(?=[^\W_])|(?<=[^\W_])_+\b"
    r'|"(?:tile|direction|move|colou?r|position|index)" ?:'
    r"|\b(?:at|into) (?:(?:position|index|gap) )?(?=[(0-9])"
)
_SPACES = re.compile(" {2,}")
_MINUS = re.compile(r"(?<!\w)[\u2212\u2013](?=[0-9])")
_THOUSANDS = re.compile(r"(?<=[0-9])(?:,|\{,\})(?=[0-9]{3}\b)")
_LETTERS = re.compile(r"[A-Za-z]{2}|```")
_BORDER = re.compile(r"(?m)^[-+=|: \u2500-\u257f]{3,}$")


def extract_solution(kind: Kind[Any], reply: str) -> str | None:
    """The moves, or `unsolvable`. A kind that has no moves gives its answer."""
    if not kind.cost_label:
        return extract_answer(kind, reply)
    return _final(_without_drawings(kind, reply), partial(candidates.solutions, kind))


def extract_answer(kind: Kind[Any], reply: str) -> str | None:
    return _final(_THOUSANDS.sub("", reply), partial(candidates.answers, kind))


def _final(reply: str, finder: Finder) -> str | None:
    text = _without_thinking(reply)
    start, marked = _last_marked(text)
    for block in reversed(list(_CODE_BLOCK.finditer(text))):
        code = _plain(block[1])
        found = _clearest(finder(code, False)) if block.start() >= start else []
        if found and not (marked and _SYMBOL.search(code[: found[0].start] + code[found[0].end :])):
            return _unmarked(block[1], finder)
    return _after_mark(_plain(marked), finder) if marked else _unmarked(text, finder)


def _after_mark(text: str, finder: Finder) -> str | None:
    """The candidate right after a mark, or else the first of the clearest. `A or B` gives none."""
    found = [one for one in finder(text, True) if one.clarity > LOOSE or not one.text.islower()]
    if found and _SYMBOL.search(text, 0, found[0].start):
        chosen = _clearest(found) or (found if len(found) == 1 else [])
    else:
        chosen = found
    if not chosen:
        return None
    rivals = (one for one in found if one.start >= chosen[0].end and one.text != chosen[0].text)
    is_unsure = any(_EITHER.fullmatch(text, chosen[0].end, one.start) for one in rivals)
    return None if is_unsure else chosen[0].text


def _unmarked(text: str, finder: Finder) -> str | None:
    """What `the answer is` or a label such as `Moves:` leads to, or else the last candidate."""
    everywhere = _clearest(finder(_plain(text), False))
    marks = sorted([*_WEAK_MARK.finditer(text), *_LABEL.finditer(text)], key=re.Match.start)
    for mark in marks[:-_MOST_MARKS:-1]:
        rest = _plain(text[mark.end() :])
        for first in _clearest(finder(rest, False))[:1]:
            is_next = not _SYMBOL.search(rest, 0, first.start)
            if mark.re is _WEAK_MARK or (is_next and first.clarity == CLEAR and first.text):
                return first.text
    return everywhere[-1].text if everywhere else None


def _clearest(found: list[Candidate]) -> list[Candidate]:
    best = max((one.clarity for one in found), default=LOOSE)
    return [one for one in found if one.clarity == best > LOOSE]


def _plain(text: str) -> str:
    return _SPACES.sub(" ", _MARKUP.sub(" ", _MINUS.sub("-", text).replace(r"\times", "×")))


def _without_thinking(reply: str) -> str:
    """A block may lack its start, which was in the prompt, or its end, if the reply was cut off."""
    first, *rest = _THINK_TAG.split(reply)
    kept, is_inside = [first], False
    for closes, text in zip(rest[::2], rest[1::2], strict=True):
        if closes:
            kept = [*kept, text] if is_inside else [text]
        is_inside = not closes
    return "\n".join(kept)


def _without_drawings(kind: Kind[Any], reply: str) -> str:
    """Remove lines without words that together make a puzzle: they are a drawing, not moves."""
    kept = []
    for has_words, lines in groupby(reply.split("\n"), lambda s: not s or bool(_LETTERS.search(s))):
        block = "\n".join(lines)
        if not has_words and len(block.split()) > block.count("\n") + 1 > 1:
            with suppress(PuzzleError):
                kind.parse(_BORDER.sub("", block), *[""] * (len(kind.fields) - 1))
                block = ""
        kept.append(block)
    return "\n".join(kept)


def _last_marked(text: str) -> tuple[int, str]:
    """Where the last mark with something in it is, and what it marks."""
    for mark in list(_MARK.finditer(text))[:-_MOST_MARKS:-1]:
        rest = text[mark.end() :]
        if end := _TAG_END.search(rest) if mark["tag"] else None:
            rest = rest[: end.start()]
        elif inner := _IN_BRACES.match(rest) if mark["box"] else None:
            rest = inner[0]
        if rest.strip(" \r\n."):
            return mark.start(), rest
    return 0, ""
