"""Saying that something has changed."""

import secrets

from django.db import transaction
from django.utils import timezone

from core.live.models import Topic
from core.live.publisher import ACCOUNTS, publisher
from core.live.revisions import SEPARATOR


def notify(*topics: str) -> None:
    """Give the topics a new revision. Once the transaction commits, their pages are updated in turn."""
    revision, now = secrets.token_hex(8), timezone.now()
    names = sorted(set(topics))  # One locking order for every writer.
    Topic.objects.bulk_create(
        [Topic(name, revision, now, whole=name.rpartition(SEPARATOR)[0]) for name in names],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["revision", "changed_at"],
    )
    transaction.on_commit(lambda: publisher.announce(list(topics)))


def part_of(topic: str, part: object) -> str:
    """Notify this instead of the topic, and a shared fragment may send that part alone."""
    return f"{topic}{SEPARATOR}{part}"


def recheck_accounts() -> None:
    """An account has lost a right. Close its sockets now, without waiting for their topics to change."""
    notify(ACCOUNTS)
