"""Stored attempts and model versions, in the form that `tracing.bkt` takes."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from sys import intern
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from classroom.models import Learner
from knowledge.models import Concept, Curriculum
from tracing.attempts import bulk
from tracing.attempts.models import AttemptQuerySet
from tracing.attempts.selectors import attempts_in
from tracing.bkt import Answers, ClassicBKT, Model
from tracing.bkt.transformer.model import SHIPPED_WEIGHTS, BKTransformer
from tracing.models import Attempt, ModelVersion, StoredModel
from tracing.versions.selectors import parameters_of

HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class Histories:
    answers: Answers
    learner_ids: list[int]  # By learner number.
    concept_ids: dict[str, int]  # By skill name.
    choices: list[int | None]  # By row.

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
    # With learners named, filtering by curriculum in SQL would make SQLite walk all of its attempts.
    rows = _rows(attempts_in(curriculum)) if learner_ids is None else rows_of(learner_ids)
    return histories_from(rows.iterator(bulk.CHUNK_ROWS), curriculum.pk)


def rows_of(learner_ids: list[int], *more: str) -> QuerySet[Attempt, Any]:
    """What `histories_from` takes, and any `more` columns after it."""
    return _rows(Attempt.objects.counted().filter(learner__in=learner_ids), *more)


def histories_from(rows: Iterable[tuple[Any, ...]], curriculum_id: int) -> Histories:
    """Answers to another curriculum's concepts are left out."""
    concepts = Concept.objects.filter(curriculum=curriculum_id)
    codes: Mapping[int, str] = dict(concepts.values_list("pk", "code"))
    learners, skills, correct, items, choices = [], [], [], [], []
    for learner, concept, answer, item, count in rows:
        if concept in codes:
            learners.append(learner)
            skills.append(codes[concept])
            correct.append(answer)
            items.append(intern(item))
            choices.append(count)
    answers = Answers.from_columns(learners, skills, correct, items)
    return Histories(
        answers, list(dict.fromkeys(learners)), {code: pk for pk, code in codes.items()}, choices
    )


def running_model(version: ModelVersion) -> Model:
    """The model behind a version's mastery."""
    if version.kind != ModelVersion.Kind.CLASSIC:
        return transformer_of(version)
    skills = dict(version.parameters.values_list("concept", "skill"))
    return ClassicBKT({skills[concept]: fit for concept, fit in parameters_of(version).items()})


def held_out_model(version: ModelVersion) -> Model:
    """The version as fitted without the held-out learners, and so fair to score on them."""
    if version.kind != ModelVersion.Kind.CLASSIC:
        return transformer_of(version)
    stored = StoredModel.objects.filter(version=version).first()
    return ClassicBKT.from_bytes(bytes(stored.data)) if stored else ClassicBKT({})


def transformer_of(version: ModelVersion) -> BKTransformer:
    if version.kind == ModelVersion.Kind.PRETRAINED and version.fingerprint == shipped_fingerprint():
        return BKTransformer.pretrained()  # One copy serves every curriculum.
    return _load_transformer(version.pk, version.created_at)


@cache
def shipped_fingerprint() -> str:
    return hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest()


@lru_cache(maxsize=8)
def _load_transformer(version_id: int, _created_at: object) -> BKTransformer:
    """After a restore an id may be another version's, which the time tells apart."""
    return BKTransformer.from_bytes(bytes(StoredModel.objects.get(version=version_id).data))


def _rows(attempts: AttemptQuerySet, *more: str) -> QuerySet[Attempt, Any]:
    return attempts.as_histories().values_list(
        "learner", "concept", "correct", "item_label", "choices", *more
    )
