import base64
import secrets
import uuid
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.events.models import Event
from classroom.people.models.classrooms import Classroom
from core.jobs.models import Job
from core.journal import fingerprint

SECRET_PREFIX = "whsec_"


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def validate_address(url: str) -> None:
    URLValidator(["http", "https"])(url)
    if "@" in urlsplit(url).netloc:
        raise ValidationError(_("Leave the name and password out. The signature proves who is sending."))


class Webhook(models.Model):
    """An address, set by an administrator, that is told of events."""

    name = models.CharField(_("name"), max_length=100)
    url = models.CharField(
        pgettext_lazy("webhook", "address"),
        max_length=500,
        validators=[validate_address],
        help_text=_("Use https:// unless the receiver is on this computer."),
    )
    is_active = models.BooleanField(_("switched on"), default=True)
    all_classrooms = models.BooleanField(_("every classroom, including future ones"), default=False)
    classrooms = models.ManyToManyField(Classroom, "webhooks", blank=True, verbose_name=_("classrooms"))
    all_kinds = models.BooleanField(_("every kind of event"), default=False)
    kinds = models.JSONField(_("kinds of event"), default=list, blank=True)
    # Signing needs the secret itself, so unlike a key's it cannot be hashed.
    secret = models.CharField(max_length=60, default=new_secret, editable=False)
    # The job whose turn it is. One at a time, so that a slow receiver ties up one thread.
    sender = models.ForeignKey(Job, models.SET_NULL, "+", null=True, editable=False)

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")

    def __str__(self) -> str:
        return self.name

    @property
    def secret_fingerprint(self) -> str:
        return fingerprint(self.secret)


class Delivery(models.Model):
    """One message to one webhook, and how its latest try went. Without an event, it is a test."""

    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("delivery", "Waiting")
        DELIVERED = "delivered", pgettext_lazy("delivery", "Delivered")
        FAILED = "failed", pgettext_lazy("delivery", "Failed")

    class Fault(models.TextChoices):
        REFUSED = "refused", _("The receiver answered with an error")
        REDIRECTED = "redirected", _("Redirected, which is not followed")
        TIMEOUT = "timeout", _("No reply in time")
        UNREACHABLE = "unreachable", _("No connection, or an untrusted certificate")

    webhook = models.ForeignKey(Webhook, models.CASCADE, "deliveries", verbose_name=_("webhook"))
    event = models.ForeignKey(Event, models.PROTECT, "+", null=True, verbose_name=_("event"))
    message_id = models.UUIDField(_("message id"), default=uuid.uuid4)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    tries = models.PositiveSmallIntegerField(pgettext_lazy("delivery", "tries"), default=0)
    http_status = models.PositiveSmallIntegerField(_("HTTP status"), null=True)
    fault = models.CharField(pgettext_lazy("delivery", "fault"), max_length=12, choices=Fault, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    tried_at = models.DateTimeField(_("last try"), null=True, db_index=True)
    due_at = models.DateTimeField(_("next try"), null=True, default=timezone.now)

    class Meta:
        verbose_name = _("webhook delivery")
        verbose_name_plural = _("webhook deliveries")
        indexes = [models.Index(fields=["webhook", "status", "due_at"])]

    def __str__(self) -> str:
        return str(self.message_id)

    @property
    def kind(self) -> str:
        return self.event.kind if self.event else "TEST"
