"""The one path by which stored text is erased."""

from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from classroom import events
from classroom.actions.prompts import withdraw_prompt
from classroom.actions.reviews import take_back_review
from classroom.events import Kind
from classroom.live import notify_everyone
from classroom.models import Demonstration, PromptVersion, Redactable, User
from classroom.signals import redacted


@transaction.atomic
def redact(row: Redactable, *, by: User | None) -> None:
    """Erase a row's text and salt, for good. The row and its events stay, and the chain still verifies."""
    classroom = events.lock(attrgetter(row.classroom_path.replace("__", "."))(row))
    row.refresh_from_db()
    if row.redacted_at:
        return
    if isinstance(row, PromptVersion) and row.needs_teacher:
        if row.review:
            take_back_review(row.review, by=by)
        withdraw_prompt(row, by=by)

    for field, value in {**row.erased_fields(), "salt": "", "redacted_at": timezone.now()}.items():
        setattr(row, field, value)
    row.save()
    redacted.send(type(row), row=row)
    events.record(classroom, Kind.TEXT_REDACTED, by, table=row.kind, row=row.pk)
    # An answer often repeats its question.
    if isinstance(row, PromptVersion | Demonstration) and hasattr(row, "answer"):
        redact(row.answer, by=by)
    notify_everyone(classroom)
