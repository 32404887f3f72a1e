"""Interest and tax, in exact fractions until the rules say that something is dropped."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor


@dataclass(frozen=True)
class Plan:
    """`amount` is paid at the start of every month, or only of the first. `rate` is percent a year."""

    amount: int
    rate: Fraction
    months: int
    pays_monthly: bool
    compounds: bool

    @property
    def monthly_rate(self) -> Fraction:
        return self.rate / 100 / 12

    @property
    def principal(self) -> int:
        return self.amount * self.months if self.pays_monthly else self.amount

    @property
    def earning_months(self) -> int:
        """The months that each payment spends in the bank, added up."""
        return self.months * (self.months + 1) // 2 if self.pays_monthly else self.months

    @property
    def exact_interest(self) -> Fraction:
        if not (self.compounds and self.rate):
            return self.amount * self.monthly_rate * self.earning_months
        step = 1 + self.monthly_rate
        growth = step**self.months
        if self.pays_monthly:
            growth = step * (growth - 1) / self.monthly_rate
        return self.amount * growth - self.principal

    @property
    def interest(self) -> int:
        return floor(self.exact_interest)


@dataclass(frozen=True)
class Levy:
    """One part of the tax: `rate` percent of `base`, cut down to 10 won."""

    base: int
    rate: Fraction

    @property
    def exact(self) -> Fraction:
        return self.base * self.rate / 100

    @property
    def won(self) -> int:
        return self.exact // 10 * 10


@dataclass(frozen=True)
class TaxRates:
    """In percent. Local tax is a share of the income tax; the others are shares of the interest."""

    income: Fraction
    local: Fraction
    rural: Fraction

    def levies_on(self, interest: int) -> dict[str, Levy]:
        income = Levy(interest, self.income)
        levies = {
            "income": income,
            "local": Levy(income.won, self.local),
            "rural": Levy(interest, self.rural),
        }
        return {name: levy for name, levy in levies.items() if levy.rate}
