from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.models.lessons import LessonRun, Phrase
from classroom.models.people import Team, User
from classroom.models.redactable import Redactable


class Submission(models.Model):
    """A team's work in one lesson."""

    run = models.ForeignKey(LessonRun, models.PROTECT, "submissions", verbose_name=_("lesson"))
    team = models.ForeignKey(Team, models.PROTECT, "submissions", verbose_name=_("team"))
    return_count = models.PositiveIntegerField(_("returns"), default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("submission")
        verbose_name_plural = _("submissions")
        constraints = [models.UniqueConstraint(fields=["run", "team"], name="one_submission_per_run")]

    def __str__(self) -> str:
        return f"{self.team} · {self.run}"


class PromptVersion(Redactable):
    """One wording of a team's prompt. A trigger keeps its text from ever being edited."""

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("prompt", "Waiting for the teacher")
        PASSED = "passed", pgettext_lazy("prompt", "Passed")
        RETURNED = "returned", pgettext_lazy("prompt", "Returned")
        BLOCKED = "blocked", pgettext_lazy("prompt", "Blocked")
        EXPIRED = "expired", pgettext_lazy("prompt", "Lesson closed")

    submission = models.ForeignKey(Submission, models.PROTECT, "prompts", verbose_name=_("submission"))
    # Repeats the submission's team, so that an index can allow one pending prompt per team.
    team = models.ForeignKey(Team, models.PROTECT, "prompts", verbose_name=_("team"))
    number = models.PositiveIntegerField(pgettext_lazy("of a prompt", "version"))
    text = models.TextField(_("the team's prompt"))
    sent_text = models.TextField(_("prompt as sent"), null=True, blank=True)  # noqa: DJ001 (null until sent)
    edit_distance = models.PositiveIntegerField(_("edit distance"), null=True, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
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
                condition=Q(status="passed", sent_text__isnull=False, sent_text=F("text"))
                | (~Q(status="passed") & Q(sent_text__isnull=True)),
                name="sent_prompt_equals_the_teams",
            ),
        ]

    def __str__(self) -> str:
        return gettext("%(team)s, version %(number)d") % {"team": self.team, "number": self.number}

    @property
    def review(self) -> "Review | None":
        """The decision that stands, whether or not it has taken effect yet."""
        return next((review for review in self.reviews.all() if review.taken_back_at is None), None)


class Review(Redactable):
    """The teacher's decision. It takes effect after the classroom's grace period, unless taken back."""

    class Decision(models.TextChoices):
        PASS = "pass", pgettext_lazy("decision", "Pass")
        RETURN = "return", pgettext_lazy("decision", "Return")
        BLOCK = "block", pgettext_lazy("decision", "Block")

    text_field = "reason"

    prompt = models.ForeignKey(PromptVersion, models.PROTECT, "reviews", verbose_name=_("prompt version"))
    teacher = models.ForeignKey(User, models.PROTECT, "reviews", verbose_name=_("teacher"))
    decision = models.CharField(_("decision"), max_length=10, choices=Decision)
    tags = models.JSONField(_("tags"), default=list, blank=True)
    reason = models.TextField(_("reason"), blank=True)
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
        return [tag for tag in self.prompt.submission.run.lesson.tag_phrases if tag.ko in self.tags]


class Answer(Redactable):
    """The model's reply to a passed prompt. The text arrives whole, once."""

    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("answer", "Answer coming")
        READY = "ready", pgettext_lazy("answer", "Answered")
        FAILED = "failed", pgettext_lazy("answer", "Failed")

    class Failure(models.TextChoices):
        UNAVAILABLE = "unavailable", _("The model could not be reached.")
        DECLINED = "declined", _("The model declined to answer this prompt.")
        INCOMPLETE = "incomplete", _("The model's answer was cut off.")
        SET_UP = "set_up", _("The model is not set up properly. Please tell your teacher.")

    prompt = models.OneToOneField(
        PromptVersion, models.PROTECT, related_name="answer", verbose_name=_("prompt version")
    )
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    text = models.TextField(_("text"), blank=True)
    is_placeholder = models.BooleanField(_("placeholder"), default=False)
    failure = models.CharField(_("failure"), max_length=20, choices=Failure, blank=True)
    failure_detail = models.TextField(_("details of the failure"), blank=True)
    created_at = models.DateTimeField(_("requested"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    class Meta:
        verbose_name = _("answer")
        verbose_name_plural = _("answers")

    def __str__(self) -> str:
        return str(self.prompt)
