from collections import Counter
from datetime import UTC, date, datetime
from importlib import import_module

import pytest
from django.apps import apps

from classroom.models import Classroom, Condition, Membership
from classroom.people.actions.classrooms import (
    add_learners,
    change_classroom,
    create_classroom,
    ensure_learners,
    move_learner,
)
from classroom.people.selectors import classroom_named
from core.errors import Conflict, Refusal


def add_through_the_admin(client, **fields):
    """Post the form as a browser would, with every field at its initial value."""
    url = "/admin/classroom/classroom/add/"
    context = client.get(url).context
    forms = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    initial = {
        field.html_name: field.value() for form in forms for field in form if field.value() is not None
    }
    return client.post(url, {**initial, **fields, "_save": ""})


def test_a_teacher_makes_her_own_classroom_with_six_teams(client_for, teacher):
    reply = add_through_the_admin(client_for(teacher), name="6-3", new_learners=25)
    classroom = teacher.classrooms.get()
    assert reply.url == f"/admin/desk/{classroom.pk}/"
    assert classroom.school == teacher.school
    assert [team.number for team in classroom.teams.all()] == [1, 2, 3, 4, 5, 6]
    assert sorted(Counter(Membership.objects.values_list("team", flat=True)).values()) == [4, 4, 4, 4, 4, 5]


def test_a_repeated_classroom_name_is_a_form_error(client_for, teacher, classroom):
    assert "already has a classroom" in add_through_the_admin(client_for(teacher), name=classroom.name).text
    assert Classroom.objects.count() == 1


def test_the_condition_is_fixed_once_a_lesson_has_run(classroom, run, teacher):
    classroom.condition = Condition.CONTROL
    with pytest.raises(Conflict):
        change_classroom(classroom, ["condition"], by=teacher)


def test_moving_a_learner_keeps_the_dated_history(classroom, teacher):
    [learner] = add_learners(classroom, 1, by=teacher)
    move_learner(learner, classroom.teams.get(number=4), by=teacher)
    history = learner.memberships.values_list("team__number", "ends_on")
    assert list(history) == [(1, classroom.today()), (4, None)]


def test_learners_are_listed_as_people_count(classroom):
    codes = ["1", "02", "2", "10", "11", "5000", "가2", "가10"]
    codes[6:6] = ["a", "B", "S5-2", "S5-10", "S6-1"]
    ensure_learners(classroom, sorted(codes[1:]))
    classroom.learners.create(code=codes[0])
    assert [learner.code for learner in classroom.learners.all()] == codes


def test_an_upgrade_takes_each_stays_instants_from_the_event_log(classroom, teacher):
    [learner] = add_learners(classroom, 1, by=teacher)
    first, second = classroom.teams.all()[:2]
    for team in (second, None, first):
        move_learner(learner, team, by=teacher)
    long_ago = datetime(2000, 1, 1, tzinfo=UTC)
    Membership.objects.update(started_at=long_ago)
    unlogged = classroom.learners.create(code="X").memberships.create(
        team=first, starts_on=date(2020, 3, 2), started_at=long_ago
    )

    import_module("classroom.migrations.0008_membership_instants_and_learner_order").time_memberships(
        apps, None
    )

    moves = [event.created_at for event in classroom.events.filter(kind="LEARNER_MOVED").order_by("serial")]
    stays = learner.memberships.values_list("started_at", "ended_at")
    assert list(stays) == [(moves[0], moves[1]), (moves[1], moves[2]), (moves[3], None)]
    unlogged.refresh_from_db()
    assert unlogged.started_at == datetime(2020, 3, 2, tzinfo=classroom.zone)


def test_a_name_that_two_schools_share_must_be_spelt_out(classroom):
    create_classroom(classroom.name)
    with pytest.raises(Refusal, match="Hanbit Primary/5-1"):
        classroom_named("5-1")
    assert classroom_named("Hanbit Primary/5-1") == classroom
