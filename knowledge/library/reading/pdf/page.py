"""What PDFium finds on a page: lines of text, each in its cell, in the page's own order."""

from collections.abc import Iterator
from ctypes import c_float, c_int
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from knowledge.library.reading.base import tidy
from knowledge.library.reading.pdf.geometry import Box, Ruling

# A gap of this share of the type's height is a space, whether or not the file has one there.
SPACE = 0.14
# A page with more strokes than this is a drawing, and the rest are not searched for tables.
MAX_STROKES = 20_000
# PDFium's stand-in for a hyphen at the end of a line.
BREAKING_HYPHEN = 2


@dataclass
class Line:
    text: str
    box: Box
    size: float
    ends_in_space: bool
    cell: Box | None


def lines_of(page: pdfium.PdfPage) -> list[Line]:
    ruling = Ruling(_edges(page))
    runs: list[list[tuple[str, Box]]] = []
    spaced: set[int] = set()
    previous = None
    for character, box, space in _glyphs(page):
        if previous is None or _breaks(previous, box, ruling):
            if space == "typed":
                spaced.add(len(runs) - 1)
            runs.append([])
        elif space or box.left - previous.right > SPACE * (box.top - box.bottom):
            character = f" {character}"
        runs[-1].append((character, box))
        previous = box
    lines = (_line(run, number in spaced, ruling) for number, run in enumerate(runs))
    return [line for line in lines if line.text]


def has_pictures(page: pdfium.PdfPage) -> bool:
    """Letters turned into outlines count: they too can be seen and not read."""
    kinds = [item.type for item in page.get_objects()]
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(raw.FPDF_PAGEOBJ_PATH) > 50


def _glyphs(page: pdfium.PdfPage) -> Iterator[tuple[str, Box, str]]:
    """Each visible character, its box, and whether a space was "typed" or "guessed" before it."""
    text, rect, space = page.get_textpage(), raw.FS_RECTF(), ""
    handle, high = text.raw, 0
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            high = code
            continue
        if 0xDC00 <= code < 0xE000 and high:
            code = 0x10000 + ((high - 0xD800) << 10) + code - 0xDC00
        character = "-" if code == BREAKING_HYPHEN else chr(code) if 8 < code < 0x110000 else "\ufffd"
        if character.isspace():
            if character not in "\r\n":
                space = space or ("guessed" if raw.FPDFText_IsGenerated(handle, index) else "typed")
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, rect)
        yield character, Box(rect.left, rect.bottom, rect.right, rect.top), space
        space = ""
    text.close()


def _breaks(previous: Box, box: Box, ruling: Ruling) -> bool:
    shared = min(previous.top, box.top) - max(previous.bottom, box.bottom)
    height = min(previous.top - previous.bottom, box.top - box.bottom)
    if shared < 0.4 * height or box.right < previous.left - height:
        return True
    return box.left - previous.right > 1 and ruling.divides(
        (previous.left + previous.right) / 2, (box.left + box.right) / 2, (box.bottom + box.top) / 2
    )


def _line(run: list[tuple[str, Box]], ends_in_space: bool, ruling: Ruling) -> Line:
    boxes = [box for _, box in run]
    usual = sorted(boxes, key=lambda box: box.top - box.bottom)[len(boxes) // 2]
    box = Box(boxes[0].left, usual.bottom, boxes[-1].right, usual.top)
    cell = ruling.cell_at((box.left + box.right) / 2, (box.bottom + box.top) / 2)
    text = tidy("".join(character for character, _ in run))
    return Line(text, box, usual.top - usual.bottom, ends_in_space, cell)


def _edges(page: pdfium.PdfPage) -> Iterator[Box]:
    """The straight strokes of every path that can be seen."""
    x, y, strokes = c_float(), c_float(), 0
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        count = raw.FPDFPath_CountSegments(path.raw)
        if (strokes := strokes + count) > MAX_STROKES:
            return
        matrix, form = path.get_matrix(), path.container
        while form is not None:
            matrix, form = matrix.multiply(form.get_matrix()), form.container
        edges, last = [], (0.0, 0.0)
        for index in range(count):
            segment = raw.FPDFPath_GetPathSegment(path.raw, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            point = matrix.on_point(x.value, y.value)
            if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
                (left, right), (bottom, top) = map(sorted, zip(last, point, strict=True))
                edges.append(Box(left, bottom, right, top))
            last = point
        if edges and not _is_shading(path, edges):
            yield from edges


def _is_shading(path: pdfium.PdfObject, edges: list[Box]) -> bool:
    """Word shades a cell line by line, and a highlighter's box is no cell either."""
    fill, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path.raw, fill, stroked)
    width = max(edge.right - edge.left for edge in edges)
    height = max(edge.top - edge.bottom for edge in edges)
    return not stroked.value and len(edges) <= 5 and min(width, height) > 3
