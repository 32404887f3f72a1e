from decimal import Decimal
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from classroom.models import Study


class Provider(models.TextChoices):
    OPENAI = "openai", _("OpenAI or a compatible server")
    ANTHROPIC = "anthropic", _("Anthropic")
    NULL = "null", _("No model (placeholder answers)")


def _price_field(label: StrOrPromise) -> "models.DecimalField[Any, Decimal | None]":
    return models.DecimalField(
        label,
        max_digits=10,
        decimal_places=4,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("US dollars per million tokens. Leave it empty if unknown."),
    )


class ModelProfile(models.Model):
    """Which model answers, and how. Keys and server addresses stay out of the database."""

    provider = models.CharField(_("provider"), max_length=20, choices=Provider)
    model_id = models.CharField(_("model id"), max_length=200, blank=True)
    temperature = models.FloatField(
        _("temperature"),
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(2)],
        help_text=_("Leave it empty for the provider's default. Anthropic and reasoning models take none."),
    )
    input_price = _price_field(_("input price"))
    output_price = _price_field(_("output price"))

    class Meta:
        verbose_name = _("model profile")
        verbose_name_plural = _("model profiles")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "provider", "model_id", Coalesce("temperature", -1.0), name="distinct_profiles"
            )
        ]

    def __str__(self) -> str:
        if self.is_placeholder:
            return gettext("No model (placeholder answers)")
        name = f"{self.provider}/{self.model_id}"
        return name if self.temperature is None else f"{name} (T={self.temperature:g})"

    @property
    def is_placeholder(self) -> bool:
        return self.provider == Provider.NULL

    @property
    def has_prices(self) -> bool:
        return self.input_price is not None and self.output_price is not None

    def cost_of(self, input_tokens: int | None, output_tokens: int | None) -> Decimal | None:
        if (
            self.input_price is None
            or self.output_price is None
            or input_tokens is None
            or output_tokens is None
        ):
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1_000_000


class ModelPin(models.Model):
    """The profile that a study's classrooms use, whatever the server's default becomes."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="model_pin", verbose_name=_("study"))
    profile = models.ForeignKey(ModelProfile, models.PROTECT, "pins", verbose_name=_("model profile"))
    # The service and host where its calls began. See `agents.calls.endpoints`.
    destination = models.CharField(max_length=600, blank=True, editable=False)

    class Meta:
        verbose_name = _("pinned model")
        verbose_name_plural = _("pinned model")

    def __str__(self) -> str:
        return str(self.profile)
