"""Undoing what spreadsheets and data frames do to a cell."""

import re
import unicodedata

_EMPTY_MARKS = frozenset(
    {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "\\N"}
)
_EXPONENT = re.compile(r"(?<![\w.])([0-9])(?:\.([0-9]*+))?[eE]\+([0-9]{1,2})(?![\w.])")
_TEXT_FORMULA = re.compile(r'="(.*)"')  # How a CSV file makes Excel keep a leading zero.


def tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip()
    if formula := _TEXT_FORMULA.fullmatch(text):
        return formula[1]
    return "" if text in _EMPTY_MARKS else without_exponents(text)


def without_exponents(text: str) -> str:
    """`text` with `15` for `1.50e+01`, wherever such a number is whole and was not rounded."""
    return _EXPONENT.sub(_plain, text) if "+" in text else text


def _plain(number: re.Match[str]) -> str:
    first, fraction, places = number[1], number[2] or "", int(number[3])
    is_exact = len(fraction) >= places and not fraction[places:].strip("0")
    return first + fraction[:places] if is_exact else number[0]
