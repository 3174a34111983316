"""The words of a problem page: its prompts, its prose and its `name = value` pairs."""

import re
from collections.abc import Mapping
from itertools import islice

from puzzleq.api_cli.input.headers import field_names, our_name
from puzzleq.api_cli.input.limits import MAX_COLUMNS
from puzzleq.api_cli.input.rows import Cells
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds import all_kinds
from puzzleq.models.kinds.text import unwrap

# A shell's prompt, a bullet or an emoji before a word, and Markdown.
_LEAD = r"(?:\S{0,80}\$ |(?:PS )?[A-Z]:\\[^>\r\n]{0,200}> ?)?[^\w\r\n\[({\"']{0,12}"
MARKUP = re.compile(rf"^{_LEAD}(?=[A-Za-z]{{2}})|^[>$\u2022]\s*|\*\*|`|\\(?=[\[\]_])")
_PROMPT = r"(?i)(?:(?:sample|example|your) )?(?:{})(?: ?#?[0-9]+(?=:|$))?(?:\s*[:=]\s*|$)"
INPUT = re.compile(_PROMPT.format("input|from(?=:)|(?:start|initial)(?: state| board)?"))
END = re.compile(r"(?i)^(?:end|final|to)(?: state| board)? ?:")  # The goal, once a start is named.
_NAMING_PROMPTS = {
    "output": re.compile(_PROMPT.format("output")),
    "expected": re.compile(_PROMPT.format("expected(?: output| answer| result)?")),
    "goal": re.compile(_PROMPT.format("(?:goal|target)(?: state| board)?")),
}
REMARK = re.compile(  # It may quote boards that are not puzzles.
    r"(?i)(?:^|(?<=\s)(?=\w+:))"
    r"(?:explanation|constraints|notes?|hints?|follow.up|stdout)\s*(?::|$)"
)
_PAIR = re.compile(r'"[^"]*"|(?<![^\s,;])([A-Za-z_]\w{0,40})\s*(=(?!=)|:)')
PROSE = re.compile(r"(?i)\b(?=[a-z]{3,}\b)[a-z]*?[aeio]")
NO_PUZZLE = re.compile(r"[<^%!?\u2264\u2265\u2600-\U0010ffff]|^[\W_]*$|^O\(")  # A formula.
FIGURE = re.compile(r"[0-9][0-9,.]{0,6}[KM%]?")  # Such as a page's count of likes.
HAS_PROMPT = re.compile(  # Then prose may stand between the puzzles.
    rf"(?im)(?:^|\r)[\t ]*+{_LEAD}(?:sample |your |example [0-9]+: |[0-9]+[.)] )?"
    r"input[ #0-9*]*(?:[:=]|\r|$)"
)
_HAS_PAIR = re.compile(r"(?m)(?:^|\r)[ \t]*(\w{1,40})[ \t]*=")


def is_pasted(head: str) -> bool:
    names = map(our_name, _HAS_PAIR.findall(head))
    return bool(HAS_PROMPT.search(head) or field_names().intersection(names))


def describes(text: str, below: str) -> bool:
    """Whether a prompt only leads into prose, as in `Output: the least number of moves`."""
    for prompt in (INPUT, *_NAMING_PROMPTS.values()):
        if match := prompt.match(text):
            said = text[match.end() :] or below
            words = islice(PROSE.finditer(said.partition(":")[0]), 3)  # Two may be a typo.
            return not pairs_in(said) and len(list(words)) == 3
    return False


def pairs_in(text: str) -> list[tuple[str, str]]:
    """The `name = value` pairs that a line is made of, if any."""
    for name, prompt in _NAMING_PROMPTS.items():
        if match := prompt.match(text):
            text = f"{name} = {text[match.end() :]}"
    if "=" not in text and ":" not in text:
        return []
    if remark := REMARK.search(text):
        text = text[: remark.start()]
    matches = islice(_PAIR.finditer(text), 2 * MAX_COLUMNS)
    found = [m for m in matches if m[1] and (m[2] == "=" or _column(m[1]))]
    if not found or found[0].start() > 0 or not any(_column(match[1]) for match in found):
        return []
    ends = [match.start() for match in found[1:]] + [len(text)]
    return [
        (_column(match[1]) or match[1], text[match.end() : end].strip().rstrip(",;").strip())
        for match, end in zip(found, ends, strict=True)
    ]


def _column(name: str) -> str | None:
    return "output" if name.lower() == "output" else our_name(name)


def assigns_a_field(text: str) -> bool:
    """Whether prose has a pair such as `board = ...` somewhere in it."""
    return any(m[2] == "=" and our_name(m[1]) in field_names() for m in _PAIR.finditer(text))


def as_cells(pairs: list[tuple[str, str]]) -> Cells:
    cells: Cells = {}
    for name, text in pairs:
        if name in cells:
            raise PuzzleError(f"the line gives {name} twice; put each puzzle on its own line")
        cells[name] = unwrap(text)
    return cells


def with_output_named(cells: Cells, column: Mapping[str, str]) -> Cells:
    """`Output` is the expected answer, but beside `Expected` it is what somebody's program said."""
    if "output" not in cells or "output" in column.values():
        return cells
    meaning = "answer" if "expected" in cells else "expected"
    return {meaning if name == "output" else name: text for name, text in cells.items()}


def go_on(cells: Cells, more: Cells, after_gap: bool) -> bool:
    """Whether further pairs continue a puzzle, rather than start the next."""
    if after_gap and next(iter(more)) in ("id", "kind"):
        return False
    fields = field_names() & (cells.keys() | more.keys())
    of_one_kind = any(fields <= {field.name for field in kind.fields} for kind in all_kinds())
    return of_one_kind and not cells.keys() & more.keys()
