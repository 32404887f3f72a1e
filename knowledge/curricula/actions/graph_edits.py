"""Changes to a graph made one at a time, and copying a graph and its items in order to change them."""

from collections.abc import Collection
from copy import copy
from itertools import count
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model, Q
from django.utils.translation import gettext as _

from classroom.models import Classroom, User
from core.errors import Conflict, Forbidden, Refusal
from knowledge.curricula.access import check_may_change, curricula_of, owner_for
from knowledge.curricula.actions.curricula import lock
from knowledge.curricula.actions.graph_import import store_concepts
from knowledge.curricula.models import CONCEPT_DETAILS
from knowledge.curricula.selectors import counterparts_in, curriculum_of
from knowledge.graph_copy.actions import copy_after_edit
from knowledge.items.grading import key_of
from knowledge.items.selectors import items_open_to
from knowledge.models import MAX_NAME_LENGTH, Concept, Curriculum, Item, Prerequisite

Row = TypeVar("Row", bound=Model)


@transaction.atomic
def save_concept(concept: Concept, *, by: User) -> Concept:
    """A new concept takes over the placeholder that earlier answers gave its name."""
    curriculum = lock(concept.curriculum)
    check_may_change(by, curriculum)
    if concept.pk:
        concept.save()
    else:
        store_concepts(curriculum, {concept.code: concept}, CONCEPT_DETAILS)
    copy_after_edit()
    return concept


@transaction.atomic
def create_concept(concept: Concept, *, by: User) -> Concept:
    """`save_concept` would overwrite a concept with the same code, as an import does."""
    curriculum = lock(concept.curriculum)
    check_may_change(by, curriculum)
    if curriculum.concepts.filter(code=concept.code, is_placeholder=False).exists():
        raise Conflict(_("Another concept already has the id “%(id)s”.") % {"id": concept.code})
    return save_concept(concept, by=by)


def check_edge(prerequisite: Concept, concept: Concept) -> None:
    if prerequisite.curriculum_id != concept.curriculum_id:
        raise Refusal(_("Both concepts must be in the same curriculum."))
    if prerequisite == concept:
        raise Refusal(_("A concept cannot be its own prerequisite."))


@transaction.atomic
def add_prerequisite(prerequisite: Concept, concept: Concept, *, by: User) -> Prerequisite:
    check_may_change(by, lock(concept.curriculum))
    check_edge(prerequisite, concept)
    copy_after_edit()
    return Prerequisite.objects.get_or_create(prerequisite=prerequisite, concept=concept)[0]


@transaction.atomic
def remove_prerequisite(edge: Prerequisite, *, by: User) -> None:
    check_may_change(by, lock(edge.concept.curriculum))
    edge.delete()
    copy_after_edit()


@transaction.atomic
def copy_curriculum(source: Curriculum, *, by: User) -> Curriculum:
    """Its concepts with their generators, its edges, and the shared items and the copier's own."""
    if not curricula_of(by).contains(source):
        raise Forbidden(_("That curriculum is another teacher's."))
    owner = owner_for(by)
    curriculum = Curriculum.objects.create(name=_name_for_copy(lock(source), by), owner=owner)
    originals = source.concepts.filter(is_placeholder=False).order_by("pk")
    copies = {each.pk: _clone(each, curriculum=curriculum, origin_id=each.lineage) for each in originals}
    Concept.objects.bulk_create(copies.values())
    edges = Prerequisite.objects.filter(concept__in=originals, prerequisite__in=originals)
    Prerequisite.objects.bulk_create(
        Prerequisite(prerequisite=copies[first], concept=copies[second])
        for first, second in edges.values_list("prerequisite", "concept")
    )
    copy_after_edit()
    items = Item.objects.filter(Q(owner=None) | Q(owner=by), concept__in=originals, generator="")
    Item.objects.bulk_create(
        _clone(item, concept=copies[item.concept_id], owner=owner)
        for item in items.filter(is_retired=False).order_by("pk")
    )
    return curriculum


def carry_items(classroom: Classroom, items: Collection[Item]) -> dict[Item, Item]:
    """Map other curricula's items to the same questions in the classroom's, where it has them."""
    concepts = counterparts_in(curriculum_of(classroom), {item.concept for item in items})
    items = [item for item in items if item.concept_id in concepts]
    Item.objects.bulk_create(
        (_clone(item, concept=concepts[item.concept_id]) for item in items if item.generator),
        ignore_conflicts=True,
    )
    # Retired items come first, so that an active item with the same wording overwrites them below.
    here = items_open_to(classroom).filter(concept__in=concepts.values()).order_by("-is_retired")
    by_wording = {(item.concept_id, _as_asked(item)): item for item in here}
    carried = {}
    for old in items:
        concept = concepts[old.concept_id]
        new = by_wording.get((concept.pk, _as_asked(old)))
        # In a copied concept, a different answer key is a correction. Elsewhere it is another question.
        if new and (concept.lineage == old.concept.lineage or key_of(new) == key_of(old)):
            carried[old] = new
    return carried


def _as_asked(item: Item) -> tuple[str, ...]:
    """Questions with the same words can differ in their figure or picture."""
    return item.question, item.choices, item.variant, item.picture.name or ""


def _clone(row: Row, **changes: Any) -> Row:
    clone = copy(row)
    for name, value in {"pk": None, **changes}.items():
        setattr(clone, name, value)
    return clone


def _name_for_copy(source: Curriculum, by: User) -> str:
    endings = (f" ({by.username})" if number == 1 else f" ({by.username} {number})" for number in count(1))
    names = (source.name[: MAX_NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(name for name in names if not Curriculum.objects.filter(name=name).exists())
