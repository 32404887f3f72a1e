"""Reading how far a topic has come."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from core.database.rows import fetch
from core.live.models import Topic

SEPARATOR = "/"


@dataclass
class State:
    """The revisions of a topic's own row and of its parts' rows, by their names."""

    topic: str
    rows: dict[str, str]

    @property
    def revision(self) -> str:
        """What a page holds. It changes with any row, and no two topics share one."""
        content = repr((self.topic, sorted(self.rows.items())))
        return hashlib.blake2b(content.encode(), digest_size=8).hexdigest()

    def parts_changed_since(self, earlier: "State") -> set[str] | None:
        """None if the topic has changed as a whole."""
        changed = {name for name, _revision in self.rows.items() ^ earlier.rows.items()}
        return None if self.topic in changed else {name.partition(SEPARATOR)[2] for name in changed}


def changed_since(moment: datetime) -> dict[str, str]:
    """The revision of each topic or part that has changed, by its name."""
    return dict(Topic.objects.filter(changed_at__gte=moment).values_list("name", "revision"))


def state_of(topic: str) -> State:
    rows = fetch("SELECT name, revision FROM core_topic WHERE name = %s OR whole = %s", topic, topic)
    return State(topic, dict(rows))


def revision_of(topic: str) -> str:
    return state_of(topic).revision
