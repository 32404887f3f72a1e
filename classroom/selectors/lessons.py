from django.db.models import Exists, OuterRef, QuerySet

from classroom.access import courses_of
from classroom.models import Lesson, User


def current_lessons(user: User) -> QuerySet[Lesson]:
    """The newest version of each lesson that the user may teach."""
    newer = Lesson.objects.filter(
        course=OuterRef("course"), number=OuterRef("number"), version__gt=OuterRef("version")
    )
    return Lesson.objects.filter(~Exists(newer), course__in=courses_of(user)).select_related("course")
