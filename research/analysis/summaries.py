"""Summaries by arm. Classrooms were allocated, not pupils, so each classroom gives one number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from statistics import fmean, stdev
from typing import Any, NamedTuple

from django.db.models import F
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from classroom.models import Classroom, Condition, Mode, PromptVersion, Study
from research.analysis.statistics.arms import DRAWS, Comparison, compare
from research.coding.selectors.scores import final_test_scores
from research.consent.selectors import SharedWork
from research.outcomes.models import Phase
from research.protocol.selectors import counted_classrooms


class Observed(NamedTuple):
    """One measure, as pairs of a classroom's id and one team's or learner's value."""

    key: str
    label: str
    values: Sequence[tuple[int, float]]


def summaries_by_arm(study: Study) -> dict[str, Any]:
    """Plain data. A measure that no classroom has a value for is left out."""
    classrooms = list(counted_classrooms(study))
    observed = [*_outcomes(study), *_process(study, classrooms)]
    return {
        "unit": "classroom",
        "method": _(
            "The classroom is the unit: each gives one mean, and an arm's mean is the mean of those. The"
            " interval is Student's, on classroom means. The test is a two-sided permutation test over every"
            " way of allocating these classrooms. Rehearsals are left out, the consent rule applies, and"
            " nothing is adjusted for the number of measures."
        ),
        "measures": [_summary(each, classrooms) for each in observed if each.values],
    }


def _summary(observed: Observed, classrooms: list[Classroom]) -> dict[str, Any]:
    values = defaultdict(list)
    for classroom_id, value in observed.values:
        values[classroom_id].append(value)
    arms = [_arm(arm, classrooms, values) for arm in (Condition.TREATMENT, Condition.CONTROL)]
    comparison = compare(*([each["mean"] for each in arm["classrooms"]] for arm in arms))
    return {
        "key": observed.key,
        "label": observed.label,
        "arms": arms,
        **asdict(comparison),
        # A p that could never have been small would be read as "no effect".
        "p_value": None if comparison.too_few_to_test else comparison.p_value,
        "too_few_to_test": comparison.too_few_to_test,
        "note": _caution(comparison),
    }


def _arm(arm: Condition, classrooms: Iterable[Classroom], values: dict[int, list[float]]) -> dict[str, Any]:
    present = [classroom for classroom in classrooms if classroom.condition == arm and classroom.pk in values]
    means = [fmean(values[classroom.pk]) for classroom in present]
    return {
        "arm": arm.value,
        "label": str(arm.label),
        "mean": fmean(means) if means else None,
        "sd": stdev(means) if len(means) > 1 else None,
        "classrooms": [
            {"classroom": classroom.pk, "name": classroom.name, "n": len(values[classroom.pk]), "mean": mean}
            for classroom, mean in zip(present, means, strict=True)
        ],
    }


def _caution(comparison: Comparison) -> str:
    if comparison.smallest_possible_p is None:
        return _("Too few classrooms to test: one arm has none with this measure.")
    if comparison.too_few_to_test:
        return _(
            "Too few classrooms to test: whatever the data, p cannot fall below %(p)s. Read the difference as"
            " a description. Four classrooms in each arm can reach 0.05."
        ) % {"p": f"{comparison.smallest_possible_p:.2g}"}
    if not comparison.is_exact:
        return _("The test used %(count)d random allocations, as there are too many to list.") % {
            "count": DRAWS
        }
    return ""


def _outcomes(study: Study) -> Iterator[Observed]:
    """Test scores of learners with both tests coded, so that the gain equals post minus pre."""
    scores = {(score.learner_id, score.phase): score for score in final_test_scores(study)}
    pairs = [
        (before.classroom_id, before.points, after.points)
        for (learner, phase), before in scores.items()
        if phase == Phase.PRE and (after := scores.get((learner, Phase.POST)))
    ]
    gains = [(classroom, after - before) for classroom, before, after in pairs]
    yield Observed("test_gain", _("Gain in the coded test score"), gains)
    yield Observed("pre_test", _("Coded pre-test score"), [(room, before) for room, before, _after in pairs])
    yield Observed("post_test", _("Coded post-test score"), [(room, after) for room, _before, after in pairs])


def _process(study: Study, classrooms: list[Classroom]) -> Iterator[Observed]:
    """Process measures, only from lessons with the same mode in both arms, so that they are comparable."""
    prompts = PromptVersion.objects.filter(
        team__classroom__in=classrooms,
        submission__run__lesson__treatment_mode=F("submission__run__lesson__control_mode"),
    ).annotate(classroom=F("team__classroom"), mode=F("submission__run__mode"), length=Length("text"))
    columns = ["submission", "classroom", "team", "mode", "status", "length", "created_at", "redacted_at"]
    rows = prompts.order_by("submission", "number").values_list(*columns, named=True)

    shared_work = SharedWork(study)
    values: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for _submission, group in groupby(rows, lambda row: row.submission):
        versions = list(group)
        first, last = versions[0], versions[-1]
        found = {}
        if first.mode == Mode.LOOP and all(
            shared_work.may_use_counts(v.team, v.created_at) for v in versions
        ):
            found["versions"] = len(versions)
            found["returns"] = sum(version.status == PromptVersion.Status.RETURNED for version in versions)
        if all(shared_work.may_use_text(v.team, v.created_at) and not v.redacted_at for v in (first, last)):
            if first.mode == Mode.LOOP:
                found |= {"first_prompt_length": first.length, "last_prompt_length": last.length}
            elif first.mode == Mode.TRANSFER:
                found["transfer_prompt_length"] = last.length
        for key, value in found.items():
            values[key].append((first.classroom, value))

    labels = {
        "returns": _("Returns per submission"),
        "versions": _("Versions per submission"),
        "first_prompt_length": _("Characters in a team's first prompt"),
        "last_prompt_length": _("Characters in a team's last prompt"),
        "transfer_prompt_length": _("Characters in a transfer prompt"),
    }
    return (Observed(key, label, values[key]) for key, label in labels.items())
