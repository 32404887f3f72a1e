import json
import re

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from classroom.models import Learner
from classroom.people.actions.classrooms import create_classroom
from knowledge.models import Concept, Prerequisite
from tracing.actions import record_attempt
from tracing.mastery.selectors import masteries_of
from tracing.reports.curves import curves_of
from tracing.versions.selectors import version_for

PAGES = ["home", "help", "graph", "structure", "report"]
LEARNER_PAGES = ["learner", "report"]


def answers(learner, concept, results):
    return [f"{learner},{concept},{result}" for result in results]


@pytest.fixture
def pupils(load, classroom, use_classic):
    """Halving builds on adding. S2 and S10 are low on both, S3 knows adding, and S4 has barely begun."""
    use_classic()
    low = [
        row for code in ("S2", "S10") for skill in ("halve", "add") for row in answers(code, skill, "00000")
    ]
    load(*low, *answers("S3", "add", "11111"), *answers("S4", "add", "1"))
    concepts = {concept.code: concept for concept in Concept.objects.filter(attempts__isnull=False)}
    Prerequisite.objects.create(prerequisite=concepts["add"], concept=concepts["halve"])
    return {learner.code: learner for learner in classroom.learners.all()} | concepts


@pytest.fixture
def get(client_for, teacher, classroom):
    client = client_for(teacher)

    def get(name, *arguments, revision=None, **query):
        headers = {"Accept-Language": "en", **({"X-Revision": revision} if revision else {})}
        return client.get(reverse(f"mastery:{name}", args=[classroom.pk, *arguments]), query, headers=headers)

    return get


def heat(response):
    rows = re.findall(r'<tr data-learner="(.*?)"(.*?)</tr>', response.text)
    return {code: re.findall(r'<td data-level="(\w+)"', cells) for code, cells in rows}


def colours(response):
    return json.loads(re.search(r'id="map-colours"[^>]*>(.*?)</script>', response.text)[1])


def test_the_heat_map_has_prerequisites_first_and_learners_in_natural_order(pupils, get):
    response = get("home")
    assert list(heat(response).items()) == [
        ("S2", ["low", "low"]),
        ("S3", ["high", "unknown"]),
        ("S4", ["unknown", "unknown"]),
        ("S10", ["low", "low"]),
    ]
    summary = response.context["columns"][0]
    assert (summary.concept.code, summary.low, summary.mid, summary.high) == ("add", 2, 0, 1)


def test_a_large_class_is_paged_and_summarised_whole(load, get, use_classic):
    use_classic()
    load(*(row for number in range(90) for row in answers(f"S{number}", "add", "0000")))
    assert len(heat(get("home", page="nonsense"))) == 40
    last = get("home", page=3)
    assert list(heat(last)) == [f"S{number}" for number in range(80, 90)]
    assert last.context["columns"][0].low == 90
    assert 'href="?page=2"' in last.text


def test_a_page_just_redrawn_rests_and_then_catches_up(pupils, get):
    revision = get("home", revision="old")["X-Revision"]
    for _ in range(4):
        record_attempt(pupils["S4"], pupils["add"], True)
    assert get("home", revision=revision).status_code == 204
    cache.clear()
    assert heat(get("home", revision=revision))["S4"][0] == "high"


def test_help_names_the_root_cause_and_groups_those_who_share_it(pupils, get, classroom):
    response = get("help")
    needs = {need.learner.code: need.causes for need in response.context["needs"]}
    assert set(needs) == {"S2", "S10"}
    [cause] = needs["S2"]
    assert (cause.standing.concept.code, [row.concept.code for row in cause.holds_back]) == ("add", ["halve"])
    assert f"{reverse('quizzes:home', args=[classroom.pk])}?concept={pupils['add'].pk}" in response.text


def test_a_classic_curve_ends_at_the_stored_mastery(pupils, get, classroom):
    learner = pupils["S2"]
    record_attempt(learner, pupils["add"], True)
    steps = curves_of(learner, version_for(classroom))[pupils["add"].pk]
    assert [step.correct for step in steps] == [None, *[False] * 5, True]
    assert steps[-1].p_know == pytest.approx(masteries_of(learner).get(concept=pupils["add"]).p_know)
    response = get("learner", learner.pk, concept=pupils["halve"].pk)
    assert [card["chart"].title for card in response.context["cards"]] == ["halve", "add"]
    assert "Drawn by Classic BKT" in response.text


