"""A curriculum is its owner's to change. One with no owner is shared, and only administrators change it."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from classroom.models import User
from classroom.people.access import classrooms_of
from core.errors import Forbidden
from knowledge.models import Concept, Curriculum


def curricula_of(user: User) -> QuerySet[Curriculum]:
    """Those that the user can read, and choose for a classroom."""
    if user.is_superuser:
        return Curriculum.objects.all()
    followed = classrooms_of(user).values("curriculum_link__curriculum")
    return Curriculum.objects.filter(Q(owner=None) | Q(owner=user) | Q(pk__in=followed))


def concepts_of(user: User) -> QuerySet[Concept]:
    """Concepts that the user may see. A placeholder is visible only to those who can see its answers."""
    if user.is_superuser:
        return Concept.objects.all()
    answered = classrooms_of(user).values("attempts__concept")
    return Concept.objects.filter(
        Q(is_placeholder=False) | Q(pk__in=answered), curriculum__in=curricula_of(user)
    )


def may_change(user: User, curriculum: Curriculum) -> bool:
    return user.is_superuser or curriculum.owner_id == user.pk


def check_may_change(user: User, curriculum: Curriculum) -> None:
    if not may_change(user, curriculum):
        message = _("“%(name)s” is shared or is another teacher's; choose a new name for your curriculum.")
        raise Forbidden(message % {"name": curriculum.name})


def changeable_curricula(user: User) -> QuerySet[Curriculum]:
    return Curriculum.objects.all() if user.is_superuser else Curriculum.objects.filter(owner=user)


def owner_for(user: User | None) -> User | None:
    """What an administrator or a command makes is shared."""
    return None if user is None or user.is_superuser else user
