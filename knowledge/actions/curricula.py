from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _

from classroom import events
from classroom.models import Classroom, User
from core.errors import Refusal
from core.tables import clean
from knowledge.labels import LabelIndex, ambiguity_message
from knowledge.models import (
    DEFAULT_CURRICULUM,
    MAX_LABEL_LENGTH,
    MAX_NAME_LENGTH,
    ClassroomCurriculum,
    Concept,
    Curriculum,
    FormerLabel,
)
from knowledge.selectors import curriculum_of, former_labels_of
from knowledge.signals import curriculum_changed


def get_or_create_curriculum(name: str, *, by: User | None = None) -> Curriculum:
    """A teacher owns the curriculum that she makes. Any other, and `default` always, is shared."""
    name = clean(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal(
            _("A curriculum needs a name of 1 to %(limit)d characters.") % {"limit": MAX_NAME_LENGTH}
        )
    owner = by if by and not by.is_superuser and name != DEFAULT_CURRICULUM else None
    return Curriculum.objects.get_or_create(name=name, defaults={"owner": owner})[0]


@transaction.atomic
def assign_curriculum(classroom: Classroom, curriculum: Curriculum, *, by: User | None = None) -> None:
    """The classroom's answers come along."""
    previous = curriculum_of(events.lock(classroom))
    ClassroomCurriculum.objects.update_or_create(classroom=classroom, defaults={"curriculum": curriculum})
    if previous != curriculum:
        curriculum_changed.send(
            Classroom, classroom=classroom, previous=previous, curriculum=curriculum, by=by
        )


@transaction.atomic
def carry_concepts(classroom: Classroom, concepts: Iterable[Concept]) -> dict[int, int]:
    """Map concepts' primary keys into the classroom's curriculum: by id, by name, or to a placeholder."""
    curriculum = curriculum_of(classroom)
    graph, placeholders = _indexes(curriculum)
    carried = {}
    for old in concepts:
        new = graph.counterpart_of(old) or placeholders.counterpart_of(old)
        if new is None:
            new = curriculum.concepts.create(
                code=old.code, name=old.name, name_en=old.name_en, is_placeholder=True
            )
            placeholders.add(new)
        carried[old.pk] = new.pk
        classroom.former_labels.filter(concept=old).update(concept=new)
        FormerLabel.objects.bulk_create(
            FormerLabel(classroom=classroom, label=label, concept=new)
            for label in {old.code, old.name, old.name_en} - {new.code, new.name, new.name_en, ""}
        )
    return carried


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
    graph, placeholders = _indexes(curriculum)
    former = former_labels_of(classroom) if classroom else {}
    resolved = ResolvedConcepts()
    for label in dict.fromkeys(labels):
        found = graph.find(label) or former.get(label) or placeholders.find(label)
        if len(found) > 1:
            resolved.errors[label] = ambiguity_message(label, found)
        elif found:
            resolved.concepts[label] = found[0]
        elif not 0 < len(label) <= MAX_LABEL_LENGTH:
            message = _("A concept needs a name of 1 to %(limit)d characters.")
            resolved.errors[label] = message % {"limit": MAX_LABEL_LENGTH}
        else:
            concept = Concept(curriculum=curriculum, code=label, name=label, is_placeholder=True)
            placeholders.add(concept)
            resolved.concepts[label] = concept
            resolved.created.append(concept)
    if resolved.errors:
        known = {label: concept for label, concept in resolved.concepts.items() if concept.pk}
        return ResolvedConcepts(known, resolved.errors)
    Concept.objects.bulk_create(resolved.created)
    return resolved


def _indexes(curriculum: Curriculum) -> tuple[LabelIndex, LabelIndex]:
    """Its graph's concepts and its placeholders, which stay as they are until the transaction ends."""
    stored = list(lock(curriculum).concepts.order_by("code"))
    return (
        LabelIndex(concept for concept in stored if not concept.is_placeholder),
        LabelIndex(concept for concept in stored if concept.is_placeholder),
    )


def lock(curriculum: Curriculum) -> Curriculum:
    """Make imports into one curriculum take turns. On SQLite the transaction itself does that."""
    return Curriculum.objects.select_for_update().get(pk=curriculum.pk)
