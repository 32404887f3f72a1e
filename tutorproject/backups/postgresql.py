"""Copying a PostgreSQL database with its own programs."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, transaction

from core.errors import Refusal

_ANY_OWNER = ["--no-owner", "--no-privileges"]


@contextmanager
def dumping(target: Path) -> Iterator[None]:
    """Queries within see exactly what is copied. Writers carry on meanwhile."""
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_export_snapshot()")
        [snapshot] = cursor.fetchone()
        target.touch(mode=0o600)
        _run("pg_dump", *_address(), "--format=custom", f"--snapshot={snapshot}", f"--file={target}")
        yield


def load(dump: Path) -> None:
    """Replace every table, in one transaction."""
    script = dump.with_suffix(".sql")
    _run("pg_restore", "--clean", "--if-exists", *_ANY_OWNER, f"--file={script}", str(dump))
    # `--clean` drops only what the dump holds, and an older dump lacks the newer tables.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    clear = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    strict = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    _run("psql", *_address(), *strict, *clear, f"--file={script}")


def has_other_clients() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        return cursor.fetchone() is not None


def _address() -> list[str]:
    from psycopg.conninfo import make_conninfo

    connection.ensure_connection()
    # These leave out the password, which any user of the machine could read from a command line.
    parameters = connection.connection.info.get_parameters()
    names = ("host", "port", "dbname", "user", "options", "sslmode", "sslrootcert", "sslcert", "sslkey")
    shared = {name: parameters[name] for name in names if name in parameters}
    return ["--no-password", f"--dbname={make_conninfo(**shared)}"]


def _run(program: str, *arguments: str) -> None:
    password = connection.settings_dict["PASSWORD"]
    variables = {**os.environ, "PGPASSWORD": password} if password else None
    try:
        result = subprocess.run(
            [program, *arguments], env=variables, capture_output=True, encoding="utf-8", errors="replace"
        )
    except FileNotFoundError:
        raise Refusal(
            f"{program} was not found. Install PostgreSQL's client programs, of the server's version."
        ) from None
    if result.returncode:
        lines = result.stderr.strip().splitlines() or [f"status {result.returncode}"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise Refusal(f"{program} failed: {cause}")
