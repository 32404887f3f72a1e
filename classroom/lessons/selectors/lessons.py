from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from classroom.models import Classroom, Lesson, LessonRun, StudySlot, User
from classroom.people.access import classrooms_of, courses_of
from classroom.people.study_rules import is_frozen


def has_newer_version() -> Exists:
    """For filtering lessons."""
    same = {"course": OuterRef("course"), "number": OuterRef("number")}
    return Exists(Lesson.objects.filter(**same, version__gt=OuterRef("version")))


def current_lessons(user: User) -> QuerySet[Lesson]:
    """The newest version of each lesson that the user may teach."""
    return Lesson.objects.filter(~has_newer_version(), course__in=courses_of(user)).select_related("course")


def lessons_to_open(classroom: Classroom, user: User) -> QuerySet[Lesson]:
    """In a frozen study, exactly the protocol's versions, whoever owns their course."""
    if is_frozen(classroom.study_id):
        return Lesson.objects.filter(slots__study=classroom.study_id).select_related("course")
    hers_first = Case(When(course__owner=user, then=0), When(course__owner=None, then=2), default=1)
    lessons = current_lessons(user).select_related("course__owner").order_by(hers_first, "course", "number")
    if classroom.study_id:
        return lessons.filter(pk__in=[lesson.pk for lesson in lessons if lesson.suits_a_study])
    return lessons


def lessons_of(user: User) -> QuerySet[Lesson]:
    """Every version in the user's courses, and any that her classrooms have run or their study has frozen."""
    classrooms = classrooms_of(user)
    taught = LessonRun.objects.filter(classroom__in=classrooms).values("lesson")
    frozen = StudySlot.objects.filter(study__in=classrooms.values("study")).values("lesson")
    return Lesson.objects.filter(Q(course__in=courses_of(user)) | Q(pk__in=taught) | Q(pk__in=frozen))
