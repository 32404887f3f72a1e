"""Copying and comparing one table at a time, a few rows in memory at once."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.functions import Cast, Collate

from core.errors import Refusal

Table = type[models.Model]


def all_tables() -> list[Table]:
    tables = [each for each in apps.get_models(include_auto_created=True) if not each._meta.proxy]
    known = {table._meta.db_table for table in tables} | {"django_migrations"}
    if strays := set(connection.introspection.table_names()) - known:
        raise Refusal(
            f"These tables are not TutorGate's, and would be left behind: {', '.join(sorted(strays))}."
        )
    return tables


def copy(table: Table, target: BaseDatabaseWrapper) -> None:
    fields, quote = table._meta.local_concrete_fields, target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    statement = f"COPY {quote(table._meta.db_table)} ({columns}) FROM STDIN"
    with target.cursor() as cursor, target.wrap_database_errors, cursor.copy(statement) as stream:
        for row in _rows(table, DEFAULT_DB_ALIAS):
            stream.write_row(row)


def continue_ids(table: Table, target: BaseDatabaseWrapper) -> None:
    """From the last id ever given, not the largest left: events still name the ids of deleted rows."""
    if not (key := table._meta.auto_field):
        return
    with connection.cursor() as source:
        source.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
        [last] = source.fetchone() or [0]
    with target.cursor() as cursor:
        cursor.execute(
            "SELECT setval(pg_get_serial_sequence(%s, %s), %s, false)",
            [target.ops.quote_name(table._meta.db_table), key.column, last + 1],
        )


def compare(table: Table, target: BaseDatabaseWrapper) -> int:
    """Read both sides again and return the number of rows, which are equal in every column."""
    fields, count = table._meta.local_concrete_fields, 0
    for ours, theirs in zip_longest(_rows(table, DEFAULT_DB_ALIAS), _rows(table, target.alias)):
        count += 1
        if ours is None or theirs is None:
            raise Refusal(f"The copy of {table._meta.db_table} has another number of rows.")
        for field, one, other in zip(fields, ours, theirs, strict=True):
            if one != other and not (isinstance(field, models.JSONField) and _same_json(one, other)):
                raise Refusal(f"The copy of {table._meta.db_table}.{field.column} differs in row {count:,}.")
    return count


def _rows(table: Table, alias: str) -> Iterator[tuple[Any, ...]]:
    fields, key = table._meta.local_concrete_fields, table._meta.pk
    # As text, JSON's null stays apart from SQL's.
    columns = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields
    ]
    # SQLite orders text by its bytes, and PostgreSQL by a language unless told otherwise.
    by_bytes = isinstance(key, models.CharField) and alias != DEFAULT_DB_ALIAS
    rows = table._base_manager.using(alias).order_by(Collate("pk", "C") if by_bytes else key.attname)
    holds_files = any(isinstance(field, models.BinaryField) for field in fields)
    return rows.values_list(*columns).iterator(chunk_size=4 if holds_files else 500)


def _same_json(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and json.loads(one) == json.loads(other)
