"""Any text as ASCII that LaTeX typesets with no package, in any of its engines."""

import re
import unicodedata


def _commands(signs: str, names: str, form: str) -> dict[str, str]:
    return {sign: form % name for sign, name in zip(signs, names.split(), strict=True)}


_SIGNS = (
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[*"}  # The `\\` before a row would read these as its own.
    | _commands(
        "\\^~<>|–—…ßæÆœŒøØłŁ",
        "textbackslash textasciicircum textasciitilde textless textgreater textbar textendash "
        "textemdash dots ss ae AE oe OE o O l L",
        r"\%s{}",
    )
    | _commands(
        "αβγδεϵζηθικλμνξπρσςτυφϕχψωΓΔΘΛΞΠΣΦΨΩ≤≥≠≈±×÷·→←∞",
        "alpha beta gamma delta varepsilon epsilon zeta eta theta iota kappa lambda mu nu xi pi "
        "rho sigma varsigma tau upsilon varphi phi chi psi omega Gamma Delta Theta Lambda Xi Pi "
        "Sigma Phi Psi Omega leq geq neq approx pm times div cdot rightarrow leftarrow infty",
        r"$\%s$",
    )
)
# By the combining mark: grave, acute, circumflex, tilde, macron, breve, dot, and so on.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
# Between two signs that TeX would join into one, as it does the dashes of `--`.
_JOINT = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')")
_LOST_SPACE = re.compile(r"(?<= ) |^ | $")


def escaped(text: str) -> str:
    """A character that LaTeX's fonts lack becomes its code point, so that names stay distinct."""
    return _LOST_SPACE.sub("~", _JOINT.sub(r"\\kern0pt", "".join(map(_spelled, text))))


def _spelled(sign: str) -> str:
    if sign in _SIGNS or " " <= sign <= "~":
        return _SIGNS.get(sign, sign)
    letter, *marks = list(unicodedata.normalize("NFD", sign))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return rf"$\langle$U+{ord(sign):04X}$\rangle$"
