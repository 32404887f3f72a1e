import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from core.errors import Refusal
from core.jobs import run_due
from knowledge.curricula.actions.curricula import assign_curriculum
from knowledge.curricula.actions.graph_edits import copy_curriculum
from knowledge.curricula.actions.graph_import import import_graph
from tracing.assignments.actions.paper import create_paper_test
from tracing.assignments.actions.paper_files import import_marks
from tracing.attempts.actions import batches
from tracing.mastery.selectors import masteries_in
from tracing.models import Mastery

NO_EDGES = b"prerequisite,concept\n"
ROWS = ["S1,a,1", "S1,m,0", "S1,Shapes,1", "S1,z,1"]


def switch(classroom):
    concepts = b"id,name\na,Adding\nx,Multiplying\ns,Shapes"
    return import_graph(concepts, NO_EDGES, curriculum_name="new", classrooms=[classroom])


@pytest.mark.parametrize("time", ["", ",,2025-03-14"])
def test_answers_follow_by_name_and_still_count_as_duplicates(load, classroom, time):
    import_graph(b"id,name\na,Adding\nm,Multiplying\nz,Zero", NO_EDGES)
    rows = [row + time for row in ROWS]
    load(*rows)
    load(*rows, into="5-2")
    assert switch(classroom).unmatched == ["Zero"]
    run_due()
    assert sorted(masteries_in(classroom).values_list("concept__code", flat=True)) == ["a", "s", "x", "z"]
    assert Mastery.objects.filter(version__curriculum__name="default").count() == 4
    assert load(*rows) == (0, 4, 0)


def test_an_import_under_way_ends_in_the_new_curriculum(load, classroom, monkeypatch):
    write_chunk = batches._write_chunk

    def overtaken(*args):
        monkeypatch.setattr(batches, "_write_chunk", write_chunk)
        switch(classroom)
        write_chunk(*args)

    monkeypatch.setattr(batches, "_write_chunk", overtaken)
    assert load(*ROWS) == (4, 0, 0)
    assert list(classroom.attempts.values_list("concept__curriculum__name", flat=True)) == ["new"] * 4


def upload(rows, name, *classrooms):
    graph = f"id,name\n{rows}".encode()
    return import_graph(graph, NO_EDGES, curriculum_name=name, classrooms=classrooms).curriculum


def answered(classroom):
    return list(classroom.attempts.order_by("sequence").values_list("concept__name", flat=True))


@pytest.fixture
def numbered(load, classroom):
    curriculum = upload("1,Adding\n2,Angles\n3,Ratio", "numbered", classroom)
    load("S1,1,1", "S1,2,0", "S1,3,1")
    return curriculum


def test_an_id_alone_never_takes_another_graphs_answers(numbered, classroom):
    upload("1,Angles\n2,Adding\n3,Clocks", "other", classroom)
    assert answered(classroom) == ["Adding", "Angles", "Ratio"]
    assign_curriculum(classroom, numbered)
    assert set(classroom.attempts.values_list("concept", flat=True)) == {
        c.pk for c in numbered.concepts.all()
    }


def test_answers_left_without_a_concept_wait_for_its_name_and_not_its_id(numbered, classroom):
    upload("1,Adding", "other", classroom)
    other = upload("1,Adding\n2,Ratio\n3,Clocks", "other")
    assert answered(classroom) == ["Adding", "Angles", "Ratio"]
    assert other.concepts.get(code="2").attempts.count() == 1


def test_concepts_that_share_a_name_stay_apart(load, classroom):
    first = upload("1,Fractions\n2,Fractions", "first", classroom)
    load("S1,1,1", "S1,2,0")
    for curriculum in (upload("1,Clocks", "other"), first):
        assign_curriculum(classroom, curriculum)
        assert classroom.attempts.values("concept").distinct().count() == 2


def test_a_concept_renamed_in_a_copy_keeps_its_answers(numbered, classroom, teacher):
    copy = copy_curriculum(numbered, by=teacher)
    copy.concepts.filter(code="1").update(name="Sums")
    assign_curriculum(classroom, copy)
    assert answered(classroom) == ["Sums", "Angles", "Ratio"]


