"""Every write to a library. Each raises the library's revision first, which also locks it."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import count
from pathlib import PurePosixPath

from django.core.files.base import ContentFile
from django.db import IntegrityError, transaction
from django.db.models import F, ProtectedError
from django.dispatch import Signal
from django.utils.translation import gettext as _

from classroom.gate.live import notify_all_screens
from classroom.models import Classroom, User
from classroom.people.access import classrooms_of
from core.errors import Conflict, Refusal
from core.jobs import Lane, enqueue
from core.text.typed import accept_text
from knowledge.library.chunking import Passage, split
from knowledge.library.models import Chunk, Document, Library, SameName, Status, SummarySource
from knowledge.library.reading import Problem, Reading, read, refusal_unread
from knowledge.library.reading.base import tidy
from knowledge.library.savings.actions.papers import read_paper
from knowledge.library.search.summaries import extract_summary
from knowledge.library.selectors import find_library
from knowledge.library.vectors.actions import queue_local_vectors
from knowledge.library.versions import (
    Names,
    deletion_of,
    earlier_versions_of,
    fold_name,
    lineage_of,
    searched_for,
)

READ_JOB = "library.read"
MAX_DOCUMENTS = 5000
LONGEST_NAME = 255
LONGEST_SUMMARY = 4000
PASSAGE_FIELDS = list(Passage.__dataclass_fields__)

# Sent with `document` inside the transaction that stores its chunks, after a re-index too.
# Higher apps enqueue what a provider derives from the text: a summary, vectors.
document_ready = Signal()


def library_named(name: str) -> Library:
    """Find the library, or create it with no owner for an administrator to assign to a teacher."""
    name = _accept_name(name)
    if library := find_library(name):
        return library
    if Library.objects.filter(name=name).exists():
        raise Conflict(f"The name “{name}” belongs to a course that ships with TutorGate. Choose another.")
    return Library.objects.create(name=name)


def add_library(name: str, owner: User | None) -> Library:
    """A new library, open to no classroom. It is numbered if the owner has one of that name."""
    taken = set(Library.objects.filter(owner=owner).values_list("name", flat=True))
    stem = tidy(name)[:190]
    names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
    return Library.objects.create(name=next(each for each in names if each not in taken), owner=owner)


@transaction.atomic
def save_library(library: Library, open_to: Iterable[Classroom], *, by: User) -> None:
    """Save the library and the classrooms it is open to. Classrooms that `by` cannot manage are kept."""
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
    library.former_classrooms.add(*before - after)
    for classroom in before ^ after:
        notify_all_screens(classroom)


@transaction.atomic
def add_document(
    library: Library,
    name: str,
    data: bytes,
    user: User | None = None,
    *,
    origin: str = "",
    same_name: SameName = SameName.ASK,
) -> Document:
    """Store the file and queue its reading. The same file under the same name is added only once."""
    raise_revision(library.pk)
    current = library.documents.exclude(status=Status.REPLACED)
    if known := current.filter(name=_file_name(name), sha256=_digest(data)).first():
        _decide_as_told(known, same_name)
        return known
    imported = library.documents.filter(origin=origin).order_by("pk").last() if origin else None
    if imported and imported.sha256 == _digest(data):
        return imported  # The file is unchanged. Importing it again must not undo a later replacement.
    if current.count() >= MAX_DOCUMENTS:
        raise Refusal(_("A library holds at most %(limit)d documents.") % {"limit": MAX_DOCUMENTS})
    if imported:
        document = _successor_of(imported, name, user)
    else:
        document = Document(library=library, added_by=user, same_name=same_name)
    document.origin = origin
    return _store(document, name, data)


@transaction.atomic
def add_shipped_document(library: Library, name: str, data: bytes) -> Document:
    """Read a short text of our own here and now, so that no class waits behind other jobs for it."""
    document = Document(library=library, name=name, sha256=_digest(data))
    document.file.save(name, ContentFile(data))
    reading = read(name, data)
    passages = split(reading.blocks)
    record_reading(document, reading, passages, extract_summary(name, [each.text for each in passages]))
    return document


@transaction.atomic
def replace_document(document: Document, name: str, data: bytes, user: User | None = None) -> Document:
    """The old version is searched until the new one has been read, and for good if that fails."""
    _lock(document)
    if document.status == Status.REPLACED:
        raise Conflict(_("This document has already been replaced."))
    if document.sha256 == _digest(data) and document.name == _file_name(name):
        raise Conflict(_("This is the same file as the one that it would replace."))
    return _store(_successor_of(document, name, user), name, data)


@transaction.atomic
def decide(document: Document, *, replaces: Document | None) -> None:
    """Resolve a name clash: `document` replaces `replaces` or, with None, is searched alongside."""
    _lock(document)
    rivals = Names(document.library).rivals_of(document)
    if not (rivals or document.status == Status.HELD):
        raise Conflict(_("There is nothing left to decide about this document."))
    if replaces and replaces not in rivals:
        raise Conflict(_("It can replace only a document of the same name that is still searched."))
    if replaces and replaces not in (lineage := lineage_of(document)):
        # The document may have earlier versions, so attach `replaces` to the oldest of them.
        first = next(each for each in lineage if each.replaces_id is None)
        Document.objects.filter(pk=first.pk).update(replaces=replaces)
        document.refresh_from_db()
    document.same_name = SameName.KEEP
    document.save(update_fields=["same_name"])
    if document.status == Status.HELD:
        _read_afresh(document)
    else:
        _retire_earlier_versions(document)
        _keep_beside(rivals)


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
def delete_document(document: Document, *, with_duplicates: bool | None = None) -> None:
    delete_documents([document], with_duplicates=with_duplicates)


@transaction.atomic
def delete_documents(documents: Collection[Document], *, with_duplicates: bool | None = None) -> None:
    """Delete documents and their earlier versions. If there are duplicates, `with_duplicates` is needed."""
    for document in sorted(documents, key=lambda each: each.library_id):
        _lock(document)
    deletion = deletion_of(documents)
    if deletion.duplicates and with_duplicates is None:
        message = _("Say whether to delete or keep the duplicates, which have the same text: %(names)s.")
        raise Conflict(message % {"names": ", ".join(each.name for each in deletion.duplicates)})
    _hand_on_lessons([*documents, *deletion.earlier_versions, *deletion.duplicates], named=documents)
    if with_duplicates:
        documents = [*documents, *deletion.duplicates]
        deletion = deletion_of(documents)
    doomed = [*documents, *deletion.earlier_versions]
    libraries = {document.library for document in doomed}
    unopposed = [held for library in libraries for held in _held_only_by(doomed, library)]
    _delete_files(doomed)
    for document in doomed:
        document.refresh_from_db(fields=["replaces"])
        document.replacements.update(replaces=document.replaces_id)  # Later versions stay linked.
        document.delete()
    for successor in [*deletion.duplicates, *unopposed]:
        _read_afresh(successor)
    for library in libraries:
        _notify_readers(library)


def _hand_on_lessons(affected: list[Document], *, named: Collection[Document]) -> None:
    """A deleted document's lessons go on with any version or copy of it that stays."""
    for document in affected:
        if lessons := list(document.lessons.all()):
            current = searched_for([document])
            copies = Document.objects.filter(twin__in=set(current) & set(named), status=Status.DUPLICATE)
            for heir in [*current, *copies]:
                heir.lessons.add(*lessons)


