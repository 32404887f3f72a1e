from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.models import Classroom, Learner, Study, User
from classroom.safety.redactable import Screened


class Form(models.TextChoices):
    A = "A", "A"
    B = "B", "B"

    @property
    def other(self) -> str:
        return Form.B.value if self == Form.A else Form.A.value


class Phase(models.TextChoices):
    PRE = "pre", _("Pre-test")
    POST = "post", _("Post-test")


class StudyTest(models.Model):
    """A study's instrument. Its questions can be edited until the first sitting that is no rehearsal."""

    study = models.OneToOneField(Study, models.PROTECT, related_name="test", verbose_name=_("study"))
    seed = models.PositiveIntegerField(_("seed"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    def __str__(self) -> str:
        return str(self.study)

    @property
    def is_used(self) -> bool:
        return self.sittings.filter(classroom__is_rehearsal=False).exists()


class TestQuestion(models.Model):
    """The questions that share a number are each other's counterparts in forms A and B."""

    __test__ = False  # Not for pytest to collect.

    class Kind(models.TextChoices):
        WRITE = "write", _("Write a prompt")
        CRITIQUE = "critique", _("Say what a prompt lacks and why")

    test = models.ForeignKey(StudyTest, models.CASCADE, "questions")
    form = models.CharField(pgettext_lazy("of a test", "form"), max_length=1, choices=Form)
    number = models.PositiveSmallIntegerField(_("number"))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    text = models.TextField(_("text"))

    class Meta:
        ordering = ["number", "form"]
        constraints = [
            models.UniqueConstraint(fields=["test", "form", "number"], name="question_number_in_form")
        ]

    def __str__(self) -> str:
        return f"{self.form}{self.number}"


class FormOrder(models.Model):
    """The form that a learner takes first. Stored, so that a newcomer changes nobody else's."""

    test = models.ForeignKey(StudyTest, models.PROTECT, "form_orders")
    learner = models.ForeignKey(Learner, models.PROTECT, "form_orders", verbose_name=_("learner"))
    first_form = models.CharField(max_length=1, choices=Form)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test", "learner"], name="one_form_order_per_learner")]

    def __str__(self) -> str:
        return f"{self.learner}: {self.first_form}"

    def form_in(self, phase: str) -> str:
        return self.first_form if phase == Phase.PRE else Form(self.first_form).other


class Sitting(models.Model):
    """A classroom's pre- or post-test. It can be opened again for those who were away."""

    test = models.ForeignKey(StudyTest, models.PROTECT, "sittings")
    classroom = models.ForeignKey(Classroom, models.PROTECT, "sittings", verbose_name=_("classroom"))
    phase = models.CharField(max_length=4, choices=Phase)
    is_open = models.BooleanField(default=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["test", "classroom", "phase"], name="one_sitting_per_phase"),
            models.UniqueConstraint(fields=["classroom"], condition=Q(is_open=True), name="one_open_sitting"),
        ]

    def __str__(self) -> str:
        return f"{self.classroom} · {self.get_phase_display()}"


class TestAnswer(Screened):
    """One learner's answer, empty if she passed.

    `replaced_at` sets it aside, when a paper answer is corrected or a post-test is taken back.
    """

    __test__ = False

    classroom_path = "learner__classroom"

    learner = models.ForeignKey(Learner, models.PROTECT, "test_answers", verbose_name=_("learner"))
    sitting = models.ForeignKey(Sitting, models.PROTECT, "answers")
    question = models.ForeignKey(TestQuestion, models.PROTECT, "answers")
    # As it was asked. The question itself can be reworded after a rehearsal.
    question_text = models.TextField(default="", editable=False)
    text = models.TextField(_("text"), blank=True)
    is_from_paper = models.BooleanField(default=False)
    entered_by = models.ForeignKey(User, models.PROTECT, "+", null=True, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    replaced_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("test answer")
        verbose_name_plural = _("test answers")
        constraints = [
            models.UniqueConstraint(
                fields=["sitting", "learner", "question"],
                condition=Q(replaced_at=None),
                name="one_standing_test_answer",
            )
        ]

    def __str__(self) -> str:
        return f"{self.learner} · {self.question}"

    @property
    def author(self) -> Learner:
        return self.learner

    def wordings(self) -> models.QuerySet["TestAnswer"]:
        return self.sitting.answers.filter(learner=self.learner, question=self.question)
