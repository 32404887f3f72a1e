import logging
from enum import auto

from agents.answers.guard import Verdict
from agents.models import AnswerGuard
from classroom import events
from classroom.events import EventKind
from classroom.labelling import rules_hash
from classroom.models import Answer

logger = logging.getLogger(__name__)


class Kind(EventKind):
    FIDELITY_ALERT_MODEL_ASKED_BACK = auto()


def record_verdict(answer: Answer, verdict: Verdict) -> None:
    """Call it in the transaction that stores the answer, so that the job's lease prevents a duplicate."""
    first, shown = verdict.first.findings, verdict.shown.findings
    AnswerGuard.objects.create(
        answer=answer,
        asked_back=first.asked_back,
        gave_advice=first.gave_advice,
        retry=verdict.retry,
        retry_fixed=verdict.retry == AnswerGuard.Retry.FIXED,
        shown_asked_back=shown.asked_back,
        shown_gave_advice=shown.gave_advice,
        first_call=verdict.first.call,
        shown_call=verdict.shown.call,
        rules=rules_hash(),
    )
    if not shown.is_clean:
        alert = Kind.FIDELITY_ALERT_MODEL_ASKED_BACK
        found = {"asked_back": shown.asked_back, "gave_advice": shown.gave_advice}
        events.record(answer.run.classroom, alert, None, answer=answer.pk, retry=verdict.retry, **found)
        logger.warning("%s: answer #%s", alert, answer.pk)
