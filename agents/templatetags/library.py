from pathlib import PurePath
from typing import Any
from urllib.parse import urlencode

from django import template

from agents.assistant.access import usable_libraries
from agents.assistant.views.blocks import blocks_in
from classroom.models import Classroom

register = template.Library()
register.filter("as_blocks", blocks_in)


@register.inclusion_tag("agents/assistant/entries.html")
def library_entries(classroom: Classroom) -> dict[str, Any]:
    """The way into each library that is open to the classroom."""
    return {"libraries": usable_libraries(classroom)}


@register.filter
def without_extension(file_name: str) -> str:
    return PurePath(file_name).stem


@register.filter
def last_headings(path: str) -> str:
    """A heading path without its first part, the document's title, unless that is the only part."""
    return path.partition(" > ")[2] or path


@register.filter
def with_cell_borders(text: str) -> str:
    """A table's row keeps tabs between its cells, which a page would show as mere spaces."""
    return text.replace("\t", " | ")


@register.filter
def as_query(parameters: dict[str, str]) -> str:
    return urlencode(parameters)
