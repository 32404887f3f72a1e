from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db import models, transaction
from django.db.models import Q
from django.dispatch import Signal
from django.utils.translation import gettext as _

from classroom.models import Classroom, User
from core.errors import Refusal
from core.tables import fold
from core.tables.errors import excerpt
from knowledge.curricula.access import check_may_change, concepts_of
from knowledge.curricula.actions.curricula import assign_curriculum, get_or_create_curriculum, lock
from knowledge.curricula.graph_files import GraphFiles
from knowledge.curricula.labels import LabelIndex, free_code
from knowledge.curricula.selectors import cycles_in, in_use
from knowledge.graph_copy.actions import copy_after_edit
from knowledge.models import DEFAULT_CURRICULUM, Concept, Curriculum, Prerequisite

EXAMPLES = 5

# Sent with `concept` inside a graph import's transaction, once the records of a placeholder that turned
# out to be the same concept have moved to it. Higher apps recompute what they derive from those records.
concept_merged = Signal()
# Sent with `placeholder` and `into` just before that, while the placeholder still has its records.
concept_merging = Signal()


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
    # What this run changed, which differs between two imports that end the same.
    removed_edges: int = field(default=0, compare=False)
    new_concepts: int = field(default=0, compare=False)
    new_edges: int = field(default=0, compare=False)
    # The files as they were understood.
    listed: Sequence[Concept] = field(default=(), compare=False, repr=False)
    links: Sequence[tuple[Concept, Concept]] = field(default=(), compare=False, repr=False)
    ignored: Sequence[str] = ()
    notes: Sequence[str] = ()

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
        return [*self.notes, *warnings]


def import_graph(
    concepts_file: bytes,
    edges_file: bytes | None = None,
    *,
    curriculum_name: str = DEFAULT_CURRICULUM,
    file_names: tuple[str, str] = ("", ""),
    replace_edges: bool = False,
    classrooms: Iterable[Classroom] = (),
    by: User | None = None,
) -> GraphReport:
    """Add or update a curriculum's concepts and edges, all or nothing. A second run changes nothing.

    A JSON graph, or a workbook with a sheet for each table, needs no `edges_file`.
    """
    files = GraphFiles(concepts_file, edges_file, file_names)
    with transaction.atomic():
        curriculum = lock(get_or_create_curriculum(curriculum_name, by=by))
        if by:
            check_may_change(by, curriculum)
        earlier = list(curriculum.concepts.filter(is_placeholder=False))
        files.adopt_ids(earlier)
        _check_ids_keep_their_meaning(curriculum, earlier, files.concepts)
        renamed = store_concepts(curriculum, files.concepts, files.fields)
        graph = {concept.code: concept for concept in curriculum.concepts.filter(is_placeholder=False)}
        links = [(graph[a], graph[b]) for a, b in sorted(files.read_edges(graph.values()))]
        new_edges, unlisted = _store_edges(curriculum, {(a.pk, b.pk) for a, b in links}, replace_edges)
        copy_after_edit()
    for classroom in classrooms:
        assign_curriculum(classroom, curriculum, by=by)
    visible = (concepts_of(by) if by else Concept.objects).filter(curriculum=curriculum)
    names = Counter(concept.name for concept in graph.values())
    return GraphReport(
        curriculum=curriculum,
        concepts=len(files.concepts),
        edges=len(links),
        cycles=cycles_in(curriculum),
        repeated_names=sorted(name for name, count in names.items() if count > 1),
        renamed=renamed,
        unmatched=sorted(visible.filter(is_placeholder=True).values_list("name", flat=True)),
        kept_edges=0 if replace_edges else unlisted,
        removed_edges=unlisted if replace_edges else 0,
        new_concepts=len(graph) - len(earlier),
        new_edges=new_edges,
        listed=list(files.concepts.values()),
        links=links,
        ignored=files.ignored,
        notes=files.notes,
    )


