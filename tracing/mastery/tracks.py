"""Mastery as a version would have it, worked out from stored answers."""

from collections.abc import Iterable, Iterator
from typing import Any

from tracing.attempts import bulk
from tracing.bkt import DEFAULT_PARAMETERS, Model, Parameters
from tracing.bkt.levels import Track, newest_tracks
from tracing.models import Attempt, ModelVersion
from tracing.versions.histories import histories_from, rows_of, transformer_of
from tracing.versions.selectors import parameters_of

Tracks = dict[tuple[int, int], Track]  # By learner id and concept id.

_CHUNK_LEARNERS = 500


def tracks_from(rows: Iterable[tuple[Any, ...]], version: ModelVersion, model: Model) -> Tracks:
    """`rows` are whole histories, from `rows_of`, and `model` is the version's running model."""
    histories = histories_from(rows, version.curriculum_id).as_known_to(version)
    return {
        (histories.learner_ids[learner], histories.concept_ids[skill]): track
        for (learner, skill), track in newest_tracks(model, histories.answers, histories.choices).items()
    }


def parameters_for(attempt: Attempt, version: ModelVersion) -> Parameters:
    """Those that the version uses for an attempt that is its learner's newest."""
    if version.kind == ModelVersion.Kind.CLASSIC:
        return parameters_of(version, concept=attempt.concept_id).get(attempt.concept_id, DEFAULT_PARAMETERS)
    histories = histories_from(rows_of([attempt.learner_id]), version.curriculum_id).as_known_to(version)
    return transformer_of(version).newest_parameters(histories.answers)


def in_chunks(attempt_counts: dict[int, int]) -> Iterator[list[int]]:
    """Learners' ids, in groups whose answers are few enough to hold at once."""
    chunk, size = [], 0
    for learner, count in sorted(attempt_counts.items()):
        chunk.append(learner)
        size += count
        if size >= bulk.CHUNK_ROWS or len(chunk) >= _CHUNK_LEARNERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
