"""The ledger, traces and jobs hold copies of questions and answers. They go when the originals do."""

from typing import Any

from django.db.models import QuerySet

from agents.models import Delivery, Feedback, ModelCall, PipelineTrace, Turn
from classroom.models import Answer, Demonstration, PromptVersion
from core.jobs.models import Job
from core.live import notify


def erase_answer_from_ledger(row: Answer, **_signal: Any) -> None:
    # A retry may have sent the first reply back.
    _erase_calls(row.model_calls.all(), keeping={"system", "user"} if row.question else {"system"})
    _erase_job_errors(answer=row.pk)
    if row.prompt:
        _erase_history(row.prompt)


def erase_question_from_ledger(row: PromptVersion | Demonstration, **_signal: Any) -> None:
    """Erase the question from its answer's calls. Erasing only the answer leaves the question there."""
    if hasattr(row, "answer"):
        _erase_calls(row.answer.model_calls.all())


def erase_turn_from_ledger(row: Turn, **_signal: Any) -> None:
    """Later turns sent the question again, as history."""
    row.citations.all().delete()
    _erase_calls(ModelCall.objects.filter(turn__thread=row.thread, turn__number__gte=row.number))
    _erase_job_errors(turn=row.pk)
    notify(row.thread.owner.topic)


def erase_feedback_texts(row: Feedback, **_signal: Any) -> None:
    row.concepts.all().delete()
    _erase_job_errors(feedback=row.pk)
    notify(row.learner.topic)


def erase_steps(row: PipelineTrace, **_signal: Any) -> None:
    row.steps.update(input=None, output=None)
    row.ratings.update(comment="")
    row.ratings.filter(delivery=Delivery.WAITING).update(delivery=Delivery.LOCAL)
    _erase_calls(ModelCall.objects.filter(step__trace=row))


def erase_late_failure(answer: Answer) -> None:
    """For a failure recorded after part of its call's history was erased. Needs the classroom's lock."""
    call = answer.model_calls.order_by("pk").last()
    if call and any(message == _emptied(message) for message in call.messages):
        _erase_failure(answer)


def _erase_history(prompt: PromptVersion) -> None:
    """A conversation's later messages sent this one again, with its answer."""
    later = prompt.wordings().filter(pk__gt=prompt.pk, submission__run__lesson__is_conversation=True)
    for each in later.filter(answer__isnull=False):
        own = {"role": "user", "content": each.text}
        for call in each.answer.model_calls.all():
            call.messages = [
                message if message["role"] == "system" or message == own else _emptied(message)
                for message in call.messages
            ]
            call.error = ""
            call.save(update_fields=["messages", "error"])
        _erase_failure(each.answer)


def _erase_failure(answer: Answer) -> None:
    """The provider's error, which may quote the history."""
    Answer.objects.filter(pk=answer.pk).update(failure_detail="")
    _erase_job_errors(answer=answer.pk)


def _erase_calls(calls: QuerySet[ModelCall], keeping: set[str] | None = None) -> None:
    """Empty the replies, and the messages of every role but the system's or those named."""
    for call in calls:
        call.reply, call.error, call.tool_calls = "", "", []
        call.messages = [
            message if message["role"] in (keeping or {"system"}) else _emptied(message)
            for message in call.messages
        ]
        call.save(update_fields=["reply", "error", "tool_calls", "messages"])


def _emptied(message: dict[str, Any]) -> dict[str, str]:
    return {"role": message["role"], "content": ""}


def _erase_job_errors(**payload: int) -> None:
    """A provider's error may quote what it was sent."""
    Job.objects.filter(payload=payload).exclude(error="").update(error="")
