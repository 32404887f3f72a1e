"""Stored attempts and model versions, in the form that `tracing.bkt` takes."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from sys import intern

import numpy as np
from numpy.typing import NDArray

from classroom.models import Learner
from knowledge.models import Curriculum
from tracing.attempts import bulk
from tracing.attempts.selectors import attempts_in
from tracing.bkt import Answers, ClassicBKT, Model, model_class
from tracing.models import Attempt, ModelVersion, StoredModel
from tracing.versions.selectors import parameters_of

HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class Histories:
    answers: Answers
    learner_ids: list[int]  # By learner number.
    concept_ids: dict[str, int]  # By skill name.

    def as_known_to(self, version: ModelVersion) -> "Histories":
        """The same answers, with each concept under the name that the version learnt it by."""
        learnt = dict(version.parameters.values_list("concept", "skill"))
        # No id starts with a line break, so a new concept cannot take an old one's name.
        concept_ids = {
            learnt.get(pk, f"\n{pk}"): pk for pk in map(self.concept_ids.__getitem__, self.answers.skills)
        }
        return replace(
            self, answers=replace(self.answers, skills=tuple(concept_ids)), concept_ids=concept_ids
        )

    def held_out_rows(self) -> NDArray[np.bool_]:
        """A learner's code decides, so the same learners are held out of every version."""
        codes = Learner.objects.only("code").in_bulk(self.learner_ids)
        digests = [hashlib.sha256(codes[pk].code.encode()).digest() for pk in self.learner_ids]
        is_held_out = [int.from_bytes(digest[:4]) % HELD_OUT_ONE_IN == 0 for digest in digests]
        return np.array(is_held_out, dtype=np.bool_)[self.answers.learner]


def read_histories(curriculum: Curriculum, learner_ids: list[int] | None = None) -> Histories:
    codes: Mapping[int, str] = dict(curriculum.concepts.values_list("pk", "code"))
    # With learners named, filtering by curriculum in SQL would make SQLite walk all of its attempts.
    everyone = learner_ids is None
    attempts = (
        attempts_in(curriculum)
        if everyone
        else Attempt.objects.counted().filter(learner__in=learner_ids or [])
    )
    rows = attempts.as_histories().values_list("learner", "concept", "correct", "item_label")
    learners, skills, correct, items = [], [], [], []
    for learner, concept, answer, item in rows.iterator(bulk.CHUNK_ROWS):
        if concept in codes:
            learners.append(learner)
            skills.append(codes[concept])
            correct.append(answer)
            items.append(intern(item))
    answers = Answers.from_columns(learners, skills, correct, items)
    return Histories(answers, list(dict.fromkeys(learners)), {code: pk for pk, code in codes.items()})


def running_model(version: ModelVersion) -> Model:
    """The model behind a version's mastery."""
    if version.needs_worker:
        return held_out_model(version)
    skills = dict(version.parameters.values_list("concept", "skill"))
    return ClassicBKT({skills[concept]: fit for concept, fit in parameters_of(version).items()})


def held_out_model(version: ModelVersion) -> Model:
    """The version as fitted without the held-out learners, and so fair to score on them."""
    return _load(version.pk, version.kind, version.fingerprint)


@lru_cache(maxsize=8)
def _load(version_id: int, kind: str, _fingerprint: str) -> Model:
    stored = StoredModel.objects.filter(version=version_id).first()
    return model_class(kind).from_bytes(bytes(stored.data)) if stored else ClassicBKT({})
