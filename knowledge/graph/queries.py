from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from knowledge.graph.sql import SqlSnapshot, SqlSteps
from knowledge.graph.values import Direction, Found, Store
from knowledge.graph.walk import walk


class Session:
    """`store` says which store has answered: "sql" or "neo4j"."""

    def __init__(self, sql: Store) -> None:
        self.source = sql
        self.store = "sql"


_open: ContextVar[Session | None] = ContextVar("graph_session", default=None)


@contextmanager
def session() -> Iterator[Session]:
    """Queries made inside share one snapshot. A session inside another joins it."""
    opened = _open.get() or Session(SqlSnapshot())
    token = _open.set(opened)
    try:
        yield opened
    finally:
        _open.reset(token)


def get_prerequisites(concept_pk: int, *, depth: int | None = 1) -> list[Found]:
    """What is learned before the concept, up to `depth` steps back, or all the way with None."""
    return walk(_session().source, concept_pk, Direction.BACK, depth)


def get_current_concept(concept_pk: int) -> list[Found]:
    """The concept itself."""
    node = _session().source.node(concept_pk)
    return [Found((node,))] if node else []


def get_advanced_concepts(concept_pk: int, *, depth: int | None = 1) -> list[Found]:
    """What builds on the concept, up to `depth` steps on, or all the way with None."""
    return walk(_session().source, concept_pk, Direction.ON, depth)


def _session() -> Session:
    return _open.get() or Session(SqlSteps())
