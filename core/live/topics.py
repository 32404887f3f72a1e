import secrets
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.database.prepared import prepared
from core.live.models import Topic
from core.live.relay import relay

NEVER_CHANGED = "0"
# Ends a revision that a busy server may show a little later than others.
UNHURRIED = "-"


def notify(*topics: str, unhurried: Iterable[str] = ()) -> None:
    """Give the topics a new revision, and tell their pages, in this order, once the transaction commits."""
    revision, now = secrets.token_hex(8), timezone.now()
    revisions = dict.fromkeys(topics, revision)
    for topic in unhurried:
        revisions.setdefault(topic, revision[:-1] + UNHURRIED)
    names = sorted(revisions)  # One locking order for every writer.
    Topic.objects.bulk_create(
        [Topic(name, revisions[name], now) for name in names],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["revision", "changed_at"],
    )
    transaction.on_commit(lambda: relay.announce(revisions))


@prepared
def _revision(topic: str) -> QuerySet[Topic, str]:
    return Topic.objects.filter(name=topic).values_list("revision", flat=True)


def revision_of(topic: str) -> str:
    return _revision.first(topic) or NEVER_CHANGED
