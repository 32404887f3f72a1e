import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from classroom.people.models.classrooms import Learner, Team

# No vowels, so no words, and none of the look-alikes 0 O 1 I L 2 Z 5 S 8 B.
CODE_ALPHABET = "34679CDFGHJKMNPQRTVWXY"
CODE_LENGTH = 8


def new_code() -> str:
    return get_random_string(CODE_LENGTH, CODE_ALPHABET)


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Card(models.Model):
    """A team's or a learner's printed sign-in: a short code to type, and a long token in the QR code."""

    team = models.ForeignKey(Team, models.PROTECT, "cards", null=True, blank=True)
    learner = models.ForeignKey(Learner, models.PROTECT, "cards", null=True, blank=True)
    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    issued_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("card")
        verbose_name_plural = _("cards")
        constraints = [
            models.CheckConstraint(
                condition=Q(team=None, learner__isnull=False) | Q(team__isnull=False, learner=None),
                name="card_has_one_holder",
            ),
            models.UniqueConstraint(fields=["team"], condition=Q(revoked_at=None), name="one_card_per_team"),
            models.UniqueConstraint(
                fields=["learner"], condition=Q(revoked_at=None), name="one_card_per_learner"
            ),
        ]

    def __str__(self) -> str:
        return str(self.holder)

    @property
    def holder(self) -> Team | Learner:
        holder = self.team or self.learner
        assert holder is not None
        return holder

    @property
    def printed_code(self) -> str:
        return f"{self.code[:4]}-{self.code[4:]}"
