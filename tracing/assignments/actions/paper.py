"""Paper tests, typed into a learner × question grid."""

from collections.abc import Mapping
from datetime import date, datetime, time

from django.db import transaction
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, Learner
from core.errors import Refusal
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept
from tracing.actions import recompute_mastery
from tracing.assignments.actions.quizzes import check_question_count
from tracing.assignments.events import Kind
from tracing.attempts.selectors import last_sequence
from tracing.models import Attempt, PaperMark, Quiz, QuizQuestion

MAX_CELLS = 2400

Cell = tuple[Learner, QuizQuestion]
Concepts = dict[QuizQuestion, Concept | None]


@transaction.atomic
def create_paper_test(
    classroom: Classroom, title: str, *, taken_on: date, question_count: int, by: Actor
) -> Quiz:
    events.lock(classroom)
    check_question_count(question_count)
    if taken_on > classroom.today():
        raise Refusal(_("The date of the test cannot be in the future."))
    if question_count * classroom.learners.count() > MAX_CELLS:
        raise Refusal(_("A grid holds up to %(limit)d marks. Import a file instead.") % {"limit": MAX_CELLS})
    quiz = classroom.quizzes.create(title=title, taken_on=taken_on)
    QuizQuestion.objects.bulk_create(QuizQuestion(quiz=quiz, number=n) for n in range(1, question_count + 1))
    events.record(classroom, Kind.QUIZ_CREATED, by, quiz=quiz.pk, questions=question_count)
    return quiz


def marks_of(quiz: Quiz) -> dict[tuple[int, int], Attempt]:
    """By learner id and question id."""
    marks = PaperMark.objects.filter(question__quiz=quiz).select_related("attempt")
    return {(mark.attempt.learner_id, mark.question_id): mark.attempt for mark in marks}


def grid_of(quiz: Quiz) -> tuple[Concepts, dict[Cell, bool]]:
    """Each question's concept, in the questions' order, and the marks that are stored."""
    questions, learners = quiz.questions.in_bulk(), quiz.classroom.learners.in_bulk()
    attempts = marks_of(quiz)
    # Prefer the attempt's concept to the question's: attempts move when the classroom changes curriculum.
    tested = {pk: question.concept_id for pk, question in questions.items()}
    tested |= {question: attempt.concept_id for (_learner, question), attempt in attempts.items()}
    concepts = curriculum_of(quiz.classroom).concepts.in_bulk(filter(None, tested.values()))
    return (
        {question: concepts.get(tested[pk]) for pk, question in questions.items()},
        {(learners[who], questions[what]): attempt.correct for (who, what), attempt in attempts.items()},
    )


def as_mark(is_right: bool | None) -> str:
    return "" if is_right is None else "XO"[is_right]


@transaction.atomic
def save_grid(
    quiz: Quiz,
    concepts: Mapping[QuizQuestion, Concept | None],
    cells: Mapping[Cell, bool | None],
    *,
    choices: Mapping[QuizQuestion, int | None] | None = None,
    by: Actor,
) -> None:
    """Make the stored attempts match the grid, so that saving twice adds nothing and a typo can be mended."""
    classroom = events.lock(quiz.classroom)
    for question, concept in concepts.items():
        question.concept, question.choices = concept, (choices or {}).get(question, question.choices)
        question.save(update_fields=["concept", "choices"])
    counts = {question.pk: question.choices for question in concepts}

    stored = marks_of(quiz)
    added: list[PaperMark] = []
    corrected: list[Attempt] = []
    removed: list[Attempt] = []
    for (learner, question), is_right in cells.items():
        attempt, concept = stored.get((learner.pk, question.pk)), concepts[question]
        count = counts[question.pk]
        if is_right is None:
            removed += [attempt] if attempt else []
        elif concept is None:
            raise Refusal(_("Say which concept question %(number)d tests.") % {"number": question.number})
        elif attempt is None:
            attempt = Attempt(
                learner=learner,
                concept=concept,
                correct=is_right,
                choices=count,
                item_label=f"paper {question.pk}",
            )
            added.append(PaperMark(question=question, attempt=attempt))
        elif (attempt.correct, attempt.concept_id, attempt.choices) != (is_right, concept.pk, count):
            attempt.correct, attempt.concept, attempt.choices = is_right, concept, count
            corrected.append(attempt)

    touched = [*(mark.attempt for mark in added), *corrected, *removed]
    if not touched:
        return
    _store(quiz, added)
    Attempt.objects.bulk_update(corrected, ["correct", "concept", "choices"])
    Attempt.objects.filter(pk__in=[attempt.pk for attempt in removed]).delete()
    events.record(
        classroom,
        Kind.PAPER_TEST_SAVED,
        by,
        quiz=quiz.pk,
        added=len(added),
        corrected=[attempt.pk for attempt in corrected],
        removed=[attempt.pk for attempt in removed],
    )
    recompute_mastery(
        classroom, classroom.learners.filter(pk__in={attempt.learner_id for attempt in touched})
    )


def _store(quiz: Quiz, marks: list[PaperMark]) -> None:
    assert quiz.taken_on is not None
    # One moment for the whole test: when it was set up or, for an earlier day, that day's end.
    answered_at = min(quiz.created_at, datetime.combine(quiz.taken_on, time.max, quiz.classroom.zone))
    for sequence, mark in enumerate(marks, start=last_sequence(quiz.classroom) + 1):
        attempt = mark.attempt
        attempt.classroom, attempt.sequence, attempt.answered_at = quiz.classroom, sequence, answered_at
    Attempt.objects.bulk_create(mark.attempt for mark in marks)
    PaperMark.objects.bulk_create(marks)
