"""`Report`: a batch's summary, or a comparison, in every format."""

import html
import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any, cast

from rich.console import RenderableType

from puzzleq.api_cli.common.formats import REPORT_EXTENSIONS
from puzzleq.api_cli.common.output_files import (
    Out,
    as_target,
    format_for,
    is_terminal,
    replaced_file,
    writing,
)
from puzzleq.api_cli.terminal.console import plain, show
from puzzleq.models.errors import UsageError

_FRAME_STYLE = "width: 100%; height: 720px; border: 0; resize: vertical"


class Report:
    """What `Client.report`, `compare` and `run` return. It draws itself in a notebook."""

    def __init__(
        self,
        content: object,
        renderers: str,
        format: str = "text",
        extensions: Mapping[str, str] = REPORT_EXTENSIONS,
    ) -> None:
        """`renderers` is a package with a module for each format, which renders `content`."""
        self._extensions = extensions
        self._content = content
        self._renderers = renderers
        self._format = format

    def to_dict(self) -> dict[str, Any]:
        """The keys of the JSON report."""
        return cast(dict[str, Any], self._render("json"))

    def to_text(self) -> str:
        return plain(self.__rich__()).removesuffix("\n")

    def to_html(self) -> str:
        """One page with charts, which needs nothing but itself."""
        return cast(str, self._render("html"))

    def save(self, out: Out, format: str | None = None) -> None:
        """Write it in `format`, or else in the one that the name `out` ends in."""
        target = as_target(out)
        chosen = format_for(target, format, self._extensions)
        if replaced_file(target):
            from puzzleq.api_cli.api.overwriting import refuse_a_possible_input

            refuse_a_possible_input(target)
        if chosen == "text" and is_terminal(target):
            show(self)
            return
        rendered = self._as(chosen)
        if isinstance(rendered, bytes) and is_terminal(target):
            raise UsageError(f"A terminal can't show {chosen}. Name a file: -o plot.{chosen}.")
        with writing(target) as file:
            file.write(rendered if isinstance(rendered, bytes) else f"{rendered}\n".encode())

    def __str__(self) -> str:
        rendered = self._as(self._format)
        return rendered if isinstance(rendered, str) else self.to_text()

    def __repr__(self) -> str:
        return self.to_text()

    def __rich__(self) -> RenderableType:
        return cast(RenderableType, self._render("text"))

    def _repr_html_(self) -> str:
        """In a frame, so that the page's styles and the notebook's leave each other alone."""
        page = html.escape(self.to_html())
        return f'<iframe title="puzzleq report" style="{_FRAME_STYLE}" srcdoc="{page}"></iframe>'

    def _as(self, format: str) -> str | bytes:
        if format == "json":
            return json.dumps(self.to_dict(), indent=2)
        return self.to_text() if format == "text" else cast(str | bytes, self._render(format))

    def _render(self, format: str) -> object:
        return import_module(f"{self._renderers}.{format}").render(self._content)
