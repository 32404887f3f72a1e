"""Every call to a provider's language model goes through here, and is recorded in the ledger."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from django.db import transaction

from agents.calls.caps import usage_today
from agents.calls.endpoints import embeddings_endpoint, endpoint_for, settle_destinations
from agents.calls.profiles import profile_for, set_up_trouble, study_id_of
from agents.calls.providers import Message, Reply, Request, Tool, ToolCall, completer
from agents.calls.schemas import json_object_in, strict
from agents.calls.services import Endpoint
from agents.calls.system_prompts import InUse, in_use
from agents.calls.thinking import without_thinking
from agents.calls.troubles import Trouble, trouble_with
from agents.calls.workarounds import Asking
from agents.models import ModelCall, ModelPin, ModelProfile, Outcome, Provider, Purpose, SystemPrompt, Turn
from agents.observability import current_step
from classroom import events
from classroom.models import Answer, Classroom, Study
from core.database.connections import release_connection
from core.errors import Refusal
from core.jobs import TryLater

__all__ = [
    "CallFailed",
    "Erased",
    "ModelNotReady",
    "OverCap",
    "call_model",
    "embed_texts",
    "json_object_in",
    "message_of",
    "retrying_passing_faults",
]

PASSING_FAULTS = {Outcome.RATE_LIMITED, Outcome.TIMED_OUT, Outcome.UNAVAILABLE, Outcome.MALFORMED}


class ModelNotReady(Refusal):
    """The call was not made, because of how the server or the classroom is set up."""


class OverCap(ModelNotReady):
    """The call was not made, because the classroom has used up its calls or its cost for the day."""


class Erased(Exception):
    """The call was not made, because words in its messages have been erased."""


class CallFailed(Refusal):
    def __init__(self, call: ModelCall, endpoint: Endpoint, retry_after: float | None) -> None:
        super().__init__(
            f"{call.get_outcome_display()}: {call.error}" if call.error else call.get_outcome_display()
        )
        self.call = call
        self.outcome = Outcome(call.outcome)
        self.retry_after = retry_after
        self.may_pass = self.outcome in PASSING_FAULTS
        self._endpoint = endpoint

    @property
    def trouble(self) -> Trouble:
        return trouble_with(self.call, self._endpoint)


@contextmanager
def retrying_passing_faults() -> Iterator[None]:
    """In a job: run it again later if a call fails for a cause that may pass."""
    try:
        yield
    except CallFailed as failure:
        if failure.may_pass:
            raise TryLater(str(failure), failure.retry_after) from failure
        raise


def call_model(
    purpose: Purpose,
    prompt: str,
    *,
    classroom: Classroom | None,
    answer: Answer | None = None,
    brief: str = "",
    format_instruction: str = "",
    schema: dict[str, Any] | None = None,
    earlier: Sequence[Message] = (),
    tools: Sequence[Tool] = (),
    turn: Turn | None = None,
    retry_instruction: str = "",
    profile: ModelProfile | None = None,
    system_prompt: SystemPrompt | None = None,
    study: Study | None = None,
    endpoint: Endpoint | None = None,
    is_erased: Callable[[], bool] | None = None,
) -> ModelCall:
    """Send the purpose's system prompt, any `earlier` messages and `prompt`, outside any transaction.

    `brief` is a teacher's lesson, which follows the system prompt.
    `profile` and `system_prompt` stand in for the classroom's model and the purpose's wording.
    `study` governs a call that has no classroom, and `endpoint` is for testing one that is not yet in use.
    `is_erased` is asked under the classroom's lock as each row is written, and True raises `Erased`.
    If the server will not take the `schema` or `tools`, they are put into words and it is asked again. Each
    request has its own row, and the last one reads as if the server had taken them.
    Returns the ledger row of a complete reply, or raises `ModelNotReady` (such as `OverCap`) or `CallFailed`.
    """
    study_id = study_id_of(classroom, study)
    profile = profile or profile_for(classroom, study=study)
    if study_id:
        settle_destinations(ModelPin.objects.filter(study=study_id))
    endpoint = endpoint or endpoint_for(profile.provider, study_id)
    _require_ready(profile, study_id, endpoint)
    system_prompt, registry_version = (
        InUse(system_prompt) if system_prompt else in_use(purpose, study_id=study_id)
    )
    asked = Request(
        endpoint=endpoint,
        model=profile.model_id,
        system="\n\n".join(filter(None, [system_prompt.text, brief, retry_instruction, format_instruction])),
        prompt=prompt,
        temperature=profile.temperature if profile.provider == Provider.OPENAI else None,
        schema=strict(schema) if schema else None,
        earlier=tuple(earlier),
        tools=tuple(tools),
    )
    asking = Asking(asked, purpose, is_in_study=study_id is not None)
    request = asking.first_form()
    while True:
        messages = [{"role": "system", "content": request.system}, *map(_as_json, request.messages)]
        call = ModelCall(
            purpose=purpose,
            classroom=classroom,
            answer=answer,
            turn=turn,
            requested_model=request.model,
            temperature=request.temperature,
            system_prompt=system_prompt,
            system_prompt_hash=system_prompt.sha256,
            registry_version=registry_version,
            format_instruction=format_instruction,
            retry_instruction=retry_instruction,
            response_schema=asked.schema,
            messages=messages,
            tools=[asdict(tool) for tool in tools],
            workarounds=sorted(request.workarounds),
        )
        reply = _send_and_record(call, endpoint, partial(_complete, asking, request), profile, is_erased)
        was_erased_meanwhile = call.messages != messages
        if was_erased_meanwhile or not (plainer := asking.next_form(request, reply)):
            break
        request = plainer
    if reply.outcome != Outcome.OK:
        raise CallFailed(call, endpoint, reply.retry_after)
    call.reply_state = reply.state
    return call


def message_of(call: ModelCall) -> Message:
    """The reply that `call_model` returned, to hand back in a tool loop. Each of its calls needs a result."""
    calls = tuple(ToolCall(**each) for each in call.tool_calls)
    return Message("assistant", call.reply, calls, state=call.reply_state or {})


def embed_texts(
    model: str, texts: Sequence[str], *, classroom: Classroom | None = None, turn: Turn | None = None
) -> list[list[float]]:
    """A vector for each text, from the OpenAI-compatible server. Raises as `call_model` does."""
    from agents.calls.providers.openai import embed  # The SDK is slow to import.

    profile, endpoint = ModelProfile(provider=Provider.OPENAI, model_id=model), embeddings_endpoint()
    _require_ready(profile, None, endpoint)
    call = ModelCall(
        purpose=Purpose.EMBEDDING,
        classroom=classroom,
        turn=turn,
        requested_model=model,
        messages=[_as_json(Message("user", text)) for text in texts],
    )
    reply = _send_and_record(call, endpoint, partial(embed, endpoint, model, texts), profile)
    if reply.outcome != Outcome.OK:
        raise CallFailed(call, endpoint, reply.retry_after)
    return list(reply.vectors)


def _require_ready(profile: ModelProfile, study_id: int | None, endpoint: Endpoint) -> None:
    if trouble := set_up_trouble(profile, study_id, endpoint):
        raise ModelNotReady(trouble.told(to_administrator=False))


def _complete(asking: Asking, request: Request) -> Reply:
    reply = completer(request.api)(request)
    calls = tuple(replace(each, arguments=without_thinking(each.arguments)) for each in reply.tool_calls)
    return asking.read(request, replace(reply, text=without_thinking(reply.text), tool_calls=calls))


def _send_and_record(
    call: ModelCall,
    endpoint: Endpoint,
    send: Callable[[], Reply],
    profile: ModelProfile,
    is_erased: Callable[[], bool] | None = None,
) -> Reply:
    """Save the ledger row, make the call, and record its outcome."""
    from httpx2 import InvalidURL  # Slow to import.

    call.provider, call.service, call.connection = (
        profile.provider,
        endpoint.service.name,
        endpoint.fingerprint,
    )
    call.step = current_step()  # Stored outside the transaction, which the cap may roll back.
    with transaction.atomic():
        if call.classroom and call.provider != Provider.NULL:
            _require_room_under_cap(call.classroom)
        elif call.classroom:
            events.lock(call.classroom)
        # An erasure takes the same lock, so either it is seen here or it will find this row.
        if not (is_erased and is_erased()):
            call.save()
    if call.pk is None:
        raise Erased

    release_connection()
    started = time.perf_counter()
    try:
        reply = send()
    except InvalidURL as error:
        reply = Reply(Outcome.UNAVAILABLE, error=type(error).__name__)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # The SDKs do not validate: a proxy's HTML page, or JSON of another shape, surfaces as one of these.
        reply = Reply(Outcome.MALFORMED, error=type(error).__name__)
    if reply.outcome == Outcome.OK and not (
        reply.text.strip() or (call.tools and reply.tool_calls) or reply.vectors
    ):
        reply = replace(reply, outcome=Outcome.EMPTY)

    results = {
        "outcome": reply.outcome,
        "reply": reply.text,
        "tool_calls": [asdict(each) for each in reply.tool_calls],
        "error": endpoint.without_key(reply.error),
        "http_status": reply.http_status,
        "returned_model": reply.model[:200],
        "system_fingerprint": reply.system_fingerprint[:100],
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "latency_ms": round(1000 * (time.perf_counter() - started)),
        "cost": profile.cost_of(reply.input_tokens, reply.output_tokens),
    }
    _record(call, _storable(results))
    return reply


def _record(call: ModelCall, results: dict[str, Any]) -> None:
    row = ModelCall.objects.filter(pk=call.pk)
    with transaction.atomic():
        # An error may quote messages that were erased while the call was out.
        if results["error"] and row.select_for_update().get().messages != call.messages:
            results["error"] = ""
        row.update(**results)
    call.refresh_from_db()


def _as_json(message: Message) -> dict[str, Any]:
    return _storable({key: value for key, value in asdict(message).items() if value or key == "content"})


def _storable(value: Any) -> Any:
    """The value as the database will give it back. PostgreSQL stores no NUL."""
    if isinstance(value, dict):
        return {key: _storable(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_storable(inner) for inner in value]
    return value.replace("\0", "") if isinstance(value, str) else value


def _require_room_under_cap(classroom: Classroom) -> None:
    """The lock lasts until the call's row is written, so racing calls count each other."""
    if refusal := usage_today(events.lock(classroom)).refusal:
        raise OverCap(refusal)
