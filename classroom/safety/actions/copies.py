from django.dispatch import Signal

from classroom.integrations.actions import erase_stored_replies
from classroom.models import Redactable

# Sent with `row`, so that higher apps erase their copies of its text.
redacted = Signal()


def erase_copies(row: Redactable) -> None:
    """Erase what other tables quote of a redacted row. Part of the caller's transaction."""
    redacted.send(type(row), row=row)
    erase_stored_replies()
