"""Chat Completions, which OpenAI and most local servers speak."""

from functools import cache
from typing import Any

import openai
from django.conf import settings

from agents.models import Outcome
from agents.providers.base import Reply, Request, reply_for_status

_OUTCOMES = {"stop": Outcome.OK, "length": Outcome.TRUNCATED, "content_filter": Outcome.FILTERED}


def complete(request: Request) -> Reply:
    options: dict[str, Any] = {}
    if request.temperature is not None:
        options["temperature"] = request.temperature
    if request.schema:
        json_schema = {"name": "reply", "strict": True, "schema": request.schema}
        options["response_format"] = {"type": "json_schema", "json_schema": json_schema}

    config = settings.PROVIDERS["openai"]
    try:
        completion = _client(config["api_key"], config["base_url"]).chat.completions.create(
            model=request.model,
            messages=[
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.prompt},
            ],
            max_completion_tokens=settings.MODEL_MAX_TOKENS,
            store=False,
            timeout=settings.MODEL_TIMEOUT_SECONDS,
            **options,
        )
    except openai.APITimeoutError as error:
        return Reply(Outcome.TIMED_OUT, error=str(error))
    except openai.APIConnectionError as error:
        return Reply(Outcome.UNAVAILABLE, error=str(error))
    except openai.APIStatusError as error:
        return reply_for_status(error.status_code, error.response.headers, str(error))

    choice, usage = completion.choices[0], completion.usage
    outcome = (
        Outcome.REFUSED if choice.message.refusal else _OUTCOMES.get(choice.finish_reason, Outcome.MALFORMED)
    )
    return Reply(
        outcome,
        text=choice.message.content or choice.message.refusal or "",
        model=completion.model or "",
        input_tokens=usage.prompt_tokens if usage else None,
        output_tokens=usage.completion_tokens if usage else None,
        error="" if outcome == Outcome.OK else f"finish_reason: {choice.finish_reason}",
    )


@cache
def _client(api_key: str, base_url: str) -> openai.OpenAI:
    # A local server needs no key, but the SDK insists on one. Retrying is the job's business.
    return openai.OpenAI(
        api_key=api_key or "none", base_url=base_url or "https://api.openai.com/v1", max_retries=0
    )
