"""Which texts may be coded. Asked at the draw and ever after, so a withdrawal takes effect at once."""

from typing import Any

from django.db.models import QuerySet

from classroom.models import PromptVersion, Review, Study
from classroom.safety.redactable import flagged
from classroom.safety.selectors import awaits_screening
from research.coding.models import Sample, SampleItem, TextKind
from research.consent.selectors import SharedWork, exportable_learners
from research.outcomes.models import TestAnswer, TestQuestion
from research.protocol.selectors import counted_classrooms

QUESTION_KINDS = {
    TextKind.TEST_WRITE.value: TestQuestion.Kind.WRITE,
    TextKind.TEST_CRITIQUE.value: TestQuestion.Kind.CRITIQUE,
}
# The field by which a `SampleItem` points at each kind of text.
SOURCE_FIELDS = {
    TextKind.PROMPT.value: "prompt_id",
    TextKind.REASON.value: "review_id",
    **dict.fromkeys(QUESTION_KINDS, "test_answer_id"),
}


def codable_texts(study: Study, kind: str) -> dict[int, str]:
    """By id: the texts that are consented to, not erased, not from a rehearsal, and fit for an outsider."""
    classrooms = counted_classrooms(study)
    unfit = flagged() | awaits_screening()
    prompts = PromptVersion.objects.filter(team__classroom__in=classrooms, redacted_at=None).exclude(unfit)
    if kind == TextKind.PROMPT:
        return _consented(study, prompts.values_list("pk", "text", "team", "created_at"))
    if kind == TextKind.REASON:
        returns = Review.objects.filter(
            prompt__in=prompts,
            decision=Review.Decision.RETURN,
            taken_back_at=None,
            redacted_at=None,
        ).exclude(unfit)
        # A reason often quotes the prompt, so it is withheld whenever the prompt is.
        return _consented(study, returns.values_list("pk", "reason", "prompt__team", "prompt__created_at"))
    # A flagged answer stays, since a missing one costs the whole score. Coders read it masked.
    answers = TestAnswer.objects.filter(
        sitting__test__study=study,
        sitting__classroom__in=classrooms,
        learner__in=exportable_learners(study),
        question__kind=QUESTION_KINDS[kind],
        shows_distress=False,
        replaced_at=None,
        redacted_at=None,
    )
    return dict(answers.exclude(awaits_screening()).values_list("pk", "text"))


def usable_items(sample: Sample) -> list[SampleItem]:
    codable, field = codable_texts(sample.codebook.study, sample.text_kind), SOURCE_FIELDS[sample.text_kind]
    return [item for item in sample.items.order_by("pk") if getattr(item, field) in codable]


def _consented(study: Study, rows: QuerySet[Any, Any]) -> dict[int, str]:
    shared_work = SharedWork(study)
    return {pk: text for pk, text, team, when in rows if shared_work.may_use_text(team, when)}
