from collections import defaultdict

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat

from core.errors import Refusal
from knowledge.library.models import Chunk, Document, Library
from knowledge.library.reading.base import tidy
from knowledge.library.search.records import Passage, Source


def listed_libraries() -> QuerySet[Library]:
    """All but those that hold a shipped course's documents, which nobody manages."""
    shipped = Document.objects.filter(lessons__course__slug__gt="")
    return Library.objects.exclude(pk__in=shipped.values("library"))


def find_library(name: str) -> Library | None:
    """The library that a command names, as `NAME` or, where two teachers share one, `OWNER/NAME`."""
    name = tidy(name).strip()
    libraries = listed_libraries().alias(full_name=Concat("owner__username", Value("/"), "name"))
    found = list(libraries.filter(Q(name=name) | Q(full_name=name)).select_related("owner"))
    if len(found) > 1:
        choices = ", ".join(f"{library.owner or ''}/{library.name}" for library in found)
        raise Refusal(f"Several libraries have that name; use one of: {choices}.")
    return found[0] if found else None


def existing_library(name: str) -> Library:
    if library := find_library(name):
        return library
    raise Refusal(f"There is no library named “{name}”: import_documents makes one.")


def version_of(library: Library) -> tuple:
    """It changes whenever what can be found does.

    The time tells this library from a restored or rolled-back one with the same id and revision.
    """
    latest = Library.objects.filter(pk=library.pk).order_by("-documents__created_at")
    return latest.values_list("revision", "documents__created_at").first() or ()


def passages_by_document(chunks: QuerySet[Chunk]) -> defaultdict[int, list[Passage]]:
    passages = defaultdict(list)
    for document, *fields in chunks.values_list("document_id", *Passage._fields):
        passages[document].append(Passage(*fields))
    return passages


def searchable(document: Document) -> Source:
    passages = passages_by_document(document.chunks.all())[document.pk]
    return Source(document.pk, document.name, document.summary, passages)
