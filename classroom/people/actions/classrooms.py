from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.live import notify_everyone
from classroom.models import Card, Classroom, Learner, Membership, School, Team, User
from classroom.people.actions.solo import add_solo_teams
from classroom.people.models.cards import CODE_ALPHABET
from classroom.people.natural_order import natural_key
from classroom.people.selectors import without_records
from classroom.people.study_rules import is_frozen
from core.errors import Conflict, Refusal
from core.live import notify

DEFAULT_TEAM_COUNT = 6
MAX_TEAMS = 20
MAX_NEW_LEARNERS = 200
# Once a lesson has run, changing these would relabel what was recorded.
FIXED_AFTER_FIRST_LESSON = frozenset({"condition", "study"})


@transaction.atomic
def create_classroom(
    name: str,
    *,
    by: Actor = None,
    teachers: Iterable[User] = (),
    team_count: int = DEFAULT_TEAM_COUNT,
    **fields: Any,
) -> Classroom:
    return set_up_classroom(Classroom(name=name, **fields), by=by, teachers=teachers, team_count=team_count)


@transaction.atomic
def set_up_classroom(
    classroom: Classroom, *, by: Actor, teachers: Iterable[User] = (), team_count: int = DEFAULT_TEAM_COUNT
) -> Classroom:
    """Save a new classroom, with its teams and their cards."""
    check_classroom_name(classroom.name, classroom.school)
    classroom.save()
    classroom.teachers.add(*teachers)
    events.record(
        classroom, Kind.CLASSROOM_CREATED, by, condition=classroom.condition, study=classroom.study_id
    )
    grow_teams(classroom, team_count, by=by)
    return classroom


def check_classroom_name(name: str, school: School | None, *, renaming: int | None = None) -> None:
    """Names are unique within a school, because commands find a classroom by its name."""
    if not name.strip() or len(name) > 100:
        raise Refusal(_("A classroom's name needs between 1 and 100 characters."))
    if Classroom.objects.filter(school=school, name=name).exclude(pk=renaming or 0).exists():
        if school is None:
            raise Conflict(
                _("Another classroom with no school has that name. Choose a school, or another name.")
            )
        raise Conflict(_("This school already has a classroom with that name."))


def fixed_by_study(classroom: Classroom) -> set[str]:
    """The fields that only the study's own actions, which record a reason, may now change."""
    if classroom.study_id and (
        classroom.allocated_at or is_frozen(classroom.study_id) or classroom.runs.exists()
    ):
        return {"study", "condition", "is_rehearsal"}
    return set()


def left_to_administrators(classroom: Classroom | None, user: User) -> set[str]:
    """The fields that this user may not set, though an administrator might."""
    if user.is_superuser:
        return set()
    return {"teachers", "study", "condition"} if classroom and classroom.study_id else {"teachers", "study"}


@transaction.atomic
def change_classroom(
    classroom: Classroom, changed: Collection[str], *, by: Actor, teachers: Iterable[User] | None = None
) -> None:
    """Save the named fields of a classroom, and its teachers if they are given."""
    stored = events.lock(classroom)
    if FIXED_AFTER_FIRST_LESSON & set(changed) and classroom.runs.exists():
        raise Conflict(_("A classroom's condition and study cannot change once a lesson has been opened."))
    if fixed_by_study(stored) & set(changed):
        raise Conflict(_("This classroom's place in its study is on record. Ask a researcher to change it."))
    classroom.save(update_fields=[field.name for field in classroom._meta.fields if field.name in changed])
    if teachers is not None:
        classroom.teachers.set(teachers)
    events.record(
        classroom,
        Kind.CLASSROOM_CHANGED,
        by,
        fields=sorted(changed),
        condition=classroom.condition,
        study=classroom.study_id,
        is_rehearsal=classroom.is_rehearsal,
    )
    notify_everyone(classroom)


@transaction.atomic
def grow_teams(classroom: Classroom, count: int, *, by: Actor) -> None:
    """Add teams until there are `count`. Teams are never removed, since records point at them."""
    events.lock(classroom)
    if not 1 <= count <= MAX_TEAMS:
        raise Refusal(_("A classroom has between 1 and %(limit)d teams.") % {"limit": MAX_TEAMS})
    numbers = range(classroom.teams.count() + 1, count + 1)
    if teams := Team.objects.bulk_create(Team(classroom=classroom, number=number) for number in numbers):
        Card.objects.bulk_create(Card(team=team) for team in teams)
        events.record(classroom, Kind.TEAMS_ADDED, by, teams=[team.pk for team in teams])
        notify_everyone(classroom)


@transaction.atomic
def ensure_learners(classroom: Classroom, codes: Iterable[str], *, by: Actor = None) -> dict[str, Learner]:
    """Add the codes that are new, and return all of the classroom's learners by code."""
    events.lock(classroom)
    learners = {learner.code: learner for learner in classroom.learners.all()}
    missing = [
        Learner(classroom=classroom, code=code) for code in dict.fromkeys(codes) if code not in learners
    ]
    if added := Learner.objects.bulk_create(missing):
        events.record(classroom, Kind.LEARNERS_ADDED, by, count=len(added))
        if classroom.runs.filter(closed_at=None, lesson__is_individual=True).exists():
            add_solo_teams(classroom)
    return learners | {learner.code: learner for learner in added}


def remove_unused_learners(classroom: Classroom, ids: Iterable[int]) -> list[int]:
    """Remove those of them who have no records, and say which. Part of a transaction that holds the lock."""
    removed = list(without_records(classroom.learners.filter(pk__in=ids)).values_list("pk", flat=True))
    if Team.with_solo.filter(learner__in=removed).delete()[0]:
        notify(classroom.topic)
    classroom.learners.filter(pk__in=removed).delete()
    return removed


@transaction.atomic
def add_learners(classroom: Classroom, count: int, *, by: Actor) -> list[Learner]:
    """Add learners, spread over the teams. Their codes are random, so none can be a roll number."""
    events.lock(classroom)
    if not 1 <= count <= MAX_NEW_LEARNERS:
        raise Refusal(_("Add between 1 and %(limit)d learners at a time.") % {"limit": MAX_NEW_LEARNERS})
    taken = set(classroom.learners.values_list("code", flat=True))
    codes: set[str] = set()
    while len(codes) < count:
        # The letter in front keeps a spreadsheet from reading the code as a number.
        codes |= {"L" + get_random_string(3, CODE_ALPHABET)} - taken
    in_order = sorted(codes, key=natural_key)
    learners = ensure_learners(classroom, in_order, by=by)
    added = [learners[code] for code in in_order]
    teams = list(classroom.teams.all())
    for place, learner in enumerate(added, start=len(taken)):
        move_learner(learner, teams[place % len(teams)], by=by)
    return added


@transaction.atomic
def move_learner(learner: Learner, team: Team | None, *, by: Actor) -> None:
    """End the learner's current membership now, and start one in `team`."""
    classroom = events.lock(learner.classroom)
    if team and team.classroom_id != classroom.pk:
        raise Refusal(_("That team belongs to another classroom."))
    current = learner.memberships.filter(ends_on=None).first()
    if (current.team if current else None) == team:
        return
    now, today = timezone.now(), classroom.today()
    if current:
        # The clock may have been set back, or the time zone changed.
        now = max(now, current.started_at)
        current.ended_at, current.ends_on = now, max(today, current.starts_on)
        current.save(update_fields=["ended_at", "ends_on"])
    if team:
        Membership.objects.create(learner=learner, team=team, started_at=now, starts_on=today)
    events.record(classroom, Kind.LEARNER_MOVED, by, learner=learner.pk, team=team.pk if team else None)
