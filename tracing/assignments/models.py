from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner
from knowledge.models import Concept, Item
from tracing.attempts.models import Attempt


class Quiz(models.Model):
    """The same questions for everyone: answered on screen, or on paper and typed in by the teacher."""

    classroom = models.ForeignKey(Classroom, models.PROTECT, "quizzes", verbose_name=_("classroom"))
    title = models.CharField(_("title"), max_length=100)
    # Set for a paper test only.
    taken_on = models.DateField(_("date of the test"), null=True, blank=True)
    is_open = models.BooleanField(default=False)
    # Empty means the whole class.
    learners = models.ManyToManyField(Learner, "quizzes", blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    def __str__(self) -> str:
        return self.title

    @property
    def is_paper(self) -> bool:
        return self.taken_on is not None


class QuizQuestion(models.Model):
    """On screen a question is an item. On paper only its concept is known, once the teacher has named it."""

    quiz = models.ForeignKey(Quiz, models.CASCADE, "questions")
    number = models.PositiveSmallIntegerField()
    item = models.ForeignKey(Item, models.PROTECT, "quiz_questions", null=True, blank=True)
    concept = models.ForeignKey(Concept, models.SET_NULL, "paper_questions", null=True, blank=True)
    choices = models.PositiveSmallIntegerField(null=True, blank=True)  # On paper. Null for a written answer.

    class Meta:
        ordering = ["quiz_id", "number"]
        constraints = [models.UniqueConstraint(fields=["quiz", "number"], name="question_number_in_quiz")]

    def __str__(self) -> str:
        return f"{self.quiz} {self.number}"


class PaperMark(models.Model):
    """One cell of a paper test's grid. The attempt holds whether it was right."""

    question = models.ForeignKey(QuizQuestion, models.PROTECT, "marks")
    attempt = models.OneToOneField(Attempt, models.CASCADE, related_name="paper_mark")

    def __str__(self) -> str:
        return str(self.attempt)
