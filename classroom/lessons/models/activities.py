"""What teams write besides prompts. A change of mind is a new row; the newest one stands."""

from datetime import datetime

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.gate.models.answers import Answer
from classroom.gate.models.prompts import PromptVersion, Reasoned, Submission
from classroom.lessons.models.lessons import Phrase
from classroom.people.models.classrooms import Learner, Team
from classroom.safety.redactable import Screened


class Judgment(Screened):
    """A team's verdict on one option of one answer."""

    text_field = "reason"
    classroom_path = "submission__team__classroom"

    submission = models.ForeignKey(Submission, models.PROTECT, "judgments", verbose_name=_("submission"))
    answer = models.ForeignKey(Answer, models.PROTECT, "judgments", verbose_name=_("answer"))
    option = models.PositiveSmallIntegerField(_("option"))
    verdict = models.CharField(_("verdict"), max_length=200)
    reason = models.TextField(_("reason"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("judgment")
        verbose_name_plural = _("judgments")

    def __str__(self) -> str:
        return f"{self.submission}: {self.option}"

    @property
    def author(self) -> Team | Learner:
        return self.submission.team.writer

    @property
    def draft_keys(self) -> list[str]:
        return [f"{self.submission.team.topic}.judge-{self.answer_id}-{self.option}"]

    def wordings(self) -> QuerySet["Judgment"]:
        return self.answer.judgments.filter(option=self.option)


class Reflection(Screened):
    """The few lines that end a lesson."""

    class Subject(models.TextChoices):
        COMPARISON = "comparison", _("Comparison")
        FINAL_CHOICE = "final_choice", _("Final choice")
        TRACE = "trace", _("Tracing back")

    classroom_path = "submission__team__classroom"

    submission = models.ForeignKey(Submission, models.PROTECT, "reflections", verbose_name=_("submission"))
    subject = models.CharField(_("subject"), max_length=20, choices=Subject)
    text = models.TextField(_("text"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("reflection")
        verbose_name_plural = _("reflections")

    def __str__(self) -> str:
        return str(self.submission)

    @property
    def author(self) -> Team | Learner:
        return self.submission.team.writer

    @property
    def draft_keys(self) -> list[str]:
        topic = self.submission.team.topic
        return [f"{topic}.reflection-{run.pk}" for run in self.submission.run.of_all_versions()]

    def wordings(self) -> QuerySet["Reflection"]:
        runs = self.submission.run.of_all_versions()
        return Reflection.objects.filter(submission__team=self.submission.team, submission__run__in=runs)


class SelfTagging(models.Model):
    """The tags that a team finds in one of its own earlier prompts. Finding none is an answer too."""

    submission = models.ForeignKey(Submission, models.PROTECT, "self_taggings", verbose_name=_("submission"))
    prompt = models.ForeignKey(
        PromptVersion, models.PROTECT, "self_taggings", verbose_name=_("prompt version")
    )
    tags = models.JSONField(_("tags"), default=list, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("self-tagging")
        verbose_name_plural = _("self-taggings")

    def __str__(self) -> str:
        return str(self.prompt)

    @property
    def tag_phrases(self) -> list[Phrase]:
        return self.submission.run.lesson.tags_named(self.tags)


class PeerReturn(Reasoned):
    """A prompt dealt to another team and, once `returned_at` is set, what that team said of it."""

    classroom_path = "submission__team__classroom"

    submission = models.ForeignKey(
        Submission, models.PROTECT, "peer_returns", verbose_name=_("reviewing team")
    )
    prompt = models.ForeignKey(
        PromptVersion, models.PROTECT, "peer_returns", verbose_name=_("prompt version")
    )
    dealt_at = models.DateTimeField(_("dealt"), default=timezone.now)
    returned_at = models.DateTimeField(_("returned"), null=True, blank=True)
    # Screening did not clear the reason, so the other team does not see it until the teacher releases it.
    is_held = models.BooleanField(pgettext_lazy("prompt", "On hold"), default=False)

    class Meta:
        verbose_name = _("peer return")
        verbose_name_plural = _("peer returns")
        constraints = [
            models.UniqueConstraint(fields=["submission", "prompt"], name="prompt_dealt_once_to_a_team")
        ]

    def __str__(self) -> str:
        return f"{self.submission.team} → {self.prompt}"

    @property
    def author(self) -> Team:
        return self.submission.team

    @property
    def draft_keys(self) -> list[str]:
        return [f"{self.author.topic}.peer-{self.pk}"]

    @property
    def created_at(self) -> datetime:
        """When the reason was written or, until then, when the prompt was dealt."""
        return self.returned_at or self.dealt_at

    @property
    def tag_phrases(self) -> list[Phrase]:
        return self.submission.run.lesson.tags_named(self.tags)
