import io
import random
import unicodedata
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command

from classroom.models import Classroom, Learner
from classroom.people.name_columns import are_personal_names
from core.errors import Refusal
from core.jobs import run_due
from knowledge.curricula.actions.curricula import get_or_create_curriculum
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.models import Concept, Curriculum
from tracing.attempts import bulk
from tracing.attempts.actions import batches
from tracing.mastery.selectors import masteries_of
from tracing.models import Attempt, ImportBatch, Mastery

QUIZ = ["S1,add,1", "S1,add,1", "S1,add,0", "S2,add,0"]
NO_EDGES = b"prerequisite,concept\n"


def history():
    return list(Attempt.objects.counted().as_histories().values_list("correct", flat=True))


def test_an_import_creates_what_is_missing_and_skips_rows_with_no_skill(load):
    assert load("007,add,O,Q1", "007,,1", "007,NA,1", "7,분수,오답") == (2, 0, 2)
    stored = Attempt.objects.order_by("sequence").values_list(
        "learner__code", "concept__code", "correct", "item_label"
    )
    assert list(stored) == [("007", "add", True, "Q1"), ("7", "분수", False, "")]
    assert Curriculum.objects.exclude(name="starter").get().name == "default"
    assert Classroom.objects.get().events.get(kind="ATTEMPTS_IMPORTED").data["imported"] == 2


def test_a_file_without_times_is_a_duplicate_only_as_a_whole(load):
    assert load(*QUIZ) == (4, 0, 0)
    assert load(*QUIZ) == (0, 4, 0)
    assert load(QUIZ[3], *QUIZ[:3]) == (0, 4, 0)
    assert load(*QUIZ[:3], "S2,add,1") == (4, 0, 0)
    assert load(*QUIZ[:3]) == (3, 0, 0)
    assert load(*QUIZ[::-1]) == (4, 0, 0)
    assert load(*QUIZ, into="5-2") == (4, 0, 0)


def test_a_file_that_has_grown_adds_only_the_rest(load):
    assert load(*QUIZ[:3]) == (3, 0, 0)
    assert load(*QUIZ) == (1, 3, 0)
    assert load(QUIZ[3], *QUIZ[:3], "S1,add,1") == (1, 4, 0)
    assert load(*QUIZ) == (0, 4, 0)
    # It shares the row that the second file added, but does not continue that file.
    assert load(QUIZ[3], "S1,add,0") == (2, 0, 0)


def test_earlier_files_pasted_together_add_only_the_rest(load):
    later = ["S1,add,0", "S2,add,1", "S2,add,1", "S3,add,1", "S3,add,0"]
    load(*later)
    load(*QUIZ)
    assert load(*QUIZ, *later, "S1,add,1") == (1, 9, 0)
    assert load(*QUIZ, *later, "S1,add,1") == (0, 10, 0)


def sitting(seed, items=True):
    """A class's quiz. Each pupil's ability is the same whatever the seed, so two days look alike."""
    rng = random.Random(seed)
    return [
        f"S{pupil},add,{int(rng.random() < 0.45 + pupil / 45)},{f'Q{number}' if items else ''}"
        for pupil in range(24)
        for number in range(10)
    ]


def flip(row):
    student, skill, correct, *rest = row.split(",")
    return ",".join([student, skill, str(1 - int(correct)), *rest])


@pytest.mark.parametrize("items", [True, False])
@pytest.mark.parametrize(
    "edit",
    [
        pytest.param(lambda rows: [*rows[:3], flip(rows[3]), *rows[4:]], id="corrected"),
        pytest.param(lambda rows: [*rows[:3], *rows[4:]], id="deleted"),
        pytest.param(lambda rows: rows[120:], id="half left out"),
    ],
)
def test_an_edited_copy_is_refused_until_the_first_is_undone(load, edit, items):
    rows = sitting(1, items)
    load(*rows, file_name="march.csv")
    edited = [*edit(rows), "NEW1,add,1"]
    with pytest.raises(Refusal, match=r"changed or left out .* undo “march\.csv #"):
        load(*edited)
    assert (Attempt.objects.count(), Learner.objects.count()) == (240, 24)
    call_command("undo_import", ImportBatch.objects.earliest("pk").pk, stdout=io.StringIO())
    assert load(*edited) == (len(edited), 0, 0)


def test_an_edit_among_the_rows_by_which_a_file_grew_is_noticed(load):
    rows, more = sitting(1), ["S1,halve,1", "S2,halve,1"]
    load(*rows)
    load(*rows, *more, file_name="longer.csv")
    with pytest.raises(Refusal, match=r"undo “longer\.csv #\d+” and"):
        load(*rows, flip(more[0]), more[1], "S3,halve,0")


