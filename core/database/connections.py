"""The database connection: its size, and sharing PostgreSQL with other threads and processes."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections

START_UP_LOCK = int.from_bytes(b"tutorgat")


def release_connection() -> None:
    """Before a long wait on the network: dozens of waiting jobs then need no connection from the pool."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()


@contextmanager
def one_process_at_a_time() -> Iterator[None]:
    """For migrating and seeding, when servers start together. A process that dies gives up its turn."""
    if connection.vendor != "postgresql":
        yield
        return
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own, own.cursor() as cursor:
        # Waiting inside a statement would hold a snapshot, which a concurrent index build waits for in turn.
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [START_UP_LOCK]).fetchone()[0]:
            time.sleep(0.1)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [START_UP_LOCK])


def connect_directly(timeout_seconds: int) -> None:
    """For a command that needs one connection and no more, or the reason why it gets none."""
    if connection.vendor == "postgresql" and connection.connection is None:
        options = {"connect_timeout": timeout_seconds, **connection.settings_dict["OPTIONS"]}
        options.pop("pool", None)
        connection.settings_dict = {**connection.settings_dict, "OPTIONS": options}


def database_size() -> int:
    """In bytes."""
    queries = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with connection.cursor() as cursor:
        return cursor.execute(queries[connection.vendor]).fetchone()[0]
