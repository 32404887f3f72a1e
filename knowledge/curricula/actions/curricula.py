from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from classroom import events
from classroom.models import Classroom, User
from core.errors import Conflict, Forbidden, Refusal
from core.tables import clean
from knowledge.curricula.access import check_may_change, owner_for
from knowledge.curricula.labels import ambiguity_message, free_code
from knowledge.curricula.selectors import counterparts_in, curriculum_of, skill_index
from knowledge.curricula.starter import starter_rows
from knowledge.graph_copy.actions import copy_after_edit
from knowledge.models import (
    DEFAULT_CURRICULUM,
    MAX_LABEL_LENGTH,
    MAX_NAME_LENGTH,
    STARTER_CURRICULUM,
    ClassroomCurriculum,
    Concept,
    Curriculum,
    FormerLabel,
    Prerequisite,
)

FOUND_BY_NAME = (DEFAULT_CURRICULUM, STARTER_CURRICULUM)

# Sent with `classroom`, `previous`, `curriculum` and `by` inside the transaction that gives a classroom
# another curriculum. Higher apps move their records to its concepts.
curriculum_changed = Signal()


def get_or_create_curriculum(name: str, *, by: User | None = None) -> Curriculum:
    """A teacher owns the curriculum that she makes. Any other, and `default` always, is shared."""
    name = clean(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal(
            _("A curriculum needs a name of 1 to %(limit)d characters.") % {"limit": MAX_NAME_LENGTH}
        )
    owner = None if name == DEFAULT_CURRICULUM else owner_for(by)
    return Curriculum.objects.get_or_create(name=name, defaults={"owner": owner})[0]


def install_default_curriculum() -> None:
    """The one that a classroom follows until it is given another. It starts empty."""
    get_or_create_curriculum(DEFAULT_CURRICULUM)


@transaction.atomic
def install_starter_curriculum() -> Curriculum:
    """One that is there already is left as it is, since an administrator may have changed it."""
    curriculum, is_new = Curriculum.objects.get_or_create(name=STARTER_CURRICULUM)
    if is_new:
        concepts = {row.pop("id"): row for row in starter_rows("concepts.csv")}
        stored = Concept.objects.bulk_create(
            Concept(curriculum=curriculum, code=code, **fields) for code, fields in concepts.items()
        )
        by_code = {concept.code: concept for concept in stored}
        Prerequisite.objects.bulk_create(
            Prerequisite(prerequisite=by_code[row["prerequisite"]], concept=by_code[row["concept"]])
            for row in starter_rows("edges.csv")
        )
        copy_after_edit()
    return curriculum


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
def assign_curriculum(classroom: Classroom, curriculum: Curriculum, *, by: User | None = None) -> None:
    """The classroom's answers, chosen concepts and quizzes come along."""
    previous = curriculum_of(events.lock(classroom))
    ClassroomCurriculum.objects.update_or_create(classroom=classroom, defaults={"curriculum": curriculum})
    if previous != curriculum:
        curriculum_changed.send(
            Classroom, classroom=classroom, previous=previous, curriculum=curriculum, by=by
        )


@transaction.atomic
def carry_concepts(classroom: Classroom, concepts: Iterable[Concept]) -> dict[int, int]:
    """Map other curricula's concepts, by primary key, to their counterparts here or to new placeholders."""
    curriculum, concepts = lock(curriculum_of(classroom)), list(concepts)
    counterparts = counterparts_in(curriculum, concepts)
    codes = set(curriculum.concepts.values_list("code", flat=True))
    carried = {}
    for old in concepts:
        new = counterparts.get(old.pk) or curriculum.concepts.create(
            code=free_code(old.code, codes),
            name=old.name,
            name_en=old.name_en,
            origin_id=None if old.is_bare_label else old.lineage,
            is_placeholder=True,
        )
        codes.add(new.code)
        carried[old.pk] = new.pk
        classroom.former_labels.filter(concept=old).update(concept=new)
        known = classroom.former_labels.filter(concept=new).values_list("label", flat=True)
        FormerLabel.objects.bulk_create(
            FormerLabel(classroom=classroom, label=label, concept=new)
            for label in {old.code, old.name, old.name_en} - {new.code, new.name, new.name_en, "", *known}
        )
    if len(counterparts) < len(concepts):
        copy_after_edit()
    return carried


def concept_in(classroom: Classroom, concept: Concept) -> Concept:
    """What an answer to the concept counts towards, even if the classroom has left its curriculum."""
    if concept.curriculum_id == curriculum_of(classroom).pk:
        return concept
    return Concept.objects.get(pk=carry_concepts(classroom, [concept])[concept.pk])


@dataclass
class ResolvedConcepts:
    """Each label is a key of `concepts`, or of `errors`, where the value is the message for its rows."""

    concepts: dict[str, Concept] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    created: list[Concept] = field(default_factory=list)


@transaction.atomic
def resolve_concepts(
    curriculum: Curriculum, labels: Iterable[str], *, classroom: Classroom | None = None
) -> ResolvedConcepts:
    """Find the concept that each id or name means, and make a placeholder where there is none.

    If any label is an error nothing is created, since the import that asked is going to be refused.
    """
    index = skill_index(lock(curriculum).concepts.all(), classroom)
    resolved = ResolvedConcepts()
    for label in dict.fromkeys(labels):
        found = index.find(label)
        if len(found) > 1:
            resolved.errors[label] = ambiguity_message(label, found)
        elif found:
            resolved.concepts[label] = found[0]
        elif not 0 < len(label) <= MAX_LABEL_LENGTH:
            message = _("A concept needs a name of 1 to %(limit)d characters.")
            resolved.errors[label] = message % {"limit": MAX_LABEL_LENGTH}
        else:
            concept = Concept(curriculum=curriculum, code=label, name=label, is_placeholder=True)
            index.placeholders.add(concept)
            resolved.concepts[label] = concept
            resolved.created.append(concept)
    if resolved.errors:
        known = {label: concept for label, concept in resolved.concepts.items() if concept.pk}
        return ResolvedConcepts(known, resolved.errors)
    if Concept.objects.bulk_create(resolved.created):
        copy_after_edit()
    return resolved


def lock(curriculum: Curriculum) -> Curriculum:
    """Make imports into one curriculum take turns. On SQLite the transaction itself does that."""
    return Curriculum.objects.select_for_update().get(pk=curriculum.pk)


def _free_name(name: str) -> str:
    name = clean(name)
    if name in ("", *FOUND_BY_NAME):
        raise Refusal(_("Choose another name."))
    if Curriculum.objects.filter(name=name).exists():
        raise Conflict(_("A curriculum is already called “%(name)s”.") % {"name": name})
    return name
