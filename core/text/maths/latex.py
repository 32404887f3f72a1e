"""LaTeX, converted by latex2mathml and then rebuilt from the few elements that school maths needs."""

import re
from html import unescape
from xml.etree.ElementTree import Element

from core.text.maths.elements import INVISIBLE_PLUS, node, token

MAX_LENGTH = 500

_TOKENS = {"mi", "mn", "mo", "mtext"}
_LAYOUTS = {
    "mfrac", "msqrt", "mroot", "msup", "msub", "msubsup", "mover", "munder", "munderover", "mphantom",
    "mtable", "mtr", "mtd",
}  # fmt: skip
# No links, colours, sizes or styles.
_ATTRIBUTES = {("mathvariant", "normal"), ("stretchy", "false"), ("accent", "true"), ("linethickness", "0")}
_DEFINITION = re.compile(r"\\(?:(?:re)?new|provide|Declare|[gex]?def|let)")  # Macros can expand without end.
_KOREAN = re.compile(r"(\\(?:text[a-z]*|mbox)\{[^{}]*\})|[가-힣]+(?: +[가-힣]+)*")
_DEGREES = re.compile(r"\^(?:\\circ|\{\\circ\})")
_OVERLINE = "―"


def from_latex(source: str) -> list[Element]:
    """Nothing for LaTeX that cannot be read, which is then shown as it was typed."""
    from latex2mathml.converter import convert_to_element  # It reads a table of symbols on import.

    if len(source) > MAX_LENGTH or _DEFINITION.search(source):
        return []
    source = _KOREAN.sub(lambda words: words[1] or rf"\text{{{words[0]}}}", _DEGREES.sub("°", source))
    try:
        return [_rebuilt(child) for child in convert_to_element(source)]
    except Exception:  # The library's errors have no common base.
        return []


def _rebuilt(element: Element) -> Element:
    attributes = dict(_ATTRIBUTES.intersection(element.items()))
    if element.tag in _TOKENS and not len(element):
        text = unescape(element.text or "").replace("◻", "□")
        if re.match(r"\\[A-Za-z]", text):
            raise ValueError(f"Unknown command: {text}")
        return token(element.tag, text, **attributes)
    if element.tag == "mspace":
        return node("mspace", width="0.2em")
    children = [_rebuilt(child) for child in element]
    if element.tag not in _LAYOUTS:
        return node("mrow", *_joining_mixed_numbers(children))
    if element.tag == "mover" and children[-1].text == _OVERLINE:
        attributes["class"] = "overline"
    return node(element.tag, *children, **attributes)


def _joining_mixed_numbers(row: list[Element]) -> list[Element]:
    joined: list[Element] = []
    for element in row:
        before = next((each for each in reversed(joined) if each.tag != "mspace"), None)
        is_of_numbers = element.tag == "mfrac" and re.fullmatch("[0-9□]+", "".join(element.itertext()))
        if is_of_numbers and before is not None and before.tag == "mn":
            joined.append(token("mo", INVISIBLE_PLUS))
        joined.append(element)
    return joined
