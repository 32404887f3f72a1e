"""Graphs that come as one JSON file: AI-Hub's knowledge structure, and a 1EdTech CASE package."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from core.tables import TableError, clean, fold
from core.tables.errors import excerpt
from core.text.decoding import decode
from knowledge.models import MAX_LABEL_LENGTH, Concept

FIELDS = ["name", "description", "grade", "standard"]

# After any byte-order mark, and with UTF-16's zeros. A table's title may well start with a bracket.
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*(?:\[[\0\s]*)?\{")


@dataclass
class Graph:
    """What a file holds. Edges are (prerequisite, concept) pairs of ids."""

    concepts: dict[str, Concept] = field(default_factory=dict)
    edges: set[tuple[str, str]] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def is_json(data: bytes) -> bool:
    return bool(_JSON_START.match(data))


def read_json_graph(data: bytes) -> Graph:
    document = _parse(data)
    if isinstance(document, dict) and "CFItems" in document:
        return _read_case(document)
    entries = document if isinstance(document, dict) else dict(enumerate(document))
    if any(_part(entry, "fromConcept") for entry in entries.values()):
        return _read_aihub(entries)
    raise TableError(_("This JSON is neither AI-Hub's graph (fromConcept, toConcept) nor CASE (CFItems)."))


def _parse(data: bytes) -> Any:
    try:
        return json.loads(decode(data) or "", strict=False)
    except json.JSONDecodeError as error:
        message = _("The JSON is broken at line %(line)d, column %(column)d.")
        raise TableError(message % {"line": error.lineno, "column": error.colno}) from None
    except (ValueError, RecursionError):
        raise TableError(_("The JSON is nested too deeply, or holds a number that is too long.")) from None


def _read_aihub(entries: dict[Any, Any]) -> Graph:
    graph, renamed = Graph(), set()
    for key, entry in entries.items():
        # In this layout `to` is the prerequisite.
        first, second = ends = [
            _aihub_concept(key, _part(entry, end)) for end in ("toConcept", "fromConcept")
        ]
        for concept in ends:
            if graph.concepts.setdefault(concept.code, concept).name != concept.name:
                renamed.add(concept.code)
        graph.edges.add((first.code, second.code))
    if renamed:
        message = _(
            "Ids with several names in the file, of which the first is used (%(count)d): %(examples)s"
        )
        graph.notes.append(message % {"count": len(renamed), "examples": excerpt("; ".join(sorted(renamed)))})
    return graph


def _aihub_concept(key: object, node: Any) -> Concept:
    semester = _text(node, "semester")
    school_grade_term = semester.split("-")  # 초등-초5-1학기
    return _concept(
        key,
        code=_text(node, "id"),
        name=_text(node, "name"),
        description=_text(node, "description"),
        grade=school_grade_term[1] if len(school_grade_term) == 3 else semester,
        standard=_text(_part(node, "achievement"), "name") or _text(node, "achievement"),
    )


def _read_case(package: dict[str, Any]) -> Graph:
    graph, items = Graph(), _list(package, "CFItems")
    uses = Counter(_text(item, "humanCodingScheme") for item in items)
    codes: dict[str, str] = {}
    for number, item in enumerate(items, start=1):
        identifier, scheme = _text(item, "identifier"), _text(item, "humanCodingScheme")
        statement = _text(item, "fullStatement")
        concept = _concept(
            f"CFItems {number}",
            # People write answers against the printed code, so it is the id wherever it is unique.
            code=scheme if scheme and uses[scheme] == 1 else identifier,
            name=_text(item, "abbreviatedStatement") or statement,
            description=statement,
            grade=_text(item, "educationLevel") or _text(item, "educationalLevel"),
            standard=scheme,
        )
        graph.concepts[concept.code] = concept
        codes |= dict.fromkeys(filter(None, [identifier, _text(item, "uri")]), concept.code)
    links = [(fold(_text(link, "associationType")), link) for link in _list(package, "CFAssociations")]
    if untyped := sum(not kind for kind, _link in links):
        graph.notes.append(
            _("Links with no “associationType” were left out (%(count)d).") % {"count": untyped}
        )
    outside = 0
    for link in (link for kind, link in links if kind.rstrip(".") == "precedes"):
        first, second = (codes.get(_node(link, end)) for end in ("originNodeURI", "destinationNodeURI"))
        if first and second:
            graph.edges.add((first, second))
        else:
            outside += 1
    if outside:
        message = _("“precedes” links to items that are not in this package were left out (%(count)d).")
        graph.notes.append(message % {"count": outside})
    return graph


def _node(link: Any, end: str) -> str:
    return _text(_part(link, end), "identifier") or _text(_part(link, end), "uri") or _text(link, end)


def _concept(entry: object, *, code: str, name: str, grade: str, **details: str) -> Concept:
    if not (name and 0 < len(code) <= MAX_LABEL_LENGTH):
        message = _("Entry “%(entry)s”: a concept needs a name, and an id of up to %(limit)d characters.")
        raise TableError(message % {"entry": excerpt(ascii(entry).strip("'")), "limit": MAX_LABEL_LENGTH})
    name, grade = (Truncator(" ".join(text.split())).chars(MAX_LABEL_LENGTH) for text in (name, grade))
    return Concept(code=code, name=name, grade=grade, **details)


def _part(node: Any, key: str) -> Any:
    return node.get(key) if isinstance(node, dict) else None


def _list(node: Any, key: str) -> list[Any]:
    if isinstance(value := _part(node, key) or [], list):
        return value
    raise TableError(_("“%(key)s” must be a list.") % {"key": key})


def _text(node: Any, key: str) -> str:
    """A string, a number or a list of them, as text. Anything else counts as missing."""
    value = _part(node, key)
    parts = (
        str(int(each) if isinstance(each, float) and each.is_integer() else each)
        for each in (value if isinstance(value, list) else [value])
        if isinstance(each, str | int | float)
    )
    return clean(", ".join(parts).encode(errors="replace").decode())  # JSON allows half a surrogate pair.
