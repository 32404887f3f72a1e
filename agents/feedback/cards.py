"""Progress and feedback as a pupil sees them: a stage in encouraging words, never a level."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agents.feedback.evidence import MAX_SUGGESTED, percent
from agents.models import ConceptFeedback, Feedback, Query
from classroom.models import Learner
from knowledge.models import Concept
from tracing.mastery.selectors import masteries_of, thresholds_of
from tracing.models import Level

OPEN_CARDS = 3


class Stage(NamedTuple):
    slug: str
    label: StrOrPromise


STAGES: dict[str, Stage] = {
    Level.LOW: Stage("building", _("Building up")),
    Level.MID: Stage("growing", _("Growing")),
    Level.HIGH: Stage("strong", _("Going strong")),
    Level.UNKNOWN: Stage("starting", _("Just started")),
}


class Standing(NamedTuple):
    concept: Concept
    stage: Stage
    known: int | None
    can_practise: bool


@dataclass(frozen=True)
class Progress:
    """A learner's current progress, which needs no feedback. The concept answered last comes first."""

    answers: int
    standings: list[Standing]

    @property
    def stars(self) -> int:
        return sum(each.stage == STAGES[Level.HIGH] for each in self.standings)


@dataclass(frozen=True)
class Card:
    row: ConceptFeedback
    to_practise: list[Concept] = field(default_factory=list)

    @property
    def stage(self) -> Stage:
        return STAGES[self.row.level]

    @property
    def known(self) -> int | None:
        """Mastery in percent, or None if there are too few attempts to tell."""
        return None if self.row.level == Level.UNKNOWN else percent(self.row.p_know)

    @property
    def needs_proof(self) -> bool:
        return self.row.level == Level.MID and self.row.is_proven is False

    @property
    def before(self) -> list[str]:
        return self._related_by(Query.PREREQUISITES)

    @property
    def after(self) -> list[str]:
        return self._related_by(Query.ADVANCED)

    def _related_by(self, query: Query) -> list[str]:
        """Names of the related concepts that the text suggests or, if there are none, of the nearest."""
        related = self.row.related if self.row.query == query else []
        steps = [node for node in related if node["id"] in self.row.next_steps]
        return [node["name"] for node in steps or related[:MAX_SUGGESTED]]


def cards_of(feedback: Feedback, practisable: Mapping[str, Concept]) -> list[Card]:
    """`practisable` holds, by id, the concepts that have questions."""
    return [
        Card(row, [practisable[code] for code in row.next_steps if code in practisable])
        for row in feedback.concepts.all()
    ]


def progress_of(learner: Learner, practisable: Mapping[str, Concept]) -> Progress:
    attempts, level_of = learner.attempts.counted(), thresholds_of(learner.classroom).level
    last_answered = dict(attempts.values_list("concept").annotate(Max("sequence")))
    standings = []
    for row in sorted(masteries_of(learner), key=lambda row: -last_answered.get(row.concept_id, 0)):
        level = level_of(row.attempts, row.p_know, row.is_proven)
        known = None if level == Level.UNKNOWN else percent(row.p_know)
        standings.append(Standing(row.concept, STAGES[level], known, row.concept.code in practisable))
    return Progress(attempts.count(), standings)


def by_stage(cards: list[Card]) -> list[tuple[Stage, list[Card]]]:
    """Group the cards by stage. They are already sorted by it."""
    return [(stage, list(group)) for stage, group in groupby(cards, key=lambda card: card.stage)]
