"""Chat Completions, embeddings and moderation, which OpenAI defined and most other servers speak."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import openai
from django.conf import settings

from agents.calls.providers.base import Message, Reply, Request, ToolCall
from agents.calls.providers.errors import no_reply, outcome_in, refusal_in
from agents.calls.providers.transport import http_client
from agents.calls.services import Api, Endpoint
from agents.models import Outcome, Workaround

MODERATION_TIMEOUT_SECONDS = 10
_OUTCOMES = {
    "stop": Outcome.OK,
    "eos": Outcome.OK,
    "tool_calls": Outcome.OK,
    "length": Outcome.TRUNCATED,
    "content_filter": Outcome.FILTERED,
}
# Each goes back only to a server that wrote it. Gemini's thought signature is in `extra_content`.
_REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_details", "extra_content"]


def complete(request: Request) -> Reply:
    service = request.endpoint.service
    limit = "max_completion_tokens" if Workaround.NEWER_LIMIT in request.workarounds else service.token_limit
    options: dict[str, Any] = {**service.retention_flags, limit: settings.MODEL_MAX_TOKENS}
    if request.temperature is not None:
        options["temperature"] = request.temperature
    if request.schema:
        json_schema = {"name": "reply", "strict": True, "schema": request.schema}
        options["response_format"] = {"type": "json_schema", "json_schema": json_schema}
    if request.tools:
        options["tools"] = [{"type": "function", "function": asdict(tool)} for tool in request.tools]

    try:
        completion = client_for(request.endpoint).chat.completions.create(
            model=request.model,
            messages=[{"role": "system", "content": request.system}, *map(_on_the_wire, request.messages)],
            timeout=settings.MODEL_TIMEOUT_SECONDS,
            **options,
        )
    except (openai.APIConnectionError, openai.APIStatusError) as error:
        return failure(error)
    return _reply_from(completion.to_dict(warnings=False))


def embed(endpoint: Endpoint, model: str, texts: Sequence[str]) -> Reply:
    try:
        response = client_for(endpoint).embeddings.create(
            model=model, input=list(texts), encoding_format="float", timeout=settings.MODEL_TIMEOUT_SECONDS
        )
    except (openai.APIConnectionError, openai.APIStatusError) as error:
        return failure(error)
    # Gemini leaves out an index of zero.
    in_order = sorted(response.data, key=lambda each: each.index or 0)
    vectors = tuple(list(map(float, each.embedding)) for each in in_order)
    if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) != 1 or not vectors[0]:
        return Reply(Outcome.MALFORMED, error="Not one vector for each text.")
    return Reply(
        Outcome.OK,
        model=response.model or "",
        input_tokens=response.usage.prompt_tokens if response.usage else None,
        vectors=vectors,
    )


def moderate(endpoint: Endpoint, model: str, text: str) -> set[str] | None:
    """The categories that the text falls under, or None if the server would not say."""
    try:
        response = client_for(endpoint).moderations.create(
            model=model, input=text, timeout=MODERATION_TIMEOUT_SECONDS
        )
        return {name for name, applies in response.results[0].categories.to_dict().items() if applies}
    # The SDK does not validate: a reply of another shape surfaces as one of the last four.
    except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
        return None


def client_for(endpoint: Endpoint) -> openai.OpenAI:
    # A local server needs no key, but the SDK insists on one. Retrying is the job's business.
    return openai.OpenAI(
        api_key=endpoint.key or "none", base_url=endpoint.url, max_retries=0, http_client=http_client()
    )


def failure(error: openai.APIConnectionError | openai.APIStatusError) -> Reply:
    return refusal_in(error.response) if isinstance(error, openai.APIStatusError) else no_reply(error)


def _reply_from(completion: dict[str, Any]) -> Reply:
    if error := completion.get("error"):  # A gateway may have sent its 200 before the model failed.
        return Reply(outcome_in(str(error), Outcome.UNAVAILABLE), error=str(error))
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    # Gemini's filter leaves out the message, and adds its cause after a colon.
    message, reason = choice.get("message") or {}, str(choice.get("finish_reason"))
    outcome = _OUTCOMES.get(reason.partition(":")[0], Outcome.MALFORMED)
    if message.get("refusal"):
        outcome = Outcome.REFUSED
    calls = [each for each in message.get("tool_calls") or [] if "function" in each]
    state = _reasoning_in(message)
    if any(of_calls := [_reasoning_in(each) for each in calls]):
        state["tool_calls"] = of_calls
    return Reply(
        outcome,
        text=_text_in(message.get("content")) or message.get("refusal") or "",
        model=completion.get("model") or "",
        system_fingerprint=str(completion.get("system_fingerprint") or ""),
        input_tokens=usage.get("prompt_tokens"),
        output_tokens=usage.get("completion_tokens"),
        error="" if outcome == Outcome.OK else f"finish_reason: {reason}",
        tool_calls=tuple(
            ToolCall(each.get("id") or f"call_{at}", each["function"]["name"], each["function"]["arguments"])
            for at, each in enumerate(calls)
        ),
        state={Api.CHAT_COMPLETIONS: state} if state else {},
    )


def _text_in(content: str | list[dict[str, Any]] | None) -> str:
    """Some servers give a list of parts, with the reasoning as one of them."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or [] if part["type"] == "text")


def _reasoning_in(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in _REASONING_FIELDS if fields.get(name) is not None}


def _on_the_wire(message: Message) -> Any:
    state = message.state.get(Api.CHAT_COMPLETIONS, {})
    sent: dict[str, Any] = {"role": message.role, "content": message.content, **_reasoning_in(state)}
    if message.role == "tool":
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        of_calls = state.get("tool_calls") or [{}] * len(message.tool_calls)
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            | reasoning
            for call, reasoning in zip(message.tool_calls, of_calls, strict=True)
        ]
    return sent
