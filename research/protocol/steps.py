"""A study's what-to-do-next list, worked out from its records."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from agents.calls.attention import trouble_now
from agents.calls.profiles import profile_for, set_up_problem
from classroom.models import Learner, LessonRun, Study, User
from classroom.people.study_rules import unallocated_classrooms
from core.web.attention import Notice
from research.export.models import Archive
from research.outcomes.models import Phase, TestAnswer
from research.protocol.access import studies_of
from research.protocol.selectors import current, enrolled_classrooms
from research.verification.models import ModelCheck
from research.verification.selectors import standing_check


@dataclass(frozen=True)
class Step:
    title: str
    url: str
    is_done: bool


def steps_for(study: Study, user: User) -> list[Step]:
    def page(name: str) -> str:
        return reverse(name, args=[study.pk])

    def all_sat(phase: Phase) -> bool:
        answers = TestAnswer.objects.filter(
            sitting__test__study=study, sitting__phase=phase, replaced_at=None
        )
        return has_classrooms and not classrooms.exclude(pk__in=answers.values("sitting__classroom")).exists()

    classrooms, protocol = enrolled_classrooms(study), current(study)
    has_classrooms = classrooms.exists()
    learners = Learner.objects.filter(classroom__in=classrooms)
    check = standing_check(protocol) if protocol else None
    return [
        Step(_("Draft the protocol"), page("protocol:model"), study.protocols.exclude(lessons=[]).exists()),
        Step(_("Freeze the protocol"), page("protocol:review"), protocol is not None),
        Step(
            _("Pass the model check"),
            page("verification:home"),
            check is not None and check.status == ModelCheck.Status.PASSED,
        ),
        Step(
            _("Add classrooms to the study (an administrator does this)"),
            reverse("admin:classroom_classroom_changelist") if user.is_superuser else "",
            has_classrooms,
        ),
        Step(
            _("Allocate the classrooms to arms"),
            page("protocol:allocation"),
            has_classrooms and not classrooms.filter(allocated_at=None).exists(),
        ),
        Step(
            _("Record every learner's consent"),
            page("consent:home"),
            learners.exists() and not learners.exclude(consents__study=study).exists(),
        ),
        Step(_("Give the pre-test"), page("outcomes:home"), all_sat(Phase.PRE)),
        Step(_("Teach the lessons, and watch fidelity"), page("fidelity:home"), is_taught(study)),
        Step(_("Give the post-test"), page("outcomes:home"), all_sat(Phase.POST)),
        Step(
            _("Draw a sample for the coders"),
            page("coding:home"),
            study.codebooks.exclude(samples=None).exists(),
        ),
        Step(
            _("Export the data"),
            page("export:home"),
            study.archives.filter(status__in=[Archive.Status.READY, Archive.Status.SAVED]).exists(),
        ),
    ]


def model_problem(study: Study) -> str | None:
    """Why the study's calls are stopped, if they are."""
    return set_up_problem(profile_for(None, study=study), None, study=study)


def needs_a_model(study: Study) -> bool:
    """True from the study's freeze or first classroom until its last lesson has been taught."""
    return bool(current(study) or study.classrooms.exists()) and not is_taught(study)


def is_taught(study: Study) -> bool:
    """Whether every classroom has finished every lesson of the protocol, in whichever version."""
    protocol, classrooms = current(study), enrolled_classrooms(study).values_list("pk", flat=True)
    if not (protocol and classrooms):
        return False
    due = {(pk, lesson["course"], lesson["number"]) for pk in classrooms for lesson in protocol.lessons}
    runs = LessonRun.objects.filter(classroom__in=classrooms).exclude(closed_at=None)
    return due <= set(runs.values_list("classroom", "lesson__course", "lesson__number"))


def notices(user: User) -> Iterator[Notice]:
    for study in studies_of(user):
        page, protocol = reverse("protocol:home", args=[study.pk]), current(study)
        if needs_a_model(study) and (trouble := trouble_now(profile_for(None, study=study), study.pk)):
            yield Notice(f"{study}: {trouble.told(to_administrator=user.is_superuser)}", page, urgent=True)
        if not protocol and LessonRun.objects.filter(classroom__in=enrolled_classrooms(study)).exists():
            text = _("Lessons have begun, but the protocol is not frozen.")
            yield Notice(f"{study}: {text}", page)
        for classroom in unallocated_classrooms().filter(study=study):
            text = _(
                "%(classroom)s has no arm yet. Until you allocate it, it opens no lesson and is in no result."
            )
            allocation = reverse("protocol:allocation", args=[study.pk])
            yield Notice(f"{study}: {text % {'classroom': classroom}}", allocation, urgent=True)
