"""Hancom's HWPX, and the older binary HWP, which python-hwpx converts to the same XML."""

import re
from collections.abc import Iterator

from hwpx.errors import Hwp5Error
from hwpx.hwp5.package import convert
from lxml import etree
from lxml.etree import _Element as Element

from knowledge.library.reading import tables
from knowledge.library.reading.base import Block, Problem, Reading, Unusable
from knowledge.library.reading.outline import paragraph
from knowledge.library.reading.packages import COMPOUND_FILE, open_zip

HWP_3 = b"HWP Document File V"
PROBLEMS = {
    "hwp5-password": Problem.PROTECTED,
    "hwp5-distribution": Problem.PROTECTED,
    "hwp5-drm": Problem.PROTECTED,
    "hwp5-limit-exceeded": Problem.TOO_LARGE,
    "hwp5-version-unsupported": Problem.UNSUPPORTED,
}
# Running heads and private notes are not part of what a class reads.
SKIPPED = {"header", "footer", "hiddenComment", "fieldBegin", "secPr"}
SPACES = {"tab", "lineBreak", "nbSpace", "fwSpace"}
_SECTION = re.compile(r"Contents/section(\d+)\.xml")


def read(data: bytes) -> Reading:
    parts = _parts(data)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    body = _Body(etree.fromstring(parts["Contents/header.xml"], parser))
    sections = sorted((int(match[1]), name) for name in parts if (match := _SECTION.fullmatch(name)))
    return Reading([b for _, name in sections for b in body.blocks(etree.fromstring(parts[name], parser))])


def _parts(data: bytes) -> dict[str, bytes]:
    """The content decides, as people rename one format to the other."""
    if data.startswith(HWP_3):
        raise Unusable(Problem.UNSUPPORTED)
    if data.startswith(COMPOUND_FILE):
        try:
            return convert(data).files
        except Hwp5Error as error:
            raise Unusable(PROBLEMS.get(error.code, Problem.DAMAGED)) from error
    with open_zip(data) as package:
        parts = {name: package.read(name) for name in package.namelist() if name.endswith(".xml")}
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise Unusable(Problem.PROTECTED)
    return parts


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


class _Body:
    def __init__(self, header: Element) -> None:
        self._levels = {
            heading.getparent().get("id"): int(heading.get("level", 0)) + 1
            for heading in header.iterfind(".//{*}paraPr/{*}heading[@type='OUTLINE']")
        }
        self._deleting = False

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in parent.iterchildren("{*}p"):
            words: list[str] = []
            attached = list(self._walk(element, words))
            yield from paragraph("".join(words), self._levels.get(element.get("paraPrIDRef"), 0))
            yield from attached

    def _walk(self, parent: Element, words: list[str]) -> Iterator[Block]:
        """Append a paragraph's text to `words`, and yield its tables, text boxes and notes."""
        for element in parent:
            name = _name(element)
            if name == "t":
                words.extend(self._words(element))
            elif name == "equation":
                words.append(f" {element.findtext('{*}script', '')} ")
            elif name == "tbl":
                yield from self._table(element)
            elif name == "subList":
                yield from self.blocks(element)
            elif name == "switch":  # Alternatives for newer and older programs: read only one.
                yield from self._walk(element[-1], words)
            elif name not in SKIPPED:
                yield from self._walk(element, words)

    def _words(self, text: Element) -> Iterator[str]:
        yield "" if self._deleting else text.text or ""
        for mark in text:
            name = _name(mark)
            self._deleting = name == "deleteBegin" or (self._deleting and name != "deleteEnd")
            yield "" if self._deleting else (" " if name in SPACES else "") + (mark.tail or "")

    def _table(self, table: Element) -> Iterator[Block]:
        for caption in table.iterfind("{*}caption/{*}subList"):
            yield from self.blocks(caption)
        yield from tables.rows_of([self._cell(cell) for cell in table.iterfind("{*}tr/{*}tc")])

    def _cell(self, cell: Element) -> tables.Cell:
        address, span = cell.find("{*}cellAddr"), cell.find("{*}cellSpan")
        return tables.Cell(
            row=int(address.get("rowAddr")),
            column=int(address.get("colAddr")),
            content=list(self.blocks(cell.find("{*}subList"))),
            rows=int(span.get("rowSpan")),
            columns=int(span.get("colSpan")),
            is_header=cell.get("header") in ("1", "true"),
        )
