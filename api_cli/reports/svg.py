"""Matplotlib figures as inline SVG that takes its colours from the page's style sheet."""

import io
import re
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
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOURS.items()}


def chart(draw: Callable[Concatenate[Axes, P], None]) -> Callable[P, Markup]:
    """Turn a function that draws on axes into one that returns the markup of the chart."""

    @wraps(draw)
    def render(*args: P.args, **kwargs: P.kwargs) -> Markup:
        with matplotlib.style.context(["default", _STYLE]):
            figure = Figure(layout="constrained")
            axes = figure.add_subplot()
            draw(axes, *args, **kwargs)
            document = io.StringIO()
            figure.savefig(document, format="svg", metadata=_NO_METADATA)
        description = f"{axes.get_ylabel()} against {axes.get_xlabel()}"
        return _inline(document.getvalue(), description)

    return render


def _inline(document: str, description: str) -> Markup:
    """Keep the drawing alone, without the group names and styles that would clash in a page."""
    opening = re.search(r'<svg [^>]*viewBox="([^"]*)"[^>]*>', document)
    assert opening is not None
    body = re.sub(
        r'(?s)<style.*?</style>|(?<=<g) id="[^"]*"|\s+(?=<)', "", document[opening.end() :]
    )
    body = re.sub(r"font(-family)?: [^;\"]*;?", "", body)
    body = re.sub(r"(?<=: )#0101[0-9a-f]{2}", lambda match: _VARIABLES[match[0]], body)
    start = Markup('<svg viewBox="{}" role="img" aria-label="{}">').format(opening[1], description)
    return start + Markup(body)
