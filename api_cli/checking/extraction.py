"""Finding the final answer in free text. Nothing here sees the puzzle, so none is favoured."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import groupby
from typing import Any, NamedTuple

from puzzleq.models.puzzles.kind import Kind, PuzzleError

_THINK_TAG = re.compile(r"(?i)<(/?)think(?:ing)?>")
_MARK = re.compile(
    r"(?i)(?P<tag><answer>)|(?P<box>\\boxed\{)"
    r"""|\b(?:final (?:answer|solution)[*_" ]{0,4}(?:[:=\r\n]|is\b)"""
    r"""|answer[*_" ]{0,4}[:=])"""
)
_WEAK_MARK = re.compile(r"(?i)\b(?:answer|solution) is\b")
_LETTERS = re.compile(r"[A-Za-z]{2}|```")
_TAG_END = re.compile(r"(?i)</answer>|\Z")
_IN_BRACES = re.compile(r"(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+")
_CODE_BLOCK = re.compile(r"(?s)```(?:\w{1,20}\r?\n)?(.*?)```")
_MARKUP = re.compile(r"\\[a-zA-Z]+|[{}$*`\\~\r]|(?m:^[-+=|\u2500-\u257f]{3,}\n)")

_BORDER = re.compile(r"(?m)^[-+=|: \u2500-\u257f]{3,}$")

_FILLER = r"\.? ?\b(?:and|then|next|finally|move|slide|tiles?|the|blank|space)\b"
_BETWEEN = re.compile(rf"""(?i)(?:{_FILLER}|[ \t,;|/()\[\]"'>\u2022\u2192-])*+\.? *""")
_STEP = re.compile(r"(?i)(?:\b(?:step|move) ?)?(?<![\w,.-])([0-9]{1,3}) ?[.):](?![0-9])")
_LEADS_IN = re.compile(r"""(?i)(?:\A|[:=\n]|\b(?:is|are|move|slide))[ \t"'(\[]*\Z""")
_NO_SOLUTION = re.compile(
    r"(?i)\b(?:unsolvable|impossible|no (?:valid )?solutions?|(?:not|isn.t) (?:solvable|possible)"
    r"|can(?:not|.t| not) be (?:solved|cleared))\b|\A\W{0,9}-1\W{0,9}\Z"
)
_NO_MOVE = re.compile(
    r"(?i)\balready solved\b|\bno moves? (?:are |is )?(?:needed|required)|\A\s*+\[\]"
)
_HEDGE = re.compile(r"(?i)\b(?:if|whether|unless|not|fewer|shorter|less|otherwise)\b|n.t\b|\?")
_SENTENCE_END = re.compile(r"[.!\n,;]|\b(?:so|because|since|as)\b")
_WORD = re.compile(r"[^\s.,;:!?()\[\]]+(?:\.[0-9]+)?")
_NEAR = 80  # Characters around a find that bear on it.
_ANSWER_WORDS = 5


class _Find(NamedTuple):
    start: int
    end: int
    text: str
    is_clear: bool = True  # Else it may be an ordinary word or number of a sentence.


def extract_solution(kind: Kind[Any], reply: str) -> str | None:
    """The moves, or `unsolvable`. A kind that has no moves gives its answer."""
    if not kind.cost_label:
        return extract_answer(kind, reply)
    return _final(_without_drawings(kind, reply), partial(_solutions, kind))


def extract_answer(kind: Kind[Any], reply: str) -> str | None:
    return _final(reply, partial(_answers, kind))


def _final(reply: str, finder: Callable[[str, bool], Iterator[_Find]]) -> str | None:
    """The first find after the last mark, the last in a later code block, or else the last one."""
    text = _without_thinking(reply)

    def finds(part: str, is_marked: bool) -> list[_Find]:
        kept: list[_Find] = []
        found = finder(_MARKUP.sub(" ", part), is_marked)
        for find in sorted(found, key=lambda find: (find.start, -find.end)):
            if not kept or find.start >= kept[-1].end:
                kept.append(find)
        loose = [find for find in kept if not find.text.islower()]
        return [find for find in kept if find.is_clear] or loose[: int(is_marked)]

    start, marked = _last_marked(text)
    for block in reversed(list(_CODE_BLOCK.finditer(text))):
        if block.start() >= start and (found := finds(block[1], False)):
            return found[-1].text
    if marked:
        found = finds(marked, True)[:1]
    else:
        *before, said = _WEAK_MARK.split(text)
        found = (finds(said, False)[:1] if before else []) or finds(text, False)
    return found[-1].text if found else None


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
    """Lines without words that together make a puzzle show a position, and no moves."""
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
    for mark in list(_MARK.finditer(text))[:-20:-1]:
        rest = text[mark.end() :]
        if end := _TAG_END.search(rest) if mark["tag"] else None:
            rest = rest[: end.start()]
        elif inner := _IN_BRACES.match(rest) if mark["box"] else None:
            rest = inner[0]
        if rest.strip(" \r\n."):
            return mark.start(), rest
    return 0, ""


def _solutions(kind: Kind[Any], text: str, is_marked: bool) -> Iterator[_Find]:
    yield from _statements(_NO_SOLUTION, text, "unsolvable")
    yield from _statements(_NO_MOVE, text, "")
    if is_marked and not kind.moves:
        yield _Find(0, len(text), text.strip())
    if len(text.split()) == 1 and not any(move.search(text) for move in map(_as_word, kind.moves)):
        text = text.upper()  # As `rdr`.
    patterns = list(map(_as_word, kind.moves))
    yield from _numbered_steps(patterns, text)
    for pattern in patterns:
        for run in _runs(pattern, text):
            if not any(move.lastgroup == "picture" for move in run):
                start, end = run[0].start(), run[-1].end()
                between = text[run[0].end() : run[-1].start()].strip()
                is_pair = len(run) == 2 and (between == "and" or text[start - 1 : start] == "(")
                is_clear = (len(run) > 1 and not is_pair) or _stands_out(text, start, end)
                yield _Find(start, end, " ".join(move[0] for move in run), is_clear)


@cache
def _as_word(move: re.Pattern[str]) -> re.Pattern[str]:
    """A move that is no part of a word, and no count of moves."""
    return re.compile(rf"(?<!\w)(?<!\w')(?:{move.pattern})(?!\w|'\w|[ -](?:move|step)s?\b)")


def _runs(pattern: re.Pattern[str], text: str) -> Iterator[list[re.Match[str]]]:
    """Moves with only punctuation and filler between them. A line of nothing else goes on a run."""
    runs: list[list[re.Match[str]]] = []
    for move in pattern.finditer(text):
        if runs and _BETWEEN.fullmatch(text, runs[-1][-1].end(), move.start()):
            runs[-1].append(move)
        else:
            runs.append([move])
    whole: list[re.Match[str]] = []
    for run in runs:
        gap = text[whole[-1].end() : run[0].start()].split("\n") if whole else []
        after = text[run[-1].end() : run[-1].end() + _NEAR].partition("\n")[0]
        if whole and not (len(gap) == 2 and all(map(_BETWEEN.fullmatch, [*gap, after]))):
            yield whole
            whole = []
        whole += run
    if whole:
        yield whole


def _numbered_steps(patterns: list[re.Pattern[str]], text: str) -> Iterator[_Find]:
    """Each list that counts up from 1, read in the first way that finds a move in each step."""
    lists: list[list[re.Match[str]]] = []
    for step in _STEP.finditer(text):
        if step[1] == "1":
            lists.append([step])
        elif lists and int(step[1]) == len(lists[-1]) + 1:
            lists[-1].append(step)
    for steps in lists:
        ends = [step.start() for step in steps[1:]] + [steps[-1].end() + 2 * _NEAR]
        lines = [
            text[step.end() : end].lstrip().partition("\n")[0]
            for step, end in zip(steps, ends, strict=True)
        ]
        found = (list(filter(None, map(pattern.search, lines))) for pattern in patterns)
        moves = next((moves for moves in found if len(moves) == len(lines)), None)
        starts_a_line = (
            "\n"
            in f"\n{text[max(steps[0].start() - _NEAR, 0) : steps[0].start()]}".rstrip(" #")[-1:]
        )
        if moves and (len(steps) > 1 or starts_a_line):
            end = text.index(lines[-1], steps[-1].end()) + len(lines[-1])
            yield _Find(steps[0].start(), end, " ".join(move[0] for move in moves))


def _answers(kind: Kind[Any], text: str, is_marked: bool) -> Iterator[_Find]:
    """Each few words that the kind takes for an answer."""
    yield from _statements(_NO_SOLUTION, text, "unsolvable")
    words = list(_WORD.finditer(text))
    for at, word in enumerate(words):
        most = _ANSWER_WORDS if any(map(str.isdigit, word[0])) else 1
        for last in words[at : at + most]:
            start, end = word.start(), last.end()
            with suppress(PuzzleError):
                if not _NO_SOLUTION.match(word[0]) or word[0] == "-1":
                    answer = str(kind.parse_answer(text[start:end]))
                    yield _Find(start, end, answer, last != word or _stands_out(text, start, end))


def _statements(pattern: re.Pattern[str], text: str, meaning: str) -> Iterator[_Find]:
    """Each clause that says so, with no if and no not."""
    for match in pattern.finditer(text):
        start, end = match.span()
        before = _SENTENCE_END.split(text[max(start - _NEAR, 0) : start])[-1]
        after = _SENTENCE_END.split(text[end : end + _NEAR])[0]
        if not _HEDGE.search(f"{before} {after}"):
            yield _Find(start, end, meaning)


def _stands_out(text: str, start: int, end: int) -> bool:
    """Whether a lone word is in capitals, or is all that a line, a colon or "is" leads to."""
    word, after = text[start:end], text[end : end + _NEAR].lstrip(" \"')]")
    goes_on = after[:1].isalnum() or after.lstrip(", ")[:1].isdigit()
    is_led_to = _LEADS_IN.search(text[max(start - _NEAR, 0) : start]) and not goes_on
    return (
        bool(is_led_to) or (len(word) > 1 and word.isupper()) or (len(word) > 2 and word.isdigit())
    )
