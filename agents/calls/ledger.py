"""Every call to a provider's language model goes through here, and is recorded in the ledger."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from django.db import transaction

from agents.calls.caps import usage_today
from agents.calls.profiles import profile_for, set_up_problem, study_id_of
from agents.calls.providers import Message, Reply, Request, Tool, completer
from agents.calls.system_prompts import InUse, in_use
from agents.models import ModelCall, ModelProfile, Outcome, Provider, Purpose, SystemPrompt, Turn
from agents.observability import current_step
from classroom import events
from classroom.models import Answer, Classroom
from core.database.connections import release_connection
from core.errors import Refusal

PASSING_FAULTS = {Outcome.RATE_LIMITED, Outcome.TIMED_OUT, Outcome.UNAVAILABLE, Outcome.MALFORMED}


class ModelNotReady(Refusal):
    """The call was not made, because of how the server or the classroom is set up."""


class OverCap(ModelNotReady):
    """The call was not made, because the classroom has used up its calls or its cost for the day."""


class CallFailed(Refusal):
    def __init__(self, call: ModelCall, retry_after: float | None) -> None:
        super().__init__(
            f"{call.get_outcome_display()}: {call.error}" if call.error else call.get_outcome_display()
        )
        self.call = call
        self.outcome = Outcome(call.outcome)
        self.retry_after = retry_after
        self.may_pass = self.outcome in PASSING_FAULTS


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
) -> ModelCall:
    """Send the purpose's system prompt, any `earlier` messages and `prompt`, once, outside any transaction.

    `brief` is a teacher's lesson, which follows the system prompt.
    `profile` and `system_prompt` stand in for the classroom's model and the purpose's wording.
    Returns the ledger row of a complete reply, or raises `ModelNotReady` (such as `OverCap`) or `CallFailed`.
    """
    profile = profile or profile_for(classroom)
    if problem := set_up_problem(profile, classroom):
        raise ModelNotReady(problem)
    system_prompt, registry_version = (
        InUse(system_prompt) if system_prompt else in_use(purpose, study_id=study_id_of(classroom))
    )
    request = Request(
        model=profile.model_id,
        system="\n\n".join(filter(None, [system_prompt.text, brief, retry_instruction, format_instruction])),
        prompt=prompt,
        temperature=profile.temperature if profile.provider == Provider.OPENAI else None,
        schema=schema,
        earlier=tuple(earlier),
        tools=tuple(tools),
    )
    complete = completer(profile.provider)
    call = ModelCall(
        purpose=purpose,
        classroom=classroom,
        answer=answer,
        turn=turn,
        provider=profile.provider,
        requested_model=request.model,
        temperature=request.temperature,
        system_prompt=system_prompt,
        system_prompt_hash=system_prompt.sha256,
        registry_version=registry_version,
        format_instruction=format_instruction,
        retry_instruction=retry_instruction,
        response_schema=schema,
        messages=[{"role": "system", "content": request.system}, *map(_as_json, request.messages)],
        tools=[asdict(tool) for tool in tools],
    )
    _send_and_record(
        call,
        lambda: complete(request),
        lambda reply: profile.cost_of(reply.input_tokens, reply.output_tokens),
    )
    return call


def embed_texts(
    model: str, texts: Sequence[str], *, classroom: Classroom | None = None, turn: Turn | None = None
) -> list[list[float]]:
    """A vector for each text, from the OpenAI-compatible server. Raises as `call_model` does."""
    from agents.calls.providers.openai import embed  # The SDK is slow to import.

    if problem := set_up_problem(ModelProfile(provider=Provider.OPENAI, model_id=model), classroom):
        raise ModelNotReady(problem)
    call = ModelCall(
        purpose=Purpose.EMBEDDING,
        classroom=classroom,
        turn=turn,
        provider=Provider.OPENAI,
        requested_model=model,
        messages=[_as_json(Message("user", text)) for text in texts],
    )
    return list(_send_and_record(call, lambda: embed(model, texts), lambda _reply: None).vectors)


def _send_and_record(
    call: ModelCall, send: Callable[[], Reply], cost_of: Callable[[Reply], Decimal | None]
) -> Reply:
    """Save the ledger row, make the call, and record its outcome."""
    call.step = current_step()  # Stored outside the transaction, which the cap may roll back.
    with transaction.atomic():
        if call.classroom and call.provider != Provider.NULL:
            _require_room_under_cap(call.classroom)
        call.save()

    release_connection()
    started = time.perf_counter()
    try:
        reply = send()
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # The SDKs do not validate: a proxy's HTML page, or JSON of another shape, surfaces as one of these.
        reply = Reply(Outcome.MALFORMED, error=type(error).__name__)
    if reply.outcome == Outcome.OK and not (
        reply.text.strip() or (call.tools and reply.tool_calls) or reply.vectors
    ):
        reply = replace(reply, outcome=Outcome.EMPTY)

    results = {
        "outcome": reply.outcome,
        "reply": reply.text.replace("\0", ""),
        "tool_calls": [
            {key: str(value).replace("\0", "") for key, value in asdict(each).items()}
            for each in reply.tool_calls
        ],
        "error": reply.error,
        "returned_model": reply.model[:200],
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "latency_ms": round(1000 * (time.perf_counter() - started)),
        "cost": cost_of(reply),
    }
    ModelCall.objects.filter(pk=call.pk).update(**results)
    call.refresh_from_db()
    if reply.outcome != Outcome.OK:
        raise CallFailed(call, reply.retry_after)
    return reply


def _as_json(message: Message) -> dict[str, Any]:
    return {key: value for key, value in asdict(message).items() if value or key == "content"}


def _require_room_under_cap(classroom: Classroom) -> None:
    """The lock lasts until the call's row is written, so racing calls count each other."""
    if refusal := usage_today(events.lock(classroom)).refusal:
        raise OverCap(refusal)


def json_object_in(reply: str) -> str:
    """Models like to wrap JSON in a code fence or a greeting."""
    return reply[reply.find("{") : reply.rfind("}") + 1]
