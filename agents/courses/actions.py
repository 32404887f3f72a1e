"""Writes that bring a course's documents along with its lessons."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from agents.courses.bundles import Bundle, bundle_of, bytes_of, current_versions, shipped_bundle
from classroom.lessons.actions.lessons import Saved, copy_course, problems_of, save_course, save_lesson
from classroom.lessons.outlines import Outline, problem_in
from classroom.models import Course, Lesson, LessonRun, User
from core.uploads import dry_run
from knowledge.library.actions import add_document, add_library, add_shipped_document
from knowledge.library.models import Document, Library, SameName
from knowledge.library.selectors import listed_libraries


@transaction.atomic
def load_course(bundle: Bundle, *, by: User) -> tuple[Course, bool]:
    """The course, and whether it is new. A course that she has is never changed, and never doubled."""
    User.objects.select_for_update(no_key=True).get(pk=by.pk)  # A second click waits, and then finds it.
    if loaded := loaded_before(bundle, by):
        return loaded, False
    course = _add_course(bundle.outline, by)
    _give_documents(course, bundle, by)
    return course, True


def check_outline(outline: Outline, *, by: User) -> None:
    """Refuse it as loading would, and save nothing."""
    with dry_run():
        _add_course(outline, by)


def loaded_before(bundle: Bundle, user: User) -> Course | None:
    """A course of hers with these lessons and documents, under the titles that loading would give it."""
    outline, courses = bundle.outline, list(user.courses.all())
    titles = {_titles(outline, number) for number in range(1, len(courses) + 2)}
    alike = (course for course in courses if (course.title_ko, course.title_en) in titles)
    return next((course for course in alike if bundle_of(course, user).teaching == bundle.teaching), None)


@transaction.atomic
def copy_with_documents(course: Course, *, by: User) -> Course:
    """A copy of someone else's course gets its own documents, so that it outlasts the sharing and theirs."""
    hers = copy_course(course, by=by)
    if course.owner != by:
        _give_documents(hers, bundle_of(course, by), by)
    return hers


@transaction.atomic
def save_with_documents(lesson: Lesson, documents: Sequence[Document] | None, *, by: User) -> Saved:
    """As `save_lesson`, but someone else's documents are first copied into a library of the course's owner.

    Whoever can read a course can read its documents, and would otherwise get every later version too.
    With None the lesson keeps those that it has. The caller checks that she may read any others.
    """
    chosen = list(lesson.documents.all()) if documents is None and lesson.pk else documents or []
    owner = lesson.course.owner if lesson.course_id else by
    if owner and needs_copying(chosen, owner):
        with dry_run():  # A refusal must come before the files are written, as no rollback removes those.
            save_lesson(copy.copy(lesson), by=by, document_ids=[each.pk for each in chosen])
        library = _library_for_copies(chosen[0].library, owner)
        add = partial(add_document, library, user=owner, same_name=SameName.KEEP)
        files = [(each.name, bytes_of(each)) for each in current_versions(chosen) or chosen]
        documents = [add(name, data) for name, data in files]
    ids = None if documents is None else {each.pk for each in documents}
    return save_lesson(lesson, by=by, document_ids=ids)


def needs_copying(documents: Iterable[Document], owner: User) -> bool:
    """Whether any of them is neither hers nor a shipped course's."""
    libraries = listed_libraries().filter(pk__in={each.library_id for each in documents})
    return libraries.exclude(owner=owner).exists()


def supply_documents(lesson: Lesson) -> None:
    """Call before a shipped lesson answers. Until then its documents are in no library, and cost nothing."""
    if not (lesson.uses_documents and lesson.course.slug) or lesson.documents.exists():
        return
    with transaction.atomic():
        course = Course.objects.select_for_update(no_key=True).get(pk=lesson.course_id)
        if lacking := list(course.lessons.filter(uses_documents=True, documents=None)):
            library = add_library(f"{course.title_ko} (TutorGate)", owner=None)
            _attach(shipped_bundle(course.slug), lacking, partial(add_shipped_document, library))


def supply_for_run(instance: LessonRun, created: bool, raw: bool, **_signal: Any) -> None:
    if created and not raw:
        supply_documents(instance.lesson)


def _add_course(outline: Outline, owner: User) -> Course:
    taken = set(owner.courses.values_list("title_ko", flat=True))
    numbered = (_titles(outline, number) for number in count(1))
    title_ko, title_en = next(titles for titles in numbered if titles[0] not in taken)
    course = Course(title_ko=title_ko, title_en=title_en)
    save_course(course, by=owner)
    for entry in outline.entries:
        lesson = Lesson(course=course, uses_documents=bool(entry.documents), **entry.fields)
        for field, problem in problems_of(lesson):
            raise problem_in(lesson.number, field or "number", problem)
        save_lesson(lesson, by=owner)
    return course


def _titles(outline: Outline, number: int) -> tuple[str, str]:
    """The desk lists courses by title, so a second one of hers is numbered."""
    if number == 1:
        return outline.title_ko, outline.title_en
    return f"{outline.title_ko[:190]} ({number})", outline.title_en and f"{outline.title_en[:190]} ({number})"


def _give_documents(course: Course, bundle: Bundle, owner: User) -> None:
    if bundle.documents:
        library = add_library(str(course), owner)
        add = partial(add_document, library, user=owner, same_name=SameName.KEEP)
        _attach(bundle, course.lessons.all(), add)


def _library_for_copies(source: Library, owner: User) -> Library:
    """The one that took earlier copies, unless she has since opened it to pupils."""
    name = _("Copied from %(library)s") % {"library": source.name[:150].strip()}
    closed = owner.libraries.filter(name__startswith=name, classrooms=None)
    return closed.first() or add_library(name, owner)


def _attach(bundle: Bundle, lessons: Iterable[Lesson], add: Callable[[str, bytes], Document]) -> None:
    """Give each lesson the documents of the bundle's lesson of that number, adding each content once."""
    names = {entry.lesson.number: entry.documents for entry in bundle.outline.entries}
    added: dict[str, Document] = {}
    for lesson in lessons:
        wanted = {name: bundle.documents[name] for name in names.get(lesson.number, [])}
        for name, enclosure in wanted.items():
            if enclosure.sha256 not in added:
                added[enclosure.sha256] = add(name, enclosure.read())
        lesson.documents.set(added[enclosure.sha256] for enclosure in wanted.values())
