"""Withdrawal and end-of-study erasure. Each is a job that erases row by row, and logs each row."""

import time
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.models import Answer, Classroom, Learner, Study, User
from classroom.safety.actions.copies import erase_copies
from classroom.safety.actions.redaction import redact
from classroom.safety.scrubbing import clear_copies, rewrite_or_retry
from core.errors import Refusal
from core.jobs import Lane, Lease, enqueue
from core.tables import clean, fold
from research.consent import receipts
from research.consent.actions.decisions import record_consent
from research.consent.events import Kind
from research.consent.journal import note_erasure
from research.consent.models import Consent, Erasure, TeamRule
from research.consent.scope import Scope, learner_scope, study_scope
from research.consent.selectors import team_rule

ERASE_JOB = "research.erase"
ROWS_A_TRANSACTION = 25
# A pause between transactions. SQLite has no lock queue, and a waiting writer retries within this time.
PAUSE_SECONDS = 0.1


def scope_of(study: Study, learner: Learner | None = None) -> Scope:
    return learner_scope(learner, study, team_rule(study)) if learner else study_scope(study)


def _scope_of_order(erasure: Erasure) -> Scope:
    if erasure.learner is None:
        return study_scope(erasure.study)
    known_repeats = erasure.receipt.get("repeats", [])
    return learner_scope(erasure.learner, erasure.study, TeamRule(erasure.team_rule), known_repeats)


def confirmation_for(study: Study, learner: Learner | None = None) -> str:
    return learner.code if learner else study.name


def require_confirmation(typed: str, study: Study, learner: Learner | None = None) -> None:
    expected = confirmation_for(study, learner)
    if fold(clean(typed)) != fold(clean(expected)):
        raise Refusal(_("Nothing was erased. To confirm, type “%(words)s”.") % {"words": expected})


@transaction.atomic
def withdraw_learner(learner: Learner, *, by: User | None) -> Erasure:
    """Exports omit the learner at once, and a job erases her text. Her sign-in card still works."""
    record_consent(learner, Consent.Status.WITHDRAWN, by=by)
    study = learner.classroom.study
    assert study is not None  # `record_consent` refuses a classroom that is in no study.
    return request_erasure(study, learner, team_rule(study), by=by)


@transaction.atomic
def erase_study(study: Study, *, by: User | None) -> Erasure:
    """All free text of the study's classrooms, rehearsals included. Counts, decisions and events stay."""
    return request_erasure(study, None, team_rule(study), by=by)


@transaction.atomic
def request_erasure(study: Study, learner: Learner | None, rule: str, *, by: User | None) -> Erasure:
    """Asking again takes up an erasure that was cut short."""
    erasure, created = Erasure.objects.get_or_create(
        study=study,
        learner=learner,
        finished_at=None,
        defaults={"requested_by": by, "team_rule": rule},
    )
    if created:
        _log(erasure, Kind.ERASURE_REQUESTED)
    # Store the repeats now: once her texts are erased, a restarted job could no longer find them.
    notes = {"repeats": _scope_of_order(erasure).repeats}
    Erasure.objects.filter(pk=erasure.pk, finished_at=None).update(receipt=notes)
    note_erasure(erasure)
    enqueue(ERASE_JOB, Lane.HEAVY, {"erasure": erasure.pk}, once=True)
    return erasure


def carry_out(erasure: Erasure, *, lease: Lease) -> None:
    """Each step looks for what is left, so running it again after a crash finishes the work."""
    if erasure.finished_at:
        return
    scope = _scope_of_order(erasure)
    for rows in scope.remaining().values():
        _redact_all(rows, erasure.requested_by)
    # An upgraded database may still hold copies of answers that were erased before.
    for answer in scope.rows[Answer].filter(redacted_at__lt=erasure.requested_at):
        with transaction.atomic():
            erase_copies(answer)
    is_file_clean = rewrite_or_retry()
    receipt = receipts.write(erasure, scope, is_file_clean=is_file_clean, clean_copies=clear_copies())
    with transaction.atomic():
        lease.finish()
        erasure.receipt, erasure.finished_at = receipt, timezone.now()
        erasure.save(update_fields=["receipt", "finished_at"])
        _log(erasure, Kind.ERASURE_FINISHED)


def _redact_all(rows: QuerySet[Any], by: User | None) -> None:
    # In the order of their classrooms, so that two erasures take their locks in the same order.
    while batch := list(rows.order_by(f"{rows.model.classroom_path}__pk", "pk")[:ROWS_A_TRANSACTION]):
        with transaction.atomic():
            for row in batch:
                redact(row, by=by)
        if len(batch) == ROWS_A_TRANSACTION:
            time.sleep(PAUSE_SECONDS)


def _log(erasure: Erasure, kind: Kind) -> None:
    classrooms = Classroom.objects.filter(study=erasure.study).order_by("pk")
    for classroom in [erasure.learner.classroom] if erasure.learner else classrooms:
        events.record(classroom, kind, erasure.requested_by, erasure=erasure.pk, learner=erasure.learner_id)
