"""Finding the parts of a text that may be a solution or an answer, and rating how clear each is."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds.kind import Kind

# How clear a candidate is. LOOSE is a word or a number within a sentence. SET_OFF stands apart, but
# may be a count or an aside. Everything else is CLEAR.
LOOSE, SET_OFF, CLEAR = range(3)

Run: TypeAlias = list[re.Match[str]]

_ASIDE = re.compile(r" ?\((?![-0-9 ]+,[-0-9 ]+\))[^()\n]{1,60}\)")  # (1, 2) is a position.
_FILLER = "and|then|next|finally|followed by|move|slide|insert|tiles?|the|blank|space|it"
_BETWEEN = re.compile(
    rf"""(?i)(?:\([^()\n]{{1,60}}\)|\.? ?\b(?:{_FILLER})\b|=>"""
    r"""|[ \t,;|/()\[\]"'>\u2013\u2014\u2022\u2192\u21d2\u27f6\uff0c-])*+\.? *"""
)
_STEP = re.compile(
    r"(?i)(?:\b(?:step|move) ?)?(?<![\w,.-])([0-9]{1,3}) ?[.):](?![0-9])"
    r"""|"step" ?: ?([0-9]{1,3})\b|(?m:^ ?\| ?([0-9]{1,3}) ?\|)"""
)
_LEADS_IN = re.compile(r"""(?i)(?:\A|[:=\n]|\b(?:is|are|move|slide))[ \t"'(\[]*\Z""")
_RULED_OUT = re.compile(r"(?i)(?:\b(?:not|than|at least|out of|within)|[0-9] ?[+^×]) ?\Z")
_IS_DROPPED = re.compile(  # A term of a sum, or a failed try.
    r"(?i) ?[+^×=] ?[0-9]|,? (?:but |which )?(?:that |this |it )?"
    r"(?:fails|does(?:n.t| not) work|is (?:wrong|illegal|impossible))"
)
_NO_COUNT = re.compile(r"(?im)^ ?[0-9]+[.)] (?=\S)|\b(?:slide|move|tile|step) [0-9]+")
_NAMES_TILES = re.compile(r"(?i)(?<!slide )(?<!move )(?<!ing )(?<!the )\btiles \Z")

_NO_SOLUTION = re.compile(
    r"(?i)\b(?:unsolvable|unreachable|no (?:valid )?solutions?|(?:not|isn.t) (?:solvable|possible)"
    r"|impossible(?! for me| to (?!solve|reach|clear|build|design))|solvable\W{1,4}false"
    r"|(?:does not|doesn.t) have a solution|can(?:not|.t| not) be (?:solved|cleared))\b"
    r"|\A\W{0,9}-1\W{0,9}\Z"
)
_SOLVABLE = re.compile(r"(?i)\b(?:is|it.s) solvable\b")
_NO_MOVE = re.compile(
    r"(?i)\balready solved\b|\bno moves? (?:are |is )?(?:needed|required)|\A\s*+\[\]"
)
_HEDGE = re.compile(
    r"(?i)\b(?:if|whether|unless|fewer|shorter|less|otherwise|might|within"
    r"|(?:in|with) \w+ moves?)\b|\?"
)
_DENIAL = re.compile(r"(?i)\b(?:not|no such)\b|n.t\b")
_CLAUSE_END = re.compile(r"[.!\n,;]|\b(?:so|because|since|as)\b")
_WORD = re.compile(r'[^\s.,;:!?()\[\]="]+(?:\.[0-9]+)?')
_FIRST_WORD = re.compile(r"\A\W*+[a-z]{2,}+(?! ?\w)")  # If it stands alone.
_LEADING_FLAGS = re.compile(r"\A\(\?[a-zL]{1,7}\)")
_NEAR = 80  # The characters of context on each side of a candidate.
_ANSWER_WORDS = 5


class Candidate(NamedTuple):
    start: int
    end: int
    text: str
    clarity: int = CLEAR


def solutions(kind: Kind[Any], text: str, is_marked: bool) -> list[Candidate]:
    found = [*_no_solution(text), *_statements(_NO_MOVE, text, "")]
    if is_marked and not kind.moves:
        found.append(Candidate(0, len(text), text.strip()))
    patterns = list(map(_as_word, kind.moves))
    if (word := _FIRST_WORD.match(text)) and not any(p.search(word[0]) for p in patterns):
        text = word[0].upper() + text[word.end() :]  # As `rdr`.
    found += _numbered_steps(patterns, text)
    for run in (run for pattern in patterns for run in _runs(pattern, text)):
        if not _is_picture(run):
            found.append(Candidate(run[0].start(), run[-1].end(), _words(run), _clarity(run, text)))
    return _apart(found, text)


def answers(kind: Kind[Any], text: str, is_marked: bool) -> list[Candidate]:
    """Each phrase that the kind accepts as an answer. Text in parentheses is tried last."""
    text = _NO_COUNT.sub(lambda match: "#" * len(match[0]), text)
    without_asides = _ASIDE.sub(lambda aside: " " * len(aside[0]), text)
    found = _apart([*_no_solution(text), *_answers(kind, without_asides)], text)
    if any(one.clarity == CLEAR for one in found) or without_asides == text:
        return found
    return _apart([*found, *_answers(kind, text)], text)


def _apart(found: Iterable[Candidate], text: str) -> list[Candidate]:
    """The candidates in order, without the shorter of two that overlap or any that is ruled out."""
    kept: list[Candidate] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        if not kept or one.start >= kept[-1].end:
            kept.append(one)
    return [
        one
        for one in kept
        if not (_RULED_OUT.search(_before(text, one.start)) or _IS_DROPPED.match(text, one.end))
    ]


@cache
def _as_word(move: re.Pattern[str]) -> re.Pattern[str]:
    """A pattern for a move that is neither part of a word nor a count of moves."""
    body = _LEADING_FLAGS.sub("", move.pattern, 1)  # They are in `move.flags` too.
    return re.compile(rf"(?<!\w)(?<!\w')(?:{body})(?!\w|'\w|[\ -](?:move|step)s?\b)", move.flags)


def _runs(pattern: re.Pattern[str], text: str) -> Iterator[Run]:
    """Runs of moves with only punctuation and filler between. A line of only moves extends one."""
    runs: list[Run] = []
    at = 0
    while move := next((m for m in pattern.finditer(text, at) if m[0]), None):
        if runs and _BETWEEN.fullmatch(text, runs[-1][-1].end(), move.start()):
            runs[-1].append(move)
        else:
            runs.append([move])
        at = (_ASIDE.match(text, move.end()) or move).end()
    whole: Run = []
    for run in runs:
        gap = text[whole[-1].end() : run[0].start()].split("\n") if whole else []
        after = text[run[-1].end() : run[-1].end() + _NEAR].partition("\n")[0]
        if whole and not (len(gap) == 2 and all(map(_BETWEEN.fullmatch, [*gap, after]))):
            yield whole
            whole = []
        whole += run
    if whole:
        yield whole


def _clarity(run: Run, text: str) -> int:
    start, end = run[0].start(), run[-1].end()
    if _NAMES_TILES.search(_before(text, start)):
        return LOOSE
    between = text[run[0].end() : run[-1].start()].strip()
    is_pair = len(run) == 2 and (between == "and" or text[start - 1 : start] == "(")
    if (len(run) > 1 and not is_pair) or _is_shouted(text[start:end]):
        return CLEAR
    return SET_OFF if _is_led_to(text, start, end) else LOOSE


def _numbered_steps(patterns: list[re.Pattern[str]], text: str) -> Iterator[Candidate]:
    """Each list that counts up from 1, read in the first way that finds moves in each step."""
    lists: list[Run] = []
    for step in _STEP.finditer(text):
        if (number := int(step[step.lastindex or 0])) == 1:
            lists.append([step])
        elif lists and number == len(lists[-1]) + 1:
            lists[-1].append(step)
    for steps in lists:
        ends = [step.start() for step in steps[1:]] + [steps[-1].end() + 2 * _NEAR]
        pairs = zip(steps, ends, strict=True)
        lines = [text[step.end() : end].lstrip().partition("\n")[0] for step, end in pairs]
        end = text.index(lines[-1], steps[-1].end()) + len(lines[-1])
        if len(lines) > 1 and not any(pattern.search(lines[-1]) for pattern in patterns):
            lines.pop()  # As `4. Done`.
        readings = ([next(_runs(pattern, line), []) for line in lines] for pattern in patterns)
        starts_a_line = f"\n{_before(text, steps[0].start())}".rstrip(" #").endswith("\n")
        if (runs := next(filter(all, readings), None)) and (len(lines) > 1 or starts_a_line):
            moves = [move for run in runs for move in (run[:1] if _is_picture(run) else run)]
            yield Candidate(steps[0].start(), end, _words(moves))


def _answers(kind: Kind[Any], text: str) -> Iterator[Candidate]:
    words = list(_WORD.finditer(text))
    for at, word in enumerate(words):
        has_digit = any(character.isdigit() for near in words[at : at + 2] for character in near[0])
        for last in words[at : at + (_ANSWER_WORDS if has_digit else 1)]:
            start, end = word.start(), last.end()
            said = " ".join(text[start:end].split())
            if (_NO_SOLUTION.match(said) and said != "-1") or (
                said.isalpha() and _is_hedged(text, start, end)
            ):
                continue
            with suppress(PuzzleError):
                answer = str(kind.parse_answer(said))
                has_unit = last != word and any(map(str.isalpha, said))
                if has_unit or _is_shouted(said):
                    yield Candidate(start, end, answer)
                elif _is_led_to(text, start, end):
                    yield Candidate(start, end, answer, CLEAR if last == word else SET_OFF)
                else:
                    yield Candidate(start, end, answer, LOOSE)


def _no_solution(text: str) -> list[Candidate]:
    """Statements that there is no solution, unless a later `it is solvable` retracts them."""
    taken_back = max((one.start for one in _statements(_SOLVABLE, text, "")), default=0)
    return [one for one in _statements(_NO_SOLUTION, text, "unsolvable") if one.start >= taken_back]


def _statements(pattern: re.Pattern[str], text: str, meaning: str) -> Iterator[Candidate]:
    matches = pattern.finditer(text)
    return (Candidate(*m.span(), meaning) for m in matches if not _is_hedged(text, *m.span()))


def _is_hedged(text: str, start: int, end: int) -> bool:
    """Whether the clause is conditional, or has a negation before this text."""
    before = _CLAUSE_END.split(_before(text, start))[-1]
    after = _CLAUSE_END.split(text[end : end + _NEAR])[0]
    return bool(_DENIAL.search(before) or _HEDGE.search(f"{before} {after}"))


def _is_led_to(text: str, start: int, end: int) -> bool:
    """Whether this text stands alone after a line break, a colon or "is"."""
    after = text[end : end + _NEAR].lstrip(" \"')]")
    goes_on = after[:1].isalnum() or after.lstrip(", ")[:1].isdigit()
    return not goes_on and _LEADS_IN.search(_before(text, start)) is not None


def _is_shouted(word: str) -> bool:
    """Whether a word is in capitals, or is a long number."""
    return (len(word) > 1 and word.isupper()) or (len(word) > 2 and word.isdigit())


def _is_picture(run: Run) -> bool:
    return any(move.lastgroup == "picture" for move in run)


def _words(run: Run) -> str:
    return " ".join(move[0] for move in run)


def _before(text: str, start: int) -> str:
    return text[max(start - _NEAR, 0) : start]
