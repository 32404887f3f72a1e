"""One learner's mastery, answer by answer."""

from typing import NamedTuple

from classroom.models import Learner
from tracing.bkt.levels import follow
from tracing.models import ModelVersion
from tracing.versions.histories import histories_from, rows_of, running_model


class Step(NamedTuple):
    """Mastery after an answer. A curve's first step is from before any, and has only `p_know`."""

    p_know: float
    correct: bool | None = None
    timestamp: float | None = None


Curves = dict[int, list[Step]]  # By concept id.


def curves_of(learner: Learner, version: ModelVersion) -> Curves:
    rows = list(
        rows_of([learner.pk], "answered_at", "has_time").filter(concept__curriculum=version.curriculum_id)
    )
    if not rows:
        return {}
    histories = histories_from((row[:-2] for row in rows), version.curriculum_id).as_known_to(version)
    trace = running_model(version).trace(histories.answers)
    tracks = follow(histories.answers, trace, histories.choices)
    curves: Curves = {}
    for row, before, track in zip(rows, trace.p_know.tolist(), tracks, strict=True):
        _learner, concept, correct, *_, answered_at, has_time = row
        step = Step(track.p_know, correct, answered_at.timestamp() if has_time else None)
        curves.setdefault(concept, [Step(before)]).append(step)
    return curves
