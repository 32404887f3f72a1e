"""MathML is built as a tree, so that text can only ever become text."""

from xml.etree.ElementTree import Element, tostring

# Between the parts of a mixed number. It shows nothing, and tells a screen reader not to multiply them.
INVISIBLE_PLUS = "\u2064"


def node(tag: str, *children: Element, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(children)
    return element


def token(tag: str, text: str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.text = text
    if tag == "mi" and not (len(text) == 1 and text.isalpha()):
        element.set("mathvariant", "normal")  # Only a variable is italic.
    return element


def as_html(*children: Element, **attributes: str) -> str:
    """In display style, which keeps a fraction's digits as large as the text's."""
    math = node("math", *children, displaystyle="true", **attributes)
    return tostring(math, encoding="unicode", short_empty_elements=False)
