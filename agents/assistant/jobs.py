from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from agents import observability
from agents.assistant import vectors
from agents.assistant.actions.conversations import TURN_JOB, fail_turn, record_answer, show_activity
from agents.assistant.actions.documents import SUMMARY_JOB, VECTORS_JOB
from agents.assistant.actions.trials import (
    FORGET_TRIAL_JOB,
    TRIAL_JOB,
    fail_trial,
    forget_trial,
    record_trial_answer,
)
from agents.assistant.agent import Exchange
from agents.assistant.answers import Answer, Claim
from agents.assistant.inquiry import Inquiry
from agents.assistant.memory import Memory
from agents.assistant.respond import respond, respond_to_teacher
from agents.assistant.summaries import write_summary
from agents.calls.endpoints import has_a_model
from agents.calls.ledger import CallFailed
from agents.models import Outcome, TrialQuestion, Turn
from classroom.safety.actions.backlog import finish_screening
from core.jobs import Lease, TryLater, handler
from core.language import Reader, Role
from knowledge.library.actions import set_summary
from knowledge.library.models import Document, Status, SummarySource

HISTORY_TURNS = 4


def _turn_of(lease: Lease) -> Turn:
    turns = Turn.objects.select_related(
        "thread__classroom", "thread__library", "thread__team", "thread__learner"
    )
    return turns.get(pk=lease.payload["turn"])


@handler(TURN_JOB, on_failure=lambda lease, _error: fail_turn(_turn_of(lease)))
def answer_turn(lease: Lease) -> None:
    turn = _turn_of(lease)
    finish_screening(turn)
    if turn.redacted_at:
        record_answer(turn, Answer(), lease=lease)
        return
    thread = turn.thread
    shown = thread.turns.filter(state=Turn.State.READY, redacted_at=None, hidden_at=None)
    earlier = list(shown.filter(number__lt=turn.number).prefetch_related("citations__document"))
    memory = Memory.from_json(earlier[-1].memory) if earlier else Memory()
    # A model would repeat an outdated answer as if it still held.
    recalled = [each for each in earlier if each.is_clear and not each.is_outdated]
    history = [Exchange(each.pk, each.question, each.answer) for each in recalled]
    inquiry = Inquiry(thread.library, turn, is_private=not turn.is_clear, report=partial(show_activity, turn))
    with (
        translation.override(turn.language),
        observability.trace("library_assistant", classroom=thread.classroom, input={"turn": turn.pk}) as run,
    ):
        answer, _focus = respond(inquiry, turn.question, memory, history[-HISTORY_TURNS:])
        if turn.is_flagged:
            answer = _with_care(answer, turn, memory)
        run.output = {"answerable": answer.answerable, "writer": answer.writer, "fallback": answer.fallback}
    record_answer(turn, answer, lease=lease, trace=run.record)


def _with_care(answer: Answer, turn: Turn, memory: Memory) -> Answer:
    if turn.shows_distress:
        text = _("That sounds hard. Your teacher has been told, and you can talk to them at any time.")
        return Answer([Claim(text)], memory=memory, fallback=answer.fallback)
    if turn.is_harmful:
        text = _("Please use words that hurt nobody, and ask about things that are safe.")
    else:
        text = _("Please keep names, phone numbers and addresses out of your questions.")
    return replace(answer, claims=[*answer.claims, Claim(text)])


@handler(TRIAL_JOB, on_failure=lambda lease, _error: fail_trial(lease.payload["trial"]))
def answer_trial(lease: Lease) -> None:
    if trial := TrialQuestion.objects.filter(pk=lease.payload["trial"]).first():
        memory = Memory.from_json(trial.memory)
        answer = respond_to_teacher(trial.library, trial.question, memory, trial.language)
        record_trial_answer(trial, answer, lease=lease)


@handler(FORGET_TRIAL_JOB)
def expire_trial(lease: Lease) -> None:
    forget_trial(lease.payload["trial"], lease=lease)


@handler(SUMMARY_JOB)
def summarise(lease: Lease) -> None:
    wanted = Document.objects.filter(
        pk=lease.payload["document"], status=Status.READY, summary_source=SummarySource.EXTRACT
    )
    if not (has_a_model() and (document := wanted.first())):
        return
    if Reader(settings.READING_MODELS).lacks(Role.SUPPORT):  # A summary could not be checked.
        return
    with _retrying_on_rate_limit():
        summary = write_summary(document)
    with transaction.atomic():
        lease.finish()
        if summary and wanted.exists():
            set_summary(document, summary, SummarySource.MODEL)


@handler(VECTORS_JOB)
def embed(lease: Lease) -> None:
    document = Document.objects.filter(pk=lease.payload["document"], status=Status.READY).first()
    if document and vectors.uses_provider():
        with _retrying_on_rate_limit():
            vectors.embed_document(document)


@contextmanager
def _retrying_on_rate_limit() -> Iterator[None]:
    """Retry the job later on a rate limit. Other failures end it, as the document is searchable anyway."""
    try:
        yield
    except CallFailed as failure:
        if failure.outcome == Outcome.RATE_LIMITED:
            raise TryLater(str(failure), failure.retry_after) from failure
        raise
