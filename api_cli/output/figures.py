"""Matplotlib figures: inline SVG in the colours of the page's style sheet, or files for print.

`charts.py` says what is drawn on them.
"""

import io
import re
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import product
from typing import Any, Concatenate, ParamSpec

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager, get_font

P = ParamSpec("P")

# Matplotlib draws in placeholder colours, and each is then replaced by a CSS variable.
SERIES = ("series-1", "series-2", "series-3", "series-4", "series-rest")
COLOURS = {name: f"#0101{n:02x}" for n, name in enumerate(("ink", "muted", "line", *SERIES))}

# A file for print has no style sheet.
PRINT_COLOURS = dict(
    zip(
        COLOURS,
        ("#000000", "#222222", "#c8c8c8", "#1f4ea8", "#0f8a7e", "#c97400", "#8b3fb8", "#555555"),
        strict=True,
    )
)

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "puzzleq",  # The same batch then gives the same page.
    "text.parse_math": False,
    "font.size": 9,
    "figure.figsize": (4.3, 2.6),
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "ytick.left": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
}
_PAINTS = {
    "axes.edgecolor": "line",
    "axes.labelcolor": "ink",
    "grid.color": "line",
    "legend.labelcolor": "ink",
    "xtick.color": "line",
    "xtick.labelcolor": "muted",
    "ytick.labelcolor": "muted",
}
_styling = threading.Lock()  # Matplotlib's settings are global, so one thread draws at a time.
_NO_METADATA = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "CreationDate")),
}
_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOURS.items()}
_PLACEHOLDER = re.compile("|".join(_VARIABLES))
_UNWANTED = re.compile(
    r"""
    <style.*?</style>              # It would apply to the whole page.
    | (?<=<g)\ id="[^"]*"          # Every chart has the same names.
    | font-family:\ [^;"]*;?       # The page's own font is inherited.
    | \s+(?=<)
    """,
    re.VERBOSE | re.DOTALL,
)
_USUAL_FONT = "DejaVu Sans"  # It comes with Matplotlib.
# These fonts have a box for every character, or put their symbols at other characters' codes.
_MISLEADING = ("Last Resort", "LastResort", ".", "cm", "STIXNonUnicode", "STIXSize")


def chart(draw: Callable[Concatenate[Axes, P], None]) -> Callable[P, Markup]:
    """Turn a function that draws on axes into one that returns the markup of the chart."""

    @wraps(draw)
    def render(*args: P.args, **kwargs: P.kwargs) -> Markup:
        document, axes = drawn(lambda axes: draw(axes, *args, **kwargs), "svg", COLOURS, "none")
        return _inline(document.decode(), f"{axes.get_ylabel()} against {axes.get_xlabel()}")

    return render


def drawn(
    draw: Callable[[Axes], None],
    format: str,
    colours: dict[str, str],
    paper: str,
    fonts: dict[str, Any] | None = None,
) -> tuple[bytes, Axes]:
    """The `svg` or `pdf` file of what `draw` draws, and its axes. `paper` is the background."""
    paints = {setting: colours[name] for setting, name in _PAINTS.items()}
    style = _STYLE | paints | (fonts or {})
    with _styling, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        if format == "svg":  # Its text is only measured here, and is drawn in the viewer's fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure = Figure(layout="constrained", facecolor=paper)
        axes = figure.add_subplot()
        draw(axes)
        document = io.BytesIO()
        figure.savefig(document, format=format, metadata=_NO_METADATA[format])
    return document.getvalue(), axes


def _inline(document: str, description: str) -> Markup:
    """The `svg` element alone, scaled to the width that the page gives it."""
    opening = re.search(r'<svg [^>]*viewBox="([^"]*)"[^>]*>', document)
    assert opening is not None
    body = _UNWANTED.sub("", document[opening.end() :])
    body = _PLACEHOLDER.sub(lambda match: _VARIABLES[match[0]], body)
    start = Markup('<svg viewBox="{}" role="img" aria-label="{}">').format(opening[1], description)
    return start + Markup(body)


def find_fonts(text: str) -> tuple[dict[str, Any], set[str]]:
    """Matplotlib's settings for drawing `text`, and the characters that no font has."""
    invisible = {sign for sign in text if not sign.isprintable()}  # Such as a zero-width space.
    lacking, families = set(text) - invisible, [_USUAL_FONT]
    lacking -= _covered(_USUAL_FONT, lacking, truetype=True)
    style: dict[str, Any] = {"font.family": families}
    installed = {
        font.name
        for font in fontManager.ttflist
        if (font.style, font.weight) == ("normal", 400) and not font.name.startswith(_MISLEADING)
    }
    by_likeness = sorted(installed, key=lambda name: ("Sans" not in name, name))
    for truetype, family in product((True, False), by_likeness):
        if lacking and (found := _covered(family, lacking, truetype)):
            families.append(family)
            lacking -= found
            if not truetype:  # As Type 42, Matplotlib would embed it under the wrong type.
                style["pdf.fonttype"] = 3
    return style, lacking | invisible


def _covered(family: str, signs: set[str], truetype: bool) -> set[str]:
    with suppress(OSError, RuntimeError, ValueError):  # It is damaged, or was removed.
        wanted = FontProperties(family=[family], style="normal", weight="normal")
        font = get_font(fontManager.findfont(wanted, fallback_to_default=False))
        profile = font.get_sfnt_table("maxp")  # Its version is 0.5 where the outlines are CFF.
        if font.scalable and profile and (profile["version"] == (1, 0)) == truetype:
            return {sign for sign in signs if font.get_char_index(ord(sign))}
    return set()
