"""Who may use which library, and whose conversations are whose."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from agents.models import Thread, TrialQuestion
from classroom.models import Activity, Classroom, Learner, Team, User
from classroom.people.access import within_classrooms
from classroom.people.study_rules import allows
from core.errors import Forbidden
from knowledge.library.access import libraries_of, libraries_open_to
from knowledge.library.models import Library


class LibraryClosed(Forbidden):
    def __init__(self) -> None:
        super().__init__(_("This library is not open to your class now."))


def usable_libraries(classroom: Classroom) -> QuerySet[Library]:
    """The libraries that this classroom's pupils may use now."""
    return libraries_open_to(classroom) if allows(classroom, Activity.LIBRARY) else Library.objects.none()


def known_libraries(classroom: Classroom) -> QuerySet[Library]:
    """Libraries that the classroom may use now or once could. Its pupils are told of no others."""
    return Library.objects.filter(
        Q(pk__in=libraries_open_to(classroom))
        | Q(pk__in=classroom.former_libraries.all())
        | Q(pk__in=classroom.threads.values("library"))
    )


def require_usable(library: Library, classroom: Classroom) -> None:
    if not usable_libraries(classroom).filter(pk=library.pk).exists():
        raise LibraryClosed


def threads_of(owner: Team | Learner) -> QuerySet[Thread]:
    """The owner's conversations. A team and its members do not see each other's."""
    return owner.threads.filter(library__in=usable_libraries(owner.classroom))


def threads_taught_by(user: User) -> QuerySet[Thread]:
    return within_classrooms(Thread.objects.all(), "classroom", user)


def trial_questions_of(user: User) -> QuerySet[TrialQuestion]:
    """The user's trial questions, only in libraries that she can still read, as answers quote them."""
    return user.trial_questions.filter(library__in=libraries_of(user))
