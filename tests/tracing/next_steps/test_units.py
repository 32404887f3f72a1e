from importlib import import_module
from random import Random
from statistics import fmean

import pytest
from django.apps import apps
from django.urls import reverse
from rest_framework.test import APIClient

from agents.feedback.pipeline import estimates_of
from agents.feedback.recommendation import Recommender
from classroom.people.actions.classrooms import add_learners
from knowledge import graph
from knowledge.curricula.actions.curricula import assign_curriculum, install_starter_curriculum
from knowledge.curricula.actions.graph_edits import copy_curriculum
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.curricula.units import units_among
from knowledge.generators import draft_item
from knowledge.models import Concept
from tracing.actions import record_attempt
from tracing.assignments.actions.goals import set_goals
from tracing.assignments.selectors import current_unit
from tracing.next_steps.difficulty import demanding_seed
from tracing.next_steps.selectors import record_of
from tracing.practice.selectors import next_step
from tracing.reports.needs import needs_of, suggest_groups
from tracing.reports.reports import reports_of
from tracing.reports.selectors import ClassMastery

FRACTIONS = {"grade": "5", "semester": "1", "name": "분수의 덧셈과 뺄셈"}


@pytest.fixture
def starter(classroom):
    assign_curriculum(classroom, curriculum := install_starter_curriculum())
    return {concept.code: concept for concept in curriculum.concepts.all()}


@pytest.fixture
def learners(classroom, teacher):
    return add_learners(classroom, 2, by=teacher)


def advice_on(learner, concept):
    [estimate] = [each for each in estimates_of(learner) if each.concept.pk == concept.pk]
    with graph.session():
        return Recommender(record_of(learner).levels, learner).evidence_for(estimate)


@pytest.mark.parametrize(
    ("earlier", "start", "reason"),
    [
        ({}, "M5-10", "probe"),
        ({"M5-10": "1"}, "M4-16", "probe"),
        ({"M4-16": "0000", "M3-29": "1"}, "M4-16", "foundation"),
    ],
)
def test_practice_feedback_groups_and_reports_agree(
    classroom, teacher, learners, starter, earlier, start, reason
):
    set_goals(classroom, [starter["M5-13"]], by=teacher)
    for learner in learners:
        for code, marks in (earlier | {"M5-13": "000"}).items():
            for mark in marks:
                record_attempt(learner, starter[code], mark == "1")
    mastery, step = ClassMastery(classroom), next_step(learners[0])
    advice = advice_on(learners[0], starter["M5-13"])
    [group] = suggest_groups(needs_of(learners, mastery), mastery.graph.layers)
    assert (step.concept.code, step.reason) == (start, reason)
    assert (advice.next_steps, advice.found[0].node.code) == ([start, "M5-13"], start)
    assert (group.concept.code, group.needs_check) == (start, reason == "probe")
    assert reports_of(learners, mastery)[0].start_with.code == start


def test_feedback_offers_no_concept_whose_questions_are_used_up(classroom, learners):
    import_graph(b"id,name\na,A\nb,B\n", b"prerequisite,concept\na,b\n")
    (first, second), learner = Concept.objects.filter(code__in="ab").order_by("code"), learners[0]
    item = first.items.create(kind="number", question="1 + 1", answer="2")
    for concept in [first, second] * 4:
        record_attempt(learner, concept, False)
    assert advice_on(learner, second).next_steps == ["a", "b"]
    learner.exercises.create(item=item, tries=1, was_right_first=True)
    assert (advice_on(learner, second).next_steps, advice_on(learner, first).next_steps) == (["b"], [])


