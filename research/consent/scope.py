"""Which rows an erasure reaches. The preview, the job and the receipt all read this one list."""

from collections.abc import Iterable, Sequence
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
from research.consent.team_texts import TEAM_PATHS, TeamText, repeats, texts_of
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
_TIME_FIELDS = {PeerReturn: "returned_at", Feedback: "requested_at", PipelineTrace: "started_at"}


@dataclass
class Scope:
    """`rows` includes what is erased already, so that a resumed erasure still reports all of it."""

    rows: dict[type[Any], Rows]
    # How many of the texts still to erase are by a team with no recorded members, and so may be hers.
    presumed: int = 0
    # The `TeamText.name` of each text that repeats her words, though her team wrote it without her.
    repeats: Sequence[str] = ()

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


def learner_scope(learner: Learner, study: Study, rule: TeamRule, known_repeats: Iterable[str] = ()) -> Scope:
    """Her own text, her teams' as the rule says, what repeats that, and the replies, which may quote it.

    A team with no recorded members counts as hers, since she may have sat at its tablet.
    """
    texts: dict[type[Any], Rows] = {model: _texts(model, pk=learner.classroom_id) for model in LABELS}
    work = SharedWork(study, rule, without=learner)

    def is_hers(text: TeamText) -> bool:
        may_be = learner.pk in work.possible_writers(text.team, text.when)
        return may_be and not work.has_consent(text.team, text.when)

    written = texts_of([team.pk for team in learner.classroom.teams.all()])
    repeated = {*known_repeats, *(text.name for text in repeats(written, of=is_hers))}
    reached = [text for text in written if is_hers(text) or text.name in repeated]
    shared = {model: [text.pk for text in reached if text.model is model] for model in TEAM_PATHS}
    presumed = sum(not (text.is_erased or work.members(text.team, text.when)) for text in reached)

    prompts = shared[PromptVersion]
    turns = texts[Turn].filter(Q(pk__in=shared[Turn]) | Q(thread__learner=learner))
    hers: dict[type[Any], Q] = {
        PromptVersion: Q(pk__in=prompts),
        Review: Q(prompt__in=prompts),
        Demonstration: Q(pk__in=[]),
        Answer: Q(prompt__in=prompts),
        Judgment: Q(pk__in=shared[Judgment]) | Q(answer__prompt__in=prompts),
        Reflection: Q(pk__in=shared[Reflection]),
        PeerReturn: Q(pk__in=shared[PeerReturn]) | Q(prompt__in=prompts),
        Turn: Q(pk__in=turns),
        Exercise: Q(learner=learner),
        Feedback: Q(learner=learner),
        # By input, because nothing points at the trace of a run that failed.
        PipelineTrace: Q(input__learner=learner.pk) | Q(input__turn__in=[turn.pk for turn in turns]),
        TestAnswer: Q(learner=learner),
    }
    rows = {model: texts[model].filter(condition) for model, condition in hers.items()}
    on_her_alerts = reduce(or_, (_on_alerts_about(rows[model]) for model in TEAM_PATHS))
    rows[AlertNote] = texts[AlertNote].filter(on_her_alerts | Q(alert__learner=learner))
    return Scope(rows, presumed, sorted(repeated))


def _on_alerts_about(rows: Rows) -> Q:
    source_type = ContentType.objects.get_for_model(rows.model)
    return Q(alert__source_type=source_type, alert__source_id__in=rows.values("pk"))


def _texts(model: type[Redactable], **of_classroom: Any) -> Rows:
    lookups = {f"{model.classroom_path}__{name}": value for name, value in of_classroom.items()}
    return model._default_manager.filter(**lookups).exclude(_BLANK.get(model, Q()))


def _time_field(model: type[Redactable]) -> str:
    return _TIME_FIELDS.get(model, "created_at")
