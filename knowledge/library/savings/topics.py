"""What a fact can be about, and the values of the topics that are a choice."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from knowledge.calculators.models import Method


class Topic(models.TextChoices):
    ABOUT = "about", _("What it is")
    KIND = "kind", _("How money goes in")
    WHO = "who", _("Who may join")
    TERM = "term", pgettext_lazy("savings", "Term")
    LIMIT = "limit", _("How much goes in")
    BASE_RATE = "base_rate", _("Base rate")
    BEST_RATE = "best_rate", _("Best rate")
    BONUS_CAP = "bonus_cap", _("Largest bonus in all")
    BONUS = "bonus", _("Bonus condition")
    BONUS_RULE = "bonus_rule", _("Rule for the bonuses")
    METHOD = "method", _("How interest is added")
    TAX = "tax", _("Tax on the interest")


class Paying(models.TextChoices):
    """The first two values are the calculator's kinds."""

    INSTALLMENT = "installment", _("Bit by bit")
    DEPOSIT = "deposit", _("All at once")
    ANY_TIME = "any_time", _("In and out at any time")


class TaxStatus(models.TextChoices):
    TAXED = "taxed", _("Taxed")
    EXEMPT_FOR_SOME = "exempt_for_some", _("Taxed, except for people whom the law exempts")
    EXEMPT = "exempt", _("Tax-free")


CHOICES: dict[str, type[models.TextChoices]] = {
    Topic.KIND: Paying,
    Topic.METHOD: Method,
    Topic.TAX: TaxStatus,
}
# The text of these is the term that the rate holds for, or nothing if it holds for any.
RATES = (Topic.BASE_RATE, Topic.BEST_RATE)
BONUSES = (Topic.BONUS_CAP, Topic.BONUS, Topic.BONUS_RULE)
# A product may have several facts on these, and has at most one on each other topic.
SEVERAL = (*RATES, Topic.BONUS, Topic.BONUS_RULE)
