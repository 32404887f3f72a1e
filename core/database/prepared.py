"""Queries that are turned into SQL once. For a small query, that costs several times as much as running it.

They are for the few reads that every live page repeats; elsewhere, use a queryset.
"""

from collections.abc import Callable
from functools import cache, cached_property
from inspect import signature
from operator import itemgetter
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet, prefetch_related_objects
from django.db.models.query import (
    FlatValuesListIterable,
    ModelIterable,
    ValuesListIterable,
    get_related_populators,
)
from django.db.transaction import TransactionManagementError

Row = TypeVar("Row")

_VALUE_SHAPES: dict[type, Callable[[Any], Any]] = {
    FlatValuesListIterable: itemgetter(0),
    ValuesListIterable: tuple,
}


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
        return self._compiled.run([each.pk if isinstance(each, Model) else each for each in arguments])

    def first(self, *arguments: Model | int | str) -> Row | None:
        return next(iter(self(*arguments)), None)

    @cached_property
    def _compiled(self) -> "_Compiled":
        return _Compiled(self._build(*map(_Argument, range(len(signature(self._build).parameters)))))


class _Compiled:
    """Everything that evaluating a queryset works out afresh, other than the rows."""

    def __init__(self, queryset: Any) -> None:
        self._compiler = compiler = queryset.all().query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = compiler.as_sql()
        self._converters = compiler.get_converters([column for column, _sql, _alias in compiler.select])
        self._locks = queryset.query.select_for_update and compiler.connection.features.has_select_for_update
        self._prefetches = queryset._prefetch_related_lookups
        if queryset._iterable_class is ModelIterable and not queryset.query.annotations:
            self._shape = _model_builder(compiler)
        elif queryset._iterable_class in _VALUE_SHAPES:
            self._shape = _VALUE_SHAPES[queryset._iterable_class]
        else:
            raise TypeError("Only rows without annotations, and `values_list`, can be prepared.")

    def run(self, values: list[Any]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]  # Each thread has its own.
        if self._locks and not connection.in_atomic_block:
            raise TransactionManagementError("select_for_update cannot be used outside of a transaction.")
        bound = [values[each.position] if isinstance(each, _Argument) else each for each in self._parameters]
        with connection.cursor() as cursor:
            cursor.execute(self._sql, bound)
            stored = cursor.fetchall()
        rows = [self._shape(row) for row in self._compiler.apply_converters(stored, self._converters)]
        if self._prefetches:
            prefetch_related_objects(rows, *self._prefetches)
        return rows


def _model_builder(compiler: Any) -> Callable[[Any], Any]:
    model, places = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    own = slice(places[0], places[-1] + 1)
    names = [column.target.attname for column, _sql, _alias in compiler.select[own]]
    relatives = get_related_populators(  # type: ignore[call-arg]  # The stubs describe a later Django.
        compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
    )

    def build(row: Any) -> Model:
        built = model.from_db(DEFAULT_DB_ALIAS, names, row[own])
        for relative in relatives:
            relative.populate(row, built)
        return built

    return build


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
