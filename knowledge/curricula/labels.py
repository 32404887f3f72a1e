"""Which concept a cell means when it holds an id or a name."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain, count

from django.utils.translation import gettext as _

from core.tables import CellError, fold
from core.tables.errors import excerpt
from knowledge.models import MAX_LABEL_LENGTH, Concept


class LabelIndex:
    """An id beats a name, and an exact spelling beats one that differs in case or spacing."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self._concepts: dict[tuple[str, object], list[Concept]] = defaultdict(list)
        for concept in concepts:
            self.add(concept)

    def add(self, concept: Concept) -> None:
        self._concepts["lineage", concept.lineage].append(concept)
        self._concepts["id", concept.code].append(concept)
        self._concepts["folded id", _fold_id(concept.code)].append(concept)
        names = {concept.name, concept.name_en} - {""}
        for key in {("name", name) for name in names} | {("folded name", _fold_name(name)) for name in names}:
            self._concepts[key].append(concept)

    def find(self, label: str) -> list[Concept]:
        """No concept, one, or all those that the label fits equally well."""
        keys = [
            ("id", label),
            ("folded id", _fold_id(label)),
            ("name", label),
            ("folded name", _fold_name(label)),
        ]
        return next((self._concepts[key] for key in keys if key in self._concepts), [])

    def get(self, label: str) -> Concept:
        if not (found := self.find(label)):
            raise CellError(_("No concept has the id or name “%(label)s”.") % {"label": excerpt(label)})
        if len(found) > 1:
            raise CellError(ambiguity_message(label, found))
        return found[0]

    def counterpart_of(self, concept: Concept) -> Concept | None:
        """The same concept in this graph: a copy of it, or the one with its name.

        Unrelated graphs use the same ids, so an id only chooses among concepts that share the name.
        """
        if concept.is_bare_label:
            candidates = [self.find(concept.code)]
        else:
            candidates = [self._concepts.get(("lineage", concept.lineage), [])]
            for name in filter(None, (concept.name, concept.name_en)):
                named = self._concepts.get(("folded name", _fold_name(name)), [])
                candidates += [named, [each for each in named if each.code == concept.code]]
        return next((found[0] for found in candidates if len(found) == 1), None)


class SkillIndex:
    """Finds an answer's skill: first in the graph, then in earlier curricula, then among placeholders."""

    def __init__(self, concepts: Iterable[Concept], former: Mapping[str, list[Concept]]) -> None:
        self.graph, self.placeholders, self._former = LabelIndex(()), LabelIndex(()), former
        for concept in concepts:
            (self.placeholders if concept.is_placeholder else self.graph).add(concept)

    def find(self, label: str) -> list[Concept]:
        return self.find_in_graphs(label) or self.placeholders.find(label)

    def counterpart_of(self, concept: Concept) -> Concept | None:
        return self.graph.counterpart_of(concept) or self.placeholders.counterpart_of(concept)

    def find_in_graphs(self, label: str) -> list[Concept]:
        return self.graph.find(label) or self._former.get(label, [])


def free_code(code: str, taken: Container[str]) -> str:
    """An id for a placeholder: its own, or `3 (2)` where another concept is 3."""
    numbered = (f"{code[: MAX_LABEL_LENGTH - 10]} ({number})" for number in count(2))
    return next(each for each in chain([code], numbered) if each not in taken)


def ambiguity_message(label: str, concepts: Sequence[Concept]) -> str:
    return _("“%(label)s” fits several concepts (ids %(ids)s); write the id instead.") % {
        "label": excerpt(label),
        "ids": excerpt(", ".join(concept.code for concept in concepts)),
    }


def _fold_id(code: str) -> str:
    """Data tools write the id 12 as 12.0 when its column has gaps."""
    return re.sub(r"^(\d+)\.0$", r"\1", fold(code))


def _fold_name(name: str) -> str:
    return fold(name).removesuffix(".")
