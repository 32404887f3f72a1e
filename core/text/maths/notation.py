"""Finds the maths in plain text: `3/4`, `2 1/3`, `□/5`, `(2×3)/7`, `10^3`, `cm²`, `√49` and `$…$`."""

import re
from html import escape
from xml.etree.ElementTree import Element

from core.text.maths.elements import INVISIBLE_PLUS, as_html, node, token
from core.text.maths.latex import from_latex

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(f"{_RAISED}⁻", "0123456789−")
_BLANKS = "□○△☆★■●▲㉠㉡㉢"
# Between two numbers, ○ stands for a sign, as in `1/2 ○ 1/3`.
_WHOLE = rf"(?:[0-9]{{1,24}}|(?!(?<=[0-9{_BLANKS})] )○)[{_BLANKS}])"
_SIGNS = {"-": "−", "*": "×"}

_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,24})(?:\.[0-9]{1,24})?"
_BRACKETS = rf"\((?:[0-9{_BLANKS} .+\-−×÷*]|[a-z](?![a-z])){{1,60}}\)"
_ATOM = rf"(?:{_NUMBER}|[{_BLANKS}]|{_BRACKETS})"
_EXPONENT = rf"(?:\^(?:[-−]?{_ATOM}|[a-z](?![a-z]))|⁻?[{_RAISED}]{{1,6}})"
_POWER = rf"(?:{_ATOM}|[kcm]?m|[A-Za-z]){_EXPONENT}"
_ROOT = rf"√(?:{_ATOM}|[a-z](?![a-z]))"
_TERM = rf"(?:{_ROOT}|{_ATOM}{_EXPONENT}?)"
# A slash on either side makes it a date or a path, and … means that its last digits were cut off.
_FRACTION = (
    rf"(?<![A-Za-z0-9_/$#])(?<![0-9]\.)(?:(?P<whole>{_WHOLE})(?:[ \xa0]|(?=[{_BLANKS}]/)))?"
    rf"(?P<top>{_TERM})/(?P<bottom>{_TERM})(?![0-9/_…]|\.[0-9A-Za-z]{{1,4}}\b(?<![0-9])|\.[0-9])"
)
_NOT_MATHS = "|".join(
    [
        r"(?:https?://|www\.)[!-~]+",
        r"[0-9]{1,4}(?:/[0-9]{1,4}){2,}",  # 2026/3/4
        r"(?<![0-9.,])(?:0[0-9]/[0-9]+|[0-9]{1,4}/0[0-9])",  # 03/04
        r"[0-9]{1,2}/[0-9]{1,2} ?\([월화수목금토일]\)",
        r"(?<![A-Za-z])[A-Z][A-Za-z]{0,20}[-_]?[0-9][A-Za-z0-9_/-]*",  # M5-1/2
        r"\\\$",
    ]
)
# A price's $ has a digit after it. So a closing $ has none, and hugs its maths unless that is plainly LaTeX.
_LATEX = (
    r"(?<![0-9A-Za-z$])(?P<fence>\$\$?)"
    r"(?P<latex>(?=[^$\n]*\\[A-Za-z])[^$\n]+(?<!\\)|(?!\s)[^$\n]+(?<![\s\\]))(?P=fence)(?![0-9])"
)
_MATHS = re.compile(
    rf"{_LATEX}|{_NOT_MATHS}|{_FRACTION}|(?P<term>{_ROOT}|(?:(?<![A-Za-z0-9_])|(?<=[0-9])(?![0-9])){_POWER})"
)
# Beside a fraction's bar, a hyphen is too short to be seen as a minus sign.
_MINUS = re.compile(rf"(?<=[0-9{_BLANKS})°] )-(?= [0-9{_BLANKS}(])")
_POWER_PARTS = re.compile(rf"(.+?)({_EXPONENT})")
_TOKENS = re.compile(rf"({_NUMBER})|([A-Za-z]+|[{_BLANKS}])|(\S)")


def typeset(text: str) -> str:
    """The text as HTML."""
    plain = _MINUS.sub("−", text)
    parts, done = [], 0
    for match in _MATHS.finditer(text):
        if elements := _elements_of(match):
            parts += [escape(plain[done : match.start()]), as_html(*elements)]
            done = match.end()
    return "".join([*parts, escape(plain[done:])])


def shorten(text: str, length: int) -> str:
    """Cut short after any maths that is under way, since a part of it would say something else."""
    cut = next((each.end() for each in _MATHS.finditer(text) if each.start() < length < each.end()), length)
    return text if len(text) <= cut + 1 else f"{text[:cut]} …"


def _elements_of(match: re.Match[str]) -> list[Element]:
    if match["latex"]:
        return from_latex(match["latex"])
    if match["term"]:
        return [_term(match["term"])]
    if not match["top"]:
        return []
    whole = [_term(match["whole"]), token("mo", INVISIBLE_PLUS)] if match["whole"] else []
    return [*whole, node("mfrac", _term(match["top"]), _term(match["bottom"]))]


def _term(text: str) -> Element:
    """Brackets that only group a numerator, a root or an exponent are not printed."""
    if text.startswith("√"):
        return node("msqrt", _term(text[1:]))
    if power := _POWER_PARTS.fullmatch(text):
        base = token("mtext", power[1]) if power[1].endswith("m") else _row(power[1])
        return node("msup", base, _term(power[2].removeprefix("^").translate(_LOWERED)))
    return _row(text[1:-1] if text.startswith("(") else text)


def _row(text: str) -> Element:
    tokens = [
        token("mo", _SIGNS.get(sign, sign)) if sign else token("mi" if name else "mn", name or number)
        for number, name, sign in _TOKENS.findall(text)
    ]
    return tokens[0] if len(tokens) == 1 else node("mrow", *tokens)
