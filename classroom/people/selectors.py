import unicodedata
from typing import Any

from django.db.models import Exists, ForeignKey, ManyToOneRel, Model, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Concat
from django.utils.translation import gettext as _

from classroom.models import Classroom, Learner, School, Team, User
from core.errors import Refusal


def find_classroom(name: str) -> Classroom | None:
    """The classroom that a command names, as `NAME` or, where two schools share one, `SCHOOL/NAME`."""
    name = unicodedata.normalize("NFC", name).strip()
    classrooms = Classroom.objects.alias(full_name=Concat("school__name", Value("/"), "name"))
    found = list(classrooms.filter(Q(name=name) | Q(full_name=name)).select_related("school"))
    if len(found) > 1:
        choices = ", ".join(f"{classroom.school or ''}/{classroom.name}" for classroom in found)
        raise Refusal(_("Several classrooms have that name; use one of: %(choices)s.") % {"choices": choices})
    return found[0] if found else None


def classroom_named(name: str) -> Classroom:
    if classroom := find_classroom(name):
        return classroom
    raise Refusal(_("There is no classroom named “%(name)s”.") % {"name": name})


def schools_of(user: User) -> QuerySet[School]:
    """Where the user may put a classroom."""
    if user.is_superuser:
        return School.objects.all()
    return School.objects.filter(Q(user=user) | Q(classroom__teachers=user)).distinct()


def keys_to(model: type[Model]) -> list["ForeignKey[Any, Any]"]:
    """Every column that points at the model, in any app, with those of many-to-many tables."""
    relations = model._meta.get_fields(include_hidden=True)
    return [relation.field for relation in relations if isinstance(relation, ManyToOneRel)]


def without_records(learners: QuerySet[Learner], *, ignoring: type[Model] | None = None) -> QuerySet[Learner]:
    """A solo team is no record, as a lesson gives one to every learner. What she wrote in it is."""
    paths = [(key.model, key.name) for key in keys_to(Learner) if key.model not in {Team, ignoring}]
    paths += [(key.model, f"{key.name}__learner") for key in keys_to(Team)]
    for model, path in paths:
        learners = learners.exclude(Exists(model._base_manager.filter(**{path: OuterRef("pk")})))
    return learners