def store_concepts(curriculum: Curriculum, listed: dict[str, Concept], fields: list[str]) -> list[str]:
    """Returns the ids whose name changed."""
    stored = list(curriculum.concepts.order_by("pk"))
    graph = {concept.code: concept for concept in stored if not concept.is_placeholder}
    renamed = [code for code, concept in listed.items() if code in graph and graph[code].name != concept.name]

    # Match each placeholder to the concept that its label would have meant if the graph had been there first.
    index = LabelIndex((graph | listed).values())
    adopted: dict[str, Concept] = {}
    codes = {*listed, *(concept.code for concept in stored)}
    for placeholder in (concept for concept in stored if concept.is_placeholder):
        found = index.counterpart_of(placeholder)
        if placeholder.code in listed and not placeholder.is_bare_label:
            # The imported graph uses the placeholder's code, so give the placeholder a free one.
            codes.add(spare := free_code(placeholder.code, codes))
            Concept.objects.filter(pk=placeholder.pk).update(code=spare)
        if not found:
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


def _check_ids_keep_their_meaning(
    curriculum: Curriculum, earlier: list[Concept], listed: dict[str, Concept]
) -> None:
    """An import updates by id, so an id that passes to another concept would hand it the answers.

    A few new names are rewordings. Names that move between ids, or that are mostly new, are another graph.
    """
    shared = [(old, listed[old.code]) for old in earlier if old.code in listed]
    if not (renamed := [(old, new) for old, new in shared if fold(old.name) != fold(new.name)]):
        return
    is_another_graph = 2 * sum(not _is_reworded(old, new) for old, new in renamed) > len(shared)
    before = {(concept.code, fold(concept.name)) for concept in earlier}
    after = {(code, fold(concept.name)) for code, concept in listed.items()}
    moved = {name for _code, name in before - after} & {name for _code, name in after - before}
    # Generated questions and copied concepts also depend on an id keeping its meaning.
    matters = in_use(Concept) | ~Q(generator="") | Q(origin__isnull=False)
    taken = set(curriculum.concepts.filter(matters).values_list("pk", flat=True))
    for old, new in renamed:
        is_replaced = is_another_graph and not _is_reworded(old, new)
        if old.pk in taken and (is_replaced or moved & {fold(old.name), fold(new.name)}):
            message = _(
                "The id %(id)s is in use for “%(old)s”, and the file gives it to “%(new)s”. "
                "Import the file as a new curriculum, and answers will follow their concepts by name. "
                "If it is the same concept, rename it on its own page first."
            )
            raise Refusal(message % {"id": old.code, "old": excerpt(old.name), "new": excerpt(new.name)})


def _is_reworded(old: Concept, new: Concept) -> bool:
    """One name holds the other. Names that merely look alike, as 덧셈 and 뺄셈 do, are different concepts."""
    ours, theirs = ({fold(each.name), fold(each.name_en)} - {""} for each in (old, new))
    return any(one in other or other in one for one in ours for other in theirs)


def _merge(placeholder: Concept, *, into: Concept) -> None:
    """Move the placeholder's records to `into` and delete it. Rows that cascade are derived data."""
    concept_merging.send(Concept, placeholder=placeholder, into=into)
    for relation in Concept._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is not models.CASCADE:
            records = relation.field.model._base_manager.filter(**{relation.field.name: placeholder})
            records.update(**{relation.field.name: into})
    placeholder.delete()
    concept_merged.send(Concept, concept=into)


def _store_edges(curriculum: Curriculum, edges: set[tuple[int, int]], replace: bool) -> tuple[int, int]:
    """Returns how many of `edges` are new, and how many stored ones were not among them."""
    stored = Prerequisite.objects.filter(concept__curriculum=curriculum)
    existing = set(stored.values_list("prerequisite", "concept"))
    missing, unlisted = edges - existing, existing - edges
    if starts_afresh := replace and unlisted:
        stored.delete()
    Prerequisite.objects.bulk_create(
        Prerequisite(prerequisite_id=first, concept_id=second)
        for first, second in sorted(edges if starts_afresh else missing)
    )
    return len(missing), len(unlisted)


def _some(examples: Sequence[str], separator: str = "; ") -> str:
    shown = examples if len(examples) <= EXAMPLES else [*examples[:EXAMPLES], "…"]
    return separator.join(shown)
