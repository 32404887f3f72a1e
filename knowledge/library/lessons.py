"""Which documents a lesson answers from, as versions and copies come and go."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from classroom.models import Lesson, LessonRun
from knowledge.library.actions import delete_documents
from knowledge.library.models import Document, Status
from knowledge.library.versions import deletion_of, lineage_of


def searched_for(chosen: Iterable[Document]) -> list[Document]:
    """What is searched in these documents' place: each itself, its current version, or its original."""
    found: list[Document] = []
    for document in chosen:
        for version in [document] if document.status == Status.READY else lineage_of(document):
            original = version.twin if version.status == Status.DUPLICATE else version
            if original and original.status == Status.READY:
                found.append(original)
    return list(dict.fromkeys(found))


def lessons_by_document(library_id: int) -> defaultdict[int, list[Lesson]]:
    """Every teacher's lessons that rely on each document: newest versions, and any that a class has open."""
    newer = Lesson.objects.filter(
        course=OuterRef("course"), number=OuterRef("number"), version__gt=OuterRef("version")
    )
    is_open = Exists(LessonRun.objects.filter(lesson=OuterRef("pk"), closed_at=None))
    lessons = Lesson.objects.filter(Q(~Exists(newer)) | Q(is_open), documents__library=library_id).distinct()
    found = defaultdict(list)
    for lesson in lessons.select_related("course").prefetch_related("documents"):
        relied_on = {
            each.pk for chosen in lesson.documents.all() for each in searched_for([chosen]) or [chosen]
        }
        for document in relied_on:
            found[document].append(lesson)
    return found


@transaction.atomic
def delete_from_lessons_too(documents: Collection[Document], *, with_duplicates: bool | None) -> None:
    """Delete documents. Their lessons go on with any version or copy of them that stays."""
    deletion = deletion_of(documents)
    for document in [*documents, *deletion.earlier_versions, *deletion.duplicates]:
        if lessons := list(document.lessons.all()):
            current = searched_for([document])
            copies = Document.objects.filter(twin__in=set(current) & set(documents), status=Status.DUPLICATE)
            for heir in [*current, *copies]:
                heir.lessons.add(*lessons)
    delete_documents(documents, with_duplicates=with_duplicates)
