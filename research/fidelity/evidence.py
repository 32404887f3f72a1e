"""What the drill-down shows of each offending row. A team's words appear only where consent allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from agents.models import ModelCall
from classroom.models import Answer, Event, PromptVersion, Review, Study, Submission
from classroom.safety.selectors import unscreened_is_withheld
from research.consent.selectors import SharedWork
from research.fidelity.checks import Check
from research.fidelity.records import Record, words_sent

Line = tuple[str, str]

_RELATED: dict[Any, list[str]] = {
    Answer: ["prompt", "demonstration", "guard__first_call"],
    Review: ["prompt"],
}


@dataclass(frozen=True)
class Evidence:
    record: Record
    lines: list[Line]


def evidence_for(study: Study, check: Check, records: Sequence[Record]) -> list[Evidence]:
    rows = check.source._default_manager.all()
    if related := _RELATED.get(check.source):
        rows = rows.select_related(*related)
    if check.key == "mismatches":
        rows = rows.prefetch_related("model_calls")
    by_id, shared_work = rows.in_bulk([record.pk for record in records]), SharedWork(study)
    return [Evidence(each, list(_lines(check, each, by_id[each.pk], shared_work))) for each in records]


def _lines(check: Check, record: Record, row: Any, shared_work: SharedWork) -> Iterator[Line]:
    match row:
        case ModelCall():
            yield _("Model requested"), row.requested_model
            yield _("Model that replied"), row.returned_model
            yield _("Hash of the system prompt"), row.system_prompt_hash
        case Event():
            yield _("Event number"), str(row.serial)
            yield _("Account"), row.actor
        case Submission():
            yield _("Returns"), str(row.return_count)
        case Review() if check.key == "waiting_seconds":
            yield _("Seconds waited"), f"{(row.created_at - row.prompt.created_at).total_seconds():.0f}"
        case Review():
            yield _("Teacher's reason"), _why_withheld(row, row.prompt, shared_work) or row.reason
        case Answer() if why_not := _why_withheld(row, row.prompt, shared_work):
            yield _("Prompt and answer"), why_not
        case Answer():
            yield from _exchange(check, row)


def _exchange(check: Check, answer: Answer) -> Iterator[Line]:
    question = answer.prompt or answer.demonstration
    assert question is not None
    yield _("Prompt as written"), question.text
    if check.key == "mismatches":
        for words in dict.fromkeys("\n".join(words_sent(call.messages)) for call in answer.model_calls.all()):
            yield _("Prompt in the ledger"), words
        return
    guard = getattr(answer, "guard", None)
    if guard and guard.first_call and guard.first_call_id != guard.shown_call_id:
        yield _("First try"), guard.first_call.reply
    yield _("Answer shown"), answer.text


def _why_withheld(row: Answer | Review, prompt: PromptVersion | None, shared_work: SharedWork) -> str | None:
    """Why the text is withheld, if it is. An answer or reason is withheld whenever its prompt is."""
    if row.redacted_at or (prompt and prompt.redacted_at):
        return _("This text has been erased.")
    texts = [text for text in (row, prompt, getattr(row, "demonstration", None)) if text]
    if any(text.is_flagged for text in texts):
        return _("Withheld: screening flagged it.")
    if unscreened_is_withheld() and any(text.is_unscreened for text in texts):
        return _("Withheld until it has been screened.")
    if prompt and not shared_work.may_use_text(prompt.team_id, prompt.created_at):
        return _("Withheld under the study's consent rule.")
    return None
