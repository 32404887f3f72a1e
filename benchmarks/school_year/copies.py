"""Multiplying a classroom with one INSERT … SELECT for each table.

Ids inside JSON are copied as they are, so a copy's event hashes do not verify. Copies are for reading only.
"""

from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction

from agents.models import SystemPrompt, TraceStep
from classroom.gate.triggers import drop_triggers, install_triggers
from classroom.models import Classroom, Course, School, User
from core.jobs.models import Job
from knowledge.library.models import Library
from knowledge.models import Curriculum

Table = type[models.Model]
CLASSROOMS_PER_YEAR = 40
# These have an owner, but every classroom uses the same ones.
_SHARED = {Course, Curriculum, Library, SystemPrompt}
_EARLIER = {
    "sqlite": "datetime({column}, -copy.age || ' days')",
    "postgresql": "{column} - copy.age * interval '1 day'",
}
_OTHER_UUID = {
    "sqlite": "lower(hex(randomblob(16)))",
    "postgresql": "gen_random_uuid()",
}


def last_ids() -> dict[Table, int]:
    """How far each table that belongs to a classroom, a teacher or a job has got."""
    tables: set[Table] = {School, User, Classroom, Job}
    everything = [table for table in apps.get_models(include_auto_created=True) if table not in _SHARED]
    while more := {
        table
        for table in everything
        if table not in tables and any(field.related_model in tables for field in table._meta.concrete_fields)
    }:
        tables |= more
    return {table: table._base_manager.aggregate(last=models.Max("pk"))["last"] or 0 for table in tables}


class Original:
    """The rows written between two calls of `last_ids`."""

    def __init__(self, before: dict[Table, int], after: dict[Table, int]) -> None:
        self.spans = {table: (before[table], last) for table, last in after.items() if last > before[table]}

    @transaction.atomic
    def copy(self, numbers: range) -> None:
        """The original is number 0. Each copy is a week older than the last, and every fortieth a year."""
        copies = " UNION ALL ".join(f"SELECT {n} AS number, {_age_in_days(n)} AS age" for n in numbers)
        drop_triggers()
        with connection.cursor() as cursor:
            for table, (before, last) in self.spans.items():
                fields = table._meta.concrete_fields
                cursor.execute(
                    f"INSERT INTO {table._meta.db_table} ({', '.join(map(_column, fields))})"
                    f" SELECT {', '.join(map(self._copied, fields))}"
                    f" FROM ({copies}) copy CROSS JOIN {table._meta.db_table} original"
                    f" WHERE original.{_column(table._meta.pk)} BETWEEN {before + 1} AND {last}"
                )
            for statement in connection.ops.sequence_reset_sql(no_style(), list(self.spans)):
                cursor.execute(statement)
        install_triggers()

    def _copied(self, field: Any) -> str:
        column = f"original.{_column(field)}"
        numbered_by = field.related_model or (field.model if field.primary_key else None)
        if numbered_by in self.spans:
            before, last = self.spans[numbered_by]
            shifted = f"{column} + copy.number * {last - before}"
            return f"CASE WHEN {column} > {before} THEN {shifted} ELSE {column} END"
        if field.model is TraceStep and isinstance(field, models.JSONField):
            return "NULL"  # Half of all the bytes, and no measured page reads them.
        if isinstance(field, models.DateTimeField):
            return _EARLIER[connection.vendor].format(column=column)
        if isinstance(field, models.UUIDField):
            return _OTHER_UUID[connection.vendor]
        if isinstance(field, models.CharField) and (
            field.unique or field is Classroom._meta.get_field("name")
        ):
            return f"substr({column}, 1, {field.max_length - 4}) || '/' || copy.number"
        return column


def _column(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def _age_in_days(number: int) -> int:
    years, weeks = divmod(number, CLASSROOMS_PER_YEAR)
    return 365 * years + 7 * weeks
