from collections.abc import Iterable

from django.db.models import CASCADE, Exists, ManyToOneRel, Model, OuterRef, Q, QuerySet

from classroom.models import Classroom
from knowledge.curricula.labels import SkillIndex
from knowledge.models import DEFAULT_CURRICULUM, Concept, Curriculum, Prerequisite


def curriculum_of(classroom: Classroom) -> Curriculum:
    chosen = Curriculum.objects.filter(classroom_links__classroom=classroom).first()
    return chosen or Curriculum.objects.get(name=DEFAULT_CURRICULUM)


def in_use(model: type[Model]) -> Q:
    """Whether records, such as answers or a quiz, point at a row. What cascades is only derived from it."""
    records = (
        Exists(relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")}))
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel) and relation.on_delete is not CASCADE
    )
    return Q(*records, _connector=Q.OR)


def counterparts_in(curriculum: Curriculum, concepts: Iterable[Concept]) -> dict[int, Concept]:
    """By primary key, those of the concepts that this curriculum has too."""
    index = skill_index(curriculum.concepts.all())
    return {concept.pk: found for concept in concepts if (found := index.counterpart_of(concept))}


def former_labels_of(classroom: Classroom) -> dict[str, list[Concept]]:
    """The concepts that each id or name of the classroom's earlier curricula now means."""
    meanings: dict[str, list[Concept]] = {}
    current = classroom.former_labels.filter(concept__curriculum=curriculum_of(classroom))
    for former in current.select_related("concept").order_by("concept__code"):
        if former.concept not in meanings.setdefault(former.label, []):
            meanings[former.label].append(former.concept)
    return meanings


def skill_index(concepts: QuerySet[Concept], classroom: Classroom | None = None) -> SkillIndex:
    return SkillIndex(concepts.order_by("code"), former_labels_of(classroom) if classroom else {})


def cycles_in(curriculum: Curriculum) -> list[list[str]]:
    """The ids in each group of concepts that lead back to themselves. A self-loop is a group of one."""
    import networkx  # slow to import, and only imports need it

    edges = Prerequisite.objects.filter(concept__curriculum=curriculum)
    graph = networkx.DiGraph(list(edges.values_list("prerequisite__code", "concept__code")))
    groups = (sorted(group) for group in networkx.strongly_connected_components(graph))
    return sorted(group for group in groups if len(group) > 1 or graph.has_edge(group[0], group[0]))
