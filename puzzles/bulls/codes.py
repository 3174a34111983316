"""Codes and their scores as people write them, for both sides of Bulls and Cows."""

import re

from puzzleq.kinds import PuzzleError, quote, squeeze

COLOURS = {
    "RED": "R",
    "GREEN": "G",
    "BLUE": "B",
    "YELLOW": "Y",
    "ORANGE": "O",
    "PURPLE": "P",
    "WHITE": "W",
    "BLACK": "K",
    "BROWN": "N",
    "PINK": "I",
    "GREY": "A",
    "GRAY": "A",
    "CYAN": "C",
    "MAGENTA": "M",
    "VIOLET": "V",
}
_COLOUR = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(COLOURS)})(?![a-z])", re.ASCII)

_NAME = re.compile("[A-Z]+")

_COUNT = "([0-9]{1,6})(?:\\.0)?"
_GAP = r"""[\s,;:=/|&()\[\]{}"'-]{0,9}"""
_AND = f"{_GAP}(?:AND{_GAP})?"
_BULLS, _COWS = "(?:BULLS?|BLACKS?)(?: PEGS?)?", "(?:COWS?|WHITES?)(?: PEGS?)?"
# A letter after the first count tells what B means after the second. The cows may come first
# only in the last two.
_SCORES = (
    f"{_COUNT}{_GAP}A{_AND}{_COUNT}{_GAP}(?:B|{_COWS})",
    f"{_COUNT}{_GAP}{_BULLS}{_AND}{_COUNT}{_GAP}(?:{_COWS}|[BCW])",
    f"{_COUNT}{_GAP}B{_AND}{_COUNT}{_GAP}[CW]",
    f"A{_GAP}{_COUNT}{_AND}B{_GAP}{_COUNT}",
    f"(?:{_BULLS}|B){_GAP}{_COUNT}{_AND}(?:{_COWS}|[CW]){_GAP}{_COUNT}",
    rf"""\+?{_COUNT}(?:"?\s{{0,9}}[,;:=/|-]\s{{0,9}}"?|\s{{1,9}}){_COUNT}(?![A-Z])""",
    f"{_COUNT}{_GAP}(?:{_COWS}|[CW]){_AND}{_COUNT}{_GAP}(?:{_BULLS}|B)",
    f"{_COWS}{_GAP}{_COUNT}{_AND}{_BULLS}{_GAP}{_COUNT}",
)
_SCORE = re.compile(f"(?:{'|'.join(_SCORES)})(?![0-9])")
_AROUND = " \t\r\n,;.()[]{}\"'`\u201c\u201d\u2018\u2019\u00a0\u200b\ufeff"


def with_letters(text: str) -> str:
    """`text` in capitals, with a letter for each name of a colour."""
    return _COLOUR.sub(lambda name: COLOURS[name[0]], text.upper())


def symbols_of(code: str) -> str:
    """`red, blue` and `r b` give `RB`."""
    letters = with_letters(code)
    words = _NAME.findall(letters) if is_code(squeeze(letters)) else []
    if len(words) > 1 and len(unknown := max(words, key=len)) > 1:
        raise PuzzleError(
            f"{quote(unknown.lower())} is not a known colour; write one letter for it"
        )
    return squeeze(letters)


def is_code(symbols: str) -> bool:
    """Digits and letters are never mixed, so that an O for a 0 is noticed."""
    return symbols.isascii() and (symbols.isdigit() or symbols.isalpha())


def score_at(text: str, at: int) -> tuple[int, int, int] | None:
    """The bulls, the cows and the end of the score that starts here, in a text in capitals."""
    if not (match := _SCORE.match(text, at)):
        return None
    first, second = (int(count) for count in match.groups() if count)
    cows_first = int(match.lastindex or 0) > 2 * (len(_SCORES) - 2)
    return (second, first, match.end()) if cows_first else (first, second, match.end())


def read_score(text: str) -> tuple[int, int]:
    """The bulls and the cows in `1A3B`, `1/3`, `[1, 3]`, `1 black, 3 white` and the like."""
    for score in (text.upper().strip(_AROUND), squeeze(text)):
        if (found := score_at(score, 0)) and found[2] == len(score):
            return found[:2]
    raise PuzzleError(f"the score is {quote(text)}; write bulls and cows as in 1A3B")
