"""Word's DOCX. python-docx opens it; its own `text` would miss insertions, text boxes and controls."""

import re
from collections.abc import Iterator
from io import BytesIO

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml.etree import _Element as Element

from knowledge.library.reading import tables
from knowledge.library.reading.base import Block, Problem, Reading, Unusable
from knowledge.library.reading.outline import paragraph, starts_item
from knowledge.library.reading.packages import COMPOUND_FILE, open_zip

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
SKIPPED = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), FALLBACK}
MARKS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
WRAPPERS = {qn("w:sdt"), qn("w:sdtContent"), qn("w:customXml")}
BODY_LEVEL = 9
SWITCHED_ON = ("", "1", "true")
_HEADING_STYLE = re.compile(r"(?:heading|제목) ?(\d)|title", re.IGNORECASE)


def read(data: bytes) -> Reading:
    if data.startswith(COMPOUND_FILE):  # What a password turns a DOCX into, or else an old DOC.
        encrypted = "EncryptedPackage".encode("utf-16-le") in data
        raise Unusable(Problem.PROTECTED if encrypted else Problem.UNSUPPORTED)
    open_zip(data).close()
    document = docx.Document(BytesIO(data))
    levels = {
        style.style_id: int(match[1] or 1)
        for style in document.styles
        if (match := _HEADING_STYLE.fullmatch(style.name or ""))
    }
    notes = {
        (note.tag, note.get(qn("w:id"))): note
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
        for note in parse_xml(link.target_part.blob)
    }
    return Reading(list(_Body(levels, notes).blocks(document.element.body)))


def _children(parent: Element, *names: str) -> Iterator[Element]:
    for element in parent:
        if element.tag in WRAPPERS:
            yield from _children(element, *names)
        elif element.tag in map(qn, names):
            yield element


def _setting(element: Element, *path: str) -> str | None:
    """None if the property is absent, and empty if it is there without a value."""
    found = element.find("/".join(map(qn, path)))
    return None if found is None else found.get(qn("w:val"), "")


def _is_listed(element: Element) -> bool:
    """Whether the paragraph is a list item. Word keeps markers out of the text; numId 0 means no list."""
    style = _setting(element, "w:pPr", "w:pStyle") or ""
    is_numbered = _setting(element, "w:pPr", "w:numPr", "w:numId") not in (None, "0")
    return is_numbered or style.startswith(("ListBullet", "ListNumber"))


class _Body:
    def __init__(self, levels: dict[str, int], notes: dict[tuple[str, str], Element]) -> None:
        self._levels, self._notes = levels, notes

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in _children(parent, "w:p", "w:tbl"):
            if element.tag == qn("w:tbl"):
                yield from tables.rows_of(self._cells(element))
                continue
            words: list[str] = []
            attached = list(self._walk(element, words))
            text, level = "".join(words), self._level(element)
            is_item = _is_listed(element) and text.strip() and not (level or starts_item(text))
            yield from paragraph(f"• {text}" if is_item else text, level)
            yield from attached

    def _level(self, element: Element) -> int:
        outline = int(_setting(element, "w:pPr", "w:outlineLvl") or BODY_LEVEL)
        style = _setting(element, "w:pPr", "w:pStyle") or ""
        return outline + 1 if outline < BODY_LEVEL else self._levels.get(style, 0)

    def _walk(self, parent: Element, words: list[str]) -> Iterator[Block]:
        """Append a paragraph's text to `words`, and yield its text boxes and notes."""
        for element in parent:
            if element.tag in (qn("w:t"), qn("m:t")):
                words.append(element.text or "")
            elif element.tag in MARKS:
                words.append(MARKS[element.tag])
            elif element.tag == qn("w:txbxContent"):
                yield from self.blocks(element)
            elif element.tag in (qn("w:footnoteReference"), qn("w:endnoteReference")):
                key = (element.tag.removesuffix("Reference"), element.get(qn("w:id")))
                yield from self.blocks(self._notes.pop(key, []))
            elif element.tag not in SKIPPED and _setting(element, "w:rPr", "w:vanish") not in SWITCHED_ON:
                if element.tag == qn("m:den"):  # Without the slash, 1/2 would read as 12.
                    words.append("/")
                elif element.tag == qn("m:sup"):
                    words.append("^")
                elif element.tag == qn("m:f"):
                    words.append(" ")
                yield from self._walk(element, words)

    def _cells(self, table: Element) -> list[tables.Cell]:
        cells: list[tables.Cell] = []
        above: dict[int, tables.Cell] = {}
        for number, row in enumerate(_children(table, "w:tr")):
            column = int(_setting(row, "w:trPr", "w:gridBefore") or 0)
            is_header = _setting(row, "w:trPr", "w:tblHeader") in SWITCHED_ON
            for element in _children(row, "w:tc"):
                span = int(_setting(element, "w:tcPr", "w:gridSpan") or 1)
                if _setting(element, "w:tcPr", "w:vMerge") in ("", "continue") and column in above:
                    above[column].rows += 1
                else:
                    above[column] = tables.Cell(
                        number, column, list(self.blocks(element)), 1, span, is_header
                    )
                    cells.append(above[column])
                column += span
        return cells
