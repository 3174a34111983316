"""Undoing what spreadsheets and data frames do to a cell."""

import re
import unicodedata

from puzzleq.models.puzzles.text import EMPTY_MARKS

# What NumPy and its kin print around the numbers of an array.
_WRAPPER = re.compile(
    r"<?\b(?:\w{1,9}\.)?(?:(?:[aA]rray|[tT]ensor|matrix)\(|u?int[0-9]{1,2}(?=\())"
    r"|,\s{0,40}(?:dtype|device|shape|requires_grad)=(?:\([0-9, ]{0,20}\)|[\w.:']{1,40})"
)
_EXPONENT = re.compile(r"(?<![\w.])([0-9])(?:\.([0-9]*+))?[eE]\+([0-9]{1,2})(?![\w.])")
_TEXT_FORMULA = re.compile(r'="(.*)"')  # How a CSV file makes Excel keep a leading zero.


def tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip()
    if formula := _TEXT_FORMULA.fullmatch(text):
        return formula[1]
    return "" if text in EMPTY_MARKS else as_plain_numbers(text)


def as_plain_numbers(text: str) -> str:
    """`text` without `array(...)`, and with `15` for `1.50e+01` unless that was rounded."""
    if "(" in text or "=" in text:
        text = _WRAPPER.sub("", text)
    return _EXPONENT.sub(_plain, text) if "+" in text else text


def _plain(number: re.Match[str]) -> str:
    first, fraction, places = number[1], number[2] or "", int(number[3])
    is_exact = len(fraction) >= places and not fraction[places:].strip("0")
    return first + fraction[:places] if is_exact else number[0]
