"""Everything that the model has been shown in one turn, and so all that it may rely on."""

import json
from dataclasses import dataclass, field
from typing import Any

from agents.assistant.answers import Calculation
from agents.assistant.inquiry import subject_of
from agents.assistant.links import without_links
from agents.assistant.memory import Subject
from agents.models import Turn
from knowledge.library.finding import Findings, Hit
from knowledge.library.search.orders import without_orders

PASSAGES_A_SEARCH = 5
LONGEST_SUMMARY = 500


class Rejected(Exception):
    """Why something of the model's cannot be used. The message is for the model."""

    def __init__(self, cause: Turn.Fallback, message: str = "") -> None:
        super().__init__(message)
        self.cause = cause


def as_data(value: Any) -> str:
    """JSON in a <data> tag. `<` is escaped, so that the content cannot close the tag."""
    text = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
    return f"<data>{text}</data>"


@dataclass
class Evidence:
    # The pupil's own words in this conversation.
    said: list[str]
    # The savings figures that the pupil has given, as in `Memory.figures`.
    figures: dict[str, str] = field(default_factory=dict)
    passages: dict[str, Hit] = field(default_factory=dict)
    subjects: list[Subject] = field(default_factory=list)
    calculations: dict[str, Calculation] = field(default_factory=dict)

    def subject_with(self, document: int) -> Subject | None:
        return next((each for each in self.subjects if document in each.documents), None)

    def show(self, findings: Findings, *, with_candidates: bool) -> dict[str, Any]:
        shown: dict[str, Any] = {}
        if with_candidates:
            self.subjects += [
                each for each in map(subject_of, findings.candidates) if each not in self.subjects
            ]
            shown["candidates"] = [
                {"title": each.title, "summary": harmless(each.summary)[:LONGEST_SUMMARY]}
                for each in findings.candidates
            ]
        return shown | {"passages": [self.add_passage(hit) for hit in findings.hits[:PASSAGES_A_SEARCH]]}

    def add(self, done: Calculation) -> dict[str, Any]:
        key = f"C{len(self.calculations) + 1}"
        self.calculations[key] = done
        return {"calculation": key, "understood": done.understood, "result": done.result}

    def add_passage(self, hit: Hit) -> dict[str, Any]:
        for key, known in self.passages.items():
            if known.chunk_id == hit.chunk_id:
                return {"passage": key, "note": "shown above"}
        key = f"P{len(self.passages) + 1}"
        self.passages[key] = hit
        subject = self.subject_with(hit.document_id)
        about = subject.title if subject else hit.file
        return {
            "passage": key,
            "about": about,
            "heading": harmless(hit.heading),
            "text": harmless(hit.text),
        }


def harmless(text: str) -> str:
    return without_links(without_orders(text))
