"""Adding what must not exist yet, renaming and handing over curricula, and taking edges away."""

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.models import User
from core.errors import Conflict, Forbidden, Refusal
from core.tables import clean
from knowledge.access import check_may_change
from knowledge.actions.curricula import get_or_create_curriculum, lock
from knowledge.actions.graph_edits import save_concept
from knowledge.models import DEFAULT_CURRICULUM, STARTER_CURRICULUM, Concept, Curriculum, Prerequisite

FOUND_BY_NAME = (DEFAULT_CURRICULUM, STARTER_CURRICULUM)


@transaction.atomic
def create_curriculum(name: str, *, by: User) -> Curriculum:
    return get_or_create_curriculum(_free_name(name), by=by)


@transaction.atomic
def rename_curriculum(curriculum: Curriculum, name: str, *, by: User) -> None:
    check_may_change(by, lock(curriculum))
    if clean(name) == curriculum.name:
        return
    if curriculum.name in FOUND_BY_NAME:
        raise Refusal(_("“%(name)s” is built in, and keeps its name.") % {"name": curriculum.name})
    curriculum.name = _free_name(name)
    curriculum.save(update_fields=["name"])


@transaction.atomic
def hand_over_curriculum(curriculum: Curriculum, owner: User | None, *, by: User) -> None:
    """Without an owner, it is shared."""
    if not by.is_superuser:
        raise Forbidden(_("Only an administrator can set: %(fields)s.") % {"fields": "owner"})
    curriculum.owner = owner
    curriculum.save(update_fields=["owner"])


@transaction.atomic
def create_concept(concept: Concept, *, by: User) -> Concept:
    """`save_concept` would overwrite a concept with the same code, as an import does."""
    curriculum = lock(concept.curriculum)
    check_may_change(by, curriculum)
    if curriculum.concepts.filter(code=concept.code, is_placeholder=False).exists():
        raise Conflict(_("Another concept already has the id “%(id)s”.") % {"id": concept.code})
    return save_concept(concept, by=by)


@transaction.atomic
def remove_prerequisite(edge: Prerequisite, *, by: User) -> None:
    check_may_change(by, lock(edge.concept.curriculum))
    edge.delete()


def _free_name(name: str) -> str:
    name = clean(name)
    if name in ("", *FOUND_BY_NAME):
        raise Refusal(_("Choose another name."))
    if Curriculum.objects.filter(name=name).exists():
        raise Conflict(_("A curriculum is already called “%(name)s”.") % {"name": name})
    return name
