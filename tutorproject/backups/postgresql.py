"""Copying a PostgreSQL database with its own programs."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db import connection, transaction

from core.errors import Refusal

_REPLACING = ["--clean", "--if-exists", "--no-owner", "--no-privileges"]
_CUSTOM_FORMAT = b"PGDMP"


@contextmanager
def dumping(target: Path) -> Iterator[None]:
    """Queries within see exactly what is copied. Writers carry on meanwhile."""
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_export_snapshot()")
        [snapshot] = cursor.fetchone()
        target.touch(mode=0o600)
        # As plain SQL, since pg_restore cannot read the custom format of a newer pg_dump.
        _run("pg_dump", *_address(), *_REPLACING, f"--snapshot={snapshot}", f"--file={target}")
        yield


def load(dump: Path) -> None:
    """Replace every table, in one transaction."""
    script = dump.with_suffix(".sql")
    with _as_sql(dump).open("rb") as source, script.open("wb") as target:
        target.writelines(_understood_here(source))
    # `--clean` drops only what the dump holds, and an older dump lacks the newer tables.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    clear = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    strict = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    _run("psql", *_address(), *strict, *clear, f"--file={script}")


def _as_sql(dump: Path) -> Path:
    with dump.open("rb") as file:
        if file.read(len(_CUSTOM_FORMAT)) != _CUSTOM_FORMAT:
            return dump
    plain = dump.with_suffix(".plain")  # Earlier releases' backups are in the custom format.
    _run("pg_restore", *_REPLACING, f"--file={plain}", str(dump))
    return plain


def _understood_here(script: IO[bytes]) -> Iterator[bytes]:
    """A newer pg_dump begins with settings that this server lacks, and a guard that this psql may lack."""
    with connection.cursor() as cursor:
        known = {name.encode() for [name] in cursor.execute("SELECT lower(name) FROM pg_settings")}
    has_guard, end_of_guard = r"\restrict" in _run("psql", "--help=commands"), None
    for line in script:
        if setting := re.match(rb"SET (\w+) = ", line):
            if setting[1].lower() not in known:
                continue
        elif (guard := re.match(rb"\\restrict (\w+)", line)) and not has_guard:
            end_of_guard = rb"\unrestrict " + guard[1]
            continue
        yield line
        if line.strip() and not line.startswith((b"--", b"SET ", b"SELECT ", rb"\restrict ")):
            break  # From here on, a line may be anybody's text.
    yield from (line for line in script if line.rstrip() != end_of_guard)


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


def _run(program: str, *arguments: str) -> str:
    password = connection.settings_dict["PASSWORD"]
    variables = {**os.environ, "PGPASSWORD": password} if password else None
    try:
        result = subprocess.run(
            [program, *arguments], env=variables, capture_output=True, encoding="utf-8", errors="replace"
        )
    except FileNotFoundError:
        raise Refusal(
            f"{program} was not found. Install PostgreSQL's client programs, as new as the server."
        ) from None
    if result.returncode:
        lines = result.stderr.strip().splitlines() or [f"status {result.returncode}"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise Refusal(f"{program} failed: {cause}")
    return result.stdout