def test_a_renumbered_file_cannot_swap_the_answers_within_a_curriculum(numbered, classroom):
    with pytest.raises(Refusal, match="Adding"):
        upload("1,Angles\n2,Adding\n3,Ratio", "numbered")
    upload("1,Sums\n2,Angles\n3,Ratio", "numbered")
    assert answered(classroom) == ["Sums", "Angles", "Ratio"]


@pytest.mark.parametrize(
    "rows", ["1,Maps\n2,Graphs\n3,Money", "1,Adding\n2,Angles\n3,Clocks"], ids=["unrelated", "moved up"]
)
def test_another_concept_cannot_take_an_id_that_has_answers(numbered, classroom, rows):
    upload("4,Clocks", "numbered")
    with pytest.raises(Refusal, match="is in use for"):
        upload(rows, "numbered")
    assert answered(classroom) == ["Adding", "Angles", "Ratio"]
    upload("1,Adding up\n2,Right angles\n3,Rates", "numbered")
    assert answered(classroom) == ["Adding up", "Right angles", "Rates"]


def test_an_unrelated_graph_cannot_take_over_a_copy(numbered, teacher):
    with pytest.raises(Refusal, match="is in use for"):
        upload("1,Maps\n2,Graphs", copy_curriculum(numbered, by=teacher).name)


@pytest.fixture
def renumbered(numbered, classroom):
    return upload("1,Angles\n2,Adding\n3,Clocks\n4,Money", "other", classroom)


@pytest.mark.parametrize("stated", [None, "other"])
def test_an_old_file_is_read_with_its_old_ids(renumbered, load, classroom, stated):
    assert load("S1,1,1", "S1,2,0", "S1,3,1", "S2,3,0", curriculum_name=stated) == (1, 3, 0)
    assert answered(classroom) == ["Adding", "Angles", "Ratio", "Ratio"]


def test_ids_that_could_be_of_either_curriculum_are_not_guessed(renumbered, load, classroom):
    with pytest.raises(Refusal, match=r"1 was “Adding” in the curriculum “numbered”, and is now “Angles”"):
        load("S2,1,1")
    load("S2,1,1", curriculum_name="numbered")
    load("S3,1,1", curriculum_name="other")
    load("S4,1,1", "S4,4,1")
    load("S5,Adding,1")
    assert answered(classroom)[3:] == ["Adding", "Angles", "Angles", "Money", "Adding"]


def test_answers_given_since_the_change_have_the_new_ids(renumbered, load, classroom):
    load(f"S2,1,1,,{timezone.now().isoformat()}")
    assert answered(classroom)[3:] == ["Angles"]


def test_the_upload_page_takes_the_curriculum_of_the_ids(
    renumbered, numbered, classroom, teacher, client_for
):
    def post(**fields):
        file = SimpleUploadedFile("a.csv", b"student,skill,correct\nS2,3,1")
        form = {"classroom": classroom.pk, "file": file, **fields}
        return client_for(teacher).post(reverse("admin:tracing_importbatch_upload"), form).text

    assert "Say which curriculum" in post(preview=1)
    assert "those of the earlier curriculum “numbered”" in post(preview=1, curriculum=numbered.pk)
    post(curriculum=numbered.pk)
    run_due()
    assert answered(classroom)[3:] == ["Ratio"]


def test_an_old_file_of_marks_keeps_its_concepts(numbered, classroom):
    quiz = create_paper_test(classroom, "Sums", taken_on=classroom.today(), question_count=1, by=None)
    import_marks(quiz, b"learner,1\nconcept,1\nS1,O", by=None)
    upload("1,Angles\n2,Adding\n3,Clocks", "other", classroom)
    import_marks(quiz, b"learner,1\nconcept,1\nS1,X", by=None)
    assert answered(classroom)[3:] == ["Adding"]
    with pytest.raises(Refusal, match="3 was “Ratio”"):
        import_marks(quiz, b"learner,1\nconcept,3\nS1,X", by=None)


def test_the_api_takes_the_curriculum_of_the_ids(renumbered, numbered, classroom, teacher, client_for):
    body = {"classroom": classroom.pk, "rows": [{"learner": "S2", "concept": "3", "correct": True}]}
    for stated in ({}, {"curriculum": numbered.pk}):
        client_for(teacher).post("/api/v1/attempts/bulk/", body | stated, content_type="application/json")
        run_due()
    assert classroom.import_batches.filter(status="failed").count() == 1
    assert answered(classroom)[3:] == ["Ratio"]
