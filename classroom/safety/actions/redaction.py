"""The one path by which stored text is erased."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from classroom import events
from classroom.events import Kind
from classroom.gate.actions.prompts import withdraw_prompt
from classroom.gate.actions.reviews import take_back_review
from classroom.gate.live import notify_everyone
from classroom.models import Classroom, Demonstration, ErasedDraft, PromptVersion, Redactable, User
from classroom.safety.actions.copies import erase_copies
from classroom.safety.scrubbing import scrub_soon
from core import journal

# A device drops an untouched draft after two weeks by itself.
DRAFTS_RECALLED_FOR = timedelta(days=15)


@transaction.atomic
def erase(row: Redactable, copies: Iterable[Redactable] = (), *, by: User) -> None:
    """The teacher's erasure, which also clears the database's files and its automatic copies."""
    for each in (row, *copies):
        redact(each, by=by)
    scrub_soon()


@transaction.atomic
def redact(row: Redactable, *, by: User | None) -> None:
    """Erase a row's text and salt, for good. The row and its events stay, and the chain still verifies."""
    classroom = events.lock(row.written_in)
    row.refresh_from_db()
    if row.redacted_at:
        return
    if isinstance(row, PromptVersion) and row.needs_teacher:
        if row.review:
            take_back_review(row.review, by=by)
        withdraw_prompt(row, by=by)

    journal.record(journal.Kind.TEXT, model=row._meta.label, row=row.pk, mark=journal.fingerprint(row.salt))
    for field, value in {**row.erased_fields(), "salt": "", "redacted_at": timezone.now()}.items():
        setattr(row, field, value)
    row.save()
    erase_copies(row)
    events.record(classroom, Kind.TEXT_REDACTED, by, table=row.kind, row=row.pk)
    for key in row.draft_keys:
        _recall_drafts(classroom, key)
    # An answer often repeats its question.
    if isinstance(row, PromptVersion | Demonstration) and hasattr(row, "answer"):
        redact(row.answer, by=by)
    notify_everyone(classroom)


def _recall_drafts(classroom: Classroom, key: str) -> None:
    now = timezone.now()
    ErasedDraft.objects.filter(classroom=classroom, erased_at__lt=now - DRAFTS_RECALLED_FOR).delete()
    ErasedDraft.objects.update_or_create(classroom=classroom, key=key, defaults={"erased_at": now})
