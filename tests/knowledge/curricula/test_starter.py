import pytest
from django.urls import reverse

from classroom.models import Classroom
from knowledge.curricula.actions.curricula import install_starter_curriculum
from knowledge.curricula.actions.graph_edits import copy_curriculum
from knowledge.curricula.selectors import curriculum_of, cycles_in
from knowledge.generators import GENERATORS
from knowledge.items.actions.items import generate_item, save_item
from knowledge.models import STARTER_CURRICULUM, Curriculum, Item, Prerequisite


@pytest.fixture
def starter(db):
    return Curriculum.objects.get(name=STARTER_CURRICULUM, owner=None)


def edges_of(curriculum):
    edges = Prerequisite.objects.filter(concept__curriculum=curriculum)
    return set(edges.values_list("prerequisite__code", "concept__code"))


def test_it_has_over_a_hundred_named_concepts_in_teaching_order(starter):
    concepts = list(starter.concepts.order_by("pk"))
    assert len({c.name for c in concepts}) == len({c.name_en for c in concepts}) == len(concepts) > 100
    assert {c.grade for c in concepts} == set("3456")
    assert [c.code for c in concepts] == sorted(c.code for c in concepts)
    assert all(first < second for first, second in edges_of(starter))
    assert cycles_in(starter) == []


def test_every_generator_is_used_and_can_be_reached_by_practice_alone(starter):
    practisable = dict(starter.concepts.exclude(generator="").values_list("code", "generator"))
    assert sorted(practisable.values()) == sorted(GENERATORS)
    assert all(first in practisable for first, second in edges_of(starter) if second in practisable)


def test_installing_again_keeps_an_administrators_changes(starter, django_assert_max_num_queries):
    starter.concepts.filter(code="M3-01").update(name="덧셈")
    with django_assert_max_num_queries(3):
        install_starter_curriculum()
    assert starter.concepts.get(code="M3-01").name == "덧셈"


def test_a_question_that_comes_up_again_is_the_same_item(starter):
    concept = starter.concepts.get(generator="times-tables")
    items = [generate_item(concept, seed) for seed in range(40)]
    assert generate_item(concept, 7) == items[7]
    assert len({item.question for item in items}) == concept.items.count() < 40


def test_a_copy_is_the_teachers_own_with_generators_and_her_items(starter, teacher, outsider):
    concept = starter.concepts.get(code="M3-01")
    generate_item(concept, 1)
    for by in (teacher, outsider):
        save_item(Item(concept=concept, question=by.username, answer="1"), by=by)
    copy = copy_curriculum(starter, by=teacher)
    assert (copy.owner, edges_of(copy)) == (teacher, edges_of(starter))
    assert copy.concepts.get(code="M3-01").generator == concept.generator
    assert [item.question for item in Item.objects.filter(concept__curriculum=copy)] == ["teacher"]
    assert copy_curriculum(starter, by=teacher).name == "starter (teacher 2)"


def test_a_classroom_from_the_checklist_follows_it(starter, teacher, client_for):
    client_for(teacher).post(reverse("setup:classroom"), {"name": "4-2", "team_count": 6})
    assert curriculum_of(Classroom.objects.get(name="4-2")) == starter


def test_the_admin_offers_it_to_a_new_classroom_only(starter, classroom, teacher, client_for):
    selected = f'<option value="{starter.pk}" selected>starter'
    client = client_for(teacher)
    assert selected in client.get(reverse("admin:classroom_classroom_add")).text
    assert selected not in client.get(reverse("admin:classroom_classroom_change", args=[classroom.pk])).text
    assert not curriculum_of(classroom).concepts.exists()
