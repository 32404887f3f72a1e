"""What each measure should be, what it means when it is not, and which records are to blame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agents.models import ModelCall
from classroom.models import Answer, Event, Review, Submission
from research.fidelity.records import Loop, Record, Records

# Conventions of this product, not findings. The wording of their checks repeats them.
LEAST_NARRATIVE_RATE = 0.8
LONGEST_MEDIAN_WAIT_SECONDS = 180


@dataclass(frozen=True)
class Check:
    key: str
    label: StrOrPromise
    expected: StrOrPromise
    meaning: StrOrPromise
    # The table that its offenders' ids belong to.
    source: type[Model]
    offenders: Callable[[Records], Sequence[Record]]
    # The number of records that the check examined. With none, it is neither met nor missed.
    evidence: Callable[[dict[str, Any]], int]
    # Whether the check passes despite offending records. By default, one is enough to miss it.
    tolerates: Callable[[dict[str, Any]], bool] = lambda measures: False
    # A miss means that the arms no longer differ as planned.
    is_serious: bool = True

    def status(self, records: Records, measures: dict[str, Any]) -> str:
        if self.offenders(records) and not self.tolerates(measures):
            return "missed"
        return "met" if self.evidence(measures) else "no_data"


def _denominator(rate: str) -> Callable[[dict[str, Any]], int]:
    return lambda measures: measures["counts"][rate]["denominator"]


def _replies(measures: dict[str, Any]) -> int:
    return sum(measures["models_used"].values())


def _finding(name: str) -> Callable[[Records], Sequence[Record]]:
    return lambda records: [answer for answer in records.answers if getattr(answer, name)]


def _is_off_arm(loop: Loop) -> bool:
    return loop.in_classroom_without_returns if loop.classroom.allows_returns else loop.returns > 0


_ALL = [
    Check(
        "model_asked_back_rate_as_shown",
        _("Model asked back, as shown"),
        "0%",
        _("The model did the teacher's job: pupils were asked for what their prompt lacked."),
        Answer,
        _finding("shown_asked_back"),
        _denominator("model_asked_back_rate_as_shown"),
    ),
    Check(
        "model_asked_back_rate",
        _("Model asked back, first try"),
        "0%",
        _("The model tends to do the teacher's job, and only the retry holds it back."),
        Answer,
        _finding("asked_back"),
        _denominator("model_asked_back_rate"),
        is_serious=False,
    ),
    Check(
        "advice_rate_as_shown",
        _("Advice on the prompt, as shown"),
        "0%",
        _("The model did the teacher's job: pupils were told how to improve their prompt."),
        Answer,
        _finding("shown_gave_advice"),
        _denominator("advice_rate_as_shown"),
    ),
    Check(
        "advice_rate",
        _("Advice on the prompt, first try"),
        "0%",
        _("The model tends to do the teacher's job, and only the retry holds it back."),
        Answer,
        _finding("gave_advice"),
        _denominator("advice_rate"),
        is_serious=False,
    ),
    Check(
        "unchecked_answers",
        _("Unchecked answers"),
        "0",
        _("The guard never saw these answers, so the rates say nothing about them."),
        Answer,
        lambda records: [answer for answer in records.answers if answer.asked_back is None],
        lambda measures: measures["answers"]["total"],
        is_serious=False,
    ),
    Check(
        "mismatches",
        _("Prompts changed before sending"),
        "0",
        _("Someone rewrote a prompt: the model did not get the words that the team wrote."),
        Answer,
        lambda records: records.mismatches,
        _replies,
    ),
    Check(
        "refused_attempts",
        _("Refused attempts to edit a prompt"),
        "0",
        _("Someone tried to rewrite a prompt. It was refused, so nothing changed."),
        Event,
        lambda records: records.refused_edits,
        lambda measures: measures["waiting_seconds"]["count"] + measures["answers"]["total"],
        is_serious=False,
    ),
    Check(
        "models_used",
        _("Models used"),
        _("Only the protocol's"),
        _("The treatment changed: not every answer came from the protocol's model."),
        ModelCall,
        lambda records: [reply for reply in records.replies if reply.is_other_model],
        _replies,
    ),
    Check(
        "system_prompt_hashes",
        _("System prompts used"),
        _("Only the protocol's"),
        _("The treatment changed: not every answer had the protocol's system prompt."),
        ModelCall,
        lambda records: [reply for reply in records.replies if reply.is_other_prompt],
        _replies,
    ),
    Check(
        "narrative_reason_rate",
        _("Narrative reasons"),
        _("At least 80 in 100"),
        _("The treatment was not delivered: reasons named what was missing, not what a reader would feel."),
        Review,
        lambda records: [each for each in records.decisions if each.is_return and not each.is_narrative],
        _denominator("narrative_reason_rate"),
        tolerates=lambda measures: measures["narrative_reason_rate"] >= LEAST_NARRATIVE_RATE,
    ),
    Check(
        "returns_per_submission",
        _("Returns per submission"),
        _("Some in every treatment classroom, none in control"),
        _("The arms did not differ: a treatment classroom returned nothing, or a control classroom did."),
        Submission,
        lambda records: [loop for loop in records.loops if _is_off_arm(loop)],
        _denominator("returns_per_submission"),
    ),
    Check(
        "waiting_seconds",
        _("Median wait for the teacher"),
        _("At most 3 minutes"),
        _("Teams lost lesson time in the queue, which may itself make the arms differ."),
        Review,
        lambda records: [each for each in records.decisions if each.waited > LONGEST_MEDIAN_WAIT_SECONDS],
        lambda measures: measures["waiting_seconds"]["count"],
        tolerates=lambda measures: measures["waiting_seconds"]["median"] <= LONGEST_MEDIAN_WAIT_SECONDS,
        is_serious=False,
    ),
]
CHECKS = {check.key: check for check in _ALL}
