import io
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from classroom.models import Learner
from core.tables import TableError
from knowledge.curricula.actions.graph_import import import_graph
from tracing.attempts import preview as import_preview
from tracing.attempts.actions.imports import import_attempts
from tracing.attempts.files import read_attempts
from tracing.models import Attempt, ImportBatch

SAMPLES = Path(__file__).parent / "layouts"
LOG = "user_id,item_id,timestamp,correct,skill_id\n"

# Each learner's history, oldest first, and the number of rows with no skill.
HISTORIES = {
    "assistments.csv": ([["Mean X", "Range X", "Mean O", "Mean O"], ["Range O", "31 O"]], 1),
    "datashop.tsv": ([["Isolate X", "Isolate O", "Subtract O"], ["[Rule: add; {a, b}] X"]], 1),
    "interactions.csv": ([["41 X", "42 O", "41 O"], ["41 O", "41 O"]], 0),
    "plain.csv": ([["분수의 덧셈 O", "분수의 덧셈 X"], ["Area, perimeter O"], ["약분 X"]], 1),
    "sheet.csv": ([["약분 O", "약분 X", "통분 O"], ["약분 X", "통분 O"]], 0),
    "three-line.csv": ([["4 X", "4 O", "5 O"], ["5 X"], ["5 O", "5 O"]], 0),
}


def read(data):
    return read_attempts(data.encode() if isinstance(data, str) else data, name="", zone=ZoneInfo("UTC"))


def answers(data):
    return [f"{row.student} {row.skill} {'XO'[row.correct]}" for row in read(data).rows]


@pytest.mark.parametrize("name", HISTORIES)
def test_each_layout_imports_in_order_and_a_resaved_copy_adds_nothing(db, name):
    histories, skipped = HISTORIES[name]
    data, warnings = (SAMPLES / name).read_bytes(), []
    preview = import_preview.preview_attempts(data)
    assert not ImportBatch.objects.exists()

    batch = import_attempts(data, classroom_name="5-1", warn=warnings.append)
    assert (batch.imported, batch.skipped, warnings) == (preview.answers, skipped, preview.warnings)
    assert histories == [
        [f"{attempt.concept.code} {'XO'[attempt.correct]}" for attempt in learner.attempts.as_histories()]
        for learner in Learner.objects.order_by("code")
    ]
    resaved = f"Export\r\n\r\n{data.decode()}".encode("utf-16")
    assert (
        import_attempts(resaved, classroom_name="5-1").duplicates == Attempt.objects.count() == batch.imported
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No.,Name,1,2,Total\n7,Emma Smith,1,0,1\nAverage,,1,0,1", ["7 Q1 O", "7 Q2 X"]),
        (",약분,통분\n학생,1번,2번\nS1,○,×", ["S1 약분 O", "S1 통분 X"]),
        ("Q2,Q1,student\nb,a,concept\nO,X,S1\n1,0,total", ["S1 b O", "S1 a X"]),
        ("student,date,a,b\nS1,2025-03-14,1,\nS1,2025-03-15,-,0", ["S1 a O", "S1 b X"]),
        (LOG + "5.0,1,0,1.0,41.0\n5.0,2,0,0.0,41.0", ["5 41 O", "5 41 X"]),
        (LOG + '5,1,"1,200,000",1,a\n5,1,"1,200",1,b\n5,1,95,1,c', ["5 c O", "5 b O", "5 a O"]),
        (LOG + "5,1,95,1,c\n5,1,1.200,1,b\n5,1,0.5,1,a", ["5 a O", "5 b O", "5 c O"]),
    ],
)
def test_other_ways_to_write_a_layout(text, expected):
    assert answers(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,Q1,Q2\nS1,1,0.5", "Line 2: Q2: .*partial score"),
        ("student,Q1,Q2\nS1,O,X\nS2,△,O", "Line 3: Q1: .*neither"),
        ("student,Q1,Q2\nS1,1,0\nS1,1,1", "Line 3: .*already has a row"),
        ("student,Q1,Q2\nconcept,a,\nS1,1,0", "Line 2: “Q2” has no concept"),
        ("student,Q1,Q2\n정답,O,X\nS1,O,X", "Line 2: .*answer key"),
        ("student,Q1,,Q3\nS1,1,0,1", "Column 3 has marks but no heading"),
        ("이름,1번,2번\n하늘,O,X", "personal names"),
        ("번호,학생,1번,2번\n1,김민준,O,X", "personal names"),
        ("학생,1번,2번\n민준,O,X\n서연,O,X\n지호,X,X", "personal names"),
        ("번호,김민준,이서연\n1,O,X", "headings are personal names"),
        ("student,correct,attempt\nS1,1,1", "lacks skill"),
        ("2\n4,5\n1,0.7", "Line 3: .*partial score"),
        ("2\n4,5\n1", "Line 3: .*1 results for 2 skills"),
        ("2\n4,5\n1,0\n3\n4,5,6", "Line 4: .*three lines"),
        ("two\n4,5\n1,0\n1\n4\n1", "Line 2: .*three lines"),
        ("order_id,user_id,correct,skill_id\n1,5,0.7,4", "Line 2: .*partial score"),
        ("order_id,user_id,correct,skill_id\n3.3E+07,5,1,4", "Line 2: .*rounded"),
        (LOG + '5,1,"1,200",1,a\n5,1,95,1,a', "Line 2: .*thousands or a decimal"),
    ],
)
def test_what_cannot_be_known_is_refused_with_its_cause(text, cause):
    with pytest.raises(TableError, match=cause):
        read(text)


