"""What goes into a search, and what comes out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from core.language import Cause
from knowledge.library.search.excerpts import Excerpt, excerpts_of


class Passage(NamedTuple):
    id: int
    page: int | None
    heading: str
    paragraph: int | None
    text: str
    # The number of lines at the start that repeat the headings of a table that began earlier.
    repeated_lines: int = 0
    heading_lines: Sequence[int] = ()

    def excerpts(self) -> list[Excerpt]:
        return excerpts_of(self.text, self.heading, self.repeated_lines, self.heading_lines)


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    summary: str
    passages: Sequence[Passage]


class SoFar(NamedTuple):
    """Where a conversation stands: the documents of its subject, and the last answer that quoted them."""

    documents: Collection[int]
    answer: str = ""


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
    # The part of `text` that answers best: verbatim, and split into sentences, items and rows.
    quote: str
    excerpts: tuple[Excerpt, ...]
    # All the excerpts of `text`, and the title of its document.
    neighbours: Sequence[Excerpt]
    title: str


@dataclass(frozen=True)
class Findings:
    candidates: list[Candidate]
    # The one product that the question names, or that its best passage is about. None when it asks which.
    subject: Candidate | None
    hits: list[Hit]
    answerable: bool
    asks_which: bool
    # What to show: the best excerpt, and any that the reranker can hardly tell from it.
    answers: list[Hit] = field(default_factory=list)
    is_sure: bool = False
    # The topic of the stored fact that answers it, if it is about a savings account.
    fact_asked: str = ""
    # Why the reranker was not used, if it was not.
    unjudged: Cause | None = None

    @property
    def documents(self) -> list[str]:
        """File names, ranked: each candidate's best file before any candidate's second."""
        rounds = zip_longest(*(candidate.documents for candidate in self.candidates))
        return [document.name for files in rounds for document in files if document]
