"""OpenAI's Responses API. The server stores nothing, so its reasoning goes to and fro, encrypted."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import openai
from django.conf import settings

from agents.calls.providers.base import Message, Reply, Request, ToolCall
from agents.calls.providers.errors import outcome_in
from agents.calls.providers.openai import client_for, failure
from agents.calls.services import Api
from agents.models import Outcome, Workaround

_IF_INCOMPLETE = {
    "max_output_tokens": Outcome.TRUNCATED,
    "content_filter": Outcome.FILTERED,
    "reasoning_deadline_exceeded": Outcome.TIMED_OUT,
}


def complete(request: Request) -> Reply:
    options: dict[str, Any] = {**request.endpoint.service.retention_flags}
    if request.temperature is not None:
        options["temperature"] = request.temperature
    if request.schema:
        wanted = {"type": "json_schema", "name": "reply", "strict": True, "schema": request.schema}
        options["text"] = {"format": wanted}
    if request.tools:
        # Strict is the default here, and would make every optional argument required.
        options["tools"] = [{"type": "function", "strict": False, **asdict(tool)} for tool in request.tools]
        if Workaround.NO_REASONING not in request.workarounds:
            options["include"] = ["reasoning.encrypted_content"]

    try:
        response = client_for(request.endpoint).responses.create(
            model=request.model,
            instructions=request.system,
            input=[item for message in request.messages for item in _items_of(message)],
            max_output_tokens=settings.MODEL_MAX_TOKENS,
            timeout=settings.MODEL_TIMEOUT_SECONDS,
            **options,
        )
    except (openai.APIConnectionError, openai.APIStatusError) as error:
        return failure(error)
    return _reply_from(response.to_dict(warnings=False))


def _reply_from(response: dict[str, Any]) -> Reply:
    output, usage = response.get("output") or [], response.get("usage") or {}
    # Commentary is what the model says while it works.
    messages = [item for item in output if item["type"] == "message" and item.get("phase") != "commentary"]
    parts = [part for message in messages for part in message["content"]]
    refusal = "".join(part["refusal"] for part in parts if part["type"] == "refusal")
    outcome, error = (Outcome.REFUSED, "refusal") if refusal else _ending_of(response)
    # Reasoning with no encrypted copy could only be named by an id, which the server has not kept.
    can_go_back = all(item.get("encrypted_content") for item in output if item["type"] == "reasoning")
    return Reply(
        outcome,
        text=refusal or "".join(part["text"] for part in parts if part["type"] == "output_text"),
        model=response.get("model") or "",
        input_tokens=usage.get("input_tokens"),
        output_tokens=usage.get("output_tokens"),
        error=error,
        tool_calls=tuple(
            ToolCall(item["call_id"], item["name"], item["arguments"])
            for item in output
            if item["type"] == "function_call"
        ),
        state={Api.RESPONSES: output} if can_go_back else {},
    )


def _ending_of(response: dict[str, Any]) -> tuple[Outcome, str]:
    match response["status"]:
        case "completed":
            return Outcome.OK, ""
        case "incomplete":
            reason = (response.get("incomplete_details") or {}).get("reason", "")
            return _IF_INCOMPLETE.get(reason, Outcome.TRUNCATED), f"incomplete: {reason}"
        case "failed":
            error = "{code}: {message}".format(**response["error"])
            return outcome_in(error, Outcome.UNAVAILABLE), error
        case status:
            return Outcome.MALFORMED, f"status: {status}"


def _items_of(message: Message) -> Iterator[Any]:
    if output := message.state.get(Api.RESPONSES):
        yield from output
        return
    if message.role == "tool":
        yield {"type": "function_call_output", "call_id": message.tool_call_id, "output": message.content}
    elif message.content or not message.tool_calls:
        yield {"role": message.role, "content": message.content}
    for call in message.tool_calls:
        yield {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