def test_a_transformers_curve_is_drawn_at_once_and_ends_at_the_stored_mastery(load, classroom, get):
    load(*answers("S1", "add", "0110100"))
    learner = classroom.learners.get()
    mastery = masteries_of(learner).get()
    assert "Drawn by Pretrained BKTransformer" in get("learner", learner.pk).text
    assert curves_of(learner, mastery.version)[mastery.concept_id][-1].p_know == pytest.approx(mastery.p_know)


def test_the_pages_say_why_mastery_over_the_mark_is_not_high(load, classroom, get, use_classic):
    use_classic()
    load(*answers("S1", "add", "111"), *answers("S2", "add", "11111"))
    page = get("home")
    assert (heat(page), page.context["columns"][0].level) == ({"S1": ["mid"], "S2": ["high"]}, "mid")
    assert re.findall(r"<small>(\d+)\*</small>", page.text) == ["96", "95"]
    told = ["Not high yet" in get("learner", learner.pk).text for learner in classroom.learners.all()]
    assert told == [True, False]


def test_the_map_is_coloured_by_the_class_or_by_one_learner(pupils, get):
    add, halve = str(pupils["add"].pk), str(pupils["halve"].pk)
    structure, whole = get("structure").json(), colours(get("graph"))
    assert structure["edges"] == [[add, halve]]
    assert (whole["fingerprint"], whole["levels"][halve]["level"]) == (structure["fingerprint"], "low")
    own = colours(get("graph", learner=pupils["S3"].pk))["levels"]
    assert {concept: colour["level"] for concept, colour in own.items()} == {add: "high"}
    Prerequisite.objects.filter(concept=halve).delete()
    assert colours(get("graph"))["fingerprint"] != structure["fingerprint"]


def test_reports_have_a_sheet_each_and_name_no_level(pupils, get):
    text = get("report").text
    assert text.count('<article class="report') == 4
    assert not re.search(r"\b(Low|Mid|High)\b", text)
    own = get("report", pupils["S3"].pk).text
    assert "Going strong" in own
    assert "S10" not in own


def test_empty_pages_say_what_to_do_next(get, classroom):
    assert "no learners yet" in get("report").text
    learner = Learner.objects.create(classroom=classroom, code="S1")
    for response in (get("home"), get("help"), get("learner", learner.pk)):
        assert "let learners practise" in response.text
    assert colours(get("graph"))["levels"] == {}


def test_names_stay_text(load, get, classroom):
    load(*(row for code in ("<i>1", "<i>2") for row in answers(code, "<i>add", "0000")))
    learner = classroom.learners.first()
    for response in (get("home"), get("help"), get("graph"), get("report"), get("learner", learner.pk)):
        assert "&lt;i&gt;" in response.text
        assert not re.search("<i>(1|2|add)", response.text)


def test_only_the_classrooms_teachers_see_it(pupils, get, classroom, client_for, outsider):
    addresses = [reverse(f"mastery:{name}", args=[classroom.pk]) for name in PAGES]
    addresses += [reverse(f"mastery:{name}", args=[classroom.pk, pupils["S2"].pk]) for name in LEARNER_PAGES]
    assert {client_for(outsider).get(address).status_code for address in addresses} == {404}
    assert {client_for(pupils["S2"]).get(address).status_code for address in addresses} == {302}
    stranger = Learner.objects.create(classroom=create_classroom("6-1"), code="X")
    assert {get(name, stranger.pk).status_code for name in LEARNER_PAGES} == {404}
    assert {get("graph", learner=value).status_code for value in (stranger.pk, "x", "9" * 30)} == {404}


def test_queries_do_not_grow_with_the_class(pupils, load, get):
    def counts():
        result = {}
        for page in [*((name,) for name in PAGES), *((name, pupils["S2"].pk) for name in LEARNER_PAGES)]:
            with CaptureQueriesContext(connection) as queries:
                assert get(*page).status_code == 200
            # The tag that prints feedback looks up each sheet's own.
            result[page] = sum('FROM "agents_feedback' not in query["sql"] for query in queries)
        return result

    counts()  # Fills Django's own caches.
    before = counts()
    load(*(row for n in range(12) for skill in "abcd" for row in answers(f"S{n}", skill, "0000")))
    assert counts() == before
