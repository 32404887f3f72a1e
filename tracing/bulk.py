"""Writing many rows without keeping a live lesson waiting."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, QuerySet

CHUNK_ROWS = 5000


@contextmanager
def short_transaction() -> Iterator[None]:
    """SQLite keeps no queue for its write lock: waiting writers poll, so they need a gap to find."""
    with transaction.atomic():
        started = time.monotonic()
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(time.monotonic() - started)


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert database-ready values. `bulk_create` would build its SQL while holding the write lock."""
    quote = connection.ops.quote_name
    names, marks = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})", rows)


def delete(rows: QuerySet[Any]) -> None:
    while rows.exists():
        with short_transaction():
            rows.model.objects.filter(pk__in=rows.values("pk")[:CHUNK_ROWS]).delete()
