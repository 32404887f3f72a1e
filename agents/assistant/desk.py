"""One question's way to a library: what it may look up, and whom to tell what is going on."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property

from agents import observability
from agents.assistant.glossary import in_korean_words, is_korean
from agents.assistant.memory import Subject
from agents.assistant.vectors import question_vector
from agents.models import TraceStep, Turn
from classroom.models import Classroom
from knowledge.library import finding
from knowledge.library.finding import Candidate, Findings
from knowledge.library.models import Chunk, Library, Status


@dataclass
class Desk:
    library: Library
    # None for the `ask` command, whose questions belong to no conversation.
    turn: Turn | None = None
    # A flagged question reaches no provider, not even for its vector.
    is_private: bool = False
    report: Callable[[Turn.Activity], None] = lambda _activity: None
    _vectors: dict[str, list[float] | None] = field(default_factory=dict)

    @property
    def classroom(self) -> Classroom | None:
        return self.turn.thread.classroom if self.turn else None

    def step(self, name: str) -> AbstractContextManager[TraceStep]:
        """A step of the turn's trace. Redaction does not reach it, so keep the pupil's words out."""
        return observability.step(name) if self.turn else nullcontext(TraceStep())

    def named_in(self, question: str) -> list[Candidate]:
        return finding.named_in(self.library, self._worded(question))

    def look_up(self, question: str, within: Collection[int] | None = None) -> Findings:
        self.report(Turn.Activity.SURVEYING if within is None else Turn.Activity.SEARCHING)
        if question not in self._vectors and not self.is_private:
            self._vectors[question] = question_vector(self.library, question, self.classroom, self.turn)
        vector = self._vectors.get(question)
        return finding.look_up(self.library, self._worded(question), within=within, vector=vector)

    def current(self, subject: Subject) -> Subject:
        """With the newer versions of any documents that the teacher has replaced meanwhile."""
        documents, newer = list(subject.documents), subject.documents
        while newer := list(self.library.documents.filter(replaces__in=newer).values_list("pk", flat=True)):
            documents += [each for each in newer if each not in documents]
        return Subject(subject.title, documents)

    def _worded(self, question: str) -> str:
        return in_korean_words(question) if self._is_korean and not is_korean(question) else question

    @cached_property
    def _is_korean(self) -> bool:
        openings = Chunk.objects.filter(
            document__library=self.library, document__status=Status.READY, position=0
        )
        texts = list(openings.values_list("text", flat=True)[:20])
        return sum(map(is_korean, texts)) > 0.8 * len(texts)
