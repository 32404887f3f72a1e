from django.db.models import Q, QuerySet

from classroom.models import Classroom
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Item


def items_open_to(classroom: Classroom) -> QuerySet[Item]:
    """The items of its curriculum that are shared, generated or its own teachers'."""
    return Item.objects.filter(
        Q(owner=None) | Q(owner__in=classroom.teachers.all()), concept__curriculum=curriculum_of(classroom)
    )


def items_for(classroom: Classroom) -> QuerySet[Item]:
    """The authored items that the classroom may practise."""
    return items_open_to(classroom).filter(generator="", is_retired=False)
