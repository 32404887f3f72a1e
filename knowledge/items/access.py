from django.db.models import Q, QuerySet
from django.http import HttpRequest

from classroom.models import Classroom, User
from classroom.people.access import card_of, classrooms_of
from knowledge.curricula.access import curricula_of
from knowledge.items.selectors import items_open_to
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


def items_shown_to(request: HttpRequest) -> QuerySet[Item]:
    """A browser can hold a teacher's sign-in and a pupil's card at once."""
    shown = Q(pk__in=[])
    if isinstance(request.user, User) and request.user.is_staff:
        shown |= Q(pk__in=items_of(request.user))
    if card := card_of(request):
        shown |= Q(pk__in=items_open_to(card.holder.classroom))
    return Item.objects.filter(shown)


def may_change_item(user: User, item: Item) -> bool:
    """A generated item's key is computed, so nobody edits it."""
    return not item.generator and (user.is_superuser or item.owner_id == user.pk)
