from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from django.db.models import Exists, OuterRef, Q, QuerySet

from agents.models import Feedback, Thread
from classroom.models import Classroom, Course, LessonRun, Study, User
from classroom.people.access import courses_of
from classroom.people.study_rules import unallocated_classrooms
from research.protocol.changes import Change, changes_between
from research.protocol.models import Allocation, Protocol, RehearsalMark
from tracing.models import Exercise


@dataclass(frozen=True)
class Amendment:
    protocol: Protocol
    number: int
    made_at: datetime | None
    author: User | None
    reason: str
    changes: list[Change]


@dataclass(frozen=True)
class History:
    """Everything that a methods section must report, each list oldest first."""

    original: Protocol | None
    amendments: list[Amendment]
    allocations: list[Allocation]
    rehearsal_marks: list[RehearsalMark]


def enrolled_classrooms(study: Study) -> QuerySet[Classroom]:
    """Those that are meant to count, whether or not they have an arm yet."""
    return study.classrooms.filter(is_rehearsal=False)


def counted_classrooms(study: Study) -> QuerySet[Classroom]:
    """The one filter that leaves rehearsals and the unallocated out of figures, samples and exports."""
    return enrolled_classrooms(study).exclude(pk__in=unallocated_classrooms())


def current(study: Study) -> Protocol | None:
    """The protocol in force, if one has been frozen."""
    return frozen_versions(study).last()


def draft_of(study: Study) -> Protocol | None:
    return study.protocols.filter(frozen_at=None).first()


def history(study: Study) -> History:
    versions = list(frozen_versions(study))
    return History(
        original=versions[0] if versions else None,
        amendments=[
            Amendment(new, old.version, new.frozen_at, new.author, new.reason, changes_between(old, new))
            for old, new in pairwise(versions)
        ],
        allocations=list(study.allocations.select_related("author")),
        rehearsal_marks=list(study.rehearsal_marks.select_related("author", "classroom")),
    )


def with_data(classrooms: QuerySet[Classroom]) -> QuerySet[Classroom]:
    """The classrooms with activity that depends on their arm. Pre-tests and imports do not count."""
    classroom = OuterRef("pk")
    return classrooms.filter(
        Exists(LessonRun.objects.filter(classroom=classroom))
        | Exists(Exercise.objects.filter(learner__classroom=classroom, tries__gt=0))
        | Exists(Feedback.objects.filter(learner__classroom=classroom))
        | Exists(Thread.objects.filter(classroom=classroom))
    )


def courses_for(study: Study, user: User) -> QuerySet[Course]:
    """The user's own and shipped courses, those of the study's people, and those already in its protocol."""
    return Course.objects.filter(
        Q(pk__in=courses_of(user))
        | Q(owner__studies=study)
        | Q(owner__classrooms__study=study)
        | Q(pk__in=[lesson["course"] for each in study.protocols.all() for lesson in each.lessons])
    ).distinct()


def frozen_versions(study: Study) -> QuerySet[Protocol]:
    return study.protocols.exclude(frozen_at=None).select_related("author")
