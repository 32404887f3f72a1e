import io

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from classroom.people.actions.classrooms import ensure_learners, move_learner
from core.jobs import run_due
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.curricula.selectors import curriculum_of
from tracing.assignments.actions.paper import create_paper_test, grid_of, save_grid
from tracing.assignments.actions.paper_files import grid_rows, import_marks
from tracing.models import Attempt, ImportBatch
from tracing.versions.selectors import default_version

ROWS = ["S1,add,1", "S1,add,0", "S2,add,1"]


def undo(number):
    call_command("undo_import", number, stdout=io.StringIO())


def newest():
    return ImportBatch.objects.latest("pk").pk


def test_undoing_on_the_page_leaves_mastery_as_it_was(load, exported, classroom, teacher, client_for):
    load(*ROWS)
    before = exported(classroom)
    load("S1,add,0", "S1,halve,0", "S3,add,0", "S4,add,0")
    move_learner(classroom.learners.get(code="S4"), classroom.teams.first(), by=teacher)
    client, address = client_for(teacher), reverse("admin:tracing_importbatch_undo", args=[newest()])
    assert address in client.get(reverse("admin:tracing_importbatch_change", args=[newest()])).text

    assert "Answers to be removed: 4." in client.get(address).text
    assert Attempt.objects.counted().count() == 7
    assert "This import was undone" in client.post(address, follow=True).text
    assert Attempt.objects.counted().count() == 3
    run_due()

    assert (exported(classroom), Attempt.objects.count()) == (before, 3)
    assert [learner.code for learner in classroom.learners.all()] == ["S1", "S2", "S4"]


def test_only_its_own_teacher_undoes_an_import(load, classroom, teacher, outsider, client_for):
    load(*ROWS)
    page, route = f"/admin/tracing/importbatch/{newest()}/undo/", f"/api/v1/import-batches/{newest()}/undo/"
    assert [client_for(outsider).post(each).status_code for each in (page, route)] == [404, 404]
    assert [client_for(teacher).post(route).status_code for _ in range(2)] == [202, 409]


def test_an_undone_file_leaves_no_fit_and_can_be_imported_again(load, exported, classroom):
    load(*ROWS)
    undo(newest())
    assert (exported(classroom), default_version(curriculum_of(classroom))) == ([], None)
    assert load(*ROWS) == (3, 0, 0)


@pytest.mark.parametrize("time", ["", ",,2025-03-14"])
def test_an_import_that_another_continues_is_undone_after_it(load, time):
    rows = [row + time for row in ROWS]
    load(*rows)
    first = newest()
    load(*rows, "S1,add,1", file_name="longer.csv")
    with pytest.raises(CommandError, match=r"longer\.csv.* first"):
        undo(first)
    undo(newest())
    undo(first)
    assert not Attempt.objects.exists()


def test_undoing_marks_restores_the_grid_but_keeps_what_was_typed_since(classroom, teacher, exported):
    import_graph(b"id,name\na,Adding\nb,Halving\n", b"prerequisite,concept\n")
    ensure_learners(classroom, ["S1", "S2"])
    quiz = create_paper_test(classroom, "Sums", taken_on=classroom.today(), question_count=2, by=teacher)
    import_marks(quiz, b"learner,1,2\nconcept,a,a\nS1,O,O", by=teacher)
    import_marks(quiz, b"learner,1,2\nconcept,a,b\nS1,X,O\nS2,X,X", by=teacher)
    concepts, cells = grid_of(quiz)
    typed = classroom.learners.get(code="S2"), quiz.questions.get(number=1)
    save_grid(quiz, concepts, cells | {typed: True}, by=teacher)

    undo(newest())

    assert grid_rows(quiz)[1:] == [["concept", "a", "a"], ["S1", "O", "O"], ["S2", "O", ""]]
    assert [line[:6] for line in exported(classroom)] == ["S1,a,2", "S2,a,1"]
