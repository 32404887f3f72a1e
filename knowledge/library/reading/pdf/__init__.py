"""PDF, through PDFium, which no two threads may use at once."""

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from knowledge.library.reading.base import MAX_PAGES, Problem, Reading, Unusable
from knowledge.library.reading.legibility import is_garbled
from knowledge.library.reading.pdf.layout import Layout
from knowledge.library.reading.pdf.page import is_pictured, lines_of

# A page with pictures and fewer letters than this is a scan, which may still have a stamp or a page number.
FEWEST_LETTERS = 25
LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)


def read(data: bytes) -> Reading:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise Unusable(Problem.PROTECTED if error.err_code in LOCKED else Problem.DAMAGED) from error
    with document:
        if len(document) > MAX_PAGES:
            raise Unusable(Problem.TOO_LARGE)
        pages, problems = [], {}
        for number, page in enumerate(document, 1):
            lines = lines_of(page)
            text = "".join(line.text for line in lines)
            if is_garbled(text):
                problems[number], lines = Problem.GARBLED, []
            elif _letters(text) < FEWEST_LETTERS and is_pictured(page):
                problems[number] = Problem.SCAN
            pages.append(lines)
            page.close()
    legible = "".join(line.text for at, lines in enumerate(pages, 1) if at not in problems for line in lines)
    if problems and _letters(legible) < FEWEST_LETTERS:
        raise Unusable(Problem.GARBLED if Problem.GARBLED in problems.values() else Problem.SCAN)
    layout = Layout(pages)
    blocks = [block for number, lines in enumerate(pages, 1) for block in layout.blocks(lines, number)]
    return Reading(blocks, len(pages), sorted(problems))


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))
