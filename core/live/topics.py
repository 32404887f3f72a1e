import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.live.relay import relay
from core.models import Topic
from core.prepared import prepared

NEVER_CHANGED = "0"


def notify(*topics: str) -> None:
    """Give the topics a new revision, and tell their pages, in this order, once the transaction commits."""
    revision, now = secrets.token_hex(8), timezone.now()
    names = sorted(set(topics))  # One locking order for every writer.
    Topic.objects.bulk_create(
        [Topic(name, revision, now) for name in names],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["revision", "changed_at"],
    )
    transaction.on_commit(lambda: relay.announce(dict.fromkeys(topics, revision)))


@prepared
def _revision(topic: str) -> QuerySet[Topic, str]:
    return Topic.objects.filter(name=topic).values_list("revision", flat=True)


def revision_of(topic: str) -> str:
    return _revision.first(topic) or NEVER_CHANGED
