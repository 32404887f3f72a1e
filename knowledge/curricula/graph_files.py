"""Reads a graph's files into unsaved concepts and edges."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from core.tables import CellError, Column, TableError, fold, limits, read_table
from core.tables.errors import excerpt
from core.uploads import ignored_headings
from knowledge.curricula.graph_json import FIELDS, is_json, read_json_graph
from knowledge.curricula.labels import LabelIndex
from knowledge.models import MAX_LABEL_LENGTH, Concept

MAX_CONCEPTS = 50_000
MAX_EDGES = 250_000

DETAILS = [
    Column("name_en", ["english name", "영어 이름", "영문명"], required=False, max_length=MAX_LABEL_LENGTH),
    Column("description", ["설명", "개념 설명"], required=False),
    Column("grade", ["grade level", "학년"], required=False, max_length=MAX_LABEL_LENGTH),
    Column("semester", ["학기"], required=False, max_length=MAX_LABEL_LENGTH),
    Column("unit", ["unit name", "단원", "단원명", "대단원"], required=False, max_length=MAX_LABEL_LENGTH),
    Column("unit_en", ["english unit", "영어 단원명"], required=False, max_length=MAX_LABEL_LENGTH),
    Column("standard", ["성취기준", "성취기준 코드", "achievement name"], required=False),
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
# Only AI-Hub's own headings say: there `to_concept_id` is the prerequisite.
EDGE_COLUMNS = [
    Column(
        "prerequisite",
        ["prerequisite id", "prereq", "선수 개념", "선수 개념 id", "선수 학습", "선행 개념", "to_concept_id"],
    ),
    Column(
        "concept",
        ["concept id", "개념", "개념 id", "후속 개념", "후속 개념 id", "후속 학습", "from_concept_id"],
    ),
]

_WHOLE_NUMBER = re.compile(r"(\d+)(?:\.0)?")
_GRADE_OR_SEMESTER = re.compile(r"(\d+)(?:\.0| ?학년| ?학기)?")


class GraphFiles:
    """Two tables, one workbook with a sheet for each, or one JSON file."""

    def __init__(self, first: bytes, second: bytes | None, names: tuple[str, str]) -> None:
        self.notes: list[str] = []
        self.ignored: list[str] = []
        self._edges: set[tuple[str, str]] = set()
        self._edge_file = None if second is None else (second, names[1])
        if is_json(first):
            self._read_json(first, names[0])
            return
        self.concepts, self.fields = read_concepts(first, names[0])
        self.ignored += ignored_headings(read_table(first, CONCEPT_COLUMNS))
        if second is None:
            try:
                read_table(first, EDGE_COLUMNS)
            except TableError:
                message = _("There is no table of prerequisites (prerequisite, concept); give its file too.")
                raise TableError(message).in_file(names[0]) from None
            self._edge_file = first, names[0]

    def adopt_ids(self, stored: Iterable[Concept]) -> None:
        """Restore ids that a spreadsheet changed (12 to 12.0, 012 to 12), where the name is the same."""
        ids = {concept.code: concept.name for concept in stored}
        unlisted = {(_as_number(code), name): code for code, name in ids.items() if code not in self.concepts}
        for code, concept in self.concepts.items():
            if code not in ids:
                concept.code = unlisted.pop((_as_number(code), concept.name), code)
        self._edges = {(self.concepts[a].code, self.concepts[b].code) for a, b in self._edges}
        self.concepts = {concept.code: concept for concept in self.concepts.values()}

    def read_edges(self, concepts: Iterable[Concept]) -> set[tuple[str, str]]:
        """A table of edges may also name concepts that the curriculum had before."""
        if self._edge_file is None:
            return self._edges
        data, name = self._edge_file
        edges = read_edges(data, name, concepts)
        self.ignored += ignored_headings(read_table(data, EDGE_COLUMNS))
        return self._edges | edges

    def _read_json(self, data: bytes, name: str) -> None:
        try:
            limits.check_size(len(data))
            graph = read_json_graph(data)
            if not 0 < len(graph.concepts) <= MAX_CONCEPTS or len(graph.edges) > MAX_EDGES:
                message = _("A graph has 1 to %(concepts)d concepts, and up to %(edges)d prerequisites.")
                raise TableError(message % {"concepts": MAX_CONCEPTS, "edges": MAX_EDGES})
        except TableError as error:
            raise error.in_file(name) from None
        self.concepts, self.fields, self._edges, self.notes = graph.concepts, FIELDS, graph.edges, graph.notes


def _as_number(code: str) -> str:
    return whole[1].lstrip("0") if (whole := _WHOLE_NUMBER.fullmatch(code)) else code


def read_concepts(data: bytes, name: str) -> tuple[dict[str, Concept], list[str]]:
    """The concepts by id, and the fields that the file has a column for."""
    table = read_table(data, CONCEPT_COLUMNS, name=name, max_rows=MAX_CONCEPTS)
    fields = ["name", *(column.name for column in DETAILS if table.has(column.name))]
    first_rows = {}
    for row in table:
        for field in ("grade", "semester"):
            if whole := _GRADE_OR_SEMESTER.fullmatch(fold(row[field])):
                row.cells[field] = whole[1]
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
        ends = []
        for label in labels:
            try:
                ends.append(index.get(label).code)
            except CellError as error:
                table.reject(row.line, error)
        if len(ends) == 2:
            edges.add((ends[0], ends[1]))
    return edges
