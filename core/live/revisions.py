"""Reading how far a topic has come."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db import connection
from django.db.models import Q

from core.live.models import Topic

SEPARATOR = "/"


@dataclass
class State:
    """The revisions of a topic's own row and of its parts' rows, by their names."""

    topic: str
    rows: dict[str, str] = field(default_factory=dict)

    @property
    def revision(self) -> str:
        """What a page holds. It changes with any row, and no two topics share one."""
        content = repr((self.topic, sorted(self.rows.items())))
        return hashlib.blake2b(content.encode(), digest_size=8).hexdigest()

    def parts_changed_since(self, earlier: "State") -> set[str] | None:
        """None if the topic has changed as a whole."""
        changed = {name for name, _revision in self.rows.items() ^ earlier.rows.items()}
        return None if self.topic in changed else {name.partition(SEPARATOR)[2] for name in changed}


def states_of(topics: Collection[str]) -> dict[str, State]:
    states = {topic: State(topic) for topic in topics}
    rows = Topic.objects.filter(Q(name__in=topics) | Q(whole__in=topics))
    for name, whole, revision in rows.values_list("name", "whole", "revision"):
        states[whole or name].rows[name] = revision
    return states


def state_of(topic: str) -> State:
    """In plain SQL: every update and every poll asks, and building a queryset costs more than running it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, revision FROM core_topic WHERE name = %s OR whole = %s", [topic, topic])
        return State(topic, dict(cursor.fetchall()))


def revision_of(topic: str) -> str:
    return state_of(topic).revision
