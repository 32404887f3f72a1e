"""Reads a graph's two files into unsaved concepts and edges."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from core.tables import Column, TableError, read_table
from core.tables.errors import excerpt
from knowledge.labels import LabelIndex, ambiguity_message
from knowledge.models import MAX_LABEL_LENGTH, Concept

MAX_CONCEPTS = 50_000
MAX_EDGES = 250_000

DETAILS = [
    Column("name_en", ["english name", "영어 이름", "영문명"], required=False, max_length=MAX_LABEL_LENGTH),
    Column("description", ["설명", "개념 설명"], required=False),
    Column("grade", ["grade level", "학년"], required=False, max_length=MAX_LABEL_LENGTH),
    Column("standard", ["성취기준", "성취기준 코드"], required=False),
]
CONCEPT_COLUMNS = [
    Column(
        "id",
        ["concept id", "code", "skill id", "개념 id", "개념 코드", "개념 번호", "아이디", "코드", "번호"],
        max_length=MAX_LABEL_LENGTH,
    ),
    Column(
        "name",
        ["concept name", "skill name", "title", "개념 이름", "개념명", "이름", "개념"],
        max_length=MAX_LABEL_LENGTH,
    ),
    *DETAILS,
]
# `from` and `to` are left out on purpose: published graphs disagree on which of them comes first.
EDGE_COLUMNS = [
    Column(
        "prerequisite", ["prerequisite id", "prereq", "선수 개념", "선수 개념 id", "선수 학습", "선행 개념"]
    ),
    Column("concept", ["concept id", "개념", "개념 id", "후속 개념", "후속 개념 id", "후속 학습"]),
]


def read_concepts(data: bytes, name: str) -> tuple[dict[str, Concept], list[str]]:
    """The concepts by id, and the fields that the file has a column for."""
    table = read_table(data, CONCEPT_COLUMNS, name=name, max_rows=MAX_CONCEPTS)
    fields = ["name", *(column.name for column in DETAILS if table.has(column.name))]
    first_rows = {}
    for row in table:
        if not row["id"] or not row["name"]:
            table.reject(row.line, _("A concept needs both an id and a name."))
        elif row["id"] not in first_rows:
            first_rows[row["id"]] = row
        elif (first := first_rows[row["id"]]).cells != row.cells:
            message = _("The id “%(id)s” already belongs to another concept, on line %(line)d.")
            table.reject(row.line, message % {"id": excerpt(row["id"]), "line": first.line})
    if not first_rows:
        raise TableError(_("There are no concepts below the header.")).in_file(name)
    return {
        code: Concept(code=code, **{field: row[field] for field in fields})
        for code, row in first_rows.items()
    }, fields


def read_edges(data: bytes, name: str, concepts: Iterable[Concept]) -> set[tuple[str, str]]:
    """The distinct (prerequisite, concept) pairs, as ids. A cell may hold an id or a name."""
    table = read_table(data, EDGE_COLUMNS, name=name, max_rows=MAX_EDGES)
    index, edges = LabelIndex(concepts), set()
    for row in table:
        labels = row["prerequisite"], row["concept"]
        if not all(labels):
            table.reject(row.line, _("An edge needs both a prerequisite and a concept."))
            continue
        first, second = ends = [index.find(label) for label in labels]
        for label, found in zip(labels, ends, strict=True):
            if not found:
                message = _("No concept has the id or name “%(label)s”.")
                table.reject(row.line, message % {"label": excerpt(label)})
            elif len(found) > 1:
                table.reject(row.line, ambiguity_message(label, found))
        if first and second:
            edges.add((first[0].code, second[0].code))
    return edges