def test_a_concept_merged_over_several_questions_belongs_to_each():
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["학생", 1, 2, 3], [None, "약분", None, "통분"], ["S1", "O", "X", 1]):
        workbook.active.append(row)
    workbook.active.merge_cells("B2:C2")
    workbook.active.merge_cells("A1:A2")
    workbook.save(saved)
    assert answers(saved.getvalue()) == ["S1 약분 O", "S1 약분 X", "S1 통분 O"]


def test_two_three_line_files_share_no_learner():
    assert read("1\n4\n1").students != read("1\n4\n0").students


def test_long_datashop_skills_that_begin_alike_stay_apart():
    steps = "".join(f"s1\t1\t{'rule ' * 60}{ending}\n" for ending in "ab")
    skills = read("Anon Student Id\tCorrect First Attempt\tKC(Default)\n" + steps).skills
    assert [len(skill) for skill in skills] == [255, 255]


def test_a_preview_of_a_long_file_says_where_it_stopped(monkeypatch):
    monkeypatch.setattr(import_preview, "PREVIEW_CHECKED_ROWS", 3)
    header, good, bad = b"student,skill,correct\n", b"S1,add,1\n" * 3, b"S1,add,0.7\n"
    assert import_preview.preview_attempts(header + good).is_whole_file
    preview = import_preview.preview_attempts(header + good + bad)
    assert (preview.answers, preview.is_whole_file) == (3, False)
    assert "first 3 answers" in preview.warnings[0]
    with pytest.raises(TableError, match=r"Line 2: .*partial score"):
        import_preview.preview_attempts(header + bad + good * 2)


def test_a_preview_refuses_a_skill_that_fits_two_concepts(db):
    import_graph(b"id,name\na,Shapes\nb,Shapes", b"prerequisite,concept\n")
    classroom = import_attempts(b"student,skill,correct\nS1,a,1", classroom_name="5-1").classroom
    with pytest.raises(TableError, match=r"Line 2: .*several concepts"):
        import_preview.preview_attempts(b"student,skill,correct\nS1,Shapes,1", classroom=classroom)


def test_a_skill_stored_under_its_id_keeps_it_so_that_its_answers_are_not_added_twice(db):
    import_attempts(b"student,skill,correct\n64525,1.0,1", classroom_name="5-1")
    with_names = b"order_id,user_id,correct,skill_id,skill_name\n7,64525,1,1.0,Mean"
    assert import_attempts(with_names, classroom_name="5-1").duplicates == 1
    import_attempts(with_names, classroom_name="5-2")
    assert Attempt.objects.get(classroom__name="5-2").concept.code == "Mean"
