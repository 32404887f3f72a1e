"""The context of one question: the library that it searches, its turn, and where its progress is reported."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property

from django.conf import settings

from agents import observability
from agents.assistant.memory import Subject
from agents.assistant.vectors import question_vector
from agents.models import TraceStep, Turn
from classroom.models import Classroom
from core.language import Reader
from knowledge.library import finding
from knowledge.library.finding import Candidate, Findings, Hit
from knowledge.library.models import Library
from knowledge.library.savings.selectors import savings_documents


def subject_of(candidate: Candidate) -> Subject:
    return Subject(candidate.title, [document.id for document in candidate.documents])


@dataclass
class Inquiry:
    library: Library
    # None for the `ask` command, whose questions belong to no classroom.
    turn: Turn | None = None
    # A question that screening has not cleared reaches no provider, not even for its vector.
    is_private: bool = False
    report: Callable[[Turn.Activity], None] = lambda _activity: None
    reader: Reader = field(default_factory=lambda: Reader(settings.READING_MODELS))
    _vectors: dict[str, list[float] | None] = field(default_factory=dict)

    @property
    def classroom(self) -> Classroom | None:
        return self.turn.thread.classroom if self.turn else None

    def step(self, name: str) -> AbstractContextManager[TraceStep]:
        """A step of the turn's trace. Redaction does not reach it, so keep the pupil's words out."""
        return observability.step(name) if self.turn else nullcontext(TraceStep())

    def named_in(self, question: str) -> list[Candidate]:
        return finding.named_in(self.library, question)

    def look_up(
        self, question: str, within: Collection[int] | None = None, *, so_far: finding.SoFar | None = None
    ) -> Findings:
        self.report(Turn.Activity.SURVEYING if within is None else Turn.Activity.SEARCHING)
        vector = self._vector(question)
        return finding.look_up(self.library, question, within, vector, reader=self.reader, so_far=so_far)

    def rank(self, question: str, within: Collection[int]) -> list[tuple[Subject, Hit]]:
        """The subjects among these documents that fit best, each with its best excerpt."""
        ranked = finding.rank(self.library, question, within, self._vector(question), self.reader)
        return [(subject_of(candidate), hit) for candidate, hit in ranked]

    def current(self, subject: Subject) -> Subject:
        """The subject, plus any documents that have replaced its own since it was remembered."""
        documents, newer = list(subject.documents), subject.documents
        while newer := list(self.library.documents.filter(replaces__in=newer).values_list("pk", flat=True)):
            documents += [each for each in newer if each not in documents]
        return Subject(subject.title, documents)

    def is_account(self, subject: Subject) -> bool:
        return not self._savings_documents.isdisjoint(subject.documents)

    @cached_property
    def _savings_documents(self) -> set[int]:
        return savings_documents(self.library)

    def _vector(self, question: str) -> list[float] | None:
        if question not in self._vectors and not self.is_private:
            self._vectors[question] = question_vector(self.library, question, self.classroom, self.turn)
        return self._vectors.get(question)
