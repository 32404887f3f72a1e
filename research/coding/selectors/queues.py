"""What a coder is shown. Nothing here carries an arm, a classroom, a time, a part or an automatic label."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from classroom.models import Study, User
from research.coding.access import studies_coded_by
from research.coding.models import CodingTask, Dimension, Rating, TextKind
from research.coding.selectors.texts import SOURCE_FIELDS, codable_texts

Role = CodingTask.Role


class Entry(NamedTuple):
    token: str
    rated_at: datetime | None


@dataclass(frozen=True)
class Queue:
    """A coder's texts of one kind, in token order. Samples are mixed, so that none reveals its date."""

    study: Study
    kind: TextKind
    is_adjudication: bool
    entries: list[Entry]

    @property
    def rated(self) -> int:
        return sum(entry.rated_at is not None for entry in self.entries)

    def next_unrated(self, after: str = "") -> str | None:
        """The next unrated token. It wraps around, so a skipped text comes back at the end."""
        waiting = [token for token, rated_at in self.entries if rated_at is None and token != after]
        return min(waiting, key=lambda token: (token < after, token), default=None)

    def last_rated(self, before: datetime | None = None) -> str | None:
        rated = [(at, token) for token, at in self.entries if at and (before is None or at < before)]
        return max(rated)[1] if rated else None


@dataclass(frozen=True)
class Question:
    dimension: Dimension
    own_value: int | None
    # For an adjudicator: the two values in dispute, with nothing to say whose is which.
    disputed: list[int]


def queues_of(coder: User) -> list[Queue]:
    queues = (
        _queue(coder, study, kind, is_adjudication)
        for study in studies_coded_by(coder)
        for kind in TextKind
        for is_adjudication in (False, True)
    )
    return [queue for queue in queues if queue.entries]


def queue_holding(task: CodingTask) -> Queue | None:
    """None if the task is no longer its coder's to see."""
    sample = task.item.sample
    study = sample.codebook.study
    if study not in studies_coded_by(task.coder):
        return None
    queue = _queue(task.coder, study, TextKind(sample.text_kind), task.role == Role.ADJUDICATOR)
    return queue if any(entry.token == task.token for entry in queue.entries) else None


def questions_for(task: CodingTask) -> list[Question]:
    """Every dimension for a coder; for an adjudicator, those on which the coders differ."""
    own = dict(task.ratings.values_list("dimension", "value"))
    dimensions = task.item.sample.dimensions
    if task.role != Role.ADJUDICATOR:
        return [Question(dimension, own.get(dimension.pk), []) for dimension in dimensions]
    given = defaultdict(set)
    for rating in Rating.objects.filter(task__item=task.item).exclude(task=task):
        given[rating.dimension_id].add(rating.value)
    return [Question(d, own.get(d.pk), sorted(given[d.pk])) for d in dimensions if len(given[d.pk]) > 1]


def _queue(coder: User, study: Study, kind: TextKind, is_adjudication: bool) -> Queue:
    adjudicating = Q(role=Role.ADJUDICATOR)
    tasks = coder.coding_tasks.filter(
        adjudicating if is_adjudication else ~adjudicating & Q(item__sample__closed_at=None),
        item__sample__codebook__study=study,
        item__sample__text_kind=kind,
    )
    rows = sorted(tasks.values_list("token", "rated_at", f"item__{SOURCE_FIELDS[kind]}"))
    codable = codable_texts(study, kind) if rows else {}
    entries = [Entry(token, rated_at) for token, rated_at, source in rows if source in codable]
    return Queue(study, kind, is_adjudication, entries)
