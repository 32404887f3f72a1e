"""What the admin's home page says about libraries."""

from collections.abc import Iterator

from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext, ngettext

from classroom.lessons.selectors.lessons import current_lessons
from classroom.models import User
from core.web.attention import Notice
from knowledge.library.access import libraries_of, may_change
from knowledge.library.models import UNUSABLE, Status
from knowledge.library.versions import Names, searched_for


def notices(user: User) -> Iterator[Notice]:
    yield from _lessons_without_documents(user)
    yield from _undecided(user)
    yield from _unusable(user)


def _lessons_without_documents(user: User) -> Iterator[Notice]:
    own = current_lessons(user).filter(course__owner=user, uses_documents=True)
    for lesson in own.prefetch_related("documents"):
        usable = [each.status == Status.WAITING or searched_for([each]) for each in lesson.documents.all()]
        if not any(usable):
            text = gettext(
                "“%(lesson)s” cannot answer: its documents are gone or cannot be read. Choose others."
            )
        elif not all(usable):
            text = gettext("“%(lesson)s” answers without some of its documents, which cannot be used.")
        else:
            continue
        url = reverse("admin:classroom_lesson_change", args=[lesson.pk])
        yield Notice(text % {"lesson": lesson.title}, url)


def _undecided(user: User) -> Iterator[Notice]:
    for library in libraries_of(user):
        if may_change(user, library) and (count := len(Names(library).undecided())):
            text = ngettext(
                "%(count)d document in “%(library)s” waits for you to say which version pupils get.",
                "%(count)d documents in “%(library)s” wait for you to say which version pupils get.",
                count,
            ) % {"count": count, "library": library.name}
            yield Notice(text, reverse("admin:library_library_health", args=[library.pk]))


def _unusable(user: User) -> Iterator[Notice]:
    ailing = libraries_of(user).filter(documents__status__in=UNUSABLE).annotate(unusable=Count("documents"))
    for library in ailing:
        if may_change(user, library):
            text = ngettext(
                "%(count)d document in “%(library)s” cannot be used.",
                "%(count)d documents in “%(library)s” cannot be used.",
                library.unusable,
            ) % {"count": library.unusable, "library": library.name}
            yield Notice(text, reverse("admin:library_library_health", args=[library.pk]))
