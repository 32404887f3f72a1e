"""From a question to what is shown for it: asked, checked where a check applies, and screened."""

from dataclasses import dataclass

from agents.answers import guard, options
from agents.answers.grounded.reply import reply_from_documents
from agents.answers.questions import Draft, Question
from agents.calls.ledger import CallFailed, Erased
from agents.calls.moderation import screen_model_words
from agents.models import ModelCall, Outcome, Provider
from classroom.labelling import Screening
from classroom.models import Answer
from core.errors import Refusal


@dataclass(frozen=True)
class LessonReply:
    shown: Draft
    screening: Screening
    verdict: guard.Verdict | None = None
    is_placeholder: bool = False


def reply_to(question: Question) -> LessonReply:
    """In the active language, outside any transaction. Raises as `Question.send` does."""
    if question.uses_documents:
        return LessonReply(*reply_from_documents(question))
    first = _ask(question)
    call = first.call
    assert call is not None
    if call.provider == Provider.NULL:
        return LessonReply(first, Screening(), is_placeholder=True)
    verdict = guard.check(first, lambda: _ask_again(question, call)) if question.is_prompt_only else None
    shown = verdict.shown if verdict else first
    screening = screen_model_words(
        "\n".join(shown.texts), call.provider, question.classroom, question.context
    )
    return LessonReply(shown, screening, verdict)


def _ask(question: Question) -> Draft:
    count = question.lesson.answer_count
    if count == 1:
        return _read(question.send(), count)

    try:
        instruction, schema = options.structured_instruction(count), options.schema_for(count)
        draft = _read(question.send(format_instruction=instruction, schema=schema), count)
        if draft.texts:
            return draft
    except CallFailed as failure:
        if failure.outcome != Outcome.REJECTED:  # Some compatible servers reject every schema.
            raise
    return _read(question.send(format_instruction=options.numbered_instruction(count)), count)


def _ask_again(question: Question, first: ModelCall) -> Draft | None:
    """Retry in the format that worked. None if the call is refused, so pupils get the first answer."""
    try:
        call = question.send(
            format_instruction=first.format_instruction,
            schema=first.response_schema,
            retry_instruction=guard.retry_instruction(),
        )
    except (Refusal, Erased):
        return None
    return _read(call, question.lesson.answer_count)


def _read(call: ModelCall, count: int) -> Draft:
    """Parse a reply into a draft, which has no texts if the reply does not fit its schema."""
    if call.response_schema:
        return Draft(call, options.read_structured(call.reply, count) or [], Answer.Shape.STRUCTURED)
    if count > 1 and (texts := options.read_numbered(call.reply)):
        return Draft(call, texts, Answer.Shape.NUMBERED)
    return Draft(call, [call.reply])
