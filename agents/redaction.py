"""The ledger holds copies of questions and answers. They go when the originals do."""

from typing import Any

from django.dispatch import receiver

from classroom.models import Answer
from classroom.signals import redacted


@receiver(redacted, sender=Answer)
def erase_from_ledger(row: Answer, **_signal: Any) -> None:
    question_is_gone = not row.question
    for call in row.model_calls.all():
        call.reply = call.error = ""
        if question_is_gone:
            call.messages = [m if m["role"] == "system" else {**m, "content": ""} for m in call.messages]
        call.save(update_fields=["reply", "error", "messages"])
