"""Mastery worked out afresh from whole histories."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from classroom.models import Classroom, Learner
from tracing.attempts import bulk
from tracing.bkt import Belief, Model
from tracing.mastery.selectors import learners_behind
from tracing.models import Mastery, ModelVersion, StoredCurves
from tracing.versions.histories import read_histories, running_model

_COLUMNS = ["version_id", "learner_id", "concept_id", *Belief._fields]
_CHUNK_LEARNERS = 500


def catch_up(version: ModelVersion, classroom: Classroom | None = None) -> list[int]:
    """Replay the learners whose mastery is behind their attempts, and return their ids."""
    behind = learners_behind(version, classroom)
    if behind:
        model = running_model(version)
        for learner_ids in _chunks(behind):
            replay(version, model, learner_ids)
    return list(behind)


def replay(version: ModelVersion, model: Model, learner_ids: list[int]) -> None:
    # A transformer is too slow to run under the write lock. An answer that arrives meanwhile queues its
    # own update, whereas classic BKT's constant-time update would be overwritten.
    rows = _mastery_rows(version, model, learner_ids) if version.needs_worker else None
    with bulk.short_transaction():
        lock_learners(learner_ids)
        if rows is None:
            rows = _mastery_rows(version, model, learner_ids)
        version.masteries.filter(learner__in=learner_ids).delete()
        bulk.insert(Mastery, _COLUMNS, rows)


def forget_mastery(learners: QuerySet[Learner]) -> None:
    """For learners who are losing answers. The next `catch_up` replays those who have any left."""
    lock_learners(list(learners.values_list("pk", flat=True)))
    for derived in (Mastery, StoredCurves):
        derived.objects.filter(learner__in=learners).delete()


def lock_learners(learner_ids: list[int]) -> None:
    """Keep a replay and a new answer from overwriting each other's mastery."""
    learners = Learner.objects.filter(pk__in=learner_ids).order_by("pk")
    list(learners.select_for_update(no_key=True).values_list("pk"))


def _mastery_rows(version: ModelVersion, model: Model, learner_ids: list[int]) -> list[tuple[Any, ...]]:
    histories = read_histories(version.curriculum, learner_ids).as_known_to(version)
    beliefs = model.beliefs(histories.answers) if histories.answers else {}
    return [
        (version.pk, histories.learner_ids[learner], histories.concept_ids[skill], *belief)
        for (learner, skill), belief in beliefs.items()
    ]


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
