"""Which documents are versions or copies of one another, or may be."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Q

from knowledge.library.models import Document, Library, SameName, Status

# A browser saves a second download of "notice.pdf" as "notice (1).pdf" or "notice(1).pdf".
_DOWNLOAD_NUMBER = re.compile(r"(?<=\S)(?: ?\(\d{1,2}\))+(?=\.\w+$)")


def fold_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class Names:
    """A library's documents by name, letter case, Unicode form and a download's number aside."""

    def __init__(self, library: Library) -> None:
        self._documents = library.documents.order_by("pk")
        names = dict(self._documents.values_list("pk", "name"))
        self._folded = set(map(fold_name, names.values()))
        self._ids: dict[str, list[int]] = defaultdict(list)
        for pk, name in names.items():
            self._ids[self._key(name)].append(pk)

    def searched_as(self, name: str) -> list[Document]:
        """The searched documents with this name, oldest first. A duplicate is replaced by its original."""
        ids = self._ids.get(self._key(name), [])
        copied = self._documents.filter(pk__in=ids, status=Status.DUPLICATE).values("twin")
        return list(self._documents.filter(Q(pk__in=ids) | Q(pk__in=copied), status=Status.READY))

    def rivals_of(self, document: Document) -> list[Document]:
        """Documents of the same name that this one may replace, while the teacher has not decided."""
        if document.is_old_copy or len(self._ids.get(self._key(document.name), [])) < 2:
            return []
        if document.status == Status.HELD:
            return self.searched_as(document.name)
        if document.status == Status.READY and document.same_name == SameName.MENTION:
            return [each for each in self.searched_as(document.name) if each.pk < document.pk]
        return []

    def undecided(self) -> list[Document]:
        later = [pk for ids in self._ids.values() for pk in ids[1:]]
        possible = self._documents.filter(Q(status=Status.HELD) | Q(pk__in=later, same_name=SameName.MENTION))
        return [each for each in possible if each.status == Status.HELD or self.rivals_of(each)]

    def _key(self, name: str) -> str:
        # "Unit (1).pdf" and "Unit (2).pdf" are a series, unless there has been a plain "Unit.pdf".
        plain = _DOWNLOAD_NUMBER.sub("", fold_name(name))
        return plain if plain in self._folded else fold_name(name)


def lineage_of(document: Document) -> list[Document]:
    """Every version, earlier or later, with itself and attempts that could not be read."""
    found, latest = {document.pk: document}, [document.pk]
    while latest:
        linked = Document.objects.filter(Q(replaces__in=latest) | Q(replacements__in=latest))
        new = {each.pk: each for each in linked if each.pk not in found}
        found, latest = found | new, list(new)
    return list(found.values())


def earlier_versions_of(document: Document) -> list[Document]:
    """The versions that it replaces, directly or not, and earlier attempts to replace those."""
    if document.replaces_id is None:
        return []
    lineage = {each.pk: each for each in lineage_of(document)}
    replaced, version = set(), document
    while version.replaces_id:
        replaced.add(version.replaces_id)
        version = lineage[version.replaces_id]
    return [each for pk, each in sorted(lineage.items()) if pk in replaced or pk < document.pk]


def is_left_behind(document: Document) -> bool:
    """Whether this is an old version whose current one is gone. Earlier releases left those on deletion."""
    return document.status == Status.REPLACED and all(
        each.status == Status.REPLACED for each in lineage_of(document)
    )


@dataclass(frozen=True)
class Deletion:
    """What else is at stake when some documents are deleted."""

    # These go too, with any copies of them that are still held.
    earlier_versions: list[Document]
    # These go too, or are searched instead, as the teacher says.
    duplicates: list[Document]


def deletion_of(documents: Collection[Document]) -> Deletion:
    earlier: list[Document] = []
    for document in documents:
        versions = earlier_versions_of(document)
        # A replacement that is unread or unusable has replaced nothing, so it goes alone.
        if all(each.status == Status.REPLACED or each in documents for each in versions):
            earlier += versions
    copies = Document.objects.filter(twin__in=[*documents, *earlier])
    earlier += copies.filter(status__in=[Status.HELD, Status.REPLACED])
    return Deletion(
        [each for each in dict.fromkeys(earlier) if each not in documents],
        [each for each in copies.filter(status=Status.DUPLICATE) if each not in documents],
    )


def searched_for(chosen: Iterable[Document]) -> list[Document]:
    """What is searched in these documents' place: each itself, its current version, or its original."""
    found: list[Document] = []
    for document in chosen:
        for version in [document] if document.status == Status.READY else lineage_of(document):
            original = version.twin if version.status == Status.DUPLICATE else version
            if original and original.status == Status.READY:
                found.append(original)
    return list(dict.fromkeys(found))