@transaction.atomic
def delete_library(library: Library) -> None:
    _delete_files(library.documents.all())
    try:
        library.delete()
    except ProtectedError as error:
        message = _("Pupils' conversations cite this library. Close it to its classrooms instead.")
        raise Conflict(message) from error


@transaction.atomic
def record_problem(document: Document, problem: Problem) -> None:
    """Record a failed reading. A document that was read successfully before keeps its status and text."""
    _lock(document)
    if document.status not in (Status.READY, Status.REPLACED, Status.HELD):
        document.status = problem.value
    document.queued = False
    document.save()


@transaction.atomic
def record_reading(document: Document, reading: Reading, passages: Sequence[Passage], summary: str) -> None:
    _lock(document)
    document.queued = False
    if document.status == Status.REPLACED or document.is_old_copy:
        document.save()
        return
    document.page_count, document.pages_without_text = reading.page_count, reading.pages_without_text
    document.text_sha256 = _digest("".join("".join(b.text.split()) for b in reading.blocks).encode())
    if document.status != Status.READY:
        _retire_earlier_versions(document)
        same_text = document.library.documents.filter(status=Status.READY, text_sha256=document.text_sha256)
        document.twin = same_text.first()
        document.status = Status.DUPLICATE if document.twin else _admit(document)
        if document.twin:
            document.duplicates.update(twin=document.twin)
    if document.summary_source == SummarySource.EXTRACT:
        document.summary = summary
    document.save()
    if document.status != Status.DUPLICATE:
        _store_chunks(document, passages)
    if document.status == Status.READY:
        document_ready.send(Document, document=document)
        read_paper(document)
        queue_local_vectors(document)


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


