"""The words of a problem page: its prompts, its prose and its `name = value` pairs."""

import re
from itertools import islice

from api_cli.readers.headers import field_names, our_name
from api_cli.readers.limits import MAX_COLUMNS
from api_cli.readers.text.unnamed import Cells
from models.puzzles import all_kinds
from models.puzzles.text import unwrap

_MARKUP = re.compile(r"^[>$\u2022]\s*|\*\*|`")
_PROMPT = r"(?:(?:sample|example|expected|your) )?({})(?: ?#?[0-9]+(?=:|$))?(?:\s*[:=]\s*|$)"
_INPUT = re.compile(_PROMPT.format("input|start|initial"), re.IGNORECASE)
_OUTPUT = re.compile(_PROMPT.format("output|expected"), re.IGNORECASE)
_REMARK = re.compile(
    r"(?i)(?:^|(?<=\s)(?=\w+:))(?:explanation|constraints|notes?|hints?|follow.up)\s*(?::|$)"
)
_PAIR = re.compile(r'"[^"]*"|(?<![^\s,;])([A-Za-z_]\w{0,40})\s*(=(?!=)|:)')
_PROSE = re.compile(r"(?i)\b(?=[a-z]{3,}\b)[a-z]*?[aeio]")
_HAS_PROMPT = re.compile(r"(?im)(?:^|\r)[ \t>*]*(?:sample )?input[ #0-9*]*(?:[:=]|\r|$)")
_HAS_PAIR = re.compile(r"(?m)(?:^|\r)[ \t]*(\w{1,40})[ \t]*=")


def is_page(head: str) -> bool:
    """Whether a text has prompts, so that prose may stand between its puzzles."""
    return _HAS_PROMPT.search(head) is not None


def is_pasted(head: str) -> bool:
    return is_page(head) or any(our_name(name) in field_names() for name in _HAS_PAIR.findall(head))


def without_markup(text: str) -> str:
    return _MARKUP.sub("", text).strip()


def is_prose(text: str) -> bool:
    return _PROSE.search(text) is not None


def is_remark(text: str) -> bool:
    """Whether a line starts an explanation, which may quote boards that are no puzzles."""
    return _REMARK.match(text) is not None


def has_remark(text: str) -> bool:
    return _REMARK.search(text) is not None


def after_input_prompt(text: str) -> str | None:
    match = _INPUT.match(text)
    return text[match.end() :] if match else None


def pairs_in(text: str) -> Cells:
    """The `name = value` pairs that a line is made of, if any. `Output` is the expected answer."""
    if match := _OUTPUT.match(text):
        text = f"expected = {text[match.end() :]}"
    if "=" not in text and ":" not in text:
        return {}
    if remark := _REMARK.search(text):
        text = text[: remark.start()]
    found = [
        m
        for m in islice(_PAIR.finditer(text), 2 * MAX_COLUMNS)
        if m[1] and (m[2] == "=" or _column(m[1]))
    ]
    if not found or found[0].start() > 0 or not any(_column(match[1]) for match in found):
        return {}
    ends = [match.start() for match in found[1:]] + [len(text)]
    return {
        _column(match[1]) or match[1]: text[match.end() : end].strip().rstrip(",;").strip()
        for match, end in zip(found, ends, strict=True)
    }


def _column(name: str) -> str | None:
    return "expected" if name.lower() == "output" else our_name(name)


def unquoted(pairs: Cells) -> Cells:
    return {name: unwrap(text) for name, text in pairs.items()}


def go_on(cells: Cells, more: Cells, after_gap: bool) -> bool:
    """Whether further pairs go on with a puzzle, rather than start the next."""
    if more.keys() == {"expected"}:  # A page that shows both gives `Expected` after `Output`.
        return True
    if after_gap and next(iter(more)) in ("id", "kind"):
        return False
    fields = field_names() & (cells.keys() | more.keys())
    of_one_kind = any(fields <= {field.name for field in kind.fields} for kind in all_kinds())
    return of_one_kind and not cells.keys() & more.keys()
