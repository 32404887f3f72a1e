from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classroom.integrations.scopes import Area
from classroom.people.models.classrooms import User


class ApiKey(models.Model):
    """Acts as its account, within its scopes. Of the secret, only a digest and the first letters are kept."""

    name = models.CharField(_("name"), max_length=100)
    user = models.ForeignKey(User, models.PROTECT, "api_keys", verbose_name=_("acts as"))
    scopes = models.JSONField(_("scopes"), default=list)
    prefix = models.CharField(_("begins with"), max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)
    last_used_at = models.DateTimeField(_("last used"), null=True, blank=True, editable=False)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True, editable=False)

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return self.name

    def allows(self, area: Area, *, write: bool) -> bool:
        """Whoever may write in an area may read it."""
        return area.scope(write=True) in self.scopes or area.scope(write=write) in self.scopes
