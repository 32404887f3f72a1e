"""Ollama's own chat API.

Its OpenAI-compatible endpoint cannot set the context, and silently drops what does not fit in 4,096 tokens.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import httpx2
from django.conf import settings

from agents.calls.providers.base import Reply, Request, ToolCall
from agents.calls.providers.errors import no_reply, refusal_in
from agents.calls.providers.transport import http_client
from agents.calls.services import Api
from agents.models import Outcome

_OUTCOMES = {"stop": Outcome.OK, "length": Outcome.TRUNCATED}


def complete(request: Request) -> Reply:
    endpoint = request.endpoint
    body: dict[str, Any] = {
        "model": request.model,
        "messages": [{"role": "system", "content": request.system}, *_on_the_wire(request)],
        "stream": False,
        # What does not fit is then an error.
        "truncate": False,
        "shift": False,
        "options": {
            # The same for every call, since another size makes Ollama load the model again.
            "num_ctx": settings.MODEL_CONTEXT_TOKENS,
            "num_predict": settings.MODEL_MAX_TOKENS,
            # The compatible endpoint's defaults, so that a study samples alike through either.
            "temperature": 1.0 if request.temperature is None else request.temperature,
            "top_p": 1.0,
        },
    }
    if request.schema:
        body["format"] = request.schema
    if request.tools:
        body["tools"] = [{"type": "function", "function": asdict(tool)} for tool in request.tools]

    try:
        response = http_client().post(
            f"{endpoint.url.removesuffix('/v1')}/api/chat",
            json=body,
            headers={"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {},
            timeout=settings.MODEL_TIMEOUT_SECONDS,
        )
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        return no_reply(error)
    return _reply_from(response.json()) if response.is_success else refusal_in(response)


def _reply_from(chat: dict[str, Any]) -> Reply:
    message, reason = chat["message"], chat.get("done_reason", "")
    outcome = _OUTCOMES.get(reason, Outcome.MALFORMED)
    # Before 0.12.6, Ollama cuts the prompt whatever it is told.
    if chat.get("prompt_eval_count", 0) >= settings.MODEL_CONTEXT_TOKENS - 1:
        outcome = Outcome.TOO_LONG
    return Reply(
        outcome,
        text=message.get("content") or "",
        model=chat["model"],
        input_tokens=chat.get("prompt_eval_count"),
        output_tokens=chat.get("eval_count"),
        error="" if outcome == Outcome.OK else f"done_reason: {reason}",
        tool_calls=tuple(
            ToolCall(
                call.get("id") or f"call_{at}",
                call["function"]["name"],
                json.dumps(call["function"]["arguments"], ensure_ascii=False),
            )
            for at, call in enumerate(message.get("tool_calls") or [])
        ),
        state={Api.OLLAMA: {"thinking": message["thinking"]}} if message.get("thinking") else {},
    )


def _on_the_wire(request: Request) -> Iterator[dict[str, Any]]:
    names: dict[str, str] = {}
    for message in request.messages:
        sent = {"role": message.role, "content": message.content, **message.state.get(Api.OLLAMA, {})}
        if message.role == "tool":
            sent["tool_name"] = names[message.tool_call_id]
        if message.tool_calls:
            names = {call.id: call.name for call in message.tool_calls}
            sent["tool_calls"] = [
                {"function": {"name": call.name, "arguments": json.loads(call.arguments)}}
                for call in message.tool_calls
            ]
        yield sent
