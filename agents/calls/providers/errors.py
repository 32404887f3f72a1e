"""What a failed request means. The status is not enough: an empty account is a 400, 401, 402, 403 or 429."""

import re
from http import HTTPStatus

import httpx2

from agents.calls.providers.base import Reply
from agents.models import Outcome

# Codes and fixed phrases of error bodies. The first outcome that matches is taken.
_SIGNS = {
    Outcome.NO_CREDIT: [
        r"insufficient_quota|billing_hard_limit_reached|billing_not_active",  # OpenAI
        r"billing_error|credit balance is too low|specified (workspace )?API usage limits",  # Anthropic
        r"insufficient (credit|balance)",  # Upstage and gateways
        # Gemini. Its limit for a minute also speaks of quota and billing, but that one passes.
        r"credits are depleted|spending cap|\wPerDay|limit: 0\b",
    ],
    Outcome.FILTERED: [
        r"content_filter|ResponsibleAIPolicyViolation",  # Azure
        r"violating our usage policy|content_policy_violation|bio_policy|misalignment_policy",  # OpenAI
        r"content filtering policy",  # Anthropic
        r"PROHIBITED_CONTENT",  # Gemini
    ],
    Outcome.TOO_LONG: [
        r"context_length_exceeded|maximum context length",  # OpenAI, Upstage and vLLM
        r"prompt is too long",  # Anthropic
        r"input token count.{0,40}exceeds",  # Gemini
        r"exceed_context_size|(exceeds|longer than) the (available )?context",  # llama.cpp and Ollama
    ],
    Outcome.RATE_LIMITED: [r"rate_limit_exceeded"],
}
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')


def refusal_in(response: httpx2.Response) -> Reply:
    """The reply for a response whose status is not a success."""
    status = response.status_code
    if status == HTTPStatus.PAYMENT_REQUIRED:
        otherwise = Outcome.NO_CREDIT
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        otherwise = Outcome.RATE_LIMITED
    elif status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
        otherwise = Outcome.UNAVAILABLE
    else:
        otherwise = Outcome.REJECTED
    return Reply(
        outcome_in(response.text, otherwise),
        error=f"HTTP {status}: {_message_in(response)}",
        http_status=status,
        retry_after=_wait_asked_by(response),
    )


def outcome_in(error: str, otherwise: Outcome) -> Outcome:
    named = (outcome for outcome, signs in _SIGNS.items() if re.search("|".join(signs), error, re.IGNORECASE))
    return next(named, otherwise)


def no_reply(error: BaseException) -> Reply:
    """The reply for a request that got no response. Messages are left out, as one may quote the key."""
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    timed_out = any(isinstance(each, httpx2.TimeoutException) for each in causes)
    return Reply(Outcome.TIMED_OUT if timed_out else Outcome.UNAVAILABLE, error=type(causes[-1]).__name__)


def _message_in(response: httpx2.Response) -> str:
    try:
        found = response.json()
    except ValueError:
        return response.text
    if isinstance(found, list) and found:  # Gemini wraps its error in a list.
        found = found[0]
    for name in ("error", "message"):
        if isinstance(found, dict):
            found = found.get(name) or found
    return str(found)


def _wait_asked_by(response: httpx2.Response) -> float | None:
    in_body = found[1] if (found := _RETRY_DELAY.search(response.text)) else ""
    headers = response.headers
    for text, unit in [(headers.get("retry-after-ms", ""), 0.001), (headers.get("retry-after", in_body), 1)]:
        if text.replace(".", "", 1).isdecimal():
            return float(text) * unit
    return None
