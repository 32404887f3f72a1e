"""Every teacher can read every curriculum. Changing one must not reach into another teacher's classroom."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from classroom.access import classrooms_of
from classroom.models import Classroom, User
from core.errors import Forbidden
from knowledge.models import DEFAULT_CURRICULUM


def may_change(user: User, curriculum_name: str) -> bool:
    """By name, since an upload may be about to create the curriculum."""
    return not _followers(curriculum_name).exclude(pk__in=classrooms_of(user)).exists()


def check_may_change(user: User, curriculum_name: str) -> None:
    if not may_change(user, curriculum_name):
        message = _("Another teacher's classroom follows “%(name)s”; choose a new name for your curriculum.")
        raise Forbidden(message % {"name": curriculum_name})


def _followers(curriculum_name: str) -> QuerySet[Classroom]:
    followers = Classroom.objects.filter(curriculum_link__curriculum__name=curriculum_name)
    if curriculum_name == DEFAULT_CURRICULUM:
        return followers | Classroom.objects.filter(curriculum_link=None)
    return followers
