"""A conversation's life: begun, asked in, answered by a job."""

import unicodedata
from dataclasses import asdict
from datetime import timedelta
from enum import auto

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.assistant.access import require_usable
from agents.assistant.answers import Answer, Source
from agents.assistant.language import language_of
from agents.models import PipelineTrace, Thread, Turn
from classroom import events
from classroom.events import EventKind
from classroom.gate.actions.screens import lock_for_pupils
from classroom.labelling import screen_by_rules
from classroom.models import Learner, Team, User
from classroom.safety.actions.copies import erase_copies
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.scrubbing import scrub_soon
from core.errors import Conflict, Refusal, Throttled
from core.jobs import Lane, Lease, enqueue
from core.live import notify
from core.text.typed import accept_text
from knowledge.library.models import Library

TURN_JOB = "agents.answer_turn"
MAX_QUESTION_LENGTH = 1000
MAX_TURNS = 100
QUESTIONS_A_MINUTE = 12


class Kind(EventKind):
    THREAD_STARTED = auto()
    LIBRARY_ASKED = auto()
    LIBRARY_ANSWERED = auto()
    LIBRARY_ANSWER_FAILED = auto()
    LIBRARY_ANSWER_HIDDEN = auto()
    LIBRARY_ANSWER_SHOWN = auto()


@transaction.atomic
def start_thread(library: Library, *, team: Team | None = None, learner: Learner | None = None) -> Thread:
    """Start a conversation, or reuse an empty one so that a double tap does not make two."""
    owner = team or learner
    if owner is None or (team and learner):
        raise ValueError("A thread belongs to one team or one learner.")
    lock_for_pupils(owner.classroom)
    require_usable(library, owner.classroom)
    if empty := owner.threads.filter(library=library, turns=None).first():
        return empty
    thread = Thread.objects.create(library=library, classroom=owner.classroom, team=team, learner=learner)
    events.record(owner.classroom, Kind.THREAD_STARTED, owner, thread=thread.pk, library=library.pk)
    notify_about(thread)
    return thread


def accept_question(question: str) -> str:
    question = accept_text(question, limit=MAX_QUESTION_LENGTH, if_empty=_("Write your question first."))
    # Half an emoji cannot be stored, and a Mac may send Hangul as separate letters.
    return unicodedata.normalize("NFC", question.encode(errors="ignore").decode()).strip()


@transaction.atomic
def ask(thread: Thread, question: str, *, request_key: str = "") -> Turn:
    """Store the next question. A form sent twice with one `request_key` asks once."""
    question, request_key = accept_question(question), accept_text(request_key, limit=64)
    lock_for_pupils(thread.classroom)
    require_usable(thread.library, thread.classroom)
    if request_key and (repeated := thread.turns.filter(request_key=request_key).first()):
        return repeated
    _require_room(thread)
    turn = Turn(
        thread=thread,
        number=thread.turns.count() + 1,
        question=question,
        language=language_of(question, default=(translation.get_language() or thread.classroom.language)[:2]),
        request_key=request_key,
    )
    turn.take(screen_by_rules(question))  # A job runs the screening models before it answers.
    turn.save()
    events.record(
        thread.classroom,
        Kind.LIBRARY_ASKED,
        thread.owner,
        thread=thread.pk,
        turn=turn.pk,
        personal_data=turn.personal_data,
        digest=turn.digest,
    )
    act_on_screening(turn)
    enqueue(TURN_JOB, Lane.MODEL, {"turn": turn.pk})
    notify_about(thread)
    return turn


def _require_room(thread: Thread) -> None:
    if thread.turns.filter(state=Turn.State.WAITING).exists():
        raise Conflict(_("Wait for the answer to your last question."))
    if thread.turns.count() >= MAX_TURNS:
        raise Refusal(_("This conversation is full. Please start a new one."))
    a_minute_ago = timezone.now() - timedelta(minutes=1)
    recent = Turn.objects.filter(thread__in=thread.owner.threads.all(), created_at__gte=a_minute_ago)
    if recent.count() >= QUESTIONS_A_MINUTE:
        raise Throttled(_("That is a lot of questions. Please wait a minute, then ask again."))


@transaction.atomic
def show_activity(turn: Turn, activity: Turn.Activity) -> None:
    waiting = Turn.objects.filter(pk=turn.pk, state=Turn.State.WAITING)
    if waiting.exclude(activity=activity).update(activity=activity):
        notify(turn.thread.owner.topic)


@transaction.atomic
def record_answer(turn: Turn, answer: Answer, *, lease: Lease, trace: PipelineTrace | None = None) -> None:
    """The work may repeat after a crash; the lease makes sure that only one answer is ever shown."""
    classroom = events.lock(turn.thread.classroom)
    lease.finish()
    turn.refresh_from_db()
    turn.answerable, turn.surveyed, turn.trace = answer.answerable, answer.surveyed, trace
    turn.writer, turn.fallback = answer.writer, answer.fallback
    if not turn.redacted_at:
        turn.answer, turn.claims, turn.memory = answer.text, answer.numbered_claims, asdict(answer.memory)
        turn.calculations = [asdict(each) for each in answer.calculations]
        _store_citations(turn, answer.sources)
    _finish(turn, Turn.State.READY)
    events.record(
        classroom,
        Kind.LIBRARY_ANSWERED,
        None,
        turn=turn.pk,
        answerable=turn.answerable,
        writer=turn.writer,
        fallback=turn.fallback,
        digest=turn.answer_digest,
    )


def _store_citations(turn: Turn, sources: list[Source]) -> None:
    """A document may have been deleted while the answer was being written."""
    documents = turn.thread.library.documents.in_bulk([source.document_id for source in sources])
    for number, source in enumerate(sources, start=1):
        place = asdict(source)
        turn.citations.create(number=number, document=documents.get(place.pop("document_id")), **place)


@transaction.atomic
def set_answer_hidden(turn: Turn, hidden: bool, *, by: User) -> None:
    """Take an answer off the pupils' screens, or put it back. Its text is kept."""
    classroom = events.lock(turn.thread.classroom)
    in_other_state = Turn.objects.filter(pk=turn.pk, hidden_at__isnull=hidden)
    if in_other_state.update(hidden_at=timezone.now() if hidden else None):
        kind = Kind.LIBRARY_ANSWER_HIDDEN if hidden else Kind.LIBRARY_ANSWER_SHOWN
        events.record(classroom, kind, by, turn=turn.pk)
        notify_about(turn.thread)


@transaction.atomic
def fail_turn(turn: Turn) -> None:
    classroom = events.lock(turn.thread.classroom)
    turn.refresh_from_db()
    _finish(turn, Turn.State.FAILED)
    events.record(classroom, Kind.LIBRARY_ANSWER_FAILED, None, turn=turn.pk)


def _finish(turn: Turn, state: Turn.State) -> None:
    turn.state, turn.activity, turn.finished_at = state, "", timezone.now()
    turn.save()
    # If a question was erased during this turn, a model call may have copied it to the ledger again.
    for erased in turn.thread.turns.filter(redacted_at__gte=turn.created_at):
        erase_copies(erased)
        scrub_soon()
    notify_about(turn.thread)


def notify_about(thread: Thread) -> None:
    notify(thread.owner.topic, thread.classroom.topic)
