"""Chat Completions, which OpenAI and most local servers speak."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import openai
from django.conf import settings

from agents.calls.providers.base import (
    DEFAULT_URLS,
    RETENTION_FLAGS,
    Message,
    Reply,
    Request,
    ToolCall,
    reply_for_status,
)
from agents.calls.providers.deadline import EVENT_HOOKS
from agents.models import Outcome

MODERATION_TIMEOUT_SECONDS = 10
_OUTCOMES = {
    "stop": Outcome.OK,
    "tool_calls": Outcome.OK,
    "length": Outcome.TRUNCATED,
    "content_filter": Outcome.FILTERED,
}


def complete(request: Request) -> Reply:
    options: dict[str, Any] = {**RETENTION_FLAGS["openai"]}
    if request.temperature is not None:
        options["temperature"] = request.temperature
    if request.schema:
        json_schema = {"name": "reply", "strict": True, "schema": request.schema}
        options["response_format"] = {"type": "json_schema", "json_schema": json_schema}
    if request.tools:
        options["tools"] = [{"type": "function", "function": asdict(tool)} for tool in request.tools]

    config = settings.PROVIDERS["openai"]
    try:
        completion = _client(config["api_key"], config["base_url"]).chat.completions.create(
            model=request.model,
            messages=[{"role": "system", "content": request.system}, *map(_on_the_wire, request.messages)],
            max_completion_tokens=settings.MODEL_MAX_TOKENS,
            timeout=settings.MODEL_TIMEOUT_SECONDS,
            **options,
        )
    except (openai.APIConnectionError, openai.APIStatusError) as error:
        return _failure(error)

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
        tool_calls=tuple(
            ToolCall(call.id, call.function.name, call.function.arguments)
            for call in choice.message.tool_calls or []
            if call.type == "function"
        ),
    )


def embed(model: str, texts: Sequence[str]) -> Reply:
    config = settings.PROVIDERS["openai"]
    try:
        response = _client(config["api_key"], config["base_url"]).embeddings.create(
            model=model, input=list(texts), encoding_format="float", timeout=settings.MODEL_TIMEOUT_SECONDS
        )
    except (openai.APIConnectionError, openai.APIStatusError) as error:
        return _failure(error)
    vectors = tuple(
        list(map(float, each.embedding)) for each in sorted(response.data, key=lambda each: each.index)
    )
    if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) != 1 or not vectors[0]:
        return Reply(Outcome.MALFORMED, error="Not one vector for each text.")
    return Reply(
        Outcome.OK,
        model=response.model or "",
        input_tokens=response.usage.prompt_tokens if response.usage else None,
        vectors=vectors,
    )


def moderate(model: str, text: str) -> set[str] | None:
    """The categories that the text falls under, or None if the server would not say."""
    config = settings.PROVIDERS["openai"]
    try:
        response = _client(config["api_key"], config["base_url"]).moderations.create(
            model=model, input=text, timeout=MODERATION_TIMEOUT_SECONDS
        )
        return {name for name, applies in response.results[0].categories.to_dict().items() if applies}
    # The SDK does not validate: a reply of another shape surfaces as one of the last four.
    except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
        return None


def _on_the_wire(message: Message) -> Any:
    sent: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.role == "tool":
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.tool_calls
        ]
    return sent


def _failure(error: openai.APIConnectionError | openai.APIStatusError) -> Reply:
    if isinstance(error, openai.APIStatusError):
        return reply_for_status(error.status_code, error.response.headers, str(error))
    timed_out = isinstance(error, openai.APITimeoutError)
    return Reply(Outcome.TIMED_OUT if timed_out else Outcome.UNAVAILABLE, error=str(error))


@cache
def _client(api_key: str, base_url: str) -> openai.OpenAI:
    # A local server needs no key, but the SDK insists on one. Retrying is the job's business.
    return openai.OpenAI(
        api_key=api_key or "none",
        base_url=base_url or DEFAULT_URLS["openai"],
        max_retries=0,
        http_client=openai.DefaultHttpxClient(event_hooks=EVENT_HOOKS),
    )
