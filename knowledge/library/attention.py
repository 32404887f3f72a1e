"""What the admin's home page says about libraries."""

from collections.abc import Iterator

from django.db.models import Count
from django.urls import reverse
from django.utils.translation import ngettext

from classroom.models import User
from core.web.attention import Notice
from knowledge.library.access import libraries_of, may_change
from knowledge.library.models import UNUSABLE
from knowledge.library.versions import Names


def notices(user: User) -> Iterator[Notice]:
    yield from _undecided(user)
    yield from _unusable(user)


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
