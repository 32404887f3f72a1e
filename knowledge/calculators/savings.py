"""From what was typed to what is paid out. The page, the command and the assistant all come through here."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import TypeVar

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import Refusal
from knowledge.calculators import figures, working
from knowledge.calculators.interest import Levy, Plan
from knowledge.calculators.models import Kind, Method, Tax, TaxRule
from knowledge.calculators.quantities import read_money, read_rate, read_term

MAX_AMOUNT = 10**14
MAX_RATE = 100
MAX_RATE_PLACES = 6
MAX_MONTHS = 1200

Choice = TypeVar("Choice", bound=TextChoices)
# Text as people type it, or an exact number of won, percent or months.
Given = str | int | Fraction


@dataclass(frozen=True)
class Savings:
    plan: Plan
    rule: TaxRule

    @property
    def kind(self) -> Kind:
        return Kind.INSTALLMENT if self.plan.pays_monthly else Kind.DEPOSIT

    @property
    def method(self) -> Method:
        return Method.MONTHLY_COMPOUND if self.plan.compounds else Method.SIMPLE

    @property
    def rate(self) -> str:
        return str(figures.decimal(self.plan.rate, grouped=False))

    @property
    def amount(self) -> int:
        return self.plan.amount

    @property
    def months(self) -> int:
        return self.plan.months

    @property
    def principal(self) -> int:
        return self.plan.principal

    @property
    def interest(self) -> int:
        return self.plan.interest

    @property
    def levies(self) -> dict[str, Levy]:
        return self.rule.rates.levies_on(self.interest)

    @property
    def tax(self) -> int:
        return sum(levy.won for levy in self.levies.values())

    @property
    def payout(self) -> int:
        return self.principal + self.interest - self.tax

    @property
    def is_estimate(self) -> bool:
        """The tax rules were checked against no bank statement."""
        return bool(self.levies)

    @property
    def understood(self) -> str:
        paid = _("%(amount)s every month") if self.plan.pays_monthly else _("%(amount)s paid in once")
        parts = [
            self.kind.label,
            paid % {"amount": figures.won(self.amount)},
            _("%(rate)s a year") % {"rate": figures.percent(self.plan.rate)},
            figures.months(self.months),
            self.method.label,
            self.rule.get_tax_display(),
        ]
        return " · ".join(map(str, parts))

    @property
    def working(self) -> list[str]:
        return working.steps(self.plan, self.levies, self.payout)

    def as_dict(self) -> dict[str, str | int]:
        keys = ["rate", "amount", "months", "principal", "interest", "tax", "payout"]
        return {key: getattr(self, key) for key in keys}


def calculate_savings(
    kind: str,
    amount: Given,
    rate: Given,
    term: Given,
    method: str | None = None,
    tax: str | None = None,
    on: date | None = None,
) -> Savings:
    """Simple interest and general tax unless told otherwise, with the tax rates in force `on` (today)."""
    plan = Plan(
        pays_monthly=_choose(Kind, kind) == Kind.INSTALLMENT,
        amount=accept_amount(amount),
        rate=accept_rate(rate),
        months=accept_term(term),
        compounds=_choose(Method, method or Method.SIMPLE) == Method.MONTHLY_COMPOUND,
    )
    return Savings(plan, _rule_for(_choose(Tax, tax or Tax.GENERAL), on or timezone.localdate()))


def accept_amount(given: Given) -> int:
    amount = read_money(given) if isinstance(given, str) else given
    if amount % 1 or not 1 <= amount <= MAX_AMOUNT:
        raise Refusal(
            _("The amount must be whole won, from 1 to %(limit)s.") % {"limit": figures.exact(MAX_AMOUNT)}
        )
    return int(amount)


def accept_rate(given: Given) -> Fraction:
    rate = read_rate(given) if isinstance(given, str) else Fraction(given)
    if rate * 10**MAX_RATE_PLACES % 1 or not 0 <= rate <= MAX_RATE:
        raise Refusal(
            _("The rate must be from 0 to %(limit)d percent, with at most %(places)d decimal places.")
            % {"limit": MAX_RATE, "places": MAX_RATE_PLACES}
        )
    return rate


def accept_term(given: Given) -> int:
    months = read_term(given) if isinstance(given, str) else given
    if months % 1 or not 1 <= months <= MAX_MONTHS:
        raise Refusal(_("The term must be whole months, from 1 to %(limit)d.") % {"limit": MAX_MONTHS})
    return int(months)


def _choose(choices: type[Choice], given: str) -> Choice:
    try:
        return choices(given.strip().lower())
    except ValueError:
        raise Refusal(
            _("“%(text)s” is not one of these: %(choices)s.")
            % {"text": given[:40], "choices": ", ".join(choices.values)}
        ) from None


def _rule_for(tax: Tax, day: date) -> TaxRule:
    rule = TaxRule.objects.filter(tax=tax, valid_from__lte=day).order_by("valid_from").last()
    if rule is None:
        raise Refusal(
            _("No rates are set for “%(tax)s” on %(day)s. An administrator can add them under Tax rates.")
            % {"tax": tax.label, "day": day.isoformat()}
        )
    return rule
