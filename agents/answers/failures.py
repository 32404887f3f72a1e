"""What a team and its teacher are told when an answer could not be had."""

from django.utils import translation

from agents.calls.ledger import CallFailed, ModelNotReady, OverCap
from agents.models import Outcome
from classroom.models import Answer
from core.errors import Refusal
from core.jobs import TryLater

_FAILURES = {
    Outcome.REFUSED: Answer.Failure.DECLINED,
    Outcome.FILTERED: Answer.Failure.DECLINED,
    Outcome.TRUNCATED: Answer.Failure.INCOMPLETE,
    Outcome.EMPTY: Answer.Failure.INCOMPLETE,
    Outcome.REJECTED: Answer.Failure.SET_UP,
    Outcome.TOO_LONG: Answer.Failure.SET_UP,
    Outcome.NO_CREDIT: Answer.Failure.NO_CREDIT,
    Outcome.RATE_LIMITED: Answer.Failure.BUSY,
}


def failure_of(error: Exception) -> tuple[Answer.Failure, str]:
    """The failure, whose label pupils read, and the detail with its remedy, which only the teacher does."""
    if isinstance(error, TryLater) and isinstance(error.__cause__, CallFailed):
        error = error.__cause__
    match error:
        case CallFailed(call=call):
            with translation.override(
                call.classroom.language if call.classroom else translation.get_language()
            ):
                detail = error.trouble.told(to_administrator=False)
            failure = _FAILURES.get(error.outcome, Answer.Failure.UNAVAILABLE)
            return failure, f"{detail} ({call.error})" if call.error else detail
        case OverCap():
            return Answer.Failure.OVER_CAP, str(error)
        case ModelNotReady():
            return Answer.Failure.SET_UP, str(error)
    # An unexpected error's own message might quote a pupil.
    return Answer.Failure.UNAVAILABLE, str(error) if isinstance(error, Refusal | TryLater) else ""
