"""A sample's agreement and estimates. The random and the prioritised part are never pooled."""

from dataclasses import dataclass

from research.analysis.statistics.agreement import (
    CrossTable,
    Estimate,
    Gap,
    Weights,
    cross_table,
    exact_agreement,
    kappa,
    proportion,
)
from research.coding.models import Dimension, Sample, SampleItem
from research.coding.selectors.labels import Label, labels_of

Part = SampleItem.Part


@dataclass(frozen=True)
class ClassifierCheck:
    """The classifier's "narrative" against the final labels."""

    agreement: Estimate
    kappa: Estimate
    precision: Estimate
    recall: Estimate


@dataclass(frozen=True)
class Agreement:
    """The two coders' own ratings of one dimension in one part. Adjudication changes no kappa."""

    dimension: Dimension
    part: Part
    table: CrossTable
    exact: Estimate
    kappa: Estimate
    linear_kappa: Estimate | None
    quadratic_kappa: Estimate | None
    classifier: ClassifierCheck | None


@dataclass(frozen=True)
class Results:
    sample: Sample
    # Counts of texts. `dropped` were drawn, and have since been erased or lost their consent.
    texts: int
    dropped: int
    rated_by_first: int
    rated_by_second: int
    disputed: int
    awaiting_adjudication: int
    agreements: list[Agreement]
    # None if no dimension says what is narrative.
    narrative_rate: Estimate | None

    @property
    def is_settled(self) -> bool:
        return bool(self.sample.closed_at) and not self.awaiting_adjudication


def results_of(sample: Sample) -> Results:
    labels = labels_of(sample)
    texts = len({label.item for label in labels})
    awaiting = {label.item for label in labels if label.is_disputed and label.final is None}
    # Until then only undisputed texts have final labels, which would bias the estimates.
    is_settled = bool(sample.closed_at) and not awaiting

    agreements, narrative_rate = [], None
    for part in Part:
        for dimension in sample.dimensions:
            group = [label for label in labels if label.dimension == dimension and label.item.part == part]
            if group:
                agreements.append(_agreement(dimension, part, group, is_settled))
            if part == Part.RANDOM and dimension.narrative_value is not None:
                narrative_rate = _narrative_rate(group) if is_settled else Estimate(0, gap=Gap.UNSETTLED)
    return Results(
        sample=sample,
        texts=texts,
        dropped=sample.items.count() - texts,
        rated_by_first=len({label.item for label in labels if label.first is not None}),
        rated_by_second=len({label.item for label in labels if label.second is not None}),
        disputed=len({label.item for label in labels if label.is_disputed}),
        awaiting_adjudication=len(awaiting),
        agreements=agreements,
        narrative_rate=narrative_rate,
    )


def _agreement(dimension: Dimension, part: Part, labels: list[Label], is_settled: bool) -> Agreement:
    table = cross_table((label.pair for label in labels if label.pair), len(dimension.categories))
    return Agreement(
        dimension=dimension,
        part=part,
        table=table,
        exact=exact_agreement(table),
        kappa=kappa(table),
        linear_kappa=kappa(table, Weights.LINEAR) if dimension.is_ordinal else None,
        quadratic_kappa=kappa(table, Weights.QUADRATIC) if dimension.is_ordinal else None,
        classifier=_check_classifier(labels)
        if is_settled and dimension.narrative_value is not None
        else None,
    )


def _check_classifier(labels: list[Label]) -> ClassifierCheck:
    pairs = [
        (each.item.is_classed_narrative, _is_narrative(each)) for each in labels if each.final is not None
    ]
    table = cross_table(pairs, 2)
    (_neither, missed), (false_alarms, found) = table
    return ClassifierCheck(
        agreement=exact_agreement(table),
        kappa=kappa(table),
        precision=proportion(found, found + false_alarms),
        recall=proportion(found, found + missed),
    )


def _narrative_rate(labels: list[Label]) -> Estimate:
    coded = [label for label in labels if label.final is not None]
    return proportion(sum(map(_is_narrative, coded)), len(coded))


def _is_narrative(label: Label) -> bool:
    return label.final == label.dimension.narrative_value
