from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as it was at the first one, and no writer has to wait.

    A plain `atomic` would take SQLite's write lock, and on PostgreSQL would see each new commit.
    """
    connection: Any = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "sqlite":
        is_outermost = not connection.in_atomic_block
        with transaction.atomic(), connection.cursor() as cursor:
            if is_outermost:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return

    with connection.cursor() as cursor:
        usual_mode, connection.transaction_mode = connection.transaction_mode, "DEFERRED"
        cursor.execute("PRAGMA query_only = ON")  # One stray write would take the lock after all.
        try:
            with transaction.atomic():
                yield
        finally:
            connection.transaction_mode = usual_mode
            cursor.execute("PRAGMA query_only = OFF")
