import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

import environ
from django import db
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from classroom.events import first_broken_link
from classroom.models import Classroom
from core.database.snapshot import snapshot
from core.errors import Refusal
from tutorproject.backups.moving import tables
from tutorproject.backups.moving.tables import Table
from tutorproject.server.environment import PACKAGE_DIR

TARGET = "target"


class Moved(NamedTuple):
    rows: dict[str, int]
    whole_chains: int
    # These classrooms' chains were broken before the move, and are broken at the same event after it.
    broken_chains: list[str]


def move_to_postgres(url: str) -> Moved:
    """The source is only read. After a failure the target has no tables again."""
    if connection.vendor != "sqlite":
        raise Refusal("This school is on PostgreSQL already. To move an embedded one, unset DATABASE_URL.")
    every_table = tables.all_tables()
    with _connected(url) as target, _left_empty_on_failure(target):
        _create_schema(url)
        with snapshot(), transaction.atomic(using=TARGET):
            _fill(every_table, target)
            rows = {table._meta.db_table: tables.compare(table, target) for table in every_table}
            return Moved(rows, *_check_chains())


@contextmanager
def _connected(url: str) -> Iterator[BaseDatabaseWrapper]:
    try:
        address = urlsplit(url)
        is_usable = (
            address.scheme in {"postgres", "postgresql"} and address.path.strip("/") and address.port != 0
        )
    except ValueError:
        is_usable = False
    if not is_usable:
        raise Refusal("The URL must look like postgres://user:password@host/database.")
    if not find_spec("psycopg"):
        raise Refusal("This needs the postgres extra: pip install 'tutorgate[postgres]'.")
    described = connections.configure_settings({DEFAULT_DB_ALIAS: dict(environ.Env.db_url_config(url))})
    connections.settings[TARGET] = described[DEFAULT_DB_ALIAS]
    target = connections[TARGET]
    target.settings_dict["OPTIONS"].setdefault("connect_timeout", 10)
    try:
        yield target
    except db.Error as error:
        raise Refusal(f"Nothing was moved. {_first_line(error)}") from error
    finally:
        target.close()
        del connections[TARGET], connections.settings[TARGET]


@contextmanager
def _left_empty_on_failure(target: BaseDatabaseWrapper) -> Iterator[None]:
    with target.cursor() as cursor:
        # A second move waits here, and then finds the first one's tables.
        cursor.execute("SELECT pg_advisory_lock(hashtext('tutorgate move'))")
        cursor.execute("SHOW server_encoding")
        if cursor.fetchone() != ("UTF8",):
            raise Refusal("The target database must be created with the UTF8 encoding.")
    if target.introspection.table_names(include_views=True):
        raise Refusal("The target database already has tables. Create an empty one for the move.")
    try:
        yield
    except BaseException:
        with suppress(db.Error), target.cursor() as cursor:
            if names := target.introspection.table_names():
                cursor.execute(f"DROP TABLE {', '.join(map(target.ops.quote_name, names))} CASCADE")
        raise


def _create_schema(url: str) -> None:
    """In another process, because what follows a migration (triggers too) works on the default database."""
    with TemporaryDirectory() as home:
        variables = {"DATABASE_URL": url, "REDIS_URL": "", "TUTORGATE_HOME": home}
        result = subprocess.run(
            [sys.executable, "-m", "tutorproject", "migrate", "--no-input"],
            env=os.environ | variables,
            cwd=PACKAGE_DIR.parent,
            capture_output=True,
            encoding="utf-8",
        )
    if result.returncode:
        raise Refusal(f"The target's tables could not be created:\n{result.stderr.strip()[-500:]}")


def _fill(every_table: list[Table], target: BaseDatabaseWrapper) -> None:
    names = [target.ops.quote_name(table._meta.db_table) for table in every_table]
    with target.cursor() as cursor:
        # These rows passed the triggers when they were written. Foreign keys and checks stay in force.
        cursor.execute("; ".join(f"ALTER TABLE {name} DISABLE TRIGGER USER" for name in names))
        cursor.execute(f"TRUNCATE {', '.join(names)}")  # Migrating installs courses, under ids of its own.
        for table in every_table:
            try:
                tables.copy(table, target)
            except db.DataError as error:
                raise Refusal(
                    f"Nothing was moved: a value in {table._meta.db_table} was refused. {_first_line(error)}"
                ) from error
            tables.continue_ids(table, target)
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        cursor.execute("; ".join(f"ALTER TABLE {name} ENABLE TRIGGER USER" for name in names))
        cursor.execute(f"ANALYZE {', '.join(names)}")


def _check_chains() -> tuple[int, list[str]]:
    whole, broken = 0, []
    for copied in Classroom.objects.using(TARGET).order_by("pk"):
        if (link := first_broken_link(copied)) is None:
            whole += 1
        elif link == first_broken_link(Classroom.objects.get(pk=copied.pk)):
            broken.append(copied.name)
        else:
            raise Refusal(
                f"Nothing was moved: the copy of {copied.name}'s event {link.serial} does not verify."
            )
    return whole, broken


def _first_line(error: Exception) -> str:
    """The lines after it quote the row, which may be a pupil's."""
    return str(error).partition("\n")[0]
