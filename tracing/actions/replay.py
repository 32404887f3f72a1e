"""Mastery worked out afresh from whole histories."""

from collections import defaultdict
from collections.abc import Iterator

from classroom.models import Learner
from tracing import bulk
from tracing.bkt import DEFAULT_PARAMETERS, Parameters
from tracing.models import Attempt, Mastery, ModelVersion
from tracing.selectors import learners_behind, parameters_of

_COLUMNS = [
    "version_id", "learner_id", "concept_id", "attempts", "p_know", "p_learn", "p_forget", "p_guess", "p_slip"
]  # fmt: skip
_CHUNK_LEARNERS = 500


def catch_up(version: ModelVersion) -> list[int]:
    """Replay the learners whose mastery is behind their attempts, and return their ids."""
    behind, parameters = learners_behind(version), parameters_of(version)
    for learner_ids in _chunks(behind):
        with bulk.short_transaction():
            replay(version, parameters, learner_ids)
    return list(behind)


def replay(version: ModelVersion, parameters: dict[int, Parameters], learner_ids: list[int]) -> None:
    lock_learners(learner_ids)
    concepts = set(version.curriculum.concepts.values_list("pk", flat=True))
    attempts = Attempt.objects.counted().filter(learner__in=learner_ids).as_histories()
    histories = defaultdict(list)
    for learner, concept, correct in attempts.values_list("learner", "concept", "correct"):
        if concept in concepts:  # Filtered in SQL, SQLite would walk the whole curriculum's attempts.
            histories[learner, concept].append(correct)
    rows = []
    for (learner, concept), history in histories.items():
        fit = parameters.get(concept, DEFAULT_PARAMETERS)
        rows.append((version.pk, learner, concept, len(history), fit.mastery(history), *fit[1:]))
    version.masteries.filter(learner__in=learner_ids).delete()
    bulk.insert(Mastery, _COLUMNS, rows)


def lock_learners(learner_ids: list[int]) -> None:
    """Keep a replay and a new answer from overwriting each other's mastery."""
    learners = Learner.objects.filter(pk__in=learner_ids).order_by("pk")
    list(learners.select_for_update(no_key=True).values_list("pk"))


def _chunks(attempt_counts: dict[int, int]) -> Iterator[list[int]]:
    chunk, size = [], 0
    for learner, count in sorted(attempt_counts.items()):
        chunk.append(learner)
        size += count
        if size >= bulk.CHUNK_ROWS or len(chunk) >= _CHUNK_LEARNERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
