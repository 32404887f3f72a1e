from django.db.models import Q, Value
from django.db.models.functions import Concat

from core.errors import Refusal
from knowledge.library.models import Library
from knowledge.library.reading.base import tidy


def find_library(name: str) -> Library | None:
    """The library that a command names, as `NAME` or, where two teachers share one, `OWNER/NAME`."""
    name = tidy(name).strip()
    libraries = Library.objects.alias(full_name=Concat("owner__username", Value("/"), "name"))
    found = list(libraries.filter(Q(name=name) | Q(full_name=name)).select_related("owner"))
    if len(found) > 1:
        choices = ", ".join(f"{library.owner or ''}/{library.name}" for library in found)
        raise Refusal(f"Several libraries have that name; use one of: {choices}.")
    return found[0] if found else None


def existing_library(name: str) -> Library:
    if library := find_library(name):
        return library
    raise Refusal(f"There is no library named “{name}”: import_documents makes one.")
