import io
from concurrent.futures import ThreadPoolExecutor

import pypdfium2 as pdfium
import pytest
from PIL import Image

from knowledge.library.models import Chunk, Document, Library
from knowledge.library.viewer import marks, pdf
from knowledge.library.viewer.sheets import Place, sheet_of
from tutorproject.demo.library import DOCUMENTS

TERMS = (DOCUMENTS / "새싹 어린이 적금 상품설명서.pdf").read_bytes()
TABLE = "기간 금리\n6개월 연 2.5%\n12개월 연 3.0%\n24개월 연 3.0%"


def marked(text, quote):
    return [text[start:end] for start, end in marks.find(text, quote)]


@pytest.mark.parametrize(
    ("text", "quote", "expected"),
    [
        ("만기 전에\r\n해지하면 안 됩니다.", "만기전에 해지하면", ["만기 전에\r\n해지하면"]),
        ("Rate: ３．５％ a year", "rate: 3.5%", ["Rate: ３．５％"]),
        (TABLE, "기간\t금리\n24개월\t연 3.0%", ["기간 금리", "24개월 연 3.0%"]),
        (
            "Bring a hat, some water and a packed lunch.",
            "a hat, some water and a pocket",
            ["a hat, some water and a packed"],
        ),
        (TABLE, "우산을 꼭 가져오세요", []),
        (TABLE, " ", []),
        ("", "a quote that is long enough", []),
    ],
)
def test_a_quote_is_found_however_it_is_spaced(text, quote, expected):
    assert marked(text, quote) == expected


def test_a_value_that_stands_twice_is_marked_in_the_quoted_row():
    assert marks.find(TABLE, "기간: 24개월 | 금리: 연 3.0%")[-1] == (TABLE.rindex("연"), len(TABLE))


PACKING = """Day one
Bring these:
• water
• a sun hat
Day two
On the second day, bring these:
• a towel and a swimming costume
• a sun hat
Thank you."""


@pytest.mark.parametrize(
    "quote",
    [
        "On the second day, bring these:\n• a towel and a swimming costume\n• a sun hat",
        "On the second day, bring these:\n- a towel and a swimming costume\n- a sun hat",
        "On the second day, bring these:\n• a sun hat",
    ],
)
def test_a_lists_items_are_marked_under_their_own_lead_in(quote):
    spans = marks.find(PACKING, quote)
    assert (spans[0][0], spans[-1][1]) == (PACKING.index("On the second"), PACKING.index("\nThank"))


@pytest.mark.parametrize("paragraph", [6, 7, 8])
def test_a_quote_of_several_lines_is_marked_whole_whichever_of_them_is_cited(db, paragraph):
    document = Document.objects.create(library=Library.objects.create(name="Handouts"), name="camp.md")
    document.chunks.create(position=0, paragraph=1, text=PACKING)
    sheet = sheet_of(document, Place("\n".join(PACKING.split("\n")[5:8]), paragraph=paragraph))
    assert [line.paragraph for line in sheet.lines if line.is_marked] == [6, 7, 8]


def turned(data, degrees):
    with pdfium.PdfDocument(data) as document:
        document[1].set_rotation(degrees)
        file = io.BytesIO()
        document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("degrees", [0, 90])
def test_the_highlight_lies_over_the_printed_words(degrees):
    data = turned(TERMS, degrees)
    overlay = pdf.overlay(data, 2, "지방소득세 1.4%가 붙습니다.")
    picture = Image.open(io.BytesIO(pdf.picture(data, 2))).convert("L")
    assert picture.size == pytest.approx((overlay.width, overlay.height), abs=1)
    assert overlay.boxes
    for box in overlay.boxes[:-1] or overlay.boxes:
        darkest, _lightest = picture.crop((box.x, box.y, box.x + box.width, box.y + box.height)).getextrema()
        assert darkest < 128


def test_a_class_may_open_one_page_at_once():
    with ThreadPoolExecutor(8) as pool:
        overlays = list(pool.map(lambda _: pdf.overlay(TERMS, 2, "자동이체로 넣은 경우"), range(16)))
    assert len(overlays[0].boxes) == 1
    assert overlays == overlays[:1] * 16


@pytest.fixture
def long_handout(db):
    """Thirty sections of three paragraphs, each ending in the same sentence."""
    document = Document.objects.create(library=Library.objects.create(name="Handouts"), name="handout.md")
    Chunk.objects.bulk_create(
        Chunk(
            document=document,
            position=at,
            heading=f"Handout > Day {at}",
            paragraph=3 * at + 1,
            text=f"Day {at}\n{'We walk. ' * 60}\nBring a hat.",
        )
        for at in range(30)
    )
    return document


def test_words_that_repeat_are_marked_in_the_cited_paragraph(long_handout):
    sheet = sheet_of(long_handout, Place("Bring a hat.", paragraph=45))
    assert (sheet.number, sheet.count) == (2, 3)
    assert [line.paragraph for line in sheet.lines if line.is_marked] == [45]
    assert [line.is_heading for line in sheet.lines[:3]] == [True, False, False]


def test_the_sheets_hold_every_paragraph_once_and_only_the_cited_one_is_marked(long_handout):
    sheets = [sheet_of(long_handout, Place("Bring a hat.", paragraph=45), number) for number in (1, 2, 3)]
    assert [line.paragraph for sheet in sheets for line in sheet.lines] == list(range(1, 91))
    assert [sheet.is_marked for sheet in sheets] == [False, True, False]
    assert sheet_of(long_handout, Place(), 4) is None
