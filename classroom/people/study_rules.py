"""What a study's frozen protocol lets a classroom do. Every app below `research` asks here."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from classroom.models import Activity, Classroom, Condition, Lesson, StudySlot
from core.errors import Forbidden


def is_frozen(study_id: int | None) -> bool:
    return study_id is not None and StudySlot.objects.filter(study=study_id).exists()


def unallocated_classrooms() -> QuerySet[Classroom]:
    """Classrooms that their study's allocations left out. They have no arm, whatever `condition` holds.

    A study that records no allocation at all takes each arm from the classroom's settings.
    """
    real = Classroom.objects.filter(is_rehearsal=False)
    allocated = real.filter(study=OuterRef("study")).exclude(allocated_at=None)
    return real.filter(Exists(allocated), allocated_at=None)


def awaits_allocation(classroom: Classroom) -> bool:
    if classroom.study_id is None or classroom.allocated_at:
        return False
    return unallocated_classrooms().filter(pk=classroom.pk).exists()


def arm_label(classroom: Classroom) -> str:
    return _("No arm yet") if awaits_allocation(classroom) else classroom.get_condition_display()


def allowed_activities(classroom: Classroom) -> set[str]:
    """What pupils may use now. A lesson that is reopened for one team binds the whole classroom.

    A classroom that has no arm yet gets what both arms may use.
    """
    allowed = set(Activity.values)
    if not is_frozen(classroom.study_id):
        return allowed
    running = classroom.runs.filter(Q(closed_at=None) | Q(submissions__is_reopened=True))
    slots = StudySlot.objects.filter(study=classroom.study_id)
    arms = Condition.values if awaits_allocation(classroom) else [classroom.condition]
    for slot in slots.filter(lesson__in=running.values("lesson")) or slots.filter(lesson=None):
        allowed.intersection_update(*(slot.activities[arm] for arm in arms))
    return allowed


def allows(classroom: Classroom, activity: Activity) -> bool:
    return activity in allowed_activities(classroom)


def require_allowed(classroom: Classroom, activity: Activity) -> None:
    """Pupils read this refusal too, so it does not speak of a study."""
    if not allows(classroom, activity):
        raise Forbidden(_("%(activity)s: not open to this class right now.") % {"activity": activity.label})


def unsuited_to_studies(lesson: Lesson) -> str:
    return _(
        "“%(lesson)s” cannot be taught in a study, where teams send every prompt through the gate and the "
        "model sees nothing else."
    ) % {"lesson": lesson}


def require_in_protocol(classroom: Classroom, lesson: Lesson) -> None:
    if awaits_allocation(classroom):
        raise Forbidden(_("This classroom has no arm yet. A researcher must allocate it before its lessons."))
    if classroom.study_id and not lesson.suits_a_study:
        raise Forbidden(unsuited_to_studies(lesson))
    if is_frozen(classroom.study_id) and not lesson.slots.filter(study=classroom.study_id).exists():
        raise Forbidden(
            _("This lesson version is not in the study's protocol. A researcher can add it by an amendment.")
        )
