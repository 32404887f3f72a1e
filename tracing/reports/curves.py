"""One learner's mastery, answer by answer."""

from dataclasses import dataclass
from typing import NamedTuple

from classroom.models import Learner
from tracing.bkt import Answers
from tracing.models import Attempt, ModelVersion, StoredCurves
from tracing.versions.histories import Histories, running_model


class Step(NamedTuple):
    """Mastery after an answer. A curve's first step is from before any, and has only `p_know`."""

    p_know: float
    correct: bool | None = None
    timestamp: float | None = None


Curves = dict[int, list[Step]]  # By concept id.


@dataclass(frozen=True)
class History:
    histories: Histories
    timestamps: list[float | None]

    def fingerprint(self) -> str:
        return self.histories.answers.fingerprint()


class Drawing(NamedTuple):
    curves: Curves
    is_behind: bool = False
    has_failed: bool = False


def history_of(learner: Learner, version: ModelVersion) -> History:
    rows = (
        Attempt.objects.counted()
        .filter(learner=learner)
        .as_histories()
        .values_list(
            "concept__curriculum",
            "concept",
            "concept__code",
            "correct",
            "item_label",
            "answered_at",
            "has_time",
        )
    )
    concept_ids, skills, results, items, timestamps = {}, [], [], [], []
    for curriculum, concept, code, correct, item, answered_at, has_time in rows:
        if curriculum == version.curriculum_id:
            concept_ids[code] = concept
            skills.append(code)
            results.append(correct)
            items.append(item)
            timestamps.append(answered_at.timestamp() if has_time else None)
    answers = Answers.from_columns([learner.pk] * len(skills), skills, results, items)
    return History(Histories(answers, [learner.pk], concept_ids), timestamps)


def trace_curves(history: History, version: ModelVersion) -> Curves:
    """Runs the model, so only the tracing worker may call it with a version that `needs_worker`."""
    histories = history.histories.as_known_to(version)
    answers, model = histories.answers, running_model(version)
    if not answers:
        return {}
    before, beliefs = model.trace(answers).p_know.tolist(), model.beliefs(answers)
    curves = {}
    for skill, numbers in answers.rows_by_skill().items():
        rows = numbers.tolist()
        after = [*(before[row] for row in rows[1:]), beliefs[0, skill].p_know]
        curves[histories.concept_ids[skill]] = [
            Step(before[rows[0]]),
            *(
                Step(p_know, bool(answers.correct[row]), history.timestamps[row])
                for row, p_know in zip(rows, after, strict=True)
            ),
        ]
    return curves


def drawing_of(learner: Learner, version: ModelVersion) -> Drawing:
    """Classic curves are worked out on the spot. A transformer's are the last that the worker stored."""
    history = history_of(learner, version)
    if not version.needs_worker:
        return Drawing(trace_curves(history, version))
    stored = StoredCurves.objects.filter(learner=learner, version=version).first()
    if stored is None:
        return Drawing({}, is_behind=True)
    curves = {
        int(concept): [Step(*step) for step in steps] for concept, steps in (stored.steps or {}).items()
    }
    is_behind = stored.fingerprint != history.fingerprint()
    return Drawing(curves, is_behind, has_failed=stored.steps is None and not is_behind)
