import unicodedata
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.library.chunking import LONGEST, split
from knowledge.library.reading import READERS, Block, Problem, Unusable, packages, read
from tests.knowledge.library.ingestion.files import PROSE, hangul_file, word_file

TIMETABLE = [["때", "과목", "교실"], ["오전", "국어", "본관"], ["", "과학", "별관"]]


def lines(name, data):
    return [block.text for block in read(name, data).blocks]


def problem_of(name, data):
    with pytest.raises(Unusable) as refusal:
        read(name, data)
    return refusal.value.problem


def fill(table, rows):
    for y, row in enumerate(rows):
        for x, text in enumerate(row):
            table.cell(y, x).text = text
    return table


def zipped(**entries):
    saved = BytesIO()
    with ZipFile(saved, "w") as package:
        for name, text in entries.items():
            package.writestr(name, text)
    return saved.getvalue()


@pytest.mark.parametrize("name", ["a.hwpx", "a.hwp"])
def test_hangul_files_are_read_whole_with_merged_cells(name, tmp_path):
    def build(document):
        document.add_paragraph("1. 시간표")
        fill(document.add_table(3, 3), TIMETABLE).merge_cells(1, 0, 2, 0)
        document.add_paragraph(PROSE * 40 + " 끝입니다.")

    chunks = split(read(name, hangul_file(build, tmp_path / name)).blocks)
    assert "때: 오전 | 과목: 과학 | 교실: 별관" in chunks[0].text.splitlines()
    assert {(chunk.page, chunk.heading) for chunk in chunks} == {(None, "1. 시간표")}
    assert chunks[-1].text.endswith("끝입니다.")


def test_word_values_follow_both_rows_of_a_merged_header():
    def build(document):
        document.add_heading("급식비", 1)
        rows = [["학년", "금액", ""], ["", "봄", "가을"], ["5학년", "3,000원", "3,500원"]]
        table = fill(document.add_table(3, 3), rows)
        table.cell(0, 1).merge(table.cell(0, 2))
        table.cell(0, 0).merge(table.cell(1, 0))

    (chunk,) = split(read("a.docx", word_file(build)).blocks)
    assert chunk.heading == "급식비"
    assert chunk.text.endswith("학년: 5학년 | 금액 봄: 3,000원 | 금액 가을: 3,500원")


@pytest.mark.parametrize(
    "rows",
    [
        [["장소", "과학관"], ["준비물", "도시락"]],
        [["일시", "5월 3일", "장소", "과학관"], ["대상", "5학년", "비용", "없음"]],
    ],
)
def test_the_first_row_of_a_form_is_not_taken_for_headings(rows):
    data = word_file(lambda document: fill(document.add_table(2, len(rows[0])), rows))
    assert lines("a.docx", data) == [" | ".join(row) for row in rows]


def test_word_shows_insertions_and_fractions_but_not_deleted_or_hidden_text():
    paragraph = f"""<w:p {nsdecls("w", "m")}>
        <w:del><w:r><w:delText>빵</w:delText></w:r></w:del><w:ins><w:r><w:t>피자</w:t></w:r></w:ins>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>정답</w:t></w:r>
        <m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>
        <m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>
    </w:p>"""
    data = word_file(lambda document: document.element.body.insert(0, parse_xml(paragraph)))
    assert lines("a.docx", data) == ["피자 1/2"]


def test_words_list_items_get_a_mark():
    document, file = docx.Document(), BytesIO()
    document.add_paragraph("다음은 빌릴 수 없습니다.")
    document.add_paragraph("만화책", style="List Bullet")
    document.save(file)
    assert [block.text for block in read("a.docx", file.getvalue()).blocks] == [
        "다음은 빌릴 수 없습니다.",
        "• 만화책",
    ]


def test_markdown_loses_its_marks_and_keeps_its_outline():
    text = "---\ntitle: x\n---\n# 소풍\n## 비용\n"
    text += "**꼭** [확인](a.html) <보기>\n\n|항목|값|\n|-|-|\n|버스|5,000원|\n"
    text += "# 기타\n1. 끝"
    first, second = split(read("a.md", text.encode()).blocks)
    assert (first.heading, first.paragraph) == ("소풍 > 비용", 1)
    assert first.text.splitlines()[2:] == ["꼭 확인 <보기>", "항목 | 값", "항목: 버스 | 값: 5,000원"]
    assert (second.heading, second.paragraph, second.text) == ("기타", 6, "기타\n1. 끝")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(("form", "encoding"), [("NFD", "utf-8-sig"), ("NFC", "cp949"), ("NFC", "utf-16")])
def test_text_reads_the_same_however_it_was_saved(name, form, encoding):
    data = unicodedata.normalize(form, f"{PROSE}\r\n\r\n둘째 문단\r\n").encode(encoding)
    assert lines(name, data) == [PROSE, "둘째 문단"]


@pytest.mark.parametrize(
    ("name", "data", "problem"),
    [
        ("a.pptx", b"slides", Problem.UNSUPPORTED),
        ("a.hwp", b"HWP Document File V3.00", Problem.UNSUPPORTED),
        ("a.docx", packages.COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), Problem.PROTECTED),
        ("a.hwpx", zipped(**{"META-INF/manifest.xml": "<encryption-data/>"}), Problem.PROTECTED),
        ("a.docx", zipped(other="thing"), Problem.DAMAGED),
        ("a.txt", b"\x89PNG\0\0\0\rIHDR\0\0\x01", Problem.DAMAGED),
        ("a.txt", b" \n\n", Problem.EMPTY),
        ("a.pdf", b"", Problem.EMPTY),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_file_gets_its_cause(name, data, problem):
    assert problem_of(name, data) == problem


def test_a_file_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(packages, "MAX_UNPACKED_BYTES", 100)
    assert problem_of("a.hwpx", zipped(section="a" * 101)) == Problem.TOO_LARGE


@pytest.mark.parametrize("suffix", READERS)
def test_noise_is_damaged_in_every_format(suffix):
    assert problem_of(f"a{suffix}", bytes(range(256)) + b"\0\0\0") == Problem.DAMAGED


def test_a_long_table_repeats_its_header_and_keeps_the_numbering():
    rows = "\n".join(f"{number}번 학생\t우유 {number}개" for number in range(2, 200))
    chunks = split(read("a.txt", f"이름\t신청\n{rows}".encode()).blocks)
    assert len(chunks) > 2
    for chunk in chunks:
        header, first, *_ = chunk.text.splitlines()
        assert (header, first.split("번")[0]) == ("이름 | 신청", str(chunk.paragraph + 1))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["가", "말 ", "끝이다. "]), st.integers(1, 900), st.integers(0, 2)),
        max_size=12,
    )
)
def test_chunks_are_bounded_and_lose_nothing(shapes):
    blocks = [Block((word * times).strip(), level=level) for word, times, level in shapes]
    chunks = split(blocks)
    assert all(0 < len(chunk.text) <= LONGEST for chunk in chunks)
    assert "".join("".join(c.text for c in chunks).split()) == "".join(
        "".join(b.text for b in blocks).split()
    )
    for chunk in chunks:
        for number, line in enumerate(chunk.text.splitlines(), chunk.paragraph):
            assert line in blocks[number - 1].text