def _read_afresh(document: Document) -> None:
    """Queue the document to be read again, which decides anew whether it is searched."""
    document.status, document.twin = Status.WAITING, None
    document.save(update_fields=["status", "twin"])
    _queue(document)


def _successor_of(document: Document, name: str, user: User | None) -> Document:
    """An unsaved new version. It inherits the teacher's `same_name` choice if the name is unchanged."""
    inherits = fold_name(_file_name(name)) == fold_name(document.name)
    same_name = document.same_name if inherits else SameName.ASK
    return Document(library=document.library, added_by=user, replaces=document, same_name=same_name)


def _admit(document: Document) -> Status:
    """READY, or HELD if a searched document has the same name and the teacher must choose between them."""
    rivals = Names(document.library).searched_as(document.name)
    if document.same_name == SameName.REPLACE:
        document.same_name = SameName.ASK  # REPLACE applies to this upload only.
        if len(rivals) == 1 and rivals[0].pk < document.pk and document.replaces_id is None:
            document.replaces = rivals.pop()
            document.save()
            _retire_earlier_versions(document)
    if document.same_name == SameName.KEEP:
        _keep_beside(rivals)
    return Status.HELD if rivals and document.same_name == SameName.ASK else Status.READY


def _keep_beside(rivals: Iterable[Document]) -> None:
    Document.objects.filter(pk__in=[each.pk for each in rivals]).update(same_name=SameName.KEEP)


def _decide_as_told(document: Document, same_name: SameName) -> None:
    """Apply the `same_name` choice that came with a repeated upload of a held file."""
    if same_name not in (SameName.KEEP, SameName.REPLACE):
        return
    rivals = Names(document.library).rivals_of(document)
    if same_name == SameName.KEEP and (rivals or document.is_old_copy):
        decide(document, replaces=None)
    elif len(rivals) == 1:
        decide(document, replaces=rivals[0])


def _held_only_by(doomed: list[Document], library: Library) -> Iterator[Document]:
    """Held documents whose name clashes only with documents that are being deleted."""
    names = Names(library)
    for held in library.documents.filter(status=Status.HELD):
        if held not in doomed and (rivals := names.rivals_of(held)) and set(rivals) <= set(doomed):
            yield held


def _retire_earlier_versions(document: Document) -> None:
    retired = [each.pk for each in earlier_versions_of(document) if each.status != Status.REPLACED]
    if not retired:
        return
    Document.objects.filter(pk__in=retired).update(status=Status.REPLACED)
    copies = Document.objects.filter(twin__in=retired, status=Status.DUPLICATE)
    copies.filter(text_sha256=document.text_sha256).exclude(pk=document.pk).update(twin=document)
    # Hold the other duplicates of the old version, or searching them would bring the old text back.
    copies.update(status=Status.HELD)
    _notify_readers(document.library)


def _delete_files(documents: Iterable[Document]) -> None:
    for document in documents:
        if document.file:
            transaction.on_commit(partial(document.file.storage.delete, str(document.file)))


def _notify_readers(library: Library) -> None:
    """Refresh open conversations, so that they mark answers that cite a withdrawn document."""
    for classroom in {*library.classrooms.all(), *library.former_classrooms.all()}:
        notify_all_screens(classroom)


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
