"""A savings calculation, a step at a time, for a reader of ten to twelve."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from knowledge.calculators.figures import months, percent, won
from knowledge.calculators.interest import Levy, Plan


def steps(plan: Plan, levies: dict[str, Levy], payout: int) -> list[str]:
    lines = [*_paying_in(plan), *(_compound(plan) if plan.compounds else _simple(plan))]
    if plan.exact_interest != plan.interest:
        lines.append(
            _("Anything less than 1 won is dropped, so the interest is %(interest)s.")
            % {"interest": won(plan.interest)}
        )
    total = f"{won(plan.principal)} + {won(plan.interest)}"
    if not levies:
        return [*lines, _("There is no tax, so you get: %(sum)s") % {"sum": f"{total} = {won(payout)}"}]
    total += f" − {won(sum(levy.won for levy in levies.values()))} = {won(payout)}"
    return [*lines, *_taxes(levies), _("After tax you get (an estimate): %(sum)s") % {"sum": total}]


def _paying_in(plan: Plan) -> Iterator[str]:
    paid = won(plan.principal)
    if plan.pays_monthly:
        paid = f"{won(plan.amount)} × {plan.months} = {paid}"
    yield _("The money that you pay in (the principal): %(sum)s") % {"sum": paid}
    yield _("The rate is for a year, so one payment earns this much in one month: %(sum)s") % {
        "sum": f"{won(plan.amount)} × {percent(plan.rate)} ÷ 12 = {won(plan.amount * plan.monthly_rate)}"
    }


def _simple(plan: Plan) -> Iterator[str]:
    if plan.pays_monthly and plan.months > 1:
        counts = range(plan.months, 0, -1) if plan.months <= 4 else [plan.months, plan.months - 1, "…", 1]
        yield _(
            "The first payment earns interest for %(term)s, and the last for only one month. "
            "Add up all those months: %(sum)s"
        ) % {"term": months(plan.months), "sum": f"{' + '.join(map(str, counts))} = {plan.earning_months:,}"}
    monthly = won(plan.amount * plan.monthly_rate)
    yield _("Multiply one month's interest by the number of months: %(sum)s") % {
        "sum": f"{monthly} × {plan.earning_months:,} = {won(plan.exact_interest)}"
    }


def _compound(plan: Plan) -> Iterator[str]:
    first = plan.amount * (1 + plan.monthly_rate)
    balance = won(plan.principal + plan.exact_interest)
    yield _("Each month the interest joins your money. After the first month you have %(balance)s.") % {
        "balance": won(first)
    }
    if plan.months > 1:
        base = first + plan.amount if plan.pays_monthly else first
        second = (
            _("In the second month you pay in again, and all of it earns interest: %(sum)s")
            if plan.pays_monthly
            else _("In the second month the interest earns interest too: %(sum)s")
        )
        yield second % {"sum": f"{won(base)} × {percent(plan.rate)} ÷ 12 = {won(base * plan.monthly_rate)}"}
        yield _("Carry on like this for %(term)s, and you have %(balance)s.") % {
            "term": months(plan.months),
            "balance": balance,
        }
    yield _("Take away what you paid in to find the interest: %(sum)s") % {
        "sum": f"{balance} − {won(plan.principal)} = {won(plan.exact_interest)}"
    }


def _taxes(levies: dict[str, Levy]) -> Iterator[str]:
    sentences = {
        "income": _("Income tax is taken from the interest: %(sum)s"),
        "local": _("Local income tax is a share of the income tax: %(sum)s"),
        "rural": _("Rural special tax is taken from the interest: %(sum)s"),
    }
    for name, levy in levies.items():
        product = f"{won(levy.base)} × {percent(levy.rate)} = {won(levy.exact)}"
        if levy.exact != levy.won:
            product = _("%(sum)s → %(tax)s (anything less than 10 won is dropped)") % {
                "sum": product,
                "tax": won(levy.won),
            }
        yield sentences[name] % {"sum": product}
    if len(levies) > 1:
        parts = [levy.won for levy in levies.values()]
        yield _("All the tax: %(sum)s") % {"sum": f"{' + '.join(map(won, parts))} = {won(sum(parts))}"}
