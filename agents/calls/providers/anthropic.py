"""Anthropic's Messages API, which takes no temperature."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import anthropic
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

_OUTCOMES: dict[str | None, Outcome] = {
    "end_turn": Outcome.OK,
    "tool_use": Outcome.OK,
    "max_tokens": Outcome.TRUNCATED,
    "model_context_window_exceeded": Outcome.TRUNCATED,
    "refusal": Outcome.REFUSED,
}


def complete(request: Request) -> Reply:
    options: dict[str, Any] = {**RETENTION_FLAGS["anthropic"]}
    if request.schema:
        options["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    if request.tools:
        options["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in request.tools
        ]

    config = settings.PROVIDERS["anthropic"]
    try:
        message = _client(config["api_key"], config["base_url"]).messages.create(
            model=request.model,
            system=request.system,
            messages=list(_on_the_wire(request.messages)),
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
        tool_calls=tuple(
            ToolCall(block.id, block.name, json.dumps(block.input, ensure_ascii=False))
            for block in message.content
            if block.type == "tool_use"
        ),
    )


def _on_the_wire(messages: Sequence[Message]) -> Iterator[Any]:
    """Anthropic takes tool results as user messages, with all those of one round in a single message."""
    for is_assistant, group in groupby(messages, key=lambda message: message.role == "assistant"):
        blocks = [block for message in group for block in _blocks(message)]
        is_plain = len(blocks) == 1 and blocks[0]["type"] == "text"
        yield {
            "role": "assistant" if is_assistant else "user",
            "content": blocks[0]["text"] if is_plain else blocks,
        }


def _blocks(message: Message) -> Iterator[dict[str, Any]]:
    if message.role == "tool":
        yield {"type": "tool_result", "tool_use_id": message.tool_call_id, "content": message.content}
    elif message.content.strip() or not message.tool_calls:
        yield {"type": "text", "text": message.content}
    for call in message.tool_calls:
        yield {"type": "tool_use", "id": call.id, "name": call.name, "input": json.loads(call.arguments)}


@cache
def _client(api_key: str, base_url: str) -> anthropic.Anthropic:
    # An explicit key stops the SDK from looking for other credentials on the machine.
    return anthropic.Anthropic(
        api_key=api_key or "none",
        base_url=base_url or DEFAULT_URLS["anthropic"],
        max_retries=0,
        http_client=anthropic.DefaultHttpxClient(event_hooks=EVENT_HOOKS),
    )
