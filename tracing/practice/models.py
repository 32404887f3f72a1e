from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner
from classroom.safety.redactable import Screened
from knowledge.models import Concept, Item
from tracing.assignments.models import QuizQuestion
from tracing.attempts.models import Attempt

MAX_TYPED_LENGTH = 100


class PracticeGoal(models.Model):
    """A concept that the class is working on, where its learners' practice starts."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, "practice_goals")
    concept = models.ForeignKey(Concept, models.CASCADE, "practice_goals")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["classroom", "concept"], name="goal_once_per_classroom")
        ]

    def __str__(self) -> str:
        return str(self.concept)


MAX_KEPT_LENGTH = 20 * MAX_TYPED_LENGTH
# Exercises that hold no screened or erased text, and so are safe to delete.
SAFE_TO_DELETE = Q(call_for_help="", redacted_at=None)


class Exercise(Screened):
    """One item put in front of one learner. Only a first try at an item never seen before is evidence."""

    text_field = "first_answer"
    classroom_path = "learner__classroom"

    learner = models.ForeignKey(Learner, models.PROTECT, "exercises")
    item = models.ForeignKey(Item, models.PROTECT, "exercises")
    quiz_question = models.ForeignKey(QuizQuestion, models.PROTECT, "exercises", null=True, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    # Kept as typed, so that it can be graded again. Empty after "I don't know yet".
    first_answer = models.CharField(max_length=MAX_TYPED_LENGTH, blank=True)
    # Whatever screening did not clear, a line for each. It may be a second try, or no answer at all.
    call_for_help = models.TextField(blank=True)
    hints_shown = models.PositiveSmallIntegerField(default=0)
    # The key of the first of its item's mistakes that she made.
    mistake = models.SlugField(max_length=60, blank=True, db_index=False)
    was_right_first = models.BooleanField(default=False)
    is_solved = models.BooleanField(default=False)
    # No tries are left, and the worked solution is showing.
    is_over = models.BooleanField(default=False)
    is_current = models.BooleanField(default=True)
    attempt = models.OneToOneField(Attempt, models.PROTECT, related_name="exercise", null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("practice answer")
        verbose_name_plural = _("practice answers")
        constraints = [
            models.UniqueConstraint(
                fields=["learner"], condition=Q(is_current=True), name="one_current_exercise"
            ),
            models.UniqueConstraint(fields=["learner", "quiz_question"], name="quiz_question_asked_once"),
        ]

    def __str__(self) -> str:
        return f"{self.learner} · {self.item}"

    @property
    def author(self) -> Learner:
        return self.learner

    @property
    def written(self) -> str:
        return self.call_for_help or self.first_answer

    def erased_fields(self) -> dict[str, Any]:
        return {"first_answer": "", "call_for_help": ""}

    @property
    def first_answer_in_words(self) -> str:
        """For a choice, what was chosen rather than its number."""
        choices = {str(number): text for number, text in enumerate(self.item.local_choices, start=1)}
        return choices.get(self.first_answer, self.first_answer)
