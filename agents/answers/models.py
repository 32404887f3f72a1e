from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from agents.calls.models.ledger import ModelCall
from classroom.models import Answer


class AnswerGuard(models.Model):
    """What the guard found in a lesson answer. It holds no text, so it outlives a redaction.

    Placeholders, failed answers and answers from before the guard have no row: they were not checked.
    """

    class Retry(models.TextChoices):
        NOT_NEEDED = "not_needed", pgettext_lazy("guard retry", "Not needed")
        FIXED = "fixed", pgettext_lazy("guard retry", "Fixed it")
        PERSISTED = "persisted", pgettext_lazy("guard retry", "Did not fix it")
        FAILED = "failed", pgettext_lazy("guard retry", "Gave no usable answer")

    answer = models.OneToOneField(Answer, models.PROTECT, related_name="guard", verbose_name=_("answer"))
    asked_back = models.BooleanField(_("asked back (first try)"), default=False)
    gave_advice = models.BooleanField(_("gave advice (first try)"), default=False)
    retry = models.CharField(_("retry"), max_length=10, choices=Retry, default=Retry.NOT_NEEDED)
    retry_fixed = models.BooleanField(_("fixed by the retry"), default=False)
    shown_asked_back = models.BooleanField(_("asked back (as shown)"), default=False)
    shown_gave_advice = models.BooleanField(_("gave advice (as shown)"), default=False)
    first_call = models.ForeignKey(
        ModelCall, models.PROTECT, "+", verbose_name=_("first try"), null=True, blank=True
    )
    shown_call = models.ForeignKey(
        ModelCall, models.PROTECT, "+", verbose_name=_("reply shown"), null=True, blank=True
    )
    rules = models.CharField(_("hash of the rules"), max_length=64, blank=True)

    class Meta:
        verbose_name = _("answer check")
        verbose_name_plural = _("answer checks")

    def __str__(self) -> str:
        return str(self.answer)
