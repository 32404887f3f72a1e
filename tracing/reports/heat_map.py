"""The heat map's cells. There are thousands, which a template's loop would take too long to write."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from classroom.models import Learner
from tracing.assignments.selectors import goals_of
from tracing.models import Level
from tracing.reports.selectors import ClassMastery, Standing, Summary


class HeatRow(NamedTuple):
    learner: Learner
    url: str
    cells: SafeString

    @property
    def digest(self) -> str:
        """Goes in the row's id, so that a live update replaces the rows that changed and skips the rest."""
        return hashlib.sha256(f"{self.learner.code} {self.cells}".encode()).hexdigest()[:16]


def this_weeks_concepts(mastery: ClassMastery) -> list[int]:
    """What the teacher chose or, failing that, what the class answered in the last seven days."""
    classroom = mastery.classroom
    since = classroom.start_of_today() - timedelta(days=6)
    lately = classroom.attempts.counted().filter(answered_at__gte=since, has_time=True)
    chosen = goals_of(classroom) or lately.values_list("concept", flat=True).distinct()
    return sorted(mastery.graph.concepts.keys() & chosen, key=mastery.graph.layers.position.__getitem__)


def heat_columns(mastery: ClassMastery, first: Sequence[int]) -> list[Summary]:
    """`first` lead, answered or not. With no answers at all there is no map."""
    answered = {summary.concept.pk: summary for summary in mastery.summaries()}
    if not answered:
        return []
    unanswered = {pk: Summary(mastery.graph.concepts[pk], Level.UNKNOWN, None, 0, 0, 0) for pk in first}
    return list((unanswered | answered).values())


def heat_rows(
    learners: list[Learner], columns: list[Summary], standings: dict[int, list[Standing]]
) -> list[HeatRow]:
    words = {level: escape(level.label) for level in Level} | {Level.UNKNOWN: "?"}

    def cell(url: str, concept: int, standing: Standing | None) -> str:
        # Only the row's heading is a tab stop.
        if standing is None:
            return f'<td data-level="unknown"><a href="{url}" tabindex="-1">·</a></td>'
        star = "*" if standing.awaits_proof else ""
        figure = "" if standing.level == Level.UNKNOWN else f" <small>{standing.percent}{star}</small>"
        link = f'<a href="{url}?concept={concept}" tabindex="-1">{words[standing.level]}{figure}</a>'
        return f'<td data-level="{standing.level}">{link}</td>'

    rows = []
    for learner in learners:
        url = reverse("mastery:learner", args=[learner.classroom_id, learner.pk])
        own = {standing.concept.pk: standing for standing in standings[learner.pk]}
        cells = "".join(cell(url, column.concept.pk, own.get(column.concept.pk)) for column in columns)
        rows.append(HeatRow(learner, url, mark_safe(cells)))  # Ids, numbers and our own words: nobody's text.
    return rows
