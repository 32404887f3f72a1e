"""The ledger holds copies of questions and answers. They go when the originals do."""

from typing import Any

from django.dispatch import receiver

from agents.models import ModelCall, Turn
from classroom.models import Answer
from classroom.signals import redacted
from core.live import notify


@receiver(redacted, sender=Answer)
def erase_from_ledger(row: Answer, **_signal: Any) -> None:
    question_is_gone = not row.question
    for call in row.model_calls.all():
        call.reply = call.error = ""
        if question_is_gone:
            call.messages = [m if m["role"] == "system" else {**m, "content": ""} for m in call.messages]
        call.save(update_fields=["reply", "error", "messages"])


@receiver(redacted, sender=Turn)
def erase_turn_from_ledger(row: Turn, **_signal: Any) -> None:
    """Later turns sent the question again, as history."""
    row.citations.all().delete()
    for call in ModelCall.objects.filter(turn__thread=row.thread, turn__number__gte=row.number):
        call.reply, call.error, call.tool_calls = "", "", []
        call.messages = [
            m if m["role"] == "system" else {"role": m["role"], "content": ""} for m in call.messages
        ]
        call.save(update_fields=["reply", "error", "tool_calls", "messages"])
    notify(row.thread.owner.topic)
