"""Reads for the paths that every live update and every poll repeats. Elsewhere, use a queryset as usual."""

from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

Row = TypeVar("Row")


def one_or_none(rows: QuerySet[Any, Row]) -> Row | None:
    """For a query that matches at most one row. Unlike `first()`, it spends no time on ordering."""
    return next(iter(rows.order_by()), None)


def fetch(sql: str, *parameters: Any) -> list[Any]:
    """For a look-up of a few ids or strings, where building a queryset costs more than running it."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()
