"""A classroom's feedback as its teacher sees it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F, Min, OuterRef, Q, QuerySet, Subquery, Sum
from django_stubs_ext import StrOrPromise

from agents.feedback.selectors import fell_back, outdated_texts
from agents.models import ConceptFeedback, Fallback, Feedback, Wording
from classroom.models import Classroom, Learner
from knowledge.curricula.selectors import curriculum_of
from tracing.attempts.selectors import attempts_in


class Share(NamedTuple):
    label: StrOrPromise
    part: int
    whole: int

    @property
    def percent(self) -> int:
        return round(100 * self.part / self.whole)


@dataclass(frozen=True)
class Entry:
    """One learner. `lead` is the concept that their newest feedback opens with."""

    learner: Learner
    feedback: Feedback | None
    lead: ConceptFeedback | None
    new_answers: int
    is_outdated: bool
    fell_back: bool
    newest_status: str | None


def entries_of(classroom: Classroom) -> list[Entry]:
    own = Feedback.objects.filter(learner=OuterRef("pk"))
    learners = classroom.learners.annotate(
        latest=Subquery(
            own.filter(status=Feedback.Status.READY).order_by("-finished_at", "-pk").values("pk")[:1]
        ),
        newest_status=Subquery(own.order_by("-pk").values("status")[:1]),
    )
    latest = Feedback.objects.in_bulk([learner.latest for learner in learners if learner.latest])
    rows = ConceptFeedback.objects.filter(feedback__in=latest)
    leads = {row.feedback_id: row for row in rows.filter(position=1)}
    covered = dict(rows.order_by().values_list("feedback").annotate(Sum("attempts")))
    attempts = attempts_in(curriculum_of(classroom)).filter(classroom=classroom)
    answered = dict(attempts.values_list("learner").annotate(Count("pk")))
    outdated = set(outdated_texts(classroom, latest.values()).values())
    fallen_back = fell_back(latest.values())
    return [
        Entry(
            learner,
            latest.get(learner.latest),
            leads.get(learner.latest),
            max(answered.get(learner.pk, 0) - covered.get(learner.latest, 0), 0),
            learner.latest in outdated,
            learner.latest in fallen_back,
            learner.newest_status,
        )
        for learner in learners
    ]


def progress_in(classroom: Classroom) -> Share | None:
    """While feedback is being written: how much has ended since the oldest waiting request."""
    feedback = Feedback.objects.filter(learner__classroom=classroom)
    waiting = feedback.filter(status=Feedback.Status.PENDING).aggregate(
        count=Count("pk"), since=Min("requested_at")
    )
    if not waiting["count"]:
        return None
    ended = feedback.filter(finished_at__gte=waiting["since"]).count()
    return Share("", ended, ended + waiting["count"])


def wording_rates(classroom: Classroom) -> tuple[list[Share], list[Share]]:
    """For texts that a model was asked to word: who finally worded them, and the causes of rejections."""
    wordings: Counter[str] = Counter()
    causes: Counter[str] = Counter()
    rows, openings = (
        _rows_in(classroom),
        Feedback.objects.filter(learner__classroom=classroom, redacted_at=None),
    )
    for texts in [
        rows.values_list("wording", "fallback").annotate(Count("pk")),
        rows.values_list("diagnosis_wording", "diagnosis_fallback").annotate(Count("pk")),
        openings.values_list("opening_wording", "opening_fallback").annotate(Count("pk")),
    ]:
        for wording, cause, count in texts:
            if cause or wording != Wording.COMPOSER:
                wordings[wording] += count
                causes[cause] += count
    if not (asked := wordings.total()):
        return [], []
    return (
        [Share(label, wordings[value], asked) for value, label in Wording.choices],
        [Share(Fallback(cause).label, count, asked) for cause, count in causes.most_common() if cause],
    )


def level_agreement(classroom: Classroom) -> Share | None:
    """How often the model's level was the thresholds' too."""
    decided = _rows_in(classroom).exclude(model_level="")
    counts = decided.aggregate(all=Count("pk"), same=Count("pk", filter=Q(model_level=F("threshold_level"))))
    return Share("", counts["same"], counts["all"]) if counts["all"] else None


def _rows_in(classroom: Classroom) -> QuerySet[ConceptFeedback]:
    return ConceptFeedback.objects.filter(feedback__learner__classroom=classroom).order_by()