def test_a_short_file_that_grew_with_a_correction_is_known_by_its_name(load):
    load(*QUIZ[:3], file_name="quiz.csv")
    edited = [flip(QUIZ[0]), *QUIZ[1:]]
    with pytest.raises(Refusal, match="changed or left out"):
        load(*edited, file_name="quiz.csv")
    assert load(*edited, file_name="tuesday.csv") == (4, 0, 0)


@pytest.mark.parametrize("items", [True, False])
def test_another_days_answers_to_the_same_quiz_are_new(load, items):
    for day in range(6):
        rows = sitting(day, items)[: 190 + 10 * day]
        assert load(*rows, file_name="quiz.csv") == (len(rows), 0, 0)


def test_a_class_that_gets_nearly_everything_right_twice_is_not_a_copy(load):
    rows = [f"S{pupil},add,1,Q1" for pupil in range(25)]
    load(*rows[:24], file_name="quiz.csv")
    assert load(flip(rows[0]), *rows[1:], file_name="quiz.csv") == (25, 0, 0)


def test_a_timed_answer_that_was_corrected_does_not_count_both_ways(load):
    rows = [f"{row},2025-03-14" for row in sitting(1)]
    load(*rows)
    with pytest.raises(Refusal, match=r"changed or left out \(1\)"):
        load(flip(rows[0]), *rows[1:])
    assert load(*rows, flip(rows[0])) == (1, 240, 0)


def test_a_three_line_file_that_has_grown_keeps_its_learners(load):
    load("4,5", "1,0", header="2")
    assert load("4,5,5", "1,0,1", "1", "4", "0", header="3") == (2, 2, 0)
    assert load("4,5,5", "1,0,1", "1", "4", "0", header="3") == (0, 4, 0)
    assert Learner.objects.count() == 2
    assert load("4,5", "0,0", header="2") == (2, 0, 0)
    assert Learner.objects.count() == 3


def test_a_file_with_some_times_can_grow_too(load):
    rows = ["S1,add,1,,2025-03-14", "S1,add,0"]
    load(*rows)
    assert load(*rows, "S1,add,1,,2025-03-21") == (1, 2, 0)


def test_the_mastery_file_lists_learners_in_the_classrooms_order(load, exported, classroom):
    load("10,add,1", "2,add,1", "1,add,1")
    assert [line.split(",")[0] for line in exported(classroom)] == ["1", "2", "10"]


def test_timed_rows_are_duplicates_by_content_and_occurrence(load):
    row = "S1,add,1,Q1,2025-03-14 09:30"
    assert load(row, row) == (2, 0, 0)
    assert load(row) == (0, 1, 0)
    assert load(row, row, "S1,add,1,Q1,2025-03-14T00:30:00Z", "S1,add,1,Q2,2025-03-14 09:30") == (2, 2, 0)


def test_untimed_rows_among_timed_ones_repeat_only_with_their_whole_file(load):
    assert load("S1,add,1,,2025-03-14", "S1,add,0") == (2, 0, 0)
    assert load("S1,add,1,,2025-03-14", "S1,add,0") == (0, 2, 0)
    assert load("S1,add,1,,2025-03-21", "S1,add,0") == (2, 0, 0)


def test_times_without_an_offset_are_in_the_classrooms_zone(load, classroom):
    Classroom.objects.update(time_zone="America/New_York")
    load("S1,add,1,,2025-01-14 09:30")
    assert Attempt.objects.get().answered_at == datetime(2025, 1, 14, 14, 30, tzinfo=UTC)


def test_answers_are_ordered_by_time_even_when_a_later_file_holds_earlier_ones(load, classroom):
    load("S1,add,0,,2025-03-03", "S1,add,1,,2025-03-02")
    load("S1,add,1,,2025-03-01")
    assert history() == [True, True, False]
    assert masteries_of(classroom.learners.get()).get().attempts == 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("S2,add,0.7", "Line 3: .*partial score"),
        ("S2,add,", "Line 3: .*empty"),
        (",add,1", "Line 3: .*code is empty"),
        ("S2,add,1,,soon", "Line 3: .*not a date"),
        ("S2,Shapes,1", "Line 3: .*several concepts"),
        ("김민준,add,1", "personal names"),
    ],
)
def test_a_refused_file_leaves_nothing_behind(load, row, cause):
    import_graph(b"id,name\na,Shapes\nb,Shapes", NO_EDGES)
    with pytest.raises(Refusal, match=cause):
        load("S1,add,1", row)
    assert [model.objects.count() for model in (Classroom, Learner, ImportBatch)] == [0, 0, 0]
    assert Concept.objects.filter(curriculum__name="default").count() == 2


