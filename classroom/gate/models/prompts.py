from typing import Any

from django.db import models
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.lessons.models.lessons import LessonRun, Phrase
from classroom.people.models.classrooms import Learner, Team, User
from classroom.safety.redactable import Screened


class Submission(models.Model):
    """A team's work in one lesson."""

    run = models.ForeignKey(LessonRun, models.PROTECT, "submissions", verbose_name=_("lesson"))
    team = models.ForeignKey(Team, models.PROTECT, "submissions", verbose_name=_("team"))
    return_count = models.PositiveIntegerField(_("returns"), default=0)
    is_reopened = models.BooleanField(_("reopened for this team"), default=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("submission")
        verbose_name_plural = _("submissions")
        constraints = [
            models.UniqueConstraint(fields=["run", "team"], name="one_submission_per_run"),
            models.UniqueConstraint(
                fields=["team"], condition=Q(is_reopened=True), name="one_reopened_lesson"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.team} · {self.run}"


class PromptVersion(Screened):
    """One wording of a team's prompt. A trigger keeps its text from ever being edited."""

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("prompt", "Waiting for the teacher")
        PASSED = "passed", pgettext_lazy("prompt", "Passed")
        RETURNED = "returned", pgettext_lazy("prompt", "Returned")
        BLOCKED = "blocked", pgettext_lazy("prompt", "Blocked")
        EXPIRED = "expired", pgettext_lazy("prompt", "Lesson closed")
        # Lessons without a gate:
        HELD = "held", pgettext_lazy("prompt", "On hold")
        SENT = "sent", pgettext_lazy("prompt", "Sent")
        STORED = "stored", pgettext_lazy("prompt", "Handed in")
        # Rewritten or kept back while on hold, or redacted while it waited:
        WITHDRAWN = "withdrawn", pgettext_lazy("prompt", "Withdrawn")

    classroom_path = "team__classroom"

    submission = models.ForeignKey(Submission, models.PROTECT, "prompts", verbose_name=_("submission"))
    # Repeats the submission's team, so that an index can allow one pending prompt per team.
    team = models.ForeignKey(Team, models.PROTECT, "prompts", verbose_name=_("team"))
    number = models.PositiveIntegerField(pgettext_lazy("of a prompt", "version"))
    text = models.TextField(_("the team's prompt"))
    is_question = models.BooleanField(_("a question about the draft"), default=False)
    sent_text = models.TextField(_("prompt as sent"), null=True, blank=True)  # noqa: DJ001 (null until sent)
    edit_distance = models.PositiveIntegerField(_("edit distance"), null=True, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    # One true or false for each of the lesson's self-check lines.
    self_check = models.JSONField(_("self-check"), default=list, blank=True)
    is_projected = models.BooleanField(_("on the projector"), default=False)
    # Chosen by the device, so that a submit repeated over bad wifi makes one prompt.
    request_key = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(_("submitted"), default=timezone.now)

    class Meta:
        verbose_name = _("prompt version")
        verbose_name_plural = _("prompt versions")
        constraints = [
            models.UniqueConstraint(fields=["submission", "number"], name="prompt_number_in_submission"),
            models.UniqueConstraint(
                fields=["team"], condition=Q(status="pending"), name="one_pending_prompt_per_team"
            ),
            models.UniqueConstraint(
                fields=["team", "request_key"], condition=~Q(request_key=""), name="one_prompt_per_request"
            ),
            # The null test is spelt out because a comparison with null would satisfy the check.
            models.CheckConstraint(
                condition=Q(status__in=["passed", "sent"], sent_text__isnull=False, sent_text=F("text"))
                | (~Q(status__in=["passed", "sent"]) & Q(sent_text__isnull=True)),
                name="sent_prompt_equals_the_teams",
            ),
        ]

    def __str__(self) -> str:
        return gettext("%(team)s, version %(number)d") % {"team": self.team, "number": self.number}

    @property
    def author(self) -> Team | Learner:
        return self.team.writer

    @property
    def draft_keys(self) -> list[str]:
        box = "question" if self.is_question else "prompt"
        return [f"{self.team.topic}.{box}-{run.pk}" for run in self.submission.run.of_all_versions()]

    @property
    def review(self) -> "Review | None":
        """The decision that stands, whether or not it has taken effect yet."""
        return next((review for review in self.reviews.all() if review.taken_back_at is None), None)

    @property
    def needs_teacher(self) -> bool:
        return self.status in {self.Status.PENDING, self.Status.HELD}

    @property
    def is_left_out_of_print(self) -> bool:
        return super().is_left_out_of_print or (self.status == self.Status.BLOCKED and not self.redacted_at)

    @property
    def may_be_projected(self) -> bool:
        return not (self.is_flagged or self.redacted_at or self.status == self.Status.BLOCKED)

    @property
    def self_check_lines(self) -> list[tuple[Phrase, bool]]:
        return list(zip(self.submission.run.lesson.self_check_phrases, self.self_check, strict=False))

    def wordings(self) -> QuerySet["PromptVersion"]:
        return self.team.prompts.filter(submission__run__in=self.submission.run.of_all_versions())

    def erased_fields(self) -> dict[str, Any]:
        return {"text": "", "sent_text": None if self.sent_text is None else ""}


class Starter(models.TextChoices):
    """Openings for a reason that put its writer in a reader's place."""

    READER = "reader", _("Someone reading this would")
    STRANGER = "stranger", _("Someone new to our class would")
    MYSELF = "myself", _("As I read it, I")


class Reasoned(Screened):
    """Tags and a reason, from the teacher or from another team."""

    class ReasonClass(models.TextChoices):
        NARRATIVE = "narrative", _("Narrative: what a reader would experience")
        ACCURACY = "accuracy", _("Accuracy: what is missing")

    text_field = "reason"

    tags = models.JSONField(_("tags"), default=list, blank=True)
    reason = models.TextField(_("reason"), blank=True)
    reason_class = models.CharField(_("class of reason"), max_length=10, choices=ReasonClass, blank=True)
    starter = models.CharField(_("reason starter"), max_length=10, choices=Starter, blank=True)

    prompt: Any  # Defined by each subclass.

    class Meta:
        abstract = True

    @property
    def is_left_out_of_print(self) -> bool:
        """Whether to leave it out of printouts. A reason may repeat what a flagged prompt said."""
        return not self.redacted_at and (self.is_flagged or self.prompt.is_flagged)


class Review(Reasoned):
    """The teacher's decision. It takes effect after the classroom's grace period, unless taken back."""

    class Decision(models.TextChoices):
        PASS = "pass", pgettext_lazy("decision", "Pass")
        RETURN = "return", pgettext_lazy("decision", "Return")
        BLOCK = "block", pgettext_lazy("decision", "Block")

    classroom_path = "prompt__team__classroom"

    prompt = models.ForeignKey(PromptVersion, models.PROTECT, "reviews", verbose_name=_("prompt version"))
    teacher = models.ForeignKey(User, models.PROTECT, "reviews", verbose_name=_("teacher"))
    decision = models.CharField(_("decision"), max_length=10, choices=Decision)
    created_at = models.DateTimeField(_("decided"), default=timezone.now)
    effective_at = models.DateTimeField(_("takes effect"))
    taken_back_at = models.DateTimeField(_("taken back"), null=True, blank=True)

    class Meta:
        verbose_name = _("review")
        verbose_name_plural = _("reviews")
        constraints = [
            models.UniqueConstraint(
                fields=["prompt"], condition=Q(taken_back_at=None), name="one_standing_review"
            ),
            models.CheckConstraint(
                condition=Q(decision__in=["pass", "return", "block"]), name="three_decisions"
            ),
            models.CheckConstraint(
                condition=~Q(decision="return", reason="", redacted_at=None), name="return_has_a_reason"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.prompt}: {self.get_decision_display()}"

    @property
    def tag_phrases(self) -> list[Phrase]:
        return self.prompt.submission.run.lesson.tags_named(self.tags)
