import random
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from core.jobs import run_due
from knowledge.curricula.selectors import curriculum_of
from tracing.mastery.actions.thresholds import save_thresholds
from tracing.models import ModelChoice, Thresholds
from tracing.versions.actions.activation import refresh_mastery
from tracing.versions.selectors import choice_of, default_version, version_for

ENGLISH = {"Accept-Language": "en"}
RANK = {"low": 0, "mid": 1, "high": 2}


def answers(learners):
    """One concept is far harder than the others, which only a fit can know at a learner's first answer."""
    chance, ease = random.Random(0), {"easy": 0.95, "plain": 0.9, "hard": 0.1}
    skills = [(f"{name}{n}", p) for name, p in ease.items() for n in range(4)]
    return [
        f"S{learner},{skill},{int(chance.random() < p)}"
        for learner in range(learners)
        for skill, p in skills
        for _ in range(3)
    ]


@pytest.fixture
def offered(load, classroom, use_classic):
    use_classic()
    load(*answers(90))
    return choice_of(classroom)


@pytest.fixture
def phone(client_for, teacher):
    return client_for(teacher)


def page(phone, classroom):
    return phone.get(reverse("mastery:home", args=[classroom.pk]), headers=ENGLISH).text


def tap(phone, name, classroom, version):
    url = reverse(f"mastery:{name}-version", args=[classroom.pk, version.pk])
    assert url in page(phone, classroom)
    phone.post(url)
    run_due()


def test_a_better_fit_is_offered_with_its_changes_and_can_be_taken_and_left(
    offered, classroom, phone, exported
):
    before = exported(classroom)
    counts = f"Levels that would go up: {offered.levels_raised}. Down: {offered.levels_lowered}."
    assert counts in page(phone, classroom)
    assert counts in phone.get("/admin/", headers=ENGLISH).text

    tap(phone, "use", classroom, offered.offered)
    moves = [
        RANK[new.split(",")[-1]] - RANK[old.split(",")[-1]]
        for old, new in zip(before, exported(classroom), strict=True)
    ]
    up, down = sum(move > 0 for move in moves), sum(move < 0 for move in moves)
    assert (up, down) == (offered.levels_raised, offered.levels_lowered) != (0, 0)
    assert "Levels that would" not in page(phone, classroom)

    tap(phone, "use", classroom, offered.version)
    refresh_mastery(curriculum_of(classroom))
    assert (exported(classroom), choice_of(classroom).offered) == (before, None)


def test_an_offer_is_counted_again_and_once_declined_stays_away(offered, classroom, phone, teacher):
    save_thresholds(Thresholds(classroom=classroom, min_attempts=4), by=teacher)
    ModelChoice.objects.update(counted_at=timezone.now() - timedelta(minutes=2))
    page(phone, classroom)
    run_due()
    assert "go up: 0. Down: 0." in page(phone, classroom)

    tap(phone, "decline", classroom, offered.offered)
    refresh_mastery(curriculum_of(classroom))
    assert (version_for(classroom), choice_of(classroom).offered) == (offered.version, None)


def test_a_declined_fit_does_not_come_back_with_another_classrooms_import(offered, classroom, phone, load):
    tap(phone, "decline", classroom, offered.offered)
    load("T1,easy0,1", into="5-2")
    assert default_version(curriculum_of(classroom)) != offered.offered
    assert choice_of(classroom).offered is None


def test_too_few_learners_earn_no_offer(load, classroom, use_classic):
    use_classic()
    load(*answers(9) * 3)
    assert choice_of(classroom).offered is None
