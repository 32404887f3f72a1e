"""Queries that are turned into SQL once. For a small query, that costs several times as much as running it.

They are for the few reads that every heartbeat and every live page repeats; elsewhere, use a queryset.
"""

from collections.abc import Callable
from copy import copy
from functools import cache, cached_property
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.transaction import TransactionManagementError

Row = TypeVar("Row")


class _Argument(Expression):
    """Stands among the SQL's parameters until there is a value for it."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class prepared(Generic[Row]):
    """Decorates a function that builds a queryset. Calling it then gives the rows, freshly read.

    The function runs once, with placeholders, so it may use its arguments only as values in look-ups, and
    must depend on nothing else that changes. Arguments are saved rows, whole numbers or text.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build

    def __call__(self, *arguments: Model | int | str) -> list[Row]:
        template, compiled, sql, parameters = self._compiled
        values = [each.pk if isinstance(each, Model) else each for each in arguments]
        bound = [values[each.position] if isinstance(each, _Argument) else each for each in parameters]
        compiler = copy(compiled)
        compiler.connection = connections[DEFAULT_DB_ALIAS]  # Each thread has its own.
        locks = template.query.select_for_update and compiler.connection.features.has_select_for_update
        if locks and not compiler.connection.in_atomic_block:
            raise TransactionManagementError("select_for_update cannot be used outside of a transaction.")
        compiler.as_sql = lambda: (sql, bound)
        queryset = template.all()
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)

    def first(self, *arguments: Model | int | str) -> Row | None:
        return next(iter(self(*arguments)), None)

    @cached_property
    def _compiled(self) -> tuple[Any, Any, str, tuple[Any, ...]]:
        queryset = self._build(*map(_Argument, range(len(signature(self._build).parameters))))
        compiler: Any = queryset.all().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, _sql, _alias in compiler.select])
        compiler.get_converters = lambda _columns: converters
        return queryset, compiler, sql, parameters


@cache
def _by_pk(model: type[Model]) -> prepared[Model]:
    return prepared(lambda pk: model._base_manager.filter(pk=pk).order_by())


def reread(row: Model) -> None:
    """A cheaper `refresh_from_db`. Single related rows stay as they were loaded; prefetched lists go."""
    vars(row).pop("_prefetched_objects_cache", None)
    if stored := _by_pk(type(row)).first(row):
        for field in row._meta.concrete_fields:
            setattr(row, field.attname, getattr(stored, field.attname))


def set_prefetched(row: Model, relation: str, related: list[Any]) -> None:
    """Leave rows where `prefetch_related(relation)` would have."""
    queryset = getattr(row, relation).all()
    queryset._result_cache, queryset._prefetch_done = related, True
    vars(row).setdefault("_prefetched_objects_cache", {})[relation] = queryset
