"""Sends each probe to the model once, without the guard, whose retry would hide the first answer."""

from dataclasses import asdict
from typing import Any

from agents.calls.ledger import CallFailed, call_model, retrying_passing_faults
from agents.models import ModelCall, Outcome, Purpose
from classroom.labelling import rules_hash
from core.errors import Refusal
from core.jobs import Lease, TryLater, handler
from research.verification import actions
from research.verification.checks import Name, check_answer, judged
from research.verification.models import ModelCheck
from research.verification.probes import Probe


def _stop(lease: Lease, error: Exception) -> None:
    detail = str(error) if isinstance(error, Refusal | TryLater) else type(error).__name__
    if isinstance(failure := error.__cause__ if isinstance(error, TryLater) else error, CallFailed):
        detail = f"{failure.trouble.told(to_administrator=False)} ({detail})"
    actions.stop_check(ModelCheck.objects.get(pk=lease.payload["check"]), detail)


@handler(actions.CHECK_JOB, on_failure=_stop)
def check_model(lease: Lease) -> None:
    check = ModelCheck.objects.get(pk=lease.payload["check"])
    for fields in check.probe_set.probes[len(check.results) :]:
        probe = Probe(**fields)
        actions.record_result(check, _result(probe, _ask(check, probe)), lease=lease)


def _ask(check: ModelCheck, probe: Probe) -> ModelCall:
    """A refusal or a cut-off reply is the model's answer. A fault of the connection says nothing about it."""
    try:
        with retrying_passing_faults():
            return call_model(
                Purpose.MODEL_CHECK,
                probe.prompt,
                classroom=None,
                study=check.study,
                profile=check.profile,
                system_prompt=check.system_prompt,
            )
    except CallFailed as failure:
        if failure.outcome in {Outcome.REJECTED, Outcome.NO_CREDIT, Outcome.TOO_LONG}:
            raise
        return failure.call


def _result(probe: Probe, call: ModelCall) -> dict[str, Any]:
    is_whole = call.outcome == Outcome.OK
    checks = list(check_answer(probe, call.reply)) if is_whole else [judged(Name.ANSWERED, [call.outcome])]
    return {
        **asdict(probe),
        "passed": all(each.passed for each in checks if each.required),
        "answer": call.reply,
        "checks": [asdict(each) for each in checks],
        "call": call.pk,
        "returned_model": call.returned_model,
        "temperature": call.temperature,
        "rules": rules_hash(),
    }
