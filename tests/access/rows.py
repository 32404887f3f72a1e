"""Reads the files under table/ into one request each."""

from pathlib import Path
from typing import NamedTuple

from django.apps import apps
from django.contrib import admin

from tests.access.roles import people

TABLE = Path(__file__).parent / "table"
# Their page is a report, which ignores the method.
REPORTS = {"research/modelcheck"}


class Row(NamedTuple):
    method: str
    path: str
    let_in: set[str]
    scope: str = ""  # The API's rows have one.
    body: dict[str, str] | None = None


def all_rows():
    return [*page_rows(), *model_rows(), *api_rows()]


def page_rows():
    for methods, path, *names in _lines("pages.txt"):
        for method in methods.split(","):
            yield Row(method, path, people(" ".join(names)))


def api_rows():
    for methods, path, names, scope, *named_rows in _lines("api.txt"):
        for method in methods.split(","):
            yield Row(
                method, f"/api/v1{path}", people(names), scope, {row: f"{{{row}}}" for row in named_rows}
            )


def model_rows():
    for label, row, *columns in _lines("models.txt"):
        listing, view, add, change, delete = map(people, columns)
        base, page = f"/admin/{label}/", f"/admin/{label}/{{{row}}}/"
        yield Row("GET", base, listing)
        yield Row("GET", f"{page}change/", view)
        yield Row("GET", f"{page}history/", view)
        yield Row("POST", f"{page}change/", view if label in REPORTS else change)
        yield Row("POST", f"{base}add/", add)
        yield Row("GET", f"{page}delete/", delete)
        if delete:
            yield Row("POST", f"{page}delete/", delete, body={"post": "yes"})
        if query := _autocomplete_of(apps.get_model(*label.split("/"))):
            yield Row("GET", f"/admin/autocomplete/?{query}", listing)


def listed_rows():
    """The path of each admin list, with the name of the world's row in it."""
    return [(label, row, people(view)) for label, row, _listing, view, *_ in _lines("models.txt")]


def _autocomplete_of(model):
    """Django answers for any field that points at a searchable model, whether or not a form uses it."""
    links = [link for link in model._meta.related_objects if not link.field.get_limit_choices_to()]
    if not (links and admin.site.get_model_admin(model).search_fields):
        return None
    source = links[0].related_model._meta
    return f"app_label={source.app_label}&model_name={source.model_name}&field_name={links[0].field.name}"


def _lines(name):
    lines = (TABLE / name).read_text().splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]
