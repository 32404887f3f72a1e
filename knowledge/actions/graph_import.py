from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import models, transaction
from django.utils.translation import gettext as _

from classroom.models import Classroom, User
from knowledge.access import check_may_change, concepts_of
from knowledge.actions.curricula import assign_curriculum, get_or_create_curriculum, lock
from knowledge.graph_files import read_concepts, read_edges
from knowledge.labels import LabelIndex
from knowledge.models import DEFAULT_CURRICULUM, Concept, Curriculum, Prerequisite
from knowledge.selectors import cycles_in
from knowledge.signals import concept_merged

EXAMPLES = 5


@dataclass(frozen=True)
class GraphReport:
    """`concepts` and `edges` count what the files hold; `cycles` are those of the whole curriculum."""

    curriculum: Curriculum
    concepts: int
    edges: int
    cycles: list[list[str]]
    repeated_names: list[str]
    renamed: list[str]
    unmatched: list[str]
    kept_edges: int

    def summary(self) -> str:
        return _("“%(name)s” now has the files' %(concepts)d concepts and %(edges)d prerequisites.") % {
            "name": self.curriculum.name,
            "concepts": self.concepts,
            "edges": self.edges,
        }

    def warnings(self) -> list[str]:
        findings = [
            (
                _("Cycles, in which concepts are each other's prerequisites (%(count)d): %(examples)s"),
                [_some(cycle, " ↔ ") for cycle in self.cycles],
            ),
            (
                _("Repeated names, for which answers must give the id (%(count)d): %(examples)s"),
                self.repeated_names,
            ),
            (_("Ids that had another name before (%(count)d): %(examples)s"), self.renamed),
            (
                _("Skills in earlier answers that fit no single concept (%(count)d): %(examples)s"),
                self.unmatched,
            ),
        ]
        warnings = [
            text % {"count": len(found), "examples": _some(found)} for text, found in findings if found
        ]
        if self.kept_edges:
            message = _("Earlier prerequisites that are not in this file were kept (%(count)d).")
            warnings.append(message % {"count": self.kept_edges})
        return warnings


def import_graph(
    concepts_file: bytes,
    edges_file: bytes,
    *,
    curriculum_name: str = DEFAULT_CURRICULUM,
    file_names: tuple[str, str] = ("", ""),
    replace_edges: bool = False,
    classrooms: Iterable[Classroom] = (),
    by: User | None = None,
) -> GraphReport:
    """Add or update a curriculum's concepts and edges, all or nothing. A second run changes nothing."""
    listed, fields = read_concepts(concepts_file, file_names[0])
    with transaction.atomic():
        curriculum = lock(get_or_create_curriculum(curriculum_name, by=by))
        if by:
            check_may_change(by, curriculum)
        renamed = store_concepts(curriculum, listed, fields)
        graph = {concept.code: concept for concept in curriculum.concepts.filter(is_placeholder=False)}
        edges = read_edges(edges_file, file_names[1], graph.values())
        kept = _store_edges(curriculum, {(graph[a].pk, graph[b].pk) for a, b in edges}, replace_edges)
    for classroom in classrooms:
        assign_curriculum(classroom, curriculum, by=by)
    visible = (concepts_of(by) if by else Concept.objects).filter(curriculum=curriculum)
    names = Counter(concept.name for concept in graph.values())
    return GraphReport(
        curriculum=curriculum,
        concepts=len(listed),
        edges=len(edges),
        cycles=cycles_in(curriculum),
        repeated_names=sorted(name for name, count in names.items() if count > 1),
        renamed=renamed,
        unmatched=sorted(visible.filter(is_placeholder=True).values_list("name", flat=True)),
        kept_edges=kept,
    )


def store_concepts(curriculum: Curriculum, listed: dict[str, Concept], fields: list[str]) -> list[str]:
    """Returns the ids whose name changed."""
    stored = list(curriculum.concepts.order_by("pk"))
    graph = {concept.code: concept for concept in stored if not concept.is_placeholder}
    renamed = [code for code, concept in listed.items() if code in graph and graph[code].name != concept.name]

    # A placeholder becomes the concept that its label would have meant, had the graph come first.
    index = LabelIndex((graph | listed).values())
    adopted: dict[str, Concept] = {}
    for placeholder in (concept for concept in stored if concept.is_placeholder):
        if not (found := index.counterpart_of(placeholder)):
            continue
        if same := graph.get(found.code) or adopted.get(found.code):
            _merge(placeholder, into=same)
        else:
            adopted[found.code] = placeholder
    for code, placeholder in adopted.items():
        Concept.objects.filter(pk=placeholder.pk).update(code=code)

    for concept in listed.values():
        concept.curriculum = curriculum
    Concept.objects.bulk_create(
        listed.values(),
        update_conflicts=True,
        unique_fields=["curriculum", "code"],
        update_fields=[*fields, "is_placeholder"],
    )
    return renamed


def _merge(placeholder: Concept, *, into: Concept) -> None:
    """One file of answers gave the id and another the name. Records move; what cascades is derived."""
    for relation in Concept._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is not models.CASCADE:
            records = relation.field.model._base_manager.filter(**{relation.field.name: placeholder})
            records.update(**{relation.field.name: into})
    placeholder.delete()
    concept_merged.send(Concept, concept=into)


def _store_edges(curriculum: Curriculum, edges: set[tuple[int, int]], replace: bool) -> int:
    """Returns how many stored edges remain that are not among `edges`."""
    stored = Prerequisite.objects.filter(concept__curriculum=curriculum)
    existing = set(stored.values_list("prerequisite", "concept"))
    if replace and existing - edges:
        stored.delete()
        existing = set()
    Prerequisite.objects.bulk_create(
        Prerequisite(prerequisite_id=first, concept_id=second) for first, second in sorted(edges - existing)
    )
    return len(existing - edges)


def _some(examples: Sequence[str], separator: str = "; ") -> str:
    shown = examples if len(examples) <= EXAMPLES else [*examples[:EXAMPLES], "…"]
    return separator.join(shown)
