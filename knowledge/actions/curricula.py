from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.models import Classroom
from core.errors import Refusal
from core.tables import clean
from knowledge.labels import LabelIndex, ambiguity_message
from knowledge.models import MAX_LABEL_LENGTH, MAX_NAME_LENGTH, ClassroomCurriculum, Concept, Curriculum


def get_or_create_curriculum(name: str) -> Curriculum:
    name = clean(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal(
            _("A curriculum needs a name of 1 to %(limit)d characters.") % {"limit": MAX_NAME_LENGTH}
        )
    return Curriculum.objects.get_or_create(name=name)[0]


def assign_curriculum(classroom: Classroom, curriculum: Curriculum) -> None:
    ClassroomCurriculum.objects.update_or_create(classroom=classroom, defaults={"curriculum": curriculum})


@dataclass
class ResolvedConcepts:
    """Each label is a key of `concepts`, or of `errors`, where the value is the message for its rows."""

    concepts: dict[str, Concept] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    created: list[Concept] = field(default_factory=list)


@transaction.atomic
def resolve_concepts(curriculum: Curriculum, labels: Iterable[str]) -> ResolvedConcepts:
    """Find the concept that each id or name means, and make a placeholder where there is none.

    If any label is an error nothing is created, since the import that asked is going to be refused.
    """
    stored = list(lock(curriculum).concepts.order_by("code"))
    graph = LabelIndex(concept for concept in stored if not concept.is_placeholder)
    placeholders = LabelIndex(concept for concept in stored if concept.is_placeholder)
    resolved = ResolvedConcepts()
    for label in dict.fromkeys(labels):
        found = graph.find(label) or placeholders.find(label)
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


def lock(curriculum: Curriculum) -> Curriculum:
    """Make imports into one curriculum take turns. On SQLite the transaction itself does that."""
    return Curriculum.objects.select_for_update().get(pk=curriculum.pk)
