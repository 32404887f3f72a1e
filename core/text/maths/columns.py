"""A sum such as `345 + 278`, set out as it is worked on paper."""

import re
from xml.etree.ElementTree import Element

from core.text.maths.elements import as_html, node, token

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_SUM = re.compile(rf"{_NUMBER}(?:(?:[+−]{_NUMBER})+|[×÷]{_NUMBER})")


def in_columns(expression: str) -> str:
    """As HTML, or nothing if it is not a sum that is worked in columns."""
    plain = re.sub("[ ,]", "", expression).replace("-", "−")
    if not _SUM.fullmatch(plain):
        return ""
    numbers, signs = re.findall(_NUMBER, plain), re.findall("[+−×÷]", plain)
    attributes = {"class": "columns", "aria-label": expression}
    if signs == ["÷"]:
        dividend = node("mrow", token("mo", ")", stretchy="false"), token("mn", numbers[0]))
        dividend.set("class", "dividend")
        return as_html(token("mn", numbers[1]), dividend, **attributes)
    # A product is lined up on the right, and anything else on the point.
    cells = _lined_up([(each, "", "") if signs == ["×"] else each.partition(".") for each in numbers])
    rows = (
        node("mtr", node("mtd", token("mo", sign)), cell)
        for sign, cell in zip(["", *signs], cells, strict=True)
    )
    return as_html(node("mtable", *rows), **attributes)


def _lined_up(numbers: list[tuple[str, str, str]]) -> list[Element]:
    """Unseen digits make all as wide as each other, since browsers disagree on how to align a cell."""
    longest = max((point + places for _whole, point, places in numbers), key=len)
    digits = max(len(whole.replace(".", "")) for whole, _point, _places in numbers)
    cells = []
    for whole, point, places in numbers:
        before = "0" * (digits - len(whole.replace(".", "")))
        if "." not in whole and any("." in each[0] for each in numbers):
            before += "."
        after = longest[len(point + places) :]
        cells.append(node("mtd", *_unseen(before), token("mn", whole + point + places), *_unseen(after)))
    return cells


def _unseen(digits: str) -> list[Element]:
    return [node("mphantom", token("mn", digits))] if digits else []
