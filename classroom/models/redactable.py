import hmac
import secrets
from typing import ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _


def new_salt() -> str:
    return secrets.token_hex(16)


class Redactable(models.Model):
    """A row of free text. Events hold only its salted digest, which says nothing once the salt is gone."""

    text_field: ClassVar[str] = "text"

    salt = models.CharField(max_length=32, default=new_salt, blank=True, editable=False)
    redacted_at = models.DateTimeField(_("redacted"), null=True, blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def digest(self) -> str:
        return hmac.digest(self.salt.encode(), getattr(self, self.text_field).encode(), "sha256").hex()
