from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from agents.models import Outcome


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    prompt: str
    temperature: float | None = None
    schema: dict[str, Any] | None = None


@dataclass(frozen=True)
class Reply:
    """Whatever came of a call. A provider reports failure here too, and does not raise."""

    outcome: Outcome
    text: str = ""
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str = ""
    retry_after: float | None = None


def reply_for_status(status: int, headers: Mapping[str, str], message: str) -> Reply:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        outcome = Outcome.RATE_LIMITED
    elif status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
        outcome = Outcome.UNAVAILABLE
    else:
        outcome = Outcome.REJECTED
    seconds = headers.get("retry-after", "")
    retry_after = float(seconds) if seconds.replace(".", "", 1).isdecimal() else None
    return Reply(outcome, error=message[:1000], retry_after=retry_after)
