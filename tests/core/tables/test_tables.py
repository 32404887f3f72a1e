import io
import unicodedata
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from core.tables import (
    CellError,
    Column,
    TableError,
    TimestampParser,
    clean,
    limits,
    parse_correct,
    read_file,
    read_table,
    write_csv,
)

COLUMNS = [
    Column("student", ["학생", "student id"], max_length=10),
    Column("skill", ["개념"]),
    Column("note", required=False),
]
PLAIN = "student,skill\n007,분수의 덧셈\n8,소수\n"
ROWS = [("007", "분수의 덧셈"), ("8", "소수")]
SEOUL = ZoneInfo("Asia/Seoul")


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


def read(data, **options):
    table = read_table(data.encode() if isinstance(data, str) else data, COLUMNS, **options)
    return [(row["student"], row["skill"]) for row in table]


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_separators_and_line_ends_give_the_same_rows(encoding, separator, newline):
    assert read(PLAIN.replace(",", separator).replace("\n", newline).encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + PLAIN.replace(",", ";"),
        "3학년 2반, 1학기\n\n" + PLAIN + ",\n  \n",
        unicodedata.normalize("NFD", PLAIN.replace("student,skill", "학생,개념")),
        PLAIN.replace("student,skill", " Student_ID , SKILL (name)"),
        '\ufeff"student", "skill" \n"007", "분수의\u00a0덧셈" \n"8", "소수\u200b"',
        'skill,extra,student,\n분수의 덧셈,x,="007",\nskill,extra,student,\n소수,,8',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_rows(text):
    assert read(text) == ROWS


def test_hangul_on_only_the_last_line_of_a_long_cp949_file_is_read():
    text = "student,skill\n" + "s1,fractions\n" * 3000 + "s2,분수\n"
    assert read(text.encode("cp949"))[-1] == ("s2", "분수")


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_text_full_of_symbols_is_not_mistaken_for_another_encoding(encoding):
    rows = [("1", r"$\frac{1}{2}$≤(△+□)÷○"), ("2", "$(몇)×(몇)$→※★")]
    assert read(("student,skill\n" + "\n".join(map(",".join, rows))).encode(encoding)) == rows


@pytest.mark.parametrize(("name", "encoding"), [("Noë Bämö-Naçmérö", "utf-8"), ("Géométrie", "cp1252")])
def test_accents_are_not_mistaken_for_hangul(name, encoding):
    assert read(f"student,skill\n1,{name}\n".encode(encoding)) == [("1", name)]


def test_rows_know_their_line_across_titles_gaps_and_line_breaks_in_cells():
    table = read_table(b'Title\n\nstudent,skill\na,"two\nlines"\n\nb,c\n', COLUMNS)
    assert [row.line for row in table] == [4, 7]
    assert list(table.values("student")) == ["a", "b"]
    assert not table.has("note")


def test_a_workbook_is_read_from_the_sheet_that_has_the_table():
    rows = [[], [None, "학생", "개념"], [None, "007", "분수의 덧셈"], [None, 8, "소수"]]
    data = workbook(notes=[["Read me"]], blank=[], answers=rows)
    assert read(data) == ROWS
    assert [row.line for row in read_table(data, COLUMNS)] == [3, 4]


def test_a_cell_merged_downwards_counts_for_each_of_its_rows():
    rows = [[], [None, "student", "skill"], [None, "a", "x"], [None, "b", None]]
    assert read(workbook(merge="C3:C4", answers=rows)) == [("a", "x"), ("b", "x")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        ("student,topic\na,b\n", "lacks skill"),
        ("student,skill,Skill\na,b,c\n", "Two columns"),
        ("student,skill\na,one, two\n", "Line 2: The row has more cells"),
        ('student,skill\na,"open\nb,c\n', "Line 2: A quotation mark"),
        ("student,skill\nabcdefghijk,x\n", "longer than 10"),
        ("student,skill\n" + "a,b\n" * 4, "more than 3 rows"),
        (b"PK\x03\x04broken", "damaged"),
        (workbook(one=[["student", "skill"]], two=[["student", "skill"]]), r"Several sheets .*one, two"),
    ],
    ids=lambda value: value if isinstance(value, str) else "workbook",
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(TableError, match=f"^quiz.csv: .*{cause}"):
        read(data, name="quiz.csv", max_rows=3)


def test_files_past_the_limits_are_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 3)
    with pytest.raises(TableError, match="workbook is too large"):
        read(workbook(answers=[["student", "skill"], ["a", "b"]]))
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    (tmp_path / "big.csv").write_text(PLAIN, encoding="utf-8")
    with pytest.raises(TableError, match="larger than"):
        read(read_file(tmp_path / "big.csv"))