@pytest.mark.parametrize(
    ("codes", "are_names"),
    [
        (["김민준", "이서연", "박솔"], True),
        (["1번 최지우", "2번 남궁민수"], True),
        (["정 하윤"], True),
        (["강아지", "고양이", "호랑이", "다람쥐"], False),
        (["학생1", "학생2"], False),
        (["하늘반-01", "하늘반-02"], False),
        (["S01"], False),
        (["김민준", "이서연", "박지호", "김솔", "이준", "응우옌"], True),
        (["이준", "허윤"], True),
        (["학생1", "학습자A", "파랑3", "박지호"], True),
        ([unicodedata.normalize("NFD", "김민준")], True),
        (["s001", "Emma Smith"], True),
        (["GARCÍA, JOSÉ"], True),
        (["Kim Min-jun"], True),
        (["학생1", "학습자A", "파랑3", "s001", "te0", "kim01", "alice", "70363"], False),
        (["노랑1", "조원2", "1조 하늘", "Student One", "Team A"], False),
    ],
)
def test_names_are_told_from_codes_and_nicknames(codes, are_names):
    assert are_personal_names(codes) == are_names


@pytest.mark.parametrize(
    ("codes", "warns"), [([1, 2, 3], True), (["01", "02"], True), ([1, 2, 7], False), (range(1, 200), False)]
)
def test_a_class_roll_imports_with_a_warning(db, tmp_path, codes, warns):
    file, errors = tmp_path / "quiz.csv", io.StringIO()
    file.write_text("student,skill,correct\n" + "".join(f"{code},add,1\n" for code in codes))
    call_command("import_attempts", file, classroom="5-1", stdout=io.StringIO(), stderr=errors)
    assert Attempt.objects.count() == len(codes)
    warnings = ImportBatch.objects.get().warnings()
    assert [warning in errors.getvalue() for warning in warnings] == [True] * warns


def test_a_classroom_with_answers_keeps_its_curriculum(load):
    load(*QUIZ, curriculum_name="maths")
    assert load("S1,add,1") == (1, 0, 0)
    with pytest.raises(Refusal, match="follows the curriculum “maths”"):
        load(*QUIZ, curriculum_name="science")
    assert get_or_create_curriculum("maths").concepts.get().attempts.count() == 5
    assert not Curriculum.objects.filter(name="science").exists()


def interrupt(*args, **kwargs):
    raise KeyboardInterrupt


def test_an_interrupted_import_removes_what_it_wrote(load, monkeypatch):
    monkeypatch.setattr(batches, "_complete", interrupt)
    with pytest.raises(KeyboardInterrupt):
        load(*QUIZ)
    assert not Attempt.objects.exists()
    assert ImportBatch.objects.get().status == "failed"


def test_a_killed_import_never_counts_and_is_cleaned_up_later(load, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(batches, "_complete", interrupt)
        killed.setattr("tracing.attempts.actions.imports.fail_batches", interrupt)
        with pytest.raises(KeyboardInterrupt):
            load(*QUIZ)
    assert (Attempt.objects.count(), history()) == (4, [])

    assert load(*QUIZ) == (4, 0, 0)
    assert sorted(Mastery.objects.values_list("attempts", flat=True)) == [1, 3]
    ImportBatch.objects.update(touched_at=datetime.now(UTC) - timedelta(hours=1))
    load(*QUIZ)
    assert Attempt.objects.count() == 4


def test_the_same_file_imported_twice_at_once_counts_once(load, monkeypatch):
    monkeypatch.setattr(bulk, "CHUNK_ROWS", 3)
    write_chunk = batches._write_chunk

    def overtaken(*args):
        monkeypatch.setattr(batches, "_write_chunk", write_chunk)
        write_chunk(*args)
        assert load(*QUIZ) == (4, 0, 0)

    monkeypatch.setattr(batches, "_write_chunk", overtaken)
    assert load(*QUIZ) == (0, 4, 0)
    assert Attempt.objects.count() == 4


def test_a_graph_that_joins_two_labels_joins_their_histories(load, classroom):
    rows = ["S1,c1,1", "S1,Adding,0", "S1,c1,1"]
    load(*rows)
    import_graph(b"id,name\nc1,Adding", NO_EDGES)
    run_due()
    assert [(m.concept.code, m.attempts) for m in masteries_of(classroom.learners.get())] == [("c1", 3)]
    assert load(*rows) == (0, 3, 0)
