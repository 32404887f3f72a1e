"""Writing many rows without keeping a live lesson waiting."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, QuerySet

CHUNK_ROWS = 5000
_MAX_PARAMETERS = 999  # In one statement, on any SQLite.

_next_turn: ContextVar[float] = ContextVar("next_turn", default=0)


@contextmanager
def short_transaction() -> Iterator[None]:
    """SQLite keeps no queue for its write lock: waiting writers poll, so they need a gap to find.

    The gap is half as long as the last transaction, and work done in it shortens the wait.
    """
    takes_turns = connection.vendor == "sqlite" and not connection.in_atomic_block
    if takes_turns:
        time.sleep(max(0, _next_turn.get() - time.monotonic()))
    with transaction.atomic():
        started = time.monotonic()
        yield
    if takes_turns:
        ended = time.monotonic()
        _next_turn.set(ended + (ended - started) / 2)


def insert(
    model: type[Model],
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    *,
    replacing: Sequence[str] = (),
) -> None:
    """Insert database-ready values. `bulk_create` would build its SQL while holding the write lock.

    `replacing` names a unique key. A stored row that has the same one is overwritten.
    """
    quote = connection.ops.quote_name
    updates = ", ".join(
        f"{quote(name)} = excluded.{quote(name)}" for name in columns if name not in replacing
    )
    ending = f" ON CONFLICT ({', '.join(map(quote, replacing))}) DO UPDATE SET {updates}" if replacing else ""
    into = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    marks, step = f"({', '.join(['%s'] * len(columns))})", _MAX_PARAMETERS // len(columns)
    whole = len(rows) - len(rows) % step
    # Many rows to a statement are much quicker than one.
    groups = [list(chain.from_iterable(rows[start : start + step])) for start in range(0, whole, step)]
    with connection.cursor() as cursor:
        cursor.executemany(into + ", ".join([marks] * step) + ending, groups)
        cursor.executemany(into + marks + ending, rows[whole:])


def delete(rows: QuerySet[Any]) -> None:
    while rows.exists():
        with short_transaction():
            rows.model.objects.filter(pk__in=rows.values("pk")[:CHUNK_ROWS]).delete()
