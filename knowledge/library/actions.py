"""Every write to a library. Each raises the library's revision first, which also locks it."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import PurePosixPath

from django.core.files.base import ContentFile
from django.db import IntegrityError, transaction
from django.db.models import F, ProtectedError
from django.utils.translation import gettext as _

from classroom.access import classrooms_of
from classroom.live import notify_all_screens
from classroom.models import Classroom, User
from core.errors import Conflict, Refusal
from core.jobs import Lane, enqueue
from core.text import accept_text
from knowledge.library.chunking import Passage
from knowledge.library.models import Chunk, Document, Library, Status, SummarySource
from knowledge.library.reading import Problem, Reading, refusal_unread
from knowledge.library.reading.base import tidy
from knowledge.library.selectors import find_library
from knowledge.library.signals import document_ready

READ_JOB = "library.read"
MAX_DOCUMENTS = 5000
LONGEST_NAME = 255
LONGEST_SUMMARY = 4000
PASSAGE_FIELDS = list(Passage.__dataclass_fields__)


def library_named(name: str) -> Library:
    """Made if it is missing, with no owner: an administrator then hands it to a teacher."""
    name = _accept_name(name)
    return find_library(name) or Library.objects.create(name=name)


@transaction.atomic
def save_library(library: Library, open_to: Iterable[Classroom], *, by: User) -> None:
    """Classrooms that are not hers to choose stay as they were."""
    library.name = _accept_name(library.name)
    try:
        if library.pk:
            raise_revision(library.pk)
            library.save(update_fields=["name", "owner"])
        else:
            library.owner = library.owner or by
            library.save()
    except IntegrityError as error:
        raise Conflict(_("This teacher already has a library of that name.")) from error
    before = set(library.classrooms.all())
    after = {*library.classrooms.exclude(pk__in=classrooms_of(by)), *open_to}
    library.classrooms.set(after)
    for classroom in before ^ after:
        notify_all_screens(classroom)


@transaction.atomic
def add_document(
    library: Library, name: str, data: bytes, user: User | None = None, *, origin: str = ""
) -> Document:
    """Store the file and queue its reading. The same file under the same name is added only once."""
    raise_revision(library.pk)
    current = library.documents.exclude(status=Status.REPLACED)
    if known := current.filter(name=_file_name(name), sha256=_digest(data)).first():
        return known
    if current.count() >= MAX_DOCUMENTS:
        raise Refusal(_("A library holds at most %(limit)d documents.") % {"limit": MAX_DOCUMENTS})
    earlier = current.filter(origin=origin).order_by("pk").first() if origin else None
    return _store(Document(library=library, added_by=user, origin=origin, replaces=earlier), name, data)


@transaction.atomic
def replace_document(document: Document, name: str, data: bytes, user: User | None = None) -> Document:
    """The old version is searched until the new one has been read, and for good if that fails."""
    _lock(document)
    if document.status == Status.REPLACED:
        raise Conflict(_("This document has already been replaced."))
    if document.sha256 == _digest(data) and document.name == _file_name(name):
        raise Conflict(_("This is the same file as the one that it would replace."))
    newer = Document(library=document.library, added_by=user, origin=document.origin, replaces=document)
    return _store(newer, name, data)


@transaction.atomic
def reindex(document: Document) -> None:
    """Read the stored file again. A replaced document stays as it was cited."""
    _lock(document)
    if document.file and document.status != Status.REPLACED:
        _queue(document)


@transaction.atomic
def reindex_library(library: Library) -> None:
    for document in library.documents.all():
        reindex(document)


@transaction.atomic
def set_summary(document: Document, text: str, source: str) -> None:
    """Only a teacher overwrites a teacher's summary. By clearing it she asks for a fresh one."""
    _lock(document)
    if document.summary_source == SummarySource.TEACHER and source != SummarySource.TEACHER:
        return
    document.summary = accept_text(text, limit=LONGEST_SUMMARY).strip()
    document.summary_source = source if document.summary else SummarySource.EXTRACT
    document.save(update_fields=["summary", "summary_source"])
    if not document.summary:
        reindex(document)


