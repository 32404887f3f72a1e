"""Anthropic's Messages API, which takes no temperature."""

from functools import cache
from typing import Any

import anthropic
from django.conf import settings

from agents.models import Outcome
from agents.providers.base import Reply, Request, reply_for_status

_OUTCOMES: dict[str | None, Outcome] = {
    "end_turn": Outcome.OK,
    "max_tokens": Outcome.TRUNCATED,
    "model_context_window_exceeded": Outcome.TRUNCATED,
    "refusal": Outcome.REFUSED,
}


def complete(request: Request) -> Reply:
    options: dict[str, Any] = {}
    if request.schema:
        options["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}

    config = settings.PROVIDERS["anthropic"]
    try:
        message = _client(config["api_key"], config["base_url"]).messages.create(
            model=request.model,
            system=request.system,
            messages=[{"role": "user", "content": request.prompt}],
            max_tokens=settings.MODEL_MAX_TOKENS,
            timeout=settings.MODEL_TIMEOUT_SECONDS,
            **options,
        )
    except anthropic.APITimeoutError as error:
        return Reply(Outcome.TIMED_OUT, error=str(error))
    except anthropic.APIConnectionError as error:
        return Reply(Outcome.UNAVAILABLE, error=str(error))
    except anthropic.APIStatusError as error:
        return reply_for_status(error.status_code, error.response.headers, str(error))

    outcome = _OUTCOMES.get(message.stop_reason, Outcome.MALFORMED)
    return Reply(
        outcome,
        text="".join(block.text for block in message.content if block.type == "text"),
        model=message.model,
        input_tokens=message.usage.input_tokens,
        output_tokens=message.usage.output_tokens,
        error="" if outcome == Outcome.OK else f"stop_reason: {message.stop_reason}",
    )


@cache
def _client(api_key: str, base_url: str) -> anthropic.Anthropic:
    # An explicit key stops the SDK from looking for other credentials on the machine.
    return anthropic.Anthropic(
        api_key=api_key or "none", base_url=base_url or "https://api.anthropic.com", max_retries=0
    )
