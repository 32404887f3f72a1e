"""Admin filters that stay cheap as tables grow."""

from collections.abc import Iterator
from html import escape
from typing import Any

from django.contrib import admin
from django.db import connection
from django.db.models import Field
from django.http import HttpRequest
from django.utils.safestring import SafeString
from unfold.widgets import SELECT_CLASSES

MOST_LINKS = 20


class LinksOrMenuFilter(admin.RelatedFieldListFilter):
    """Django's links while they are few, and after that a menu, in which typing finds a name."""

    classes = " ".join(SELECT_CLASSES)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.is_menu = len(self.lookup_choices) > MOST_LINKS
        if self.is_menu:
            self.template = "admin/menu_filter.html"

    def choices(self, changelist: Any) -> Iterator[Any]:
        if self.is_menu:
            yield {"query_string": changelist.get_query_string(remove=self.expected_parameters())}
        else:
            yield from super().choices(changelist)

    def options(self) -> SafeString:
        """Written here, because a template's loop over 400 of them takes longer than the list's queries."""
        chosen = self.lookup_val or ()
        return SafeString(
            "".join(
                f'<option value="{pk:d}"{" selected" * (str(pk) in chosen)}>{escape(str(name))}</option>'
                for pk, name in self.lookup_choices
            )
        )


class IndexedValuesFilter(admin.AllValuesFieldListFilter):
    """For an indexed column of the list's own table, which holds few values in many rows."""

    def __init__(self, field: Field, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(field, request, *args, **kwargs)
        # A list that is narrowed to the visitor's rows offers only their values.
        if not self.lookup_choices.query.has_filters():
            self.lookup_choices = _values_in_index(field)  # type: ignore[assignment]


def _values_in_index(field: Field) -> list[Any]:
    """Steps from each value to the next. Both databases answer DISTINCT by reading the whole index."""
    table, column = map(connection.ops.quote_name, (field.model._meta.db_table, str(field.column)))
    with connection.cursor() as cursor:
        cursor.execute(f"""
            WITH RECURSIVE found(value) AS (
                SELECT MIN({column}) FROM {table}
                UNION ALL
                SELECT (SELECT MIN({column}) FROM {table} WHERE {column} > value)
                FROM found WHERE value IS NOT NULL
            )
            SELECT value FROM found WHERE value IS NOT NULL
        """)
        return [value for (value,) in cursor]