@transaction.atomic
def delete_document(document: Document) -> None:
    _lock(document)
    _release_duplicates(document)
    if document.file:
        transaction.on_commit(partial(document.file.storage.delete, str(document.file)))
    document.delete()


@transaction.atomic
def delete_library(library: Library) -> None:
    for document in library.documents.exclude(file=""):
        transaction.on_commit(partial(document.file.storage.delete, str(document.file)))
    try:
        library.delete()
    except ProtectedError as error:
        message = _("Pupils' conversations cite this library. Close it to its classrooms instead.")
        raise Conflict(message) from error


@transaction.atomic
def record_problem(document: Document, problem: Problem) -> None:
    """A document that was read before keeps what it has."""
    _lock(document)
    if document.status not in (Status.READY, Status.REPLACED):
        document.status = problem.value
    document.queued = False
    document.save()


@transaction.atomic
def record_reading(document: Document, reading: Reading, passages: Sequence[Passage], summary: str) -> None:
    _lock(document)
    document.queued = False
    if document.status == Status.REPLACED:
        document.save()
        return
    document.page_count, document.pages_without_text = reading.page_count, reading.pages_without_text
    document.text_sha256 = _digest("".join("".join(b.text.split()) for b in reading.blocks).encode())
    if document.status != Status.READY:
        _retire_earlier_versions(document)
        same_text = document.library.documents.filter(status=Status.READY, text_sha256=document.text_sha256)
        document.twin = same_text.first()
    document.status = Status.DUPLICATE if document.twin else Status.READY
    if document.summary_source == SummarySource.EXTRACT:
        document.summary = summary
    document.save()
    if document.status == Status.READY:
        _store_chunks(document, passages)
        document_ready.send(Document, document=document)


def _store(document: Document, name: str, data: bytes) -> Document:
    document.name, document.sha256 = _file_name(name), _digest(data)
    if problem := refusal_unread(document.name, len(data)):
        document.status = problem.value
        document.save()
    else:
        document.file.save(document.name, ContentFile(data))
        _queue(document)
    return document


def _queue(document: Document) -> None:
    document.queued = True
    document.save(update_fields=["queued"])
    enqueue(READ_JOB, Lane.HEAVY, {"document": document.pk}, once=True)


def _retire_earlier_versions(document: Document) -> None:
    """Follows the chain past failed attempts, back to the version that is still searched."""
    earlier = document.replaces
    while earlier:
        for version in [earlier, *earlier.replacements.exclude(pk=document.pk).filter(pk__lt=document.pk)]:
            if version.status != Status.REPLACED:
                version.status = Status.REPLACED
                version.save(update_fields=["status"])
                _release_duplicates(version)
        earlier = earlier.replaces


def _release_duplicates(document: Document) -> None:
    for duplicate in document.duplicates.filter(status=Status.DUPLICATE):
        duplicate.status, duplicate.twin = Status.WAITING, None
        duplicate.save(update_fields=["status", "twin"])
        _queue(duplicate)


def _store_chunks(document: Document, passages: Sequence[Passage]) -> None:
    """Unchanged chunks keep their rows, and so the vectors and citations that point to them."""
    fields = [asdict(passage) for passage in passages]
    if list(document.chunks.values(*PASSAGE_FIELDS)) != fields:
        document.chunks.all().delete()
        chunks = (Chunk(document=document, position=at, **values) for at, values in enumerate(fields))
        Chunk.objects.bulk_create(chunks, batch_size=500)


def _lock(document: Document) -> None:
    raise_revision(document.library_id)
    document.refresh_from_db()


def raise_revision(library_id: int) -> None:
    Library.objects.filter(pk=library_id).update(revision=F("revision") + 1)


def _accept_name(name: str) -> str:
    return accept_text(tidy(name), limit=200, if_empty=_("Give the library a name."))


def _file_name(name: str) -> str:
    path = PurePosixPath(tidy(name).replace("\\", "/"))
    return path.name if len(path.name) <= LONGEST_NAME else path.stem[:240] + path.suffix[:15]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
