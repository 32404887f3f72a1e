"""A page for each learner to take home. It names no level, and is cut to fit one sheet."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from classroom.models import Learner
from tracing.models import Level
from tracing.next_steps.rule import Rule
from tracing.reports.needs import causes_among
from tracing.reports.selectors import ClassMastery, Graph, Node, Standing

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
    start_with: Node | None


def reports_of(learners: list[Learner], mastery: ClassMastery) -> list[Report]:
    standings = mastery.standings(learners)
    rules = mastery.rules([learner.pk for learner in learners])
    return [_report(each, standings[each.pk], mastery.graph, rules[each.pk]) for each in learners]


def _report(learner: Learner, standings: list[Standing], graph: Graph, rule: Rule) -> Report:
    at = {level: [standing for standing in standings if standing.level == level] for level in Level}
    causes = causes_among(at[Level.LOW], graph, rule)
    roots = [cause.standing for cause in causes if cause.standing]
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
    answers = sum(standing.attempts for standing in standings)
    return Report(learner, answers, len(standings), sections, causes[0].concept if causes else None)
