from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from django.db import connection

from knowledge.graph.neo4j import CopyIncomplete, Neo4jSnapshot
from knowledge.graph.sql import SqlSnapshot, SqlSteps
from knowledge.graph.values import Direction, Found, Store
from knowledge.graph.walk import walk
from knowledge.graph_copy import bolt
from knowledge.graph_copy.actions import request_copy, up_to_date_copy, withdraw


class Session:
    """Asks Neo4j while its copy is up to date and answering, and otherwise SQL."""

    def __init__(self, sql: Store) -> None:
        self._sql = sql
        self._neo4j = _open_copy()

    @property
    def store(self) -> Literal["sql", "neo4j"]:
        """Read after the queries: it is "neo4j" only if Neo4j answered them all."""
        return "neo4j" if self._neo4j else "sql"

    def ask(self, concept_pk: int, direction: Direction | None = None, depth: int | None = 1) -> list[Found]:
        # Never wait for Neo4j in a transaction, which may hold uncommitted edits and SQLite's write lock.
        if self._neo4j and not connection.in_atomic_block:
            try:
                return _answer(self._neo4j, concept_pk, direction, depth)
            except bolt.Unavailable as failure:
                withdraw(self._neo4j.copy, failure.problem)
            except CopyIncomplete:
                withdraw(self._neo4j.copy)
                request_copy()
        self._neo4j = None
        return _answer(self._sql, concept_pk, direction, depth)


def _open_copy() -> Neo4jSnapshot | None:
    if not bolt.is_configured() or connection.in_atomic_block:
        return None
    if copy := up_to_date_copy():
        return Neo4jSnapshot(copy)
    request_copy()
    return None


def _answer(store: Store, concept_pk: int, direction: Direction | None, depth: int | None) -> list[Found]:
    node = store.node(concept_pk)
    if node is None:
        return []
    return walk(store, node, direction, depth) if direction else [Found((node,))]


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
    return _session().ask(concept_pk, Direction.BACK, depth)


def get_current_concept(concept_pk: int) -> list[Found]:
    return _session().ask(concept_pk)


def get_advanced_concepts(concept_pk: int, *, depth: int | None = 1) -> list[Found]:
    """What builds on the concept, up to `depth` steps on, or all the way with None."""
    return _session().ask(concept_pk, Direction.ON, depth)


def _session() -> Session:
    return _open.get() or Session(SqlSteps())
