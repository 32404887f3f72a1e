"""Test scores: the sum of a learner's final labels on the ordinal dimensions."""

from collections import defaultdict
from dataclasses import dataclass

from classroom.models import Study
from research.coding.models import Codebook, SampleItem
from research.coding.selectors.labels import labels_of
from research.coding.selectors.texts import QUESTION_KINDS
from research.outcomes.models import Form, TestAnswer, TestQuestion


@dataclass(frozen=True)
class Score:
    learner_id: int
    classroom_id: int
    phase: str
    form: str
    points: int
    maximum: int
    codebook_version: int


def final_test_scores(study: Study, codebook: Codebook | None = None) -> list[Score]:
    """A score for each learner and phase whose every question has its final labels.

    Scores from two versions of a codebook are never mixed. Unless told, this takes the version that scores
    the most tests, and the newest of those.
    """
    if codebook:
        return _scores_by(codebook)
    return max(map(_scores_by, study.codebooks.order_by("-version")), key=len, default=[])


def _scores_by(codebook: Codebook) -> list[Score]:
    scales = [each for each in codebook.dimensions.filter(text_kind__in=QUESTION_KINDS) if each.is_ordinal]
    questions = TestQuestion.objects.filter(test__study=codebook.study_id, form=Form.A)
    expected = [scale for q in questions for scale in scales if QUESTION_KINDS[scale.text_kind] == q.kind]
    maximum = sum(len(scale.categories) - 1 for scale in expected)

    # By answer and dimension. Where samples overlap, the later one stands.
    finals: dict[int | None, dict[int, int]] = defaultdict(dict)
    for sample in codebook.samples.filter(text_kind__in=QUESTION_KINDS).exclude(closed_at=None):
        for label in labels_of(sample):
            counts = label.item.part == SampleItem.Part.RANDOM and label.dimension.is_ordinal
            if counts and label.final is not None:
                finals[label.item.test_answer_id][label.dimension.pk] = label.final

    points: dict[tuple[int, int, str, str], list[int]] = defaultdict(list)
    answers = TestAnswer.objects.filter(sitting__test__study=codebook.study_id).order_by("learner", "sitting")
    for pk, learner, classroom, phase, form in answers.values_list(
        "pk", "learner", "sitting__classroom", "sitting__phase", "question__form"
    ):
        points[learner, classroom, phase, form].extend(finals[pk].values())
    return [
        Score(*test, sum(values), maximum, codebook.version)
        for test, values in points.items()
        if values and len(values) == len(expected)
    ]
