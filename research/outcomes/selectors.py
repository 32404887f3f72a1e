from collections import Counter
from dataclasses import dataclass

from django.db.models import QuerySet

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
