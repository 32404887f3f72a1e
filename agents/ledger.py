"""The one door to a language model. Every call through it is written down."""

import time
from dataclasses import replace
from typing import Any

from django.db import transaction

from agents.caps import usage_today
from agents.models import ModelCall, Outcome, Provider, Purpose
from agents.observability import current_step
from agents.profiles import profile_for, set_up_problem
from agents.providers import Reply, Request, completer
from agents.system_prompts import in_use
from classroom import events
from classroom.models import Answer, Classroom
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
        self.outcome = Outcome(call.outcome)
        self.retry_after = retry_after
        self.may_pass = self.outcome in PASSING_FAULTS


def call_model(
    purpose: Purpose,
    prompt: str,
    *,
    classroom: Classroom | None,
    answer: Answer | None = None,
    format_instruction: str = "",
    schema: dict[str, Any] | None = None,
) -> ModelCall:
    """Send the purpose's system prompt and `prompt`, once. Never call this inside a transaction.

    Returns the ledger row of a complete reply, or raises `ModelNotReady` (such as `OverCap`) or `CallFailed`.
    """
    profile = profile_for(classroom)
    if problem := set_up_problem(profile, classroom):
        raise ModelNotReady(problem)
    system_prompt, registry_version = in_use(purpose)
    request = Request(
        model=profile.model_id,
        system=f"{system_prompt.text}\n\n{format_instruction}".strip(),
        prompt=prompt,
        temperature=profile.temperature if profile.provider == Provider.OPENAI else None,
        schema=schema,
    )
    complete = completer(profile.provider)
    step = current_step()  # Stored outside the transaction, which the cap may roll back.
    with transaction.atomic():
        if classroom and not profile.is_placeholder:
            _require_room_under_cap(classroom)
        call = ModelCall.objects.create(
            purpose=purpose,
            classroom=classroom,
            answer=answer,
            step=step,
            provider=profile.provider,
            requested_model=request.model,
            temperature=request.temperature,
            system_prompt=system_prompt,
            system_prompt_hash=system_prompt.sha256,
            registry_version=registry_version,
            format_instruction=format_instruction,
            response_schema=schema,
            messages=[
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.prompt},
            ],
        )

    started = time.perf_counter()
    try:
        reply = complete(request)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # The SDKs do not validate: a proxy's HTML page, or JSON of another shape, surfaces as one of these.
        reply = Reply(Outcome.MALFORMED, error=type(error).__name__)
    if reply.outcome == Outcome.OK and not reply.text.strip():
        reply = replace(reply, outcome=Outcome.EMPTY)

    results = {
        "outcome": reply.outcome,
        "reply": reply.text.replace("\0", ""),
        "error": reply.error,
        "returned_model": reply.model[:200],
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "latency_ms": round(1000 * (time.perf_counter() - started)),
        "cost": profile.cost_of(reply.input_tokens, reply.output_tokens),
    }
    ModelCall.objects.filter(pk=call.pk).update(**results)
    call.refresh_from_db()
    if reply.outcome != Outcome.OK:
        raise CallFailed(call, reply.retry_after)
    return call


def _require_room_under_cap(classroom: Classroom) -> None:
    """The lock lasts until the call's row is written, so racing calls count each other."""
    if refusal := usage_today(events.lock(classroom)).refusal:
        raise OverCap(refusal)
