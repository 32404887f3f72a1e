from typing import Any, TypeVar

from django.db.models import QuerySet

Row = TypeVar("Row")


def one_or_none(rows: QuerySet[Any, Row]) -> Row | None:
    """For a query that matches at most one row. Unlike `first()`, it spends no time on ordering."""
    return next(iter(rows.order_by()), None)
