"""Which rows an erasure reaches. The preview, the job and the receipt all read this one list."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any

from django.contrib.contenttypes.models import ContentType
from django.db.models import Min, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from agents.models import Feedback, ModelCall, PipelineTrace, Turn
from classroom.models import (
    AlertNote,
    Answer,
    Demonstration,
    Judgment,
    Learner,
    PeerReturn,
    PromptVersion,
    Redactable,
    Reflection,
    Review,
    Study,
)
from research.consent.models import TeamRule
from research.consent.selectors import SharedWork
from research.outcomes.models import TestAnswer
from tracing.models import Exercise

Rows = QuerySet[Any]

# Every table that an erasure visits, in the order of its visits.
LABELS: dict[type[Any], Any] = {
    PromptVersion: _("Teams' prompts"),
    Review: _("Teachers' reasons"),
    Demonstration: _("Teachers' own prompts"),
    Answer: _("The model's answers"),
    Judgment: _("Reasons for judgments"),
    Reflection: _("Reflections"),
    PeerReturn: _("Reasons given to other teams"),
    Turn: _("Library questions and their answers"),
    Exercise: _("Typed practice answers"),
    Feedback: _("Feedback"),
    PipelineTrace: _("Pipeline traces, with teachers' comments"),
    TestAnswer: _("Test answers"),
    AlertNote: _("Teachers' notes on alerts"),
}
_BLANK = {
    Review: Q(reason="", redacted_at=None),
    PeerReturn: Q(returned_at=None),
    Exercise: Q(first_answer="", call_for_help="", redacted_at=None),
    Feedback: Q(status=Feedback.Status.PENDING),
}
_TEAM_PATHS: dict[type[Any], str] = {
    PromptVersion: "team",
    Judgment: "submission__team",
    Reflection: "submission__team",
    PeerReturn: "submission__team",
    Turn: "thread__team",
}
_TIME_FIELDS = {PeerReturn: "returned_at", Feedback: "requested_at", PipelineTrace: "started_at"}


@dataclass
class Scope:
    """`rows` includes what is erased already, so that a resumed erasure still reports all of it."""

    rows: dict[type[Any], Rows]
    # Texts that stay because nobody recorded who was in the team.
    unattributed: int = 0

    def remaining(self) -> dict[type[Redactable], Rows]:
        return {model: rows.filter(redacted_at=None) for model, rows in self.rows.items()}

    def model_calls(self) -> QuerySet[ModelCall]:
        return ModelCall.objects.filter(
            Q(answer__in=self.rows[Answer])
            | Q(turn__in=self.rows[Turn])
            | Q(step__trace__in=self.rows[PipelineTrace])
        )

    def first_written(self) -> datetime | None:
        times = [rows.aggregate(first=Min(_time_field(model)))["first"] for model, rows in self.rows.items()]
        return min(filter(None, times), default=None)


def study_scope(study: Study) -> Scope:
    return Scope({model: _texts(model, study=study) for model in LABELS})


def learner_scope(learner: Learner, study: Study, rule: TeamRule) -> Scope:
    """Her own text, her teams' as the rule says, and the replies to either, which may quote them."""
    texts: dict[type[Any], Rows] = {model: _texts(model, pk=learner.classroom_id) for model in LABELS}
    work = SharedWork(study, rule, without=learner)
    shared: dict[type[Any], list[int]] = {model: [] for model in _TEAM_PATHS}
    unattributed = 0
    for model, pk, team, when, is_erased in _team_texts(texts):
        members = work.members(team, when)
        if learner.pk in members and not work.may_use_text(team, when):
            shared[model].append(pk)
        elif not (members or is_erased):
            unattributed += 1

    turns = texts[Turn].filter(Q(pk__in=shared[Turn]) | Q(thread__learner=learner))
    hers: dict[type[Any], Q] = {model: Q(pk__in=pks) for model, pks in shared.items()} | {
        Review: Q(prompt__in=shared[PromptVersion]),
        Demonstration: Q(pk__in=[]),
        Answer: Q(prompt__in=shared[PromptVersion]),
        Turn: Q(pk__in=turns),
        Exercise: Q(learner=learner),
        Feedback: Q(learner=learner),
        # By input, because nothing points at the trace of a run that failed.
        PipelineTrace: Q(input__learner=learner.pk) | Q(input__turn__in=[turn.pk for turn in turns]),
        TestAnswer: Q(learner=learner),
        AlertNote: reduce(or_, map(_on_alerts_about, shared, shared.values()), Q(alert__learner=learner)),
    }
    return Scope({model: rows.filter(hers[model]) for model, rows in texts.items()}, unattributed)


def _on_alerts_about(model: type[Redactable], pks: list[int]) -> Q:
    return Q(alert__source_type=ContentType.objects.get_for_model(model), alert__source_id__in=pks)


def _texts(model: type[Redactable], **of_classroom: Any) -> Rows:
    lookups = {f"{model.classroom_path}__{name}": value for name, value in of_classroom.items()}
    return model._default_manager.filter(**lookups).exclude(_BLANK.get(model, Q()))


def _time_field(model: type[Redactable]) -> str:
    return _TIME_FIELDS.get(model, "created_at")


def _team_texts(
    texts: dict[type[Redactable], Rows],
) -> Iterator[tuple[type[Redactable], int, int, datetime, Any]]:
    for model, path in _TEAM_PATHS.items():
        rows = texts[model].exclude(**{path: None})
        for pk, team, when, redacted_at in rows.values_list("pk", path, _time_field(model), "redacted_at"):
            yield model, pk, team, when, redacted_at
