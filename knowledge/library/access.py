"""Who may see which library."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from classroom.models import Classroom, User
from classroom.people.access import classrooms_of
from core.errors import Forbidden
from knowledge.library.models import Document, Library
from knowledge.library.selectors import listed_libraries


def libraries_of(user: User) -> QuerySet[Library]:
    """Her own, and those open to a classroom that she teaches."""
    if user.is_superuser:
        return listed_libraries()
    shared = Library.objects.filter(classrooms__in=classrooms_of(user))
    return Library.objects.filter(Q(owner=user) | Q(pk__in=shared))


def may_change(user: User, library: Library) -> bool:
    """A colleague who shares a classroom may read the library, and only its owner alters it."""
    return user.is_superuser or library.owner_id == user.pk


def require_may_change(user: User, library: Library) -> None:
    if not may_change(user, library):
        raise Forbidden(_("Only a library's owner can change it or its documents."))


def documents_of(user: User) -> QuerySet[Document]:
    return Document.objects.filter(library__in=libraries_of(user))


def libraries_open_to(classroom: Classroom) -> QuerySet[Library]:
    return Library.objects.filter(classrooms=classroom)
