import hashlib
from collections import Counter

import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.lessons.actions.runs import open_lesson
from classroom.models import Classroom, School
from classroom.people.actions.classrooms import change_classroom, create_classroom
from classroom.people.study_rules import allowed_activities
from core.errors import Conflict, Forbidden, Refusal
from research.fidelity.selectors import fidelity
from research.protocol import actions, selectors, steps
from research.protocol.randomisation import allocate

ARMS = ["treatment", "control"]


@pytest.fixture(autouse=True)
def _in_english(settings):
    settings.LANGUAGE_CODE = "en"


@pytest.fixture
def rooms(study):
    schools = [School.objects.create(name=name) for name in ("North", "South")]
    return [
        create_classroom(name, school=school, study=study, team_count=1)
        for school in schools
        for name in "AB"
    ]


def lead(arms):
    counts = Counter(arms)
    return abs(counts["treatment"] - counts["control"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.integers(1, 99), st.sampled_from("abcde")), st.text("시드123", max_size=6))
def test_arms_are_balanced_overall_and_in_each_stratum_whatever_the_order(strata, seed):
    arms = allocate(strata, seed, ARMS)
    assert lead(arms.values()) <= 1
    assert all(lead(arms[unit] for unit in strata if strata[unit] == name) <= 1 for name in "abcde")
    assert allocate(dict(reversed(strata.items())), seed, ARMS[::-1]) == arms


def test_a_draw_can_be_repeated_from_the_manuals_recipe():
    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()

    turns = sorted(ARMS, key=lambda arm: digest(f"2026:arm:{arm}"))
    order = sorted(range(1, 9), key=lambda pk: digest(f"2026:classroom:{pk}"))
    assert allocate(dict.fromkeys(range(1, 9), ""), "2026", ARMS) == dict(zip(order, turns * 4, strict=True))


def test_the_odd_classroom_out_has_an_even_chance():
    draws = [allocate({1: "a", 2: "a", 3: "b"}, str(seed), ARMS) for seed in range(1000)]
    assert all(450 < sum(draw[unit] == "control" for draw in draws) < 550 for unit in (1, 2, 3))


def test_randomising_is_recorded_skips_rehearsals_and_fixes_the_arms(study, rooms, lesson, researcher):
    trial = create_classroom("Trial", study=study, is_rehearsal=True, team_count=1)
    open_lesson(trial, lesson, by=None)
    allocation = actions.randomise(study, by=researcher, by_school=True)

    arms = dict(selectors.counted_classrooms(study).values_list("pk", "condition"))
    strata = {each["classroom"]: each["stratum"] for each in allocation.assignments}
    assert arms == allocate(strata, allocation.seed, ARMS)
    assert trial.pk not in strata
    assert arms[rooms[0].pk] != arms[rooms[1].pk]
    assert rooms[0].events.get(kind="CLASSROOM_ALLOCATED").data["method"] == "random"
    with pytest.raises(Conflict, match="on record"):
        change_classroom(rooms[0], ["condition"], by=None)


def test_drawing_again_needs_a_reason_and_keeps_the_first_draw(study, rooms):
    actions.randomise(study, by=None, seed="one")
    with pytest.raises(Refusal, match="reason"):
        actions.randomise(study, by=None, seed="two")
    actions.randomise(study, by=None, seed="two", reason="A school joined.")
    assert [each.seed for each in selectors.history(study).allocations] == ["one", "two"]


def test_real_data_ends_randomising_but_a_latecomer_can_be_placed_by_hand(study, rooms, lesson):
    open_lesson(rooms[0], lesson, by=None)
    with pytest.raises(Conflict, match="too late"):
        actions.randomise(study, by=None)
    with pytest.raises(Conflict, match="cannot change"):
        actions.allocate_by_hand(study, {rooms[0]: "control"}, by=None, reason="Oops")
    assert (
        actions.allocate_by_hand(study, {rooms[0]: "treatment", rooms[1]: "control"}, by=None).method
        == "hand"
    )
    assert Classroom.objects.get(pk=rooms[1].pk).condition == "control"


