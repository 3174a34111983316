"""Messages that mention options. Each surface spells an option in its own way.

Write `f"Use {option('kind', 'zuma')}."`. Python then reads `Use kind="zuma".`, the command line
`Use --kind zuma.` and HTTP `Use kind=zuma.`. While a message is put together, each option stands in
its text between marks, so plain string formatting works. Unicode sets these characters aside for
such use inside a program.
"""

import json
import re
import shlex
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self, TypeAlias

_START, _VALUE, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARKED = re.compile(f"{_START}([a-z0-9_]+){_VALUE}([^{_START}{_END}]*){_END}")


class Mention(NamedTuple):
    """An option in a message, with the value that is advised for it, if any."""

    name: str
    value: str = ""


Spelling: TypeAlias = Callable[[Mention], str]


def option(name: str, value: object = "") -> str:
    """What stands for the option `name` in the text of an error or a warning."""
    return f"{_START}{name}{_VALUE}{value}{_END}"


def as_keyword(mention: Mention) -> str:
    name, value = mention
    literal = value if value.isdecimal() else json.dumps(value, ensure_ascii=False)
    return f"{name}={literal}" if value else f"`{name}`"


def as_flag(mention: Mention) -> str:
    flag = f"--{mention.name.replace('_', '-')}"
    return f"{flag} {shlex.quote(mention.value)}" if mention.value else flag


def as_parameter(mention: Mention) -> str:
    return f"{mention.name}={mention.value}" if mention.value else f"`{mention.name}`"


class Message(str):
    """A text for people. As a string it spells options as Python does, and `spelled` in any way."""

    parts: tuple[str | Mention, ...]

    def __new__(cls, text: object) -> Self:
        """`text` is a string that may mention options, another `Message`, or an error."""
        pieces = iter(_MARKED.split(marked(text)))
        parts: list[str | Mention] = [next(pieces)]
        for name, value, words in zip(pieces, pieces, pieces, strict=True):
            parts += [Mention(name, value), words]
        message = super().__new__(cls, _spell(parts, as_keyword))
        message.parts = tuple(parts)
        return message

    @property
    def options(self) -> list[str]:
        """The names of the options that it mentions."""
        return list(dict.fromkeys(part.name for part in self.parts if isinstance(part, Mention)))

    def spelled(self, spelling: Spelling) -> str:
        return _spell(self.parts, spelling)

    def as_json(self) -> list[Any]:
        """Its parts: strings, and `{"option": NAME, "value": VALUE}` for each option."""
        parts = filter(None, self.parts)
        return [p if isinstance(p, str) else {"option": p.name, "value": p.value} for p in parts]

    @classmethod
    def from_json(cls, parts: Iterable[Any]) -> Self:
        texts = (p if isinstance(p, str) else option(p["option"], p["value"]) for p in parts)
        return cls("".join(texts))


def marked(text: object) -> str:
    """The text of a message or an error with its options still marked, to build a longer one."""
    message = getattr(text, "message", text)
    if isinstance(message, Message):
        return message.spelled(lambda mention: option(*mention))
    return str(text)


def _spell(parts: Iterable[str | Mention], spelling: Spelling) -> str:
    return "".join(spelling(part) if isinstance(part, Mention) else part for part in parts)
