"""Feedback as a pupil sees it: a stage in encouraging words, never a level."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agents.feedback.evidence import percent
from agents.models import ConceptFeedback, Query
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


@dataclass(frozen=True)
class Card:
    row: ConceptFeedback

    @property
    def stage(self) -> Stage:
        return STAGES[self.row.level]

    @property
    def known(self) -> int | None:
        """None after too few attempts, when a bar would look like a verdict."""
        return None if self.row.level == Level.UNKNOWN else percent(self.row.p_know)

    @property
    def chances(self) -> list[tuple[StrOrPromise, str, int]]:
        return [
            (_("You know it now"), "P(know)", percent(self.row.p_know)),
            (_("One more question teaches it"), "P(learn)", percent(self.row.p_learn)),
            (_("A lucky guess"), "P(guess)", percent(self.row.p_guess)),
            (_("A slip, though you know it"), "P(slip)", percent(self.row.p_slip)),
        ]

    @property
    def before(self) -> list[str]:
        return self._related_by(Query.PREREQUISITES)

    @property
    def after(self) -> list[str]:
        return self._related_by(Query.ADVANCED)

    def _related_by(self, query: Query) -> list[str]:
        return [node["name"] for node in self.row.related] if self.row.query == query else []


def by_stage(cards: list[Card]) -> list[tuple[Stage, list[Card]]]:
    """The pipeline's order already keeps each stage together."""
    return [(stage, list(group)) for stage, group in groupby(cards, key=lambda card: card.stage)]