def test_a_teacher_picks_a_unit_and_it_leads_the_heat_map(classroom, teacher, learners, starter, client_for):
    phone, url = client_for(teacher), reverse("quizzes:units", args=[classroom.pk])
    assert phone.post(url, {"unit": 0}).status_code == 409
    phone.post(url, {"unit": phone.get(url, {"grade": 5}).context["units"][4].ids[0]})
    page = phone.get(url).context
    assert (page["classroom"].grade, page["grade"], page["current"].name) == (5, "5", FRACTIONS["name"])
    assert next_step(learners[0]).concept.code == "M5-13"
    for code in ("M3-01", "M5-14"):
        record_attempt(learners[0], starter[code], True)
    columns = phone.get(reverse("mastery:home", args=[classroom.pk])).context["columns"]
    codes = [column.concept.code for column in columns]
    assert (sorted(codes[:3]), codes[3:]) == (["M5-13", "M5-14", "M5-15"], ["M3-01"])
    assign_curriculum(classroom, copy_curriculum(starter["M3-01"].curriculum, by=teacher))
    assert current_unit(classroom).name == FRACTIONS["name"]


def test_the_api_sets_a_unit_or_concepts_and_refuses_anything_else(classroom, teacher, starter):
    api, url = APIClient(), f"/api/v1/practice-plans/{classroom.pk}/"
    api.force_authenticate(teacher)
    plan = api.patch(url, {"unit": FRACTIONS}, format="json").data
    assert plan["concepts"] == plan["unit"]["concepts"] == [starter[f"M5-{n}"].pk for n in (13, 14, 15)]
    for bad in (
        {},
        {"unit": FRACTIONS | {"grade": "3"}},
        {"concepts": [0]},
        {"unit": FRACTIONS, "concepts": []},
    ):
        assert api.patch(url, bad, format="json").status_code == 400
    assert api.get(url).data == plan
    assert api.patch(url, {"concepts": plan["concepts"][:1]}, format="json").data["unit"] is None


def test_with_no_unit_placement_keeps_to_the_grade_and_the_one_below(classroom, learners, starter):
    classroom.grade, learner = 6, learners[0]
    learner.classroom = classroom
    while (step := next_step(learner)).reason == "placement":
        assert step.concept.grade in "56"
        record_attempt(learner, step.concept, False)
    assert (step.concept.code, learner.attempts.count() <= 6) == ("M5-01", True)


def test_a_file_gives_units_under_korean_headings(db):
    concepts = "id,name,학년,학기,단원\na,A,5학년,2학기,곱셈\nb,B,5,1.0,약수\nc,C,,,\n"
    report = import_graph(concepts.encode(), b"prerequisite,concept\nb,a\n")
    units = units_among(report.curriculum.concepts.all())
    assert [(unit.grade, unit.semester, unit.name) for unit in units] == [
        ("5", "1", "약수"),
        ("5", "2", "곱셈"),
    ]


def test_stored_starters_gain_units_and_generators_but_keep_edits(teacher, starter):
    original = starter["M3-01"].curriculum
    copy = copy_curriculum(original, by=teacher)
    Concept.objects.update(semester="", unit="", unit_en="")
    Concept.objects.filter(code__in=["M3-01", "M3-05", "M3-06"]).update(generator="")
    original.concepts.filter(code="M3-06").update(name="시계", name_en="Clocks")
    original.concepts.filter(code="M3-07").update(generator="times-tables", grade="2")
    import_module("knowledge.migrations.0004_units").complete_the_starter(apps, None)

    def shown(curriculum):
        rows = curriculum.concepts.filter(code__in=["M3-01", "M3-05", "M3-06", "M3-07"]).order_by("code")
        return list(rows.values_list("unit", "generator"))

    kept = [("덧셈과 뺄셈", ""), ("평면도형", "segments-rays-and-lines")]
    assert shown(original) == [*kept, ("", ""), ("", "times-tables")]
    assert shown(copy) == [*kept, ("평면도형", "right-angles"), ("평면도형", "right-angled-shapes")]
    assert len(units_among(copy.concepts.all())) == 48


def test_harder_questions_have_larger_numbers():
    def mean_answer(seeds):
        return fmean(int(draft_item("multiply-2-by-2", seed).answer) for seed in seeds)

    harder = [demanding_seed("multiply-2-by-2", Random(number)) for number in range(20)]
    assert mean_answer(harder) > 1.3 * mean_answer(range(40))