def test_rejected_rows_are_raised_together():
    table = read_table(PLAIN.encode(), COLUMNS)
    with pytest.raises(TableError, match=r"Line 2: No\. \(1 more problem found\)") as refusal:
        [table.reject(row.line, "No.") for row in table]
    assert [error.line for error in refusal.value.errors] == [2, 3]


def test_right_and_wrong_are_read_in_every_usual_spelling():
    assert all(map(parse_correct, ["1", "1.0", "1,0", "O", "ｏ", "○", "ㅇ", "정답", "TRUE", "100%"]))
    assert not any(map(parse_correct, ["0", "0.0", "x", "×", "오답", "False", "틀림"]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("0.7", "partial"), ("50%", "partial"), ("2", "neither"), ("nan", "neither"), ("", "empty")],
)
def test_other_scores_are_refused(text, cause):
    with pytest.raises(CellError, match=cause):
        parse_correct(text)


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-14 14:30",
        "2025-03-14T05:30:00Z",
        "2025/3/14 14:30:00",
        "2025. 3. 14. 오후 2:30:00",
        "2025-03-14 오후 2:30",
        "25년 3월 14일 (금) 오후 2시 30분",
        "3/14/2025 2:30 PM",
        "14.03.2025 14:30",
        "14 Mar 2025 14:30 KST",
        "Fri Mar 14 2025 14:30:00 GMT+0900",
        "20250314143000",
        "1741930200",
        "1741930200000",
        "45730.6041666667",
    ],
)
def test_ordinary_spellings_of_a_time_agree(text):
    assert TimestampParser([text], SEOUL)(text) == datetime(2025, 3, 14, 5, 30, tzinfo=UTC)


def test_the_column_settles_day_and_month():
    assert TimestampParser(["03/04/2025", "25/04/2025"], SEOUL)("03/04/2025").month == 4
    assert TimestampParser(["03/04/2025", "04/25/2025"], SEOUL)("03/04/2025").month == 3
    with pytest.raises(CellError, match="could be swapped"):
        TimestampParser(["03/04/2025", "05/04/2025"], SEOUL)("03/04/2025")


@pytest.mark.parametrize(
    "text",
    [
        "soon",
        "14:30",
        "March 14",
        "3/14",
        "2025-02-30",
        "2025-14-03",
        "17",
        "1.74193E+12",
        "1 May 2025 9:00 IST",
    ],
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(CellError):
        TimestampParser([text], SEOUL)(text)


def test_written_text_cannot_become_a_formula_and_numbers_stay_numbers():
    write_csv(out := io.StringIO(), ["a", "b"], [["=1+1", -2], ["x\r@y", "-3"]])
    assert out.getvalue() == "a,b\n'=1+1,-2\n\"x\n@y\",'-3\n"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text('ab가힣=+-@,;" \n', min_size=1).filter(lambda text: text == clean(text)))
def test_what_is_written_reads_back(text):
    write_csv(out := io.StringIO(), ["student", "skill"], [["s", text]], bom=True)
    assert read(out.getvalue())[0][1].split() == text.split()
