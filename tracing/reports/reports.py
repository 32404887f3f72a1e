"""A page for each learner to take home. It names no level, and is cut to fit one sheet."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from classroom.models import Learner
from tracing.models import Level
from tracing.reports.layers import Layers
from tracing.reports.needs import causes_among
from tracing.reports.selectors import ClassMastery, Standing

MOST_PER_SECTION = 5


class Section(NamedTuple):
    heading: str
    shown: list[Standing]
    more: int
    has_bars: bool


class Report(NamedTuple):
    learner: Learner
    answers: int
    concepts: int
    sections: list[Section]


def reports_of(learners: list[Learner], mastery: ClassMastery) -> list[Report]:
    standings = mastery.standings(learners)
    return [_report(learner, standings[learner.pk], mastery.graph.layers) for learner in learners]


def _report(learner: Learner, standings: list[Standing], layers: Layers) -> Report:
    at = {level: [standing for standing in standings if standing.level == level] for level in Level}
    roots = [cause.standing for cause in causes_among(at[Level.LOW], layers)]
    parts = [
        (_("Going strong"), at[Level.HIGH][::-1], True),  # Most advanced first.
        (_("Growing"), at[Level.MID], True),
        (_("Building up"), list(dict.fromkeys(roots + at[Level.LOW])), False),
        (_("Just started"), at[Level.UNKNOWN], False),
    ]
    sections = [
        Section(heading, rows[:MOST_PER_SECTION], len(rows[MOST_PER_SECTION:]), has_bars)
        for heading, rows, has_bars in parts
        if rows
    ]
    return Report(learner, sum(standing.attempts for standing in standings), len(standings), sections)
