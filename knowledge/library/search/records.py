"""What goes into a search, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple


class Passage(NamedTuple):
    id: int
    page: int | None
    heading: str
    paragraph: int | None
    text: str


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    summary: str
    passages: Sequence[Passage]


class DocumentName(NamedTuple):
    id: int
    name: str


@dataclass(frozen=True)
class Candidate:
    """One product or topic. Its documents come best first."""

    title: str
    documents: tuple[DocumentName, ...]
    summary: str
    score: float

    @property
    def document_ids(self) -> list[int]:
        return [document.id for document in self.documents]


@dataclass(frozen=True)
class Hit:
    chunk_id: int
    document_id: int
    file: str
    page: int | None
    heading: str
    paragraph: int | None
    text: str
    score: float
    quote: str


@dataclass(frozen=True)
class Findings:
    candidates: list[Candidate]
    # The one product that the question names, or that its best passage is about. None when it asks which.
    subject: Candidate | None
    hits: list[Hit]
    answerable: bool
    asks_which: bool

    @property
    def documents(self) -> list[str]:
        """File names, ranked: each candidate's best file before any candidate's second."""
        rounds = zip_longest(*(candidate.documents for candidate in self.candidates))
        return [document.name for files in rounds for document in files if document]
