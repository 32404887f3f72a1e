"""What a library holds, and what in it needs a person."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Sum
from django.db.models.functions import Coalesce, Length
from django.utils.translation import gettext as _

from knowledge.library.explanations import explain
from knowledge.library.models import UNUSABLE, Document, Library, Status


@dataclass(frozen=True)
class Entry:
    document: Document
    chunks: int
    characters: int
    note: str


@dataclass(frozen=True)
class Health:
    """Entries come with the unusable ones first. Replaced versions are only counted."""

    library: Library
    entries: list[Entry]
    statuses: Counter[str]

    @property
    def searched(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.document.status == Status.READY]

    @property
    def unusable(self) -> int:
        return sum(self.statuses[status] for status in UNUSABLE)

    @property
    def queued(self) -> int:
        return sum(entry.document.queued for entry in self.entries)

    @property
    def settled(self) -> int:
        return len(self.entries) - self.queued

    @property
    def pages(self) -> int:
        return sum(entry.document.page_count or 0 for entry in self.searched)

    @property
    def chunks(self) -> int:
        return sum(entry.chunks for entry in self.searched)


def health_of(library: Library) -> Health:
    current = (
        library.documents.exclude(status=Status.REPLACED)
        .select_related("twin")
        .annotate(chunk_count=Count("chunks"), characters=Coalesce(Sum(Length("chunks__text")), 0))
        .order_by("name", "pk")
    )
    names = Counter(document.name for document in current if document.status == Status.READY)
    entries = [Entry(each, each.chunk_count, each.characters, _note(each, names)) for each in current]
    entries.sort(key=lambda entry: (entry.document.status not in UNUSABLE, not entry.note))
    return Health(library, entries, Counter(library.documents.values_list("status", flat=True)))


def _note(document: Document, names: Counter[str]) -> str:
    notes = [explain(document)]
    if document.status == Status.READY and names[document.name] > 1:
        notes.append(_("Another document has the same name. If this one is out of date, delete it."))
    return " ".join(filter(None, notes))
