"""Choosing the installed fonts that a PDF file needs for a text."""

from contextlib import suppress
from itertools import product
from typing import Any

from matplotlib.font_manager import FontProperties, fontManager, get_font

_USUAL = "DejaVu Sans"  # It comes with Matplotlib.
# These have a box for every character, or put their signs at the codes of other characters.
_MISLEADING = ("Last Resort", "LastResort", ".", "cm", "STIXNonUnicode", "STIXSize")


def find_fonts(text: str) -> tuple[dict[str, Any], set[str]]:
    """Matplotlib's settings for drawing `text`, and the characters that no font has."""
    shapeless = {sign for sign in text if not sign.isprintable()}  # Such as a space of no width.
    lacking, families = set(text) - shapeless, [_USUAL]
    lacking -= _covered(_USUAL, lacking, truetype=True)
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
    return style, lacking | shapeless


def _covered(family: str, signs: set[str], truetype: bool) -> set[str]:
    with suppress(OSError, RuntimeError, ValueError):  # It is damaged, or was removed.
        wanted = FontProperties(family=[family], style="normal", weight="normal")
        font = get_font(fontManager.findfont(wanted, fallback_to_default=False))
        profile = font.get_sfnt_table("maxp")  # Its version is 0.5 where the outlines are CFF.
        if font.scalable and profile and (profile["version"] == (1, 0)) == truetype:
            return {sign for sign in signs if font.get_char_index(ord(sign))}
    return set()
