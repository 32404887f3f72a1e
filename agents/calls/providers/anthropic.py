"""Anthropic's Messages API, which takes no temperature."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import anthropic
from django.conf import settings

from agents.calls.providers.base import Message, Reply, Request, ToolCall
from agents.calls.providers.errors import no_reply, refusal_in
from agents.calls.providers.transport import http_client
from agents.calls.services import Api
from agents.models import Outcome

_OUTCOMES: dict[str | None, Outcome] = {
    "end_turn": Outcome.OK,
    "tool_use": Outcome.OK,
    "max_tokens": Outcome.TRUNCATED,
    "model_context_window_exceeded": Outcome.TRUNCATED,
    "refusal": Outcome.REFUSED,
}


def complete(request: Request) -> Reply:
    endpoint = request.endpoint
    options: dict[str, Any] = {**endpoint.service.retention_flags}
    if request.schema:
        options["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    if request.tools:
        options["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in request.tools
        ]

    # An explicit key stops the SDK from looking for other credentials on the machine.
    client = anthropic.Anthropic(
        api_key=endpoint.key or "none", base_url=endpoint.url, max_retries=0, http_client=http_client()
    )
    try:
        message = client.messages.create(
            model=request.model,
            system=request.system,
            messages=list(_on_the_wire(request.messages)),
            max_tokens=settings.MODEL_MAX_TOKENS,
            timeout=settings.MODEL_TIMEOUT_SECONDS,
            **options,
        )
    except anthropic.APIConnectionError as error:
        return no_reply(error)
    except anthropic.APIStatusError as error:
        return refusal_in(error.response)

    outcome = _OUTCOMES.get(message.stop_reason, Outcome.MALFORMED)
    # Thinking is signed, and goes back unchanged and in its place. An empty text block would be refused.
    blocks = [each.to_dict() for each in message.content if each.type != "text" or each.text.strip()]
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
        state={Api.MESSAGES: blocks} if any("thinking" in block["type"] for block in blocks) else {},
    )


def _on_the_wire(messages: Sequence[Message]) -> Iterator[Any]:
    """Anthropic takes tool results as user messages, with all those of one round in a single message."""
    for is_assistant, group in groupby(messages, key=lambda message: message.role == "assistant"):
        blocks = [block for each in group for block in each.state.get(Api.MESSAGES) or _blocks(each)]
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
