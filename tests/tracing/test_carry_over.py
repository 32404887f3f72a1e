import pytest

from core.jobs import run_due
from knowledge.actions import import_graph
from tracing.actions import batches
from tracing.models import Mastery
from tracing.selectors import masteries_in

NO_EDGES = b"prerequisite,concept\n"
ROWS = ["S1,a,1", "S1,m,0", "S1,Shapes,1", "S1,z,1"]


def switch(classroom):
    concepts = b"id,name\na,Sums\nx,Multiplying\ns,Shapes"
    return import_graph(concepts, NO_EDGES, curriculum_name="new", classrooms=[classroom])


@pytest.mark.parametrize("time", ["", ",,2025-03-14"])
def test_answers_follow_by_id_then_name_and_still_count_as_duplicates(load, classroom, time):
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
