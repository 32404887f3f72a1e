"""How much of a conversation goes back to the model with each new message."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from classroom.models import PromptVersion

MAX_EXCHANGES = 8
# Room for a long draft and its feedback, and small enough for a local model's context.
MAX_CHARACTERS = 6000


class Exchange(NamedTuple):
    message: str
    reply: str


def exchanges_before(prompt: PromptVersion) -> list[Exchange]:
    """Only what was sent, and answered on the pupils' screen: nothing returned, blocked, hidden or erased."""
    sent = prompt.wordings().filter(pk__lt=prompt.pk, answer__isnull=False).select_related("answer")
    answers = [each.answer for each in sent.order_by("pk")]
    return [
        Exchange(answer.question, answer.text)
        for answer in answers
        if answer.is_readable and not answer.is_placeholder
    ]


def recalled(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """The newest whole exchanges that fit, and always the last one."""
    kept = list(exchanges[-MAX_EXCHANGES:])
    while len(kept) > 1 and sum(len(message) + len(reply) for message, reply in kept) > MAX_CHARACTERS:
        del kept[0]
    return kept


def without_markers(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """A reply's "[1]" stood for a source of its own, which a later turn does not have."""
    return [each._replace(reply=re.sub(r" \[\d+\]", "", each.reply)) for each in exchanges]
