"""Matplotlib figures as inline SVG that takes its colours from the page's style sheet."""

import io
import re
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

P = ParamSpec("P")

# Matplotlib draws in stand-in colours, and each then becomes the CSS variable of its name.
SERIES = ("series-1", "series-2", "series-3", "series-4", "series-rest")
COLOURS = {name: f"#0101{n:02x}" for n, name in enumerate(("ink", "muted", "line", *SERIES))}

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "puzzleq",  # The same batch then gives the same page.
    "text.parse_math": False,
    "font.size": 9,
    "figure.figsize": (4.3, 2.6),
    "figure.facecolor": "none",
    "axes.facecolor": "none",
    "axes.edgecolor": COLOURS["line"],
    "axes.labelcolor": COLOURS["ink"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": COLOURS["line"],
    "xtick.color": COLOURS["line"],
    "xtick.labelcolor": COLOURS["muted"],
    "ytick.labelcolor": COLOURS["muted"],
    "ytick.left": False,
}
_styling = threading.Lock()  # Two threads could each put back the other one's settings.
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOURS.items()}
_STAND_IN = re.compile("|".join(_VARIABLES))
_UNWANTED = re.compile(
    r"""
    <style.*?</style>              # It would apply to the whole page.
    | (?<=<g)\ id="[^"]*"          # Every chart has the same names.
    | font-family:\ [^;"]*;?       # The page's own font is inherited.
    | \s+(?=<)
    """,
    re.VERBOSE | re.DOTALL,
)


def chart(draw: Callable[Concatenate[Axes, P], None]) -> Callable[P, Markup]:
    """Turn a function that draws on axes into one that returns the markup of the chart."""

    @wraps(draw)
    def render(*args: P.args, **kwargs: P.kwargs) -> Markup:
        with _styling, matplotlib.style.context(["default", _STYLE]):
            figure = Figure(layout="constrained")
            axes = figure.add_subplot()
            draw(axes, *args, **kwargs)
            document = io.StringIO()
            figure.savefig(document, format="svg", metadata=_NO_METADATA)
        description = f"{axes.get_ylabel()} against {axes.get_xlabel()}"
        return _inline(document.getvalue(), description)

    return render


def _inline(document: str, description: str) -> Markup:
    """The drawing alone, scaled to the width that the page gives it."""
    opening = re.search(r'<svg [^>]*viewBox="([^"]*)"[^>]*>', document)
    assert opening is not None
    body = _UNWANTED.sub("", document[opening.end() :])
    body = _STAND_IN.sub(lambda match: _VARIABLES[match[0]], body)
    start = Markup('<svg viewBox="{}" role="img" aria-label="{}">').format(opening[1], description)
    return start + Markup(body)
