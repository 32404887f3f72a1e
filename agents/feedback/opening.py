"""What feedback opens with: the pupil's recent work, her repeated mistake and one next step."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum, auto
from typing import TypedDict

from django.db.models import Count, Max, Q
from django.utils import timezone

from agents.feedback.evidence import Evidence
from classroom.models import Learner
from knowledge.curricula.models import local_name
from knowledge.graph import Node
from tracing.practice.mistakes import tally_mistakes

# A mistake that she has not repeated for this long is no longer worth her attention.
MISTAKE_MEMORY = timedelta(days=14)


class Period(StrEnum):
    THIS_WEEK = auto()
    LAST_WEEK = auto()
    SO_FAR = auto()


@dataclass(frozen=True)
class Work:
    period: Period
    answered: int
    right: int
    focus: Node


class RepeatedMistake(TypedDict):
    """As feedback stores it. All of it is a generator's text, and none the pupil's."""

    key: str
    name: str
    times: int
    question: str
    figure: str
    answer: str
    reply: str


@dataclass(frozen=True)
class Opening:
    work: Work
    mistake: RepeatedMistake | None
    step: Node | None


def opening_of(learner: Learner, evidence: Sequence[Evidence]) -> Opening | None:
    """In the active language, or None if she has no answers. `evidence` has the most useful first."""
    work = _recent_work(learner, {each.concept.pk: each.concept for each in evidence})
    return Opening(work, _repeated_mistake(learner), _first_step(evidence)) if work else None


def _recent_work(learner: Learner, concepts: dict[int, Node]) -> Work | None:
    """This week's, from Monday in her classroom's time. Failing that, last week's, or else all of it."""
    now = timezone.localtime(timezone=learner.classroom.zone)
    monday = now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=now.weekday())
    periods = {
        Period.THIS_WEEK: Q(has_time=True, answered_at__gte=monday),
        Period.LAST_WEEK: Q(has_time=True, answered_at__gte=monday - timedelta(weeks=1)),
        Period.SO_FAR: Q(),
    }
    for period, within in periods.items():
        by_concept = learner.attempts.counted().filter(within).values_list("concept")
        counts = by_concept.annotate(Count("pk"), Max("sequence"), right=Count("pk", filter=Q(correct=True)))
        if rows := [row for row in counts if row[0] in concepts]:
            focus, *_counts = max(rows, key=lambda row: row[1:3])
            return Work(period, sum(row[1] for row in rows), sum(row[3] for row in rows), concepts[focus])
    return None


def _repeated_mistake(learner: Learner) -> RepeatedMistake | None:
    """From practice only: classmates may still be sitting a quiz."""
    recent = learner.exercises.filter(created_at__gte=timezone.now() - MISTAKE_MEMORY, quiz_question=None)
    tally = next((each for each in tally_mistakes(recent) if len(each.examples) > 1), None)
    if tally is None:
        return None
    example = tally.examples[0]
    item = example.exercise.item
    return RepeatedMistake(
        key=tally.key,
        name=tally.name,
        times=len(tally.examples),
        question=item.local_question,
        figure=local_name(item.figure, item.figure_en),
        answer=example.answer,
        reply=example.mistake.local_reply,
    )


def _first_step(evidence: Sequence[Evidence]) -> Node | None:
    for each in evidence:
        if each.next_steps:
            return {node.code: node for node in (each.concept, *each.to_study)}[each.next_steps[0]]
    return None
