import hmac
import secrets
from typing import Any, ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _


def new_salt() -> str:
    return secrets.token_hex(16)


class Redactable(models.Model):
    """A row of free text. Events hold only its salted digest, which says nothing once the salt is gone."""

    text_field: ClassVar[str] = "text"
    # The look-up from this row to its classroom.
    classroom_path: ClassVar[str]

    salt = models.CharField(max_length=32, default=new_salt, blank=True, editable=False)
    redacted_at = models.DateTimeField(_("redacted"), null=True, blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def written(self) -> str:
        return getattr(self, self.text_field)

    @property
    def digest(self) -> str:
        return hmac.digest(self.salt.encode(), self.written.encode(), "sha256").hex()

    @property
    def kind(self) -> str:
        return str(self._meta.model_name)

    def erased_fields(self) -> dict[str, Any]:
        return {self.text_field: ""}


class Screened(Redactable):
    """Text that may be bound for a model, with what screening found in it."""

    personal_data = models.JSONField(_("personal data found"), default=list, blank=True)
    shows_distress = models.BooleanField(_("signs of distress"), default=False)

    class Meta:
        abstract = True

    @property
    def is_flagged(self) -> bool:
        return bool(self.personal_data) or self.shows_distress
