from collections import Counter
from dataclasses import dataclass

from django.db.models import F, QuerySet

from classroom.models import Classroom, Learner
from research.outcomes.models import Form, Phase, Sitting, StudyTest, TestAnswer, TestQuestion


@dataclass(frozen=True)
class LearnerProgress:
    learner: Learner
    form: str
    answered: int
    is_finished: bool


@dataclass(frozen=True)
class Progress:
    """How far a classroom is with one phase. `sitting` is None until it has been opened or printed."""

    phase: Phase
    sitting: Sitting | None
    questions: int
    learners: list[LearnerProgress]

    @property
    def finished(self) -> int:
        return sum(learner.is_finished for learner in self.learners)


def study_test_of(classroom: Classroom) -> StudyTest | None:
    return StudyTest.objects.filter(study__classrooms=classroom).first()


def sittings_of(classroom: Classroom) -> QuerySet[Sitting]:
    """Those of its present study."""
    return classroom.sittings.filter(test__study__classrooms=classroom)


def open_sitting_of(classroom: Classroom) -> Sitting | None:
    return sittings_of(classroom).filter(is_open=True).first()


def standing_answers(sitting: Sitting) -> QuerySet[TestAnswer]:
    return sitting.answers.filter(replaced_at=None)


def begun_post_test(classroom: Classroom) -> Sitting | None:
    sitting = sittings_of(classroom).filter(phase=Phase.POST).first()
    return sitting if sitting and standing_answers(sitting).exists() else None


def is_too_early_for_post_test(classroom: Classroom) -> bool:
    """With no pre-test and no lesson behind it, a post-test can only have been opened by mistake."""
    pre_tests = sittings_of(classroom).filter(phase=Phase.PRE)
    return not (pre_tests.filter(answers__isnull=False).exists() or classroom.runs.exists())


def answers_to_earlier_wordings(classroom: Classroom) -> QuerySet[TestAnswer]:
    answers = TestAnswer.objects.filter(sitting__in=sittings_of(classroom), replaced_at=None)
    return answers.exclude(question_text=F("question__text"))


def earlier_wordings(test: StudyTest) -> list[tuple[str, int, str]]:
    """The form, number and text of each question that was answered and has been reworded since."""
    answers = TestAnswer.objects.filter(sitting__test=test).exclude(question_text=F("question__text"))
    rows = answers.values_list("question__form", "question__number", "question_text")
    return list(rows.order_by("question__number", "question__form", "question_text").distinct())


def question_numbers(test: StudyTest) -> list[int]:
    return list(test.questions.filter(form=Form.A).values_list("number", flat=True))


def question_pairs(test: StudyTest) -> list[tuple[TestQuestion, TestQuestion]]:
    return list(zip(test.questions.filter(form=Form.A), test.questions.filter(form=Form.B), strict=True))


def progress_of(test: StudyTest, classroom: Classroom) -> list[Progress]:
    questions, learners = len(question_numbers(test)), list(classroom.learners.all())
    orders = {order.learner_id: order for order in test.form_orders.filter(learner__classroom=classroom)}
    sittings = {sitting.phase: sitting for sitting in test.sittings.filter(classroom=classroom)}

    def in_phase(phase: Phase) -> Progress:
        sitting = sittings.get(phase)
        answered = Counter(standing_answers(sitting).values_list("learner", flat=True) if sitting else ())
        rows = [
            LearnerProgress(
                learner,
                orders[learner.pk].form_in(phase) if learner.pk in orders else "",
                answered[learner.pk],
                answered[learner.pk] == questions,
            )
            for learner in learners
        ]
        return Progress(phase, sitting, questions, rows)

    return [in_phase(phase) for phase in Phase]
