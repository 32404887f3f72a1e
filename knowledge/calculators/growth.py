"""How savings grow, with simple and compound interest side by side."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from core.web.charts import LineChart, Series
from knowledge.calculators import figures
from knowledge.calculators.savings import Savings

MAX_POINTS = 24


def by_each_method(savings: Savings) -> list[Savings]:
    return [replace(savings, plan=replace(savings.plan, compounds=compounds)) for compounds in (False, True)]


def comparison(savings: Savings) -> dict[str, Any]:
    simple, compound = by_each_method(savings)
    return {"rows": [simple, compound], "gain": figures.won(compound.interest - simple.interest)}


def growth_chart(savings: Savings) -> LineChart:
    step = -(-savings.months // MAX_POINTS)
    months = [*range(0, savings.months, step), savings.months]
    series = [
        Series(
            _("Money paid in"), [(n, replace(savings.plan, months=n).principal) for n in months], dashed=True
        )
    ]
    for variant in by_each_method(savings):
        plans = [replace(variant.plan, months=n) for n in months]
        series.append(
            Series(str(variant.method.label), [(p.months, p.principal + p.interest) for p in plans])
        )
    return LineChart(
        _("How your money grows"),
        _("Months passed"),
        _("Money (won)"),
        series,
        _("Before tax"),
        is_probability=False,
    )
