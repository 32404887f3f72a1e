from django.db.models import Q, QuerySet

from classroom.models import Classroom, User
from classroom.people.access import classrooms_of
from knowledge.curricula.access import curricula_of
from knowledge.models import Item


def items_of(user: User) -> QuerySet[Item]:
    """Shared items, her own, and those of the teachers with whom she shares a classroom."""
    if user.is_superuser:
        return Item.objects.all()
    colleagues = Classroom.objects.filter(pk__in=classrooms_of(user)).values("teachers")
    return Item.objects.filter(
        Q(owner=None) | Q(owner=user) | Q(owner__in=colleagues),
        concept__curriculum__in=curricula_of(user),
    )


def may_change_item(user: User, item: Item) -> bool:
    """A generated item's key is computed, so nobody edits it."""
    return not item.generator and (user.is_superuser or item.owner_id == user.pk)