@pytest.fixture
def latecomer(study, rooms, lesson):
    actions.draft_model(study, provider="openai", model_id="tutor-2026-01-15")
    actions.draft_lessons(study, [lesson])
    actions.draft_activities(study, {None: {"treatment": ["practice", "library"], "control": ["practice"]}})
    actions.freeze(study, by=None)
    actions.randomise(study, by=None)
    return create_classroom("Late", study=study, team_count=1)


def test_a_latecomer_is_in_no_result_and_no_arm_until_it_is_allocated(study, rooms, latecomer, lesson):
    assert {each["classroom"] for each in fidelity(study)["by_classroom"]} == {each.pk for each in rooms}
    assert allowed_activities(latecomer) == {"practice"}
    with pytest.raises(Forbidden, match="no arm"):
        open_lesson(latecomer, lesson, by=None)

    actions.allocate_by_hand(study, {latecomer: "control"}, by=None)

    assert open_lesson(latecomer, lesson, by=None).classroom.condition == "control"
    assert latecomer in selectors.counted_classrooms(study)


def test_a_latecomer_is_shown_as_waiting(study, latecomer, researcher, administrator, client_for):
    client = client_for(administrator)
    for url in [
        reverse("admin:classroom_classroom_changelist"),
        reverse("admin:classroom_classroom_change", args=[latecomer.pk]),
        reverse("protocol:allocation", args=[study.pk]),
    ]:
        assert client.get(url).text.count("No arm yet") == 1
    treated = client.get(reverse("admin:classroom_classroom_changelist"), {"condition__exact": "treatment"})
    assert treated.context["cl"].result_count == 2
    assert any("Late" in notice.text for notice in steps.notices(researcher))
    assert not next(step for step in steps.steps_for(study, researcher) if "Allocate" in step.title).is_done


def test_stratifying_names_the_classroom_that_lacks_a_school(study, rooms):
    create_classroom("Nowhere", study=study, team_count=1)
    with pytest.raises(Refusal, match="Nowhere has no school"):
        actions.randomise(study, by=None, by_school=True)


def test_a_rehearsal_keeps_its_records_and_never_becomes_real(study, rooms, lesson, researcher):
    room = rooms[0]
    open_lesson(room, lesson, by=None)
    assert actions.mark_rehearsal(room, by=researcher, reason="The teacher's dry run").had_data
    assert room not in selectors.counted_classrooms(study)
    assert room.runs.exists()
    assert room.events.get(kind="REHEARSAL_MARKED").actor == f"user:{researcher.pk}"
    with pytest.raises(Conflict, match="stays a rehearsal"):
        actions.mark_rehearsal(room, False, by=researcher, reason="It went well")
    with pytest.raises(Conflict, match="on record"):
        change_classroom(room, ["is_rehearsal"], by=None)


def test_the_page_randomises_allocates_and_marks(study, rooms, researcher, client_for):
    client, url = client_for(researcher), reverse("protocol:allocation", args=[study.pk])
    assert (
        "<code>봄 2026</code>" in client.post(url, {"random": "", "random-seed": "봄 2026"}, follow=True).text
    )
    by_hand = {"hand": "", f"hand-{rooms[0].pk}": "control"}
    assert "Give the reason" in client.post(url, by_hand).text
    client.post(url, {**by_hand, "hand-reason": "Timetable"})
    mark = {"classroom": rooms[1].pk, "is_rehearsal": 1, "reason": "Pilot"}
    client.post(url, {"rehearsal": "", **{f"rehearsal-{key}": value for key, value in mark.items()}})
    history = selectors.history(study)
    assert [each.method for each in history.allocations] == ["random", "hand"]
    assert [each.classroom for each in history.rehearsal_marks] == [rooms[1]]
