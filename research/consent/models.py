from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.models import Learner, Study, User


class Consent(models.Model):
    """One decision about one learner. Rows are only ever added, and the newest one stands."""

    class Status(models.TextChoices):
        GIVEN = "given", pgettext_lazy("consent", "Given")
        DECLINED = "declined", pgettext_lazy("consent", "Declined")
        WITHDRAWN = "withdrawn", pgettext_lazy("consent", "Withdrawn")

    # Consent is to one study, so it does not follow a classroom into another.
    study = models.ForeignKey(Study, models.PROTECT, "consents", verbose_name=_("study"))
    learner = models.ForeignKey(Learner, models.PROTECT, "consents", verbose_name=_("learner"))
    status = models.CharField(_("status"), max_length=10, choices=Status)
    decided_on = models.DateField(_("date on the form"))
    recorded_by = models.ForeignKey(User, models.PROTECT, "+", null=True, blank=True)
    recorded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(status__in=["given", "declined", "withdrawn"]), name="consent_known_status"
            )
        ]

    def __str__(self) -> str:
        return f"{self.learner}: {self.get_status_display()}"


class TeamRule(models.TextChoices):
    """What becomes of a team's work when not all of its members consent."""

    WITHHOLD_TEXT = "withhold_text", _("Withhold the text, keep the counts")
    LEAVE_OUT = "leave_out", _("Leave out the text and the counts")
    KEEP = "keep", _("Keep the text as the work of a group")


class ConsentPolicy(models.Model):
    """A study without this row uses the default rule."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="consent_policy")
    team_rule = models.CharField(max_length=20, choices=TeamRule, default=TeamRule.WITHHOLD_TEXT)

    def __str__(self) -> str:
        return self.get_team_rule_display()


class Erasure(models.Model):
    """The order to erase one learner's text or a whole study's and, once finished, its receipt."""

    study = models.ForeignKey(Study, models.PROTECT, "erasures")
    learner = models.ForeignKey(Learner, models.PROTECT, "erasures", null=True, blank=True)
    team_rule = models.CharField(max_length=20, choices=TeamRule)
    requested_by = models.ForeignKey(User, models.PROTECT, "+", null=True, blank=True)
    requested_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    # Counts, ids and file names, never text; see `research.consent.receipts`. Until the end, the job's notes.
    receipt = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        if self.learner:
            return f"{self.learner.classroom} · {self.learner}"
        return gettext("The whole study")
