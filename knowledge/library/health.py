"""What a library holds, and what in it needs a person."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q, Sum
from django.db.models.functions import Coalesce, Length
from django.utils.translation import gettext as _

from knowledge.library.explanations import explain
from knowledge.library.models import UNUSABLE, Document, Library, Status
from knowledge.library.versions import Names, is_left_behind

CHANGES_SHOWN = 3


@dataclass(frozen=True)
class Rival:
    """A document that another of the same name may be meant to replace."""

    document: Document
    other: Document

    @property
    def removed(self) -> list[str]:
        return _lines_only_in(self.document, self.other)

    @property
    def added(self) -> list[str]:
        return _lines_only_in(self.other, self.document)


@dataclass(frozen=True)
class Entry:
    document: Document
    chunks: int
    characters: int
    note: str
    rivals: list[Rival]

    @property
    def is_undecided(self) -> bool:
        return bool(self.rivals) or self.document.status == Status.HELD


@dataclass(frozen=True)
class Health:
    """Entries come with the unusable ones first. Earlier versions of them are only counted."""

    library: Library
    entries: list[Entry]
    statuses: Counter[str]

    @property
    def searched(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.document.status == Status.READY]

    @property
    def undecided(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_undecided]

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
    last_versions = library.documents.filter(status=Status.REPLACED, replacements=None)
    left_behind = [each.pk for each in last_versions if is_left_behind(each)]
    listed = (
        library.documents.filter(~Q(status=Status.REPLACED) | Q(pk__in=left_behind))
        .select_related("twin")
        .annotate(chunk_count=Count("chunks"), characters=Coalesce(Sum(Length("chunks__text")), 0))
        .order_by("name", "pk")
    )
    names = Names(library)
    rivals = {each: [Rival(other, each) for other in names.rivals_of(each)] for each in listed}
    pairs = [
        {each, rival.document} for each in listed if each.status == Status.READY for rival in rivals[each]
    ]
    doubled = set().union(*pairs)
    entries = [
        Entry(each, each.chunk_count, each.characters, _note(each, each in doubled), rivals[each])
        for each in listed
    ]
    entries.sort(key=lambda entry: (entry.document.status not in UNUSABLE, not entry.note))
    return Health(library, entries, Counter(library.documents.values_list("status", flat=True)))


def _note(document: Document, is_doubled: bool) -> str:
    if document.status == Status.REPLACED:
        return _(
            "This is an earlier version of a deleted document. Pupils cannot open it, and you may delete it."
        )
    notes = [explain(document)]
    if is_doubled:
        notes.append(
            _("Another document has the same name and different text. Pupils are answered from both.")
        )
    return " ".join(filter(None, notes))


def _lines_only_in(document: Document, other: Document) -> list[str]:
    own, others = (
        [line for text in each.chunks.values_list("text", flat=True) for line in text.split("\n")]
        for each in (document, other)
    )
    shared = set(others)
    return [line for line in dict.fromkeys(own) if line not in shared][:CHANGES_SHOWN]
