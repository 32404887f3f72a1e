from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner
from classroom.safety.redactable import Screened
from knowledge.items.mistakes import KnownMistake, mistake_in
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
# Untried exercises that hold no hint and no screened or erased text, and so are safe to delete.
SAFE_TO_DELETE = Q(call_for_help="", redacted_at=None, hints_shown=0)
BEGUN = Q(tries__gt=0) | Q(hints_shown__gt=0)
PLACEMENT = "placement"


class Exercise(Screened):
    """One item put in front of one learner.

    Only her first move on an item never seen before is evidence: a try, or a hint, which counts as wrong.
    """

    text_field = "first_answer"
    classroom_path = "learner__classroom"

    learner = models.ForeignKey(Learner, models.PROTECT, "exercises")
    item = models.ForeignKey(Item, models.PROTECT, "exercises")
    quiz_question = models.ForeignKey(QuizQuestion, models.PROTECT, "exercises", null=True, blank=True)
    # Why practice chose its concept.
    reason = models.CharField(max_length=12, blank=True)
    # The solved item that she could read beside it.
    example = models.ForeignKey(Item, models.SET_NULL, "+", null=True, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    # Kept as typed, so that it can be graded again. Empty after "I don't know yet".
    first_answer = models.CharField(max_length=MAX_TYPED_LENGTH, blank=True)
    # The latest try after the first. Stored only beside `first_answer`, so that it is erased with it.
    later_answer = models.CharField(max_length=MAX_TYPED_LENGTH, blank=True)
    # Whatever screening did not clear, a line for each. It may be a second try, or no answer at all.
    call_for_help = models.TextField(blank=True)
    hints_shown = models.PositiveSmallIntegerField(default=0)
    was_hinted_first = models.BooleanField(default=False)
    # The key of the first of its item's mistakes that she made.
    mistake = models.SlugField(max_length=60, blank=True, db_index=False)
    # At the first try, and with no hint before it.
    was_right_first = models.BooleanField(default=False)
    is_solved = models.BooleanField(default=False)
    # No tries are left, and the worked solution is showing.
    is_over = models.BooleanField(default=False)
    is_current = models.BooleanField(default=True)
    attempt = models.OneToOneField(Attempt, models.PROTECT, related_name="exercise", null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Her latest try or hint. A question may have waited on her screen for days.
    worked_at = models.DateTimeField(default=timezone.now)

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
        return {"first_answer": "", "later_answer": "", "call_for_help": ""}

    @property
    def first_answer_in_words(self) -> str:
        """For a choice, what was chosen rather than its number."""
        return self._in_words(self.first_answer)

    @property
    def kept_answer(self) -> str:
        """Her latest try, to show her again. Flagged words do not stay on a tablet that may be shared."""
        if self.is_flagged:
            return ""
        return self.later_answer if self.tries > 1 else self.first_answer

    @property
    def kept_answer_in_words(self) -> str:
        return self._in_words(self.kept_answer)

    @property
    def mistake_to_explain(self) -> KnownMistake | None:
        """The known mistake in her latest try. A quiz explains none."""
        if self.is_solved or self.quiz_question_id:
            return None
        return mistake_in(self.item, self.kept_answer)

    @property
    def allows_help(self) -> bool:
        """Quizzes and the placement check find out what she can do alone."""
        return not self.quiz_question_id and self.reason != PLACEMENT

    @property
    def hints(self) -> list[str]:
        """Those that she has asked for."""
        return self.item.local_hints[: self.hints_shown]

    @property
    def has_another_hint(self) -> bool:
        return self.allows_help and not self.is_over and self.hints_shown < len(self.item.local_hints)

    def _in_words(self, typed: str) -> str:
        choices = {str(number): text for number, text in enumerate(self.item.local_choices, start=1)}
        return choices.get(typed, typed)
