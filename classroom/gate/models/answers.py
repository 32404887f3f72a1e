from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.gate.models.prompts import PromptVersion
from classroom.lessons.models.lessons import LessonRun
from classroom.people.models.classrooms import User
from classroom.safety.redactable import Screened


class Demonstration(Screened):
    """The teacher's own prompt. The class sees it and its answer only once she publishes them."""

    classroom_path = "run__classroom"

    run = models.ForeignKey(LessonRun, models.PROTECT, "demonstrations", verbose_name=_("lesson"))
    teacher = models.ForeignKey(User, models.PROTECT, "demonstrations", verbose_name=_("teacher"))
    text = models.TextField(_("text"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    published_at = models.DateTimeField(_("published"), null=True, blank=True)

    class Meta:
        verbose_name = _("teacher's prompt")
        verbose_name_plural = _("teacher's prompts")

    def __str__(self) -> str:
        return f"{self.teacher} · {self.run}"

    @property
    def draft_keys(self) -> list[str]:
        return [f"{self.run.classroom.topic}.own-{run.pk}" for run in self.run.of_all_versions()]

    def wordings(self) -> QuerySet["Demonstration"]:
        return Demonstration.objects.filter(run__in=self.run.of_all_versions())


class Answer(Screened):
    """The model's reply to a team's prompt or the teacher's. The text arrives whole, once."""

    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("answer", "Answer coming")
        READY = "ready", pgettext_lazy("answer", "Answered")
        FAILED = "failed", pgettext_lazy("answer", "Failed")

    class Failure(models.TextChoices):
        UNAVAILABLE = "unavailable", _("The model could not be reached.")
        DECLINED = "declined", _("The model declined to answer this prompt.")
        INCOMPLETE = "incomplete", _("The model's answer was cut off.")
        SET_UP = "set_up", _("The model is not set up properly. Please tell your teacher.")
        BUSY = "busy", _("The model is busy. Please try again in a minute.")
        NO_CREDIT = "no_credit", _("The AI cannot answer for now. Please tell your teacher.")
        OVER_CAP = "over_cap", _("Our class has used up today's AI answers. Please tell your teacher.")

    class Shape(models.TextChoices):
        """How the options were told apart."""

        WHOLE = "whole", _("One whole answer")
        STRUCTURED = "structured", _("Structured output")
        NUMBERED = "numbered", _("Fallback: a numbered list")

    classroom_path = "run__classroom"

    run = models.ForeignKey(LessonRun, models.PROTECT, "answers", verbose_name=_("lesson"))
    prompt = models.OneToOneField(
        PromptVersion,
        models.PROTECT,
        related_name="answer",
        verbose_name=_("prompt version"),
        null=True,
        blank=True,
    )
    demonstration = models.OneToOneField(
        Demonstration,
        models.PROTECT,
        related_name="answer",
        verbose_name=_("teacher's prompt"),
        null=True,
        blank=True,
    )
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    text = models.TextField(_("text"), blank=True)
    # What a team judges, one by one. A whole answer is its own only option.
    options = models.JSONField(_("options"), default=list, blank=True)
    # The quotes that "[1]" and so on stand for, in order. Each has its `file`, `page`, `heading` and `quote`.
    sources = models.JSONField(_("sources"), default=list, blank=True)
    shape = models.CharField(_("shape"), max_length=10, choices=Shape, default=Shape.WHOLE)
    is_placeholder = models.BooleanField(_("placeholder"), default=False)
    failure = models.CharField(_("failure"), max_length=20, choices=Failure, blank=True)
    failure_detail = models.TextField(_("details of the failure"), blank=True)
    created_at = models.DateTimeField(_("requested"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)
    # Screening did not clear it, so it waits for the teacher to show it or hide it.
    is_held = models.BooleanField(pgettext_lazy("prompt", "On hold"), default=False)
    hidden_at = models.DateTimeField(_("hidden"), null=True, blank=True)

    class Meta:
        verbose_name = _("answer")
        verbose_name_plural = _("answers")
        constraints = [
            models.CheckConstraint(
                condition=Q(prompt=None, demonstration__isnull=False)
                | Q(prompt__isnull=False, demonstration=None),
                name="answer_has_one_question",
            )
        ]

    def __str__(self) -> str:
        return str(self.prompt or self.demonstration)

    @property
    def question(self) -> str:
        """The words that go to the model."""
        if self.demonstration:
            return self.demonstration.text
        assert self.prompt is not None
        assert self.prompt.sent_text is not None
        return self.prompt.sent_text

    @property
    def is_withheld(self) -> bool:
        return bool(self.is_held or self.hidden_at or self.redacted_at)

    @property
    def is_readable(self) -> bool:
        return self.status == self.Status.READY and not self.is_withheld

    @property
    def is_left_out_of_print(self) -> bool:
        """Whether to leave it out of printouts. An answer may repeat a flagged prompt."""
        asked = self.prompt or self.demonstration
        is_private = self.is_flagged or (asked is not None and asked.is_flagged)
        return bool(self.text) and (is_private or self.is_withheld)

    def erased_fields(self) -> dict[str, Any]:
        return {"text": "", "options": [], "sources": [], "failure_detail": "", "is_held": False}
