import pytest

from knowledge.library.chunking import split
from knowledge.library.reading import Problem, Unusable, read
from tests.knowledge.library.ingestion.files import PICTURE, PROSE, cell, locked_pdf, pdf, words


def lines(*pages, **options):
    return [block.text for block in read("a.pdf", pdf(*pages, **options)).blocks]


def row(y, *texts):
    return "".join(cell(50 + 150 * column, y, 150, 20, text) for column, text in enumerate(texts))


def test_text_keeps_its_page():
    reading = read("a.PDF", pdf(words(50, 700, "첫째 쪽입니다."), "", words(50, 700, "셋째 쪽입니다.")))
    assert [(block.page, block.text) for block in reading.blocks] == [
        (1, "첫째 쪽입니다."),
        (3, "셋째 쪽입니다."),
    ]
    assert (reading.page_count, reading.pages_without_text) == (3, [])


def test_spaces_that_are_only_gaps_come_back():
    tight = words(50, 700, "준비물은", -0.8) + words(88.4, 700, "도시락입니다", -0.8)
    assert lines(tight) == ["준비물은 도시락입니다"]


def test_a_cell_that_wraps_inside_a_word_stays_in_its_row():
    table = cell(50, 600, 60, 40, "준비물") + cell(
        110, 600, 116, 40, "물과 간식 그리고 도", "시락을 가져옵니다"
    )
    assert lines(table) == ["준비물\t물과 간식 그리고 도시락을 가져옵니다"]


def test_a_merged_cell_heads_every_row_beside_it():
    table = (
        cell(50, 600, 100, 40, "오전")
        + cell(150, 620, 200, 20, "1교시 국어")
        + cell(150, 600, 200, 20, "2교시 수학")
    )
    second = read("a.pdf", pdf(table)).blocks[1]
    assert second.text == "\t2교시 수학"
    assert "오전" in second.context


def test_a_row_drawn_late_gets_its_heading_again():
    table = cell(50, 600, 100, 60, "금리") + cell(150, 600, 300, 60, "아래와 같음") + row(560, "기간", "1년")
    late = cell(160, 605, 100, 20, "어린이") + cell(260, 605, 100, 20, "3%")
    assert lines(table + late)[-2:] == ["금리", "\t어린이\t3%"]


def test_a_table_repeats_its_header_on_the_next_page():
    pages = row(100, "요일", "반찬", "열량") + row(80, "월", "김치", "610"), row(700, "화", "잡채", "720")
    second = split(read("a.pdf", pdf(*pages)).blocks)[1]
    assert (second.page, second.text, second.repeated_lines) == (2, "요일\t반찬\t열량\n화\t잡채\t720", 1)


def test_rows_without_ruling_lines_are_not_run_together():
    rows = [("요일", "반찬", "열량"), ("월", "김치", "610"), ("화", "잡채", "720")]
    page = "".join(
        words(50 + 200 * x, 700 - 14 * y, text)
        for y, texts in enumerate(rows)
        for x, text in enumerate(texts)
    )
    blocks = read("a.pdf", pdf(page)).blocks
    assert [tuple(block.text.split("\t")) for block in blocks] == rows
    assert blocks[2].context == (blocks[0].text,)


@pytest.mark.parametrize(("turn", "rotate"), [("0 1 -1 0 842 0", 90), ("0 -1 1 0 0 842", 270)])
def test_a_page_on_its_side_reads_the_same(turn, rotate):
    page = words(50, 700, PROSE) + row(600, "일시", "5월 3일")
    assert lines(f"{turn} cm {page}", rotate=rotate) == lines(page) == [PROSE, "일시\t5월 3일"]


def test_a_partly_scanned_file_names_the_pages_without_text():
    assert read("a.pdf", pdf(words(50, 700, PROSE), PICTURE, PICTURE)).pages_without_text == [2, 3]


def test_a_few_private_bullets_are_not_garbling():
    assert lines(words(50, 700, f"\uf06e {PROSE}")) == [f"\uf06e {PROSE}"]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (pdf(PICTURE), Problem.SCAN),
        (pdf(PICTURE + " " + words(50, 20, "Scanned with a phone")), Problem.SCAN),
        (pdf(words(50, 700, "※ ※ ☞ ※ \uf06e ☞")), Problem.GARBLED),
        (pdf(words(50, 700, "".join(map(chr, range(0xE100, 0xE130))))), Problem.GARBLED),
        (pdf(words(50, 700, PROSE.encode("cp949").decode("latin-1"))), Problem.GARBLED),
        (pdf(words(50, 700, "※ ※ ☞ ※ ☞ ※"), words(50, 700, "※ 2")), Problem.GARBLED),
        (locked_pdf(), Problem.PROTECTED),
        (pdf(""), Problem.EMPTY),
        (pdf(*[""] * 1001), Problem.TOO_LARGE),
        (b"%PDF-1.4 and no more", Problem.DAMAGED),
    ],
    ids=lambda value: value if isinstance(value, Problem) else "",
)
def test_a_useless_file_gets_its_cause(data, problem):
    with pytest.raises(Unusable) as refusal:
        read("a.pdf", data)
    assert refusal.value.problem == problem
