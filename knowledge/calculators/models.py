from decimal import Decimal
from fractions import Fraction
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.calculators.interest import TaxRates


class Kind(models.TextChoices):
    INSTALLMENT = "installment", _("Installment savings")
    DEPOSIT = "deposit", _("Time deposit")


class Method(models.TextChoices):
    SIMPLE = "simple", _("Simple interest")
    MONTHLY_COMPOUND = "monthly-compound", _("Monthly compound interest")


class Tax(models.TextChoices):
    GENERAL = "general", _("General tax")
    EXEMPT = "exempt", _("Tax-free")
    COOP_1_4 = "coop-1.4", _("Cooperative 1.4")
    COOP_5_9 = "coop-5.9", _("Cooperative 5.9")
    COOP_9_5 = "coop-9.5", _("Cooperative 9.5")


def _percent(name: Any, help_text: Any) -> models.DecimalField:
    limits = [MinValueValidator(0), MaxValueValidator(100)]
    return models.DecimalField(
        name, max_digits=6, decimal_places=3, default=0, validators=limits, help_text=help_text
    )


class TaxRule(models.Model):
    """The rates of one kind of tax, in force until a later row of that kind takes over."""

    tax = models.CharField(_("kind of tax"), max_length=20, choices=Tax)
    valid_from = models.DateField(
        _("valid from"), help_text=_("When the law changes, add a row with the new date.")
    )
    income_rate = _percent(_("income tax"), _("Percent of the interest."))
    local_rate = _percent(_("local income tax"), _("Percent of the income tax."))
    rural_rate = _percent(_("rural special tax"), _("Percent of the interest."))

    class Meta:
        verbose_name = _("tax rate")
        verbose_name_plural = _("tax rates")
        ordering = ["tax", "-valid_from"]
        constraints = [
            models.UniqueConstraint(fields=["tax", "valid_from"], name="one_tax_rule_a_day"),
            models.CheckConstraint(
                condition=models.Q(income_rate__gte=0, local_rate__gte=0, rural_rate__gte=0)
                & models.Q(
                    rural_rate__lte=100
                    - models.F("income_rate") * (1 + models.F("local_rate") * Decimal("0.01"))
                ),
                name="tax_is_within_the_interest",
                violation_error_message=_("Together, the taxes cannot be more than the interest."),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_tax_display()} ({self.valid_from})"

    @property
    def rates(self) -> TaxRates:
        return TaxRates(Fraction(self.income_rate), Fraction(self.local_rate), Fraction(self.rural_rate))
