"""One message to the model in a lesson, from a pupil or from a teacher who is trying the lesson out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from agents.answers.briefs import brief_for
from agents.answers.history import Exchange, exchanges_before, recalled, without_markers
from agents.calls.ledger import Erased, call_model
from agents.calls.providers import Message
from agents.models import ModelCall, Purpose
from classroom.labelling import Context, Findings, inspect_answer
from classroom.models import Answer, Classroom, Lesson, Phrase, Style
from classroom.safety.context import context_of
from knowledge.library.models import Document


@dataclass(frozen=True)
class Question:
    # The lesson need not be saved.
    lesson: Lesson
    text: str
    documents: Sequence[Document] = ()
    # In a classroom, the answer being written. Its history is then read afresh for each call.
    answer: Answer | None = None
    tried_before: Sequence[Exchange] = ()

    @classmethod
    def behind(cls, answer: Answer) -> "Question":
        lesson = answer.run.lesson
        documents = list(lesson.documents.all()) if lesson.uses_documents else []
        return cls(lesson, answer.question, documents, answer)

    @property
    def classroom(self) -> Classroom | None:
        return self.answer.run.classroom if self.answer else None

    @property
    def task(self) -> Phrase:
        return self.answer.run.task if self.answer else Phrase(self.lesson.task_ko, self.lesson.task_en)

    @property
    def is_prompt_only(self) -> bool:
        return self.answer.run.is_prompt_only if self.answer else self.lesson.style == Style.PROMPT_ONLY

    @property
    def uses_documents(self) -> bool:
        return bool(self.documents or self.lesson.uses_documents) and not self.is_prompt_only

    @property
    def context(self) -> Context:
        """For screening the answer, which may quote the lesson."""
        return context_of(self.lesson, Document.objects.filter(pk__in=[each.pk for each in self.documents]))

    def history(self) -> list[Exchange]:
        if not self.lesson.is_conversation:
            return []
        prompt = self.answer.prompt if self.answer else None
        exchanges = recalled(exchanges_before(prompt) if prompt else self.tried_before)
        return without_markers(exchanges) if self.uses_documents else exchanges

    def send(self, passages: str = "", **instructions: Any) -> ModelCall:
        """The pupil's words are always the last message, alone and unchanged. Raises as `call_model` does."""
        while not self._is_erased():
            with suppress(Erased):  # If only an earlier exchange was, the history is read again.
                return self._send_after(self.history(), passages, instructions)
        raise Erased

    def _is_erased(self) -> bool:
        if self.answer is None:
            return False
        return Answer.objects.filter(pk=self.answer.pk).exclude(redacted_at=None).exists()

    def _send_after(self, history: list[Exchange], passages: str, instructions: dict[str, Any]) -> ModelCall:
        options: dict[str, Any] = instructions | {
            "classroom": self.classroom,
            "answer": self.answer,
            "is_erased": lambda: self._is_erased() or self.history() != history,
        }
        if self.is_prompt_only:
            return call_model(Purpose.LESSON_ANSWER, self.text, **options)
        earlier = [
            each
            for message, reply in history
            for each in (Message("user", message), Message("assistant", reply))
        ]
        brief = "\n\n".join(filter(None, [brief_for(self.lesson, self.task), passages]))
        return call_model(Purpose.OWN_LESSON, self.text, brief=brief, earlier=earlier, **options)


@dataclass
class Draft:
    """A reply as the pupils would see it."""

    # None for quotes from documents, where no model was asked.
    call: ModelCall | None
    texts: list[str]
    shape: Answer.Shape = Answer.Shape.WHOLE
    # As in `Answer.sources`.
    sources: list[dict[str, Any]] = field(default_factory=list)

    @cached_property
    def findings(self) -> Findings:
        return inspect_answer(*self.texts)

    @property
    def severity(self) -> tuple[bool, bool]:
        return self.findings.asked_back, self.findings.gave_advice
