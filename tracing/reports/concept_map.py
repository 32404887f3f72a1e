"""What `static/js/mastery/map.js` is given: the graph once, and its colours at every change."""

from typing import Any

from django.utils.translation import gettext as _

from classroom.models import Learner
from tracing.models import Level
from tracing.reports.needs import causes_among
from tracing.reports.selectors import ClassMastery, Graph, Standing, Summary


def structure_of(graph: Graph) -> dict[str, Any]:
    return {
        "fingerprint": graph.fingerprint(),
        "concepts": [
            {"id": str(pk), "code": node.code, "name": node.name, "grade": node.grade, "layer": number}
            for number, layer in enumerate(graph.layers.layers)
            for pk in layer
            for node in [graph.concepts[pk]]
        ],
        "edges": [[str(first), str(second)] for first, second in graph.edges if first != second],
    }


def colours_of(mastery: ClassMastery, learner: Learner | None) -> dict[str, Any]:
    """`start` is where a map too large to read at once opens: the concept most in need of a look."""
    if learner:
        standings = mastery.standings([learner])[learner.pk]
        levels = {row.concept.pk: _colour(row.level, row.percent, _evidence(row)) for row in standings}
        low = [row for row in standings if row.level == Level.LOW]
        causes = causes_among(low, mastery.graph, mastery.rules([learner.pk])[learner.pk])
        candidates = [cause.concept for cause in causes] + [row.concept for row in standings]
    else:
        summaries = mastery.summaries()
        levels = {row.concept.pk: _colour(row.level, row.percent, _head_count(row)) for row in summaries}
        candidates = [row.concept for row in sorted(summaries, key=lambda row: -row.low)]
    return {
        "fingerprint": mastery.graph.fingerprint(),
        "levels": levels,
        "start": str(candidates[0].pk) if candidates else None,
    }


def _colour(level: Level, percent: int | None, detail: str) -> dict[str, str]:
    figure = "" if level == Level.UNKNOWN else f" {percent}%"
    return {"level": level, "text": f"{level.label}{figure}", "detail": detail}


def _evidence(standing: Standing) -> str:
    answers = _("Answers: %(count)s") % {"count": standing.attempts}
    reason = _("more right answers are needed for high")
    return f"{answers} · {reason}" if standing.awaits_proof else answers


def _head_count(summary: Summary) -> str:
    return _("Learners: %(low)d low, %(mid)d mid, %(high)d high") % summary._asdict()
