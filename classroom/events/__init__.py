"""The event log: a hash chain for each classroom, holding ids and salted digests but no free text."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum, auto
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from classroom.events.models import Event
from classroom.integrations.webhooks.actions import create_deliveries
from classroom.people.models.classrooms import Classroom, Learner, Team, User

# None is the server itself: a job, or a command.
Actor = User | Team | Learner | None


class EventKind(StrEnum):
    """Each app lists its own kinds in a subclass."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name


class Kind(EventKind):
    CLASSROOM_CREATED = auto()
    CLASSROOM_CHANGED = auto()
    TEAMS_ADDED = auto()
    LEARNERS_ADDED = auto()
    LEARNER_MOVED = auto()
    LEARNERS_MERGED = auto()
    ROSTER_IMPORTED = auto()
    ROSTER_UNDONE = auto()
    CARDS_PRINTED = auto()
    CARD_REISSUED = auto()
    SIGNED_IN = auto()
    SIGNED_OUT = auto()
    PREVIEW_STARTED = auto()
    LESSON_OPENED = auto()
    LESSON_CLOSED = auto()
    LESSON_REOPENED_FOR_TEAM = auto()
    LESSON_CLOSED_FOR_TEAM = auto()
    PROMPT_SUBMITTED = auto()
    PROMPT_PASSED = auto()
    PROMPT_RETURNED = auto()
    PROMPT_BLOCKED = auto()
    PROMPT_EXPIRED = auto()
    PROMPT_RELEASED = auto()
    PROMPT_WITHDRAWN = auto()
    REVIEW_DECIDED = auto()
    REVIEW_TAKEN_BACK = auto()
    ANSWER_RECORDED = auto()
    ANSWER_FAILED = auto()
    ANSWER_RETRIED = auto()
    ANSWER_HELD = auto()
    ANSWER_HIDDEN = auto()
    ANSWER_SHOWN = auto()
    DEMONSTRATION_ASKED = auto()
    DEMONSTRATION_RELEASED = auto()
    DEMONSTRATION_PUBLISHED = auto()
    OPTION_JUDGED = auto()
    REFLECTION_WRITTEN = auto()
    PROMPT_SELF_TAGGED = auto()
    PEER_PROMPTS_DEALT = auto()
    PEER_RETURNED = auto()
    PEER_RETURN_RELEASED = auto()
    GATE_CHANGED = auto()
    SCREENS_PAUSED = auto()
    SCREENS_RESUMED = auto()
    PROJECTOR_CHANGED = auto()
    TEXT_FLAGGED = auto()
    OLD_TEXT_FLAGGED = auto()
    FLAG_MARKED_MISTAKEN = auto()
    FLAG_RESTORED = auto()
    DISTRESS_ALERT = auto()
    DISTRESS_ALERT_SEEN = auto()
    DISTRESS_ALERT_NOTED = auto()
    DISTRESS_ALERT_MAILED = auto()
    TEXT_REDACTED = auto()
    INVARIANT_VIOLATION = auto()


def lock(classroom: Classroom) -> Classroom:
    """Make this transaction the classroom's only writer, and return the classroom as it now stands.

    On SQLite every transaction already is. Actions call this first, so what they then read stays true.
    """
    return Classroom.objects.select_for_update(no_key=True).get(pk=classroom.pk)


_stand_in: ContextVar[tuple[Team | Learner, User, int | None] | None] = ContextVar("stand_in", default=None)


@contextmanager
def standing_in(pupils: Team | Learner, user: User, *, api_key: int | None) -> Iterator[None]:
    """Within this, whatever `pupils` would be logged as doing is logged as done by `user`, for them."""
    token = _stand_in.set((pupils, user, api_key))
    try:
        yield
    finally:
        _stand_in.reset(token)


@transaction.atomic(savepoint=False)
def record(classroom: Classroom, kind: EventKind, actor: Actor, /, **data: Any) -> Event:
    if (stand_in := _stand_in.get()) and actor == stand_in[0]:
        pupils, actor, api_key = stand_in
        data |= {str(pupils._meta.model_name): pupils.pk, "on_behalf": True, "api_key": api_key}
    if isinstance(actor, Team):
        actor = actor.writer
    if connection.features.has_select_for_update:  # SQLite needs no lock, and reading the row takes time.
        lock(classroom)
    links = Event.objects.filter(classroom=classroom).values_list("serial", "hash")
    serial, previous_hash = links.order_by("-serial").first() or (0, "")
    event = Event(
        classroom=classroom,
        serial=serial + 1,
        kind=kind.value,
        actor=f"{actor._meta.model_name}:{actor.pk}" if actor else "system",
        data=data,
        created_at=timezone.now(),
        previous_hash=previous_hash,
    )
    event.hash = event.compute_hash()
    event.save(force_insert=True)
    create_deliveries(event)
    return event


def learner_in_log(team: Team) -> dict[str, int]:
    """For an event's data, since a solo team's id is in no list of teams."""
    return {"learner": team.learner_id} if team.learner_id else {}


def first_broken_link(classroom: Classroom) -> Event | None:
    """The first event that is not what was written, or that does not follow the one before it."""
    previous_hash = ""
    for serial, event in enumerate(classroom.events.order_by("serial").iterator(), start=1):
        if (event.serial, event.previous_hash, event.hash) != (serial, previous_hash, event.compute_hash()):
            return event
        previous_hash = event.hash
    return None
