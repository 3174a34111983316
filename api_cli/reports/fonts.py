"""Choosing the installed fonts that a PDF file needs for a text."""

from contextlib import suppress

from matplotlib.font_manager import FontProperties, fontManager, get_font

_USUAL = "DejaVu Sans"  # It comes with Matplotlib.
# These have a box for every character, or put their signs at the codes of other characters.
_MISLEADING = ("Last Resort", "LastResort", ".", "cm", "STIXNonUnicode", "STIXSize")


def find_fonts(text: str) -> tuple[list[str], set[str]]:
    """The families to draw `text` in, in order, and the characters that none of them has."""
    # Matplotlib leaves out what has no shape, such as a space of no width.
    shapeless = {sign for sign in text if not sign.isprintable()}
    families, lacking = [], set(text) - shapeless
    installed = {
        font.name
        for font in fontManager.ttflist
        if (font.style, font.weight) == ("normal", 400) and not font.name.startswith(_MISLEADING)
    }
    for family in (_USUAL, *sorted(installed, key=lambda name: ("Sans" not in name, name))):
        if found := _covered(family, lacking) if lacking else None:
            families.append(family)
            lacking -= found
    return list(dict.fromkeys([_USUAL, *families])), lacking | shapeless


def _covered(family: str, signs: set[str]) -> set[str]:
    with suppress(OSError, RuntimeError, ValueError):  # It is damaged, or was removed.
        wanted = FontProperties(family=[family], style="normal", weight="normal")
        font = get_font(fontManager.findfont(wanted, fallback_to_default=False))
        if font.scalable:
            return {sign for sign in signs if font.get_char_index(ord(sign))}
    return set()
