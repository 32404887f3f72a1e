"""What a teacher may open, and write into, in the editor."""

from django.db.models import Q, QuerySet

from classroom.lessons.actions.lessons import may_edit
from classroom.models import Condition, Course, Lesson, Study, User
from classroom.people.access import classrooms_of, courses_of


def readable_lessons_of(user: User) -> QuerySet[Lesson]:
    return Lesson.objects.filter(course__in=courses_of(user))


def editable_courses_of(user: User) -> QuerySet[Course]:
    return Course.objects.filter(pk__in=[course.pk for course in courses_of(user) if may_edit(course, user)])


def has_to_do_with_a_study(user: User) -> bool:
    studies = Study.objects.all() if user.is_superuser else user.studies.all()
    has_an_arm = Q(study__isnull=False) | Q(condition=Condition.CONTROL)
    return studies.exists() or classrooms_of(user).filter(has_an_arm).exists()
