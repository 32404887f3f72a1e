"""What a study's frozen protocol lets a classroom do. Every app below `research` asks here."""

from django.db.models import Q
from django.utils.translation import gettext as _

from classroom.models import Activity, Classroom, Lesson, StudySlot
from core.errors import Forbidden


def is_frozen(study_id: int | None) -> bool:
    return study_id is not None and StudySlot.objects.filter(study=study_id).exists()


def allowed_activities(classroom: Classroom) -> set[str]:
    """What pupils may use now. A lesson that is reopened for one team binds the whole classroom."""
    allowed = set(Activity.values)
    if not is_frozen(classroom.study_id):
        return allowed
    running = classroom.runs.filter(Q(closed_at=None) | Q(submissions__is_reopened=True))
    slots = StudySlot.objects.filter(study=classroom.study_id)
    for slot in slots.filter(lesson__in=running.values("lesson")) or slots.filter(lesson=None):
        allowed &= set(slot.activities[classroom.condition])
    return allowed


def allows(classroom: Classroom, activity: Activity) -> bool:
    return activity in allowed_activities(classroom)


def require_allowed(classroom: Classroom, activity: Activity) -> None:
    """Pupils read this refusal too, so it does not speak of a study."""
    if not allows(classroom, activity):
        raise Forbidden(_("%(activity)s: not open to this class right now.") % {"activity": activity.label})


def require_in_protocol(classroom: Classroom, lesson: Lesson) -> None:
    if is_frozen(classroom.study_id) and not lesson.slots.filter(study=classroom.study_id).exists():
        raise Forbidden(
            _("This lesson version is not in the study's protocol. A researcher can add it by an amendment.")
        )
