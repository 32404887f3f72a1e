"""Which lessons answer from a document."""

from collections import defaultdict

from django.db.models import Exists, OuterRef, Q

from classroom.lessons.selectors.lessons import has_newer_version
from classroom.models import Lesson, LessonRun
from knowledge.library.versions import searched_for


def lessons_by_document(library_id: int) -> defaultdict[int, list[Lesson]]:
    """Every teacher's lessons that rely on each document: newest versions, and any that a class has open."""
    is_open = Exists(LessonRun.objects.filter(lesson=OuterRef("pk"), closed_at=None))
    lessons = Lesson.objects.filter(
        Q(~has_newer_version()) | Q(is_open), documents__library=library_id
    ).distinct()
    found = defaultdict(list)
    for lesson in lessons.select_related("course").prefetch_related("documents"):
        relied_on = {
            each.pk for chosen in lesson.documents.all() for each in searched_for([chosen]) or [chosen]
        }
        for document in relied_on:
            found[document].append(lesson)
    return found
