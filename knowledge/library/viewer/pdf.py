"""A PDF's page as a picture, and where a quote stands on it."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from knowledge.library.viewer import marks

# Pixels along a picture's longer side, whatever size the paper claims to be.
LONGER_SIDE = 1800
PADDING = 3

_pdfium_in_use = threading.Lock()  # PDFium is not thread-safe, even across documents.


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Overlay:
    """The picture's size, and the boxes to draw on it, in its pixels."""

    width: int
    height: int
    boxes: list[Box]


def picture(data: bytes, number: int) -> bytes:
    """The page as a PNG."""
    with _page(data, number) as page, closing(page.render(scale=_scale(page))) as bitmap:
        image = bitmap.to_pil().convert("RGB")
    file = io.BytesIO()
    # A palette makes a page of text a third of the size, which a classroom's wifi feels.
    image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()


def overlay(data: bytes, number: int, quote: str) -> Overlay:
    with _page(data, number) as page, closing(page.get_textpage()) as text:
        width, height = (max(1, round(side * _scale(page))) for side in page.get_size())
        codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
        characters = "".join(chr(min(code, sys.maxunicode)) for code in codes)
        # The converter allows for a turned or cropped page.
        to_pixels = pdfium.PdfPosConv(page, (0, 0, width, height, 0)).to_bitmap
        boxes: list[Box] = []
        for start, end in marks.find(characters, quote):
            for index in range(start, end):
                if not characters[index].isspace():
                    left, bottom, right, top = text.get_charbox(index, loose=True)
                    _add(boxes, _between(to_pixels(left, top), to_pixels(right, bottom)))
    return Overlay(width, height, boxes)


@contextmanager
def _page(data: bytes, number: int) -> Iterator[pdfium.PdfPage]:
    """Everything is closed under the lock, or the garbage collector would do it from any thread."""
    with _pdfium_in_use, pdfium.PdfDocument(data) as document, closing(document[number - 1]) as page:
        yield page


def _scale(page: pdfium.PdfPage) -> float:
    return LONGER_SIDE / max(page.get_size())


def _between(corner: tuple[int, int], opposite: tuple[int, int]) -> Box:
    (left, right), (top, bottom) = map(sorted, zip(corner, opposite, strict=True))
    return Box(left - PADDING, top, right - left + 2 * PADDING, bottom - top)


def _add(boxes: list[Box], box: Box) -> None:
    """A character that carries on a line lengthens that line's box."""
    last = boxes[-1] if boxes else None
    if last and last.x <= box.x < last.x + last.width + 2 * last.height:
        top, bottom = min(last.y, box.y), max(last.y + last.height, box.y + box.height)
        if bottom - top < 1.5 * max(last.height, box.height):
            boxes[-1] = Box(last.x, top, max(last.width, box.x + box.width - last.x), bottom - top)
            return
    boxes.append(box)
