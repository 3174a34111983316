"""Undoing what spreadsheets and data frames do to a cell."""

import re
import unicodedata

_EMPTY_MARKS = frozenset(
    {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "\\N"}
)
_EXPONENT = re.compile(r"(-?[0-9])\.?([0-9]*)[eE]\+([0-9]{1,2})")
_TEXT_FORMULA = re.compile(r'="(.*)"')  # How a CSV file makes Excel keep a leading zero.


def tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip()
    if formula := _TEXT_FORMULA.fullmatch(text):
        return formula[1]
    number = _EXPONENT.fullmatch(text)
    if number and len(number[2]) >= int(number[3]) and not number[2][int(number[3]) :].strip("0"):
        return number[1] + number[2][: int(number[3])]  # Whole, and with no digit rounded off.
    return "" if text in _EMPTY_MARKS else text
