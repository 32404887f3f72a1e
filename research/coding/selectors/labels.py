"""What the coders, and the adjudicator, said of each text."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from classroom.models import Study
from research.coding.models import Dimension, Rating, Sample, SampleItem
from research.coding.selectors.texts import usable_items


@dataclass(frozen=True)
class Label:
    """One text on one dimension. Each value is a position in the dimension's categories."""

    item: SampleItem
    dimension: Dimension
    first: int | None = None
    second: int | None = None
    adjudicator: int | None = None

    @property
    def pair(self) -> tuple[int, int] | None:
        return None if self.first is None or self.second is None else (self.first, self.second)

    @property
    def is_disputed(self) -> bool:
        return self.pair is not None and self.first != self.second

    @property
    def final(self) -> int | None:
        return self.first if self.first == self.second else self.adjudicator


def samples_of(study: Study) -> QuerySet[Sample]:
    samples = Sample.objects.filter(codebook__study=study)
    return samples.select_related("codebook__study", "first_coder", "second_coder")


def labels_of(sample: Sample) -> list[Label]:
    """One for each dimension of each text that may still be used, rated or not."""
    values: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    ratings = Rating.objects.filter(task__item__sample=sample)
    for item, dimension, role, value in ratings.values_list("task__item", "dimension", "task__role", "value"):
        values[item, dimension][role] = value
    dimensions = sample.dimensions
    return [
        Label(item, dimension, **values[item.pk, dimension.pk])
        for item in usable_items(sample)
        for dimension in dimensions
    ]
