"""What PDFium finds on a page: lines of text, each in its cell, in the page's own order."""

from collections import Counter
from collections.abc import Iterator
from ctypes import c_float, c_int
from dataclasses import dataclass
from itertools import pairwise
from math import pi
from statistics import median_low, mode
from typing import Literal, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from knowledge.library.reading.base import CELL_BREAK, tidy
from knowledge.library.reading.pdf.geometry import Box, Ruling

# Gaps that count as a space even if the file has none, as fractions of the type's height. SPACE is for any
# gap. Hangul is often set tight, so beside it a gap need only exceed the line's usual one by HANGUL_SPACE.
SPACE, HANGUL_SPACE = 0.16, 0.1
COLUMN_GAP = 2
# The share of a page that pictures must cover to be more than a logo.
PICTURE_SHARE = 0.2
# A page with more strokes than this is a drawing, and the rest are not searched for tables.
MAX_STROKES = 20_000
# PDFium's stand-in for a hyphen at the end of a line.
BREAKING_HYPHEN = 2


class Glyph(NamedTuple):
    character: str
    box: Box
    # The space before it, if any: one in the file, or one that PDFium made up.
    space: Literal["", "typed", "guessed"]


@dataclass
class Line:
    text: str
    box: Box
    size: float
    ends_in_space: bool
    cell: Box | None


def lines_of(page: pdfium.PdfPage) -> list[Line]:
    text = page.get_textpage()
    quarters = _quarter_turns(text)
    ruling = Ruling(edge.turned(quarters) for edge in _edges(page))
    lines: list[Line] = []
    run: list[Glyph] = []
    for glyph in _glyphs(text, quarters):
        if run and _breaks(run[-1].box, glyph.box, ruling):
            lines.append(_line(run, ruling, ends_in_space=glyph.space == "typed"))
            run = []
        run.append(glyph)
    if run:
        lines.append(_line(run, ruling, ends_in_space=False))
    return [line for line in lines if line.text]


def is_pictured(page: pdfium.PdfPage) -> bool:
    """Whether the page shows content that cannot be extracted: images, or letters drawn as outlines."""
    images = [Box(*image.get_bounds()) for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1)]
    covered = sum((box.right - box.left) * box.height for box in images)
    kinds = Counter(item.type for item in page.get_objects())
    return (
        covered > PICTURE_SHARE * page.get_width() * page.get_height()
        or kinds[raw.FPDF_PAGEOBJ_IMAGE] > len(images)
        or kinds[raw.FPDF_PAGEOBJ_PATH] > 50
    )


def _quarter_turns(text: pdfium.PdfTextPage) -> int:
    """How far most letters lie turned clockwise, as a landscape page's often do."""
    angles = (raw.FPDFText_GetCharAngle(text.raw, index) for index in range(0, text.count_chars(), 7))
    return mode([round(angle / (pi / 2)) % 4 for angle in angles] or [0])


def _glyphs(text: pdfium.PdfTextPage, quarters: int) -> Iterator[Glyph]:
    handle, rect, high = text.raw, raw.FS_RECTF(), 0
    space: Literal["", "typed", "guessed"] = ""
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            high = code
            continue
        if 0xDC00 <= code < 0xE000 and high:
            code = 0x10000 + ((high - 0xD800) << 10) + code - 0xDC00
        character = "-" if code == BREAKING_HYPHEN else chr(code) if 8 < code < 0x110000 else "\ufffd"
        if not character.isspace():
            raw.FPDFText_GetLooseCharBox(handle, index, rect)
            yield Glyph(character, Box(rect.left, rect.bottom, rect.right, rect.top).turned(quarters), space)
            space = ""
        elif character not in "\r\n" and not space:
            space = "guessed" if raw.FPDFText_IsGenerated(handle, index) else "typed"


def _breaks(previous: Box, box: Box, ruling: Ruling) -> bool:
    shared = min(previous.top, box.top) - max(previous.bottom, box.bottom)
    height = min(previous.height, box.height)
    if shared < 0.4 * height or box.right < previous.left - height:
        return True
    return box.left - previous.right > 1 and ruling.divides(
        (previous.left + previous.right) / 2, (box.left + box.right) / 2, (box.bottom + box.top) / 2
    )


def _line(run: list[Glyph], ruling: Ruling, *, ends_in_space: bool) -> Line:
    usual = sorted((glyph.box for glyph in run), key=lambda box: box.height)[len(run) // 2]
    box = Box(run[0].box.left, usual.bottom, run[-1].box.right, usual.top)
    cell = ruling.cell_at((box.left + box.right) / 2, (box.bottom + box.top) / 2)
    # Outside ruled tables, only wide gaps show that a line is a row.
    gaps = enumerate((after.box.left - before.box.right for before, after in pairwise(run)), 1)
    cuts = [] if cell else [index for index, gap in gaps if gap > COLUMN_GAP * usual.height]
    columns = (_spelled(run[start:end], usual.height) for start, end in pairwise([0, *cuts, len(run)]))
    return Line(CELL_BREAK.join(filter(None, columns)), box, usual.height, ends_in_space, cell)


def _spelled(run: list[Glyph], size: float) -> str:
    gaps = [after.box.left - before.box.right for before, after in pairwise(run)]
    usual = median_low(gaps) if len(gaps) > 4 else min([0, *gaps])
    text = run[0].character
    for glyph, gap in zip(run[1:], gaps, strict=True):
        korean = "가" <= text[-1] <= "힣" or "가" <= glyph.character <= "힣"
        apart = gap - usual > HANGUL_SPACE * size if korean else gap - max(usual, 0) > SPACE * size
        text += f" {glyph.character}" if glyph.space or apart else glyph.character
    return tidy(text)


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
    """Whether the path is a filled box with no border, such as Word's cell shading or a highlight."""
    fill, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path.raw, fill, stroked)
    width = max(edge.right - edge.left for edge in edges)
    height = max(edge.height for edge in edges)
    return not stroked.value and len(edges) <= 5 and min(width, height) > 3
