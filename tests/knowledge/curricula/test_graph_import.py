import io
import json
import unicodedata

import pytest
from django.core.management import CommandError, call_command
from django.utils import translation

from core.tables import TableError
from knowledge.curricula.actions.curricula import (
    assign_curriculum,
    get_or_create_curriculum,
    resolve_concepts,
)
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept, Curriculum, Prerequisite

pytestmark = pytest.mark.django_db

CONCEPTS = "id,name,grade\n01,Whole numbers,3\n02,분수,4\n03,Decimals,4\n"
EDGES = "prerequisite,concept\n01,02\n02,03\n"
NO_EDGES = "prerequisite,concept\n"


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


def load(concepts=CONCEPTS, edges=EDGES, **options):
    return import_graph(concepts.encode(), edges.encode(), **options)


def stored_edges():
    edges = Prerequisite.objects.filter(concept__curriculum__name="default")
    return sorted(edges.values_list("prerequisite__code", "concept__code"))


def test_the_command_prints_counts_and_reports_cycles_and_repeated_names(tmp_path):
    (tmp_path / "c.csv").write_text(CONCEPTS + "04,Decimals,5\n", encoding="utf-8")
    (tmp_path / "e.csv").write_text(EDGES + "03,01\n04,04\n01,02\n")
    out, err = io.StringIO(), io.StringIO()
    call_command("import_graph", tmp_path / "c.csv", tmp_path / "e.csv", "--json", stdout=out, stderr=err)
    assert json.loads(out.getvalue()) == {"concepts": 4, "edges": 4, "cycles": 2}
    assert "01 ↔ 02 ↔ 03; 04" in err.getvalue()
    assert "Decimals" in err.getvalue()


def test_a_missing_file_is_one_sentence(tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*nothing\.csv"):
        call_command("import_graph", tmp_path / "nothing.csv", tmp_path / "nothing.csv")


def test_importing_twice_changes_nothing():
    first = load()
    before = list(Concept.objects.values()), list(Prerequisite.objects.values())
    assert load() == first
    assert (list(Concept.objects.values()), list(Prerequisite.objects.values())) == before


def test_a_later_file_updates_what_it_has_and_keeps_the_rest():
    load()
    report = load("id,name\n02,Fractions\n", NO_EDGES + "01,03\n")
    assert Concept.objects.values_list("name", "grade").get(code="02") == ("Fractions", "4")
    assert (report.renamed, report.kept_edges, len(stored_edges())) == (["02"], 2, 3)
    load(edges=NO_EDGES + "01,03\n", replace_edges=True)
    assert stored_edges() == [("01", "03")]


def test_korean_headings_and_edges_by_name_are_read():
    load("개념 ID;개념명\n01;자연수\n02;분수\n", "선수 개념,개념\n자연수,분 수\n")
    assert stored_edges() == [("01", "02")]


@pytest.mark.parametrize(
    ("concepts", "edges", "cause"),
    [
        (CONCEPTS, EDGES + "03,99\n", "Line 4: No concept has the id or name “99”"),
        (CONCEPTS, EDGES + "03,\n", "Line 4: An edge needs both"),
        (CONCEPTS + "01,Other,3\n", EDGES, "Line 5: The id “01” already belongs .* line 2"),
        (CONCEPTS + "04,,3\n", EDGES, "Line 5: A concept needs both"),
        (CONCEPTS + "04,Decimals,5\n", EDGES + "01,Decimals\n", r"fits several concepts \(ids 03, 04\)"),
        (CONCEPTS, "from,to\n01,02\n", "lacks prerequisite, concept"),
        ("id,name\n", NO_EDGES, "no concepts"),
    ],
)
def test_a_bad_row_saves_nothing(concepts, edges, cause):
    with pytest.raises(TableError, match=cause):
        load(concepts, edges)
    assert not Curriculum.objects.get(name="default").concepts.exists()


def test_two_curricula_may_use_the_same_ids():
    load()
    load("id,name\n01,Shapes\n", NO_EDGES, curriculum_name="geometry")
    assert sorted(Concept.objects.filter(code="01").values_list("name", flat=True)) == [
        "Shapes",
        "Whole numbers",
    ]


def test_labels_mean_an_id_first_and_then_a_name_in_any_case_or_spacing():
    curriculum = load(CONCEPTS + "04,01,5\n12,Ratio,6\n").curriculum
    labels = ["01", "whole  NUMBERS", unicodedata.normalize("NFD", "분수"), "12.0", "Angles", "angles"]
    resolved = resolve_concepts(curriculum, labels)
    assert [resolved.concepts[label].code for label in labels] == ["01", "01", "02", "12", "Angles", "Angles"]
    assert [concept.name for concept in resolved.created] == ["Angles"]


def test_a_name_that_fits_two_concepts_is_an_error_and_nothing_is_created():
    resolved = resolve_concepts(load(CONCEPTS + "04,Decimals,5\n").curriculum, ["Angles", "Decimals"])
    assert list(resolved.errors) == ["Decimals"]
    assert not Concept.objects.filter(is_placeholder=True).exists()


def test_a_graph_takes_over_the_concepts_that_earlier_answers_named():
    early = resolve_concepts(get_or_create_curriculum("default"), ["whole numbers", "02", "Angles"]).concepts
    report = load()
    assert Concept.objects.get(code="01").pk == early["whole numbers"].pk
    assert Concept.objects.get(name="분수", is_placeholder=False).pk == early["02"].pk
    assert (report.unmatched, report.curriculum.concepts.count()) == (["Angles"], 4)


def test_placeholders_for_one_concepts_id_and_name_become_one_concept():
    resolve_concepts(get_or_create_curriculum("default"), ["분수", "02"])
    assert sorted(load().curriculum.concepts.values_list("code", flat=True)) == ["01", "02", "03"]


def test_a_placeholder_that_fits_two_concepts_is_given_to_neither():
    resolve_concepts(get_or_create_curriculum("default"), ["Decimals"])
    assert load(CONCEPTS + "04,Decimals,5\n").unmatched == ["Decimals"]


def test_a_classroom_follows_default_until_it_is_given_a_curriculum(classroom):
    assert curriculum_of(classroom).name == "default"
    assign_curriculum(classroom, get_or_create_curriculum("maths"))
    assert curriculum_of(classroom).name == "maths"
