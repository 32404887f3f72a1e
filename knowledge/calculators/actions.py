from datetime import date

from knowledge.calculators.models import Tax, TaxRule

SEEDED_FROM = date(2020, 1, 1)
SEEDED_RATES = {
    Tax.GENERAL: {"income_rate": "14", "local_rate": "10"},
    Tax.EXEMPT: {},
    Tax.COOP_1_4: {"rural_rate": "1.4"},
    Tax.COOP_5_9: {"income_rate": "5", "rural_rate": "0.9"},
    Tax.COOP_9_5: {"income_rate": "9", "rural_rate": "0.5"},
}


def seed_tax_rules() -> None:
    """Gives each kind of tax its first row, and leaves an administrator's rows alone."""
    for tax, rates in SEEDED_RATES.items():
        if not TaxRule.objects.filter(tax=tax).exists():
            TaxRule.objects.create(tax=tax, valid_from=SEEDED_FROM, **rates)
