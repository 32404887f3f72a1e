"""What routes share with the importers: labels read as cells are, table files, and errors by row."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from core.tables import TableError, clean, limits
from core.uploads import Upload

FIRST_ROW_LINE = 2


class Label(serializers.CharField):
    """One line, tidied as a file's cell is, so that both ways in give the same row."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(clean(data) if isinstance(data, str) else data)

    def to_internal_value(self, data: Any) -> str:
        label = super().to_internal_value(data)
        if len(label.splitlines()) > 1:
            raise serializers.ValidationError(_("Write this on one line."))
        return label


class TableFile(serializers.FileField):
    def to_internal_value(self, data: Any) -> Upload:
        file = super().to_internal_value(data)
        limits.check_size(file.size)
        return Upload(file.name, file.read())


@contextmanager
def errors_by_row(json_list: str | None = None) -> Iterator[None]:
    """A refusal's sentence gives only the first bad row. This lists each, by its line in the file.

    If the file was made from the request's `json_list`, by its index in that list.
    """
    try:
        yield
    except TableError as refusal:
        if not refusal.errors:
            raise
        by_field: dict[str, list[str]] = {}
        for error in refusal.errors:
            field = f"{json_list}.{error.line - FIRST_ROW_LINE}" if json_list else f"lines.{error.line}"
            by_field.setdefault(field, []).append(error.message)
        raise serializers.ValidationError(by_field) from None
