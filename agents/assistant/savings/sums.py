"""“So what do I get?” with no model: the pupil's figures, the documents' terms, and the calculator."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Calculation, Claim, Source
from agents.assistant.memory import Memory, Subject
from agents.assistant.passages import citable, lines_of, quoting
from agents.assistant.savings.intent import Change, changes_in, figures_in, is_unclear
from agents.assistant.savings.terms import Role, Terms, read_terms
from core.errors import Refusal
from knowledge.calculators import figures
from knowledge.calculators.models import Kind, Method
from knowledge.calculators.quantities import Measure, find_quantities
from knowledge.calculators.savings import Savings, accept_amount, accept_rate, accept_term, calculate_savings
from knowledge.calculators.sentences import savings_request_in
from knowledge.library.search.products import sort_of

USUAL_MONTHS = 12
# The payment that reaches a goal is rounded up to this many won.
GOAL_STEP = 100

_UNITS = {"amount": "원", "rate": "%", "term": "개월"}


def work_out(question: str, subject: Subject | None, memory: Memory) -> Answer:
    question = _without_title(question, subject)
    if is_unclear(question):
        text = _(
            "I can work out the same payment all the way, or the payment that reaches a total. "
            "Please tell me one of them in full, such as 250,000 won a month."
        )
        kept = remembered_figures("", subject, memory)
        return Answer(
            [Claim(text)], memory=replace(memory, subject=subject, figures=kept, is_calculating=True)
        )
    said = remembered_figures(question, subject, memory)
    lines = lines_of(subject.documents) if subject else []
    sheet = _Sheet(said, changes_in(question), subject, read_terms(lines))
    try:
        sheet.fill_in()
    except Refusal as refusal:
        sheet.claims.append(Claim(str(refusal)))
    return Answer(
        sheet.claims,
        sheet.calculations,
        answerable=bool(sheet.calculations),
        memory=replace(memory, subject=subject, figures=said, is_calculating=True),
    )


def remembered_figures(question: str, subject: Subject | None, memory: Memory) -> dict[str, str]:
    kept = memory.moved_to(subject).figures
    question = _without_title(question, subject)
    said = figures_in(question)
    outdated = set()
    if "amount" in said or "amount" in changes_in(question):
        outdated.add("goal")
    if said.keys() & {"amount", "goal"} and _kind_of(subject):
        outdated.add("kind")  # A new sum goes in the way that this product takes it.
    return {name: words for name, words in kept.items() if name not in outdated} | said


def _kind_of(subject: Subject | None) -> str | None:
    """How money goes into the product, where its name tells."""
    if subject is None:
        return None
    if sorts := sort_of(subject.title):
        return Kind.INSTALLMENT.value if "적금" in sorts else Kind.DEPOSIT.value
    return savings_request_in(subject.title).kind


def _without_title(question: str, subject: Subject | None) -> str:
    """The 월복리 or 26주 in a product's name is not something that the pupil asked for."""
    if subject is None:
        return question
    letters = map(re.escape, subject.title.replace(" ", ""))
    return re.sub(" ?".join(letters), " ", question, flags=re.IGNORECASE)


@dataclass
class _Sheet:
    """Each step says what it took and from where, or refuses with a question for the pupil."""

    # Changes are written into it, so that the next question goes on from them.
    said: dict[str, str]
    changes: dict[str, Change]
    subject: Subject | None
    terms: Terms
    claims: list[Claim] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)

    def fill_in(self) -> None:
        has_goal = "goal" in self.said
        amount, kind = accept_amount(self.said["goal"]) if has_goal else self._amount(), self._kind()
        if not (has_goal or self.terms.rates or self.terms.months or self.said.keys() & {"rate", "term"}):
            if self.subject:
                self._say(_("I could not find this account's rate or term in the documents."))
            raise Refusal(_("Tell me the yearly interest rate, and for how long you will save."))
        months = self._months()
        if has_goal and not self.subject and "rate" not in self.said:
            self._say(_("I left interest out. Tell me a rate or an account to count it in."))
            rates, method = [(_("With no interest"), "0%")], Method.SIMPLE.value
        else:
            rates, method = self._rates(months), self._method()
        if has_goal:
            amount = self._amount_reaching(amount, kind, rates[0][1], months, method)
        for title, rate in rates:
            savings = calculate_savings(kind, amount, rate, months, method, self.said.get("tax"))
            self.calculations.append(from_savings(savings, f"{title} ({savings.rate}%)"))
        if self.subject:
            heading = _("Here is %(title)s, worked out by the calculator.") % {"title": self.subject.title}
            self.claims.insert(0, Claim(heading))
        self._say(_("Worked out for: %(inputs)s") % {"inputs": self.calculations[0].understood[0]})
        for done in self.calculations:
            self._say(f"{done.title}: {done.result}")

    def _say(self, text: str, sources: Iterable[Source | None] = ()) -> None:
        self.claims.append(Claim(text, tuple(citable(source) for source in sources if source)))

    def _amount(self) -> int:
        if "amount" not in self.said:
            raise Refusal(_("How much will you put in? For example: 10,000 won a month."))
        amount = accept_amount(self._changed("amount", accept_amount(self.said["amount"]), figures.won))
        self._mind_the_limit(amount)
        return amount

    def _amount_reaching(self, goal: int, kind: str, rate: str, months: int, method: str) -> int:
        trial = calculate_savings(kind, goal, rate, months, method, self.said.get("tax"))
        amounts = range(GOAL_STEP, goal + GOAL_STEP, GOAL_STEP)
        place = bisect_left(
            amounts, goal, key=lambda each: replace(trial, plan=replace(trial.plan, amount=each)).payout
        )
        amount = amounts[place]
        if kind == Kind.DEPOSIT:
            text = _("To reach %(goal)s, put in %(amount)s at once.")
        else:
            text = _("To reach %(goal)s, put in %(amount)s every month.")
        self._say(text % {"goal": figures.won(goal), "amount": figures.won(amount)})
        self._mind_the_limit(amount)
        self.said["amount"] = f"{amount}원"
        return amount

    def _changed(self, name: str, old: Fraction | int, shown: Callable[[Any], str]) -> Fraction | int:
        """The figure after the question's “more” or “less”, with a line that says how that was read."""
        if name not in self.changes:
            return old
        new = self.changes[name].applied_to(old)
        if new <= 0 or (name != "rate" and new % 1):
            raise Refusal(
                _("I cannot change %(old)s by that much. Tell me the new figure.") % {"old": shown(old)}
            )
        value = new if name == "rate" else int(new)
        self._say(_("I changed %(old)s to %(new)s.") % {"old": shown(old), "new": shown(value)})
        self.said[name] = figures.exact(value) + _UNITS[name]
        return value

    def _mind_the_limit(self, amount: int) -> None:
        limits = [(ceiling, line) for line in self.terms.amount_lines if (ceiling := _ceiling(line.quote))]
        if limits and all(amount > ceiling for ceiling, _line in limits):
            self._say(_("Careful: that is more than this account's limit."))
            self.claims.append(quoting(limits[0][1]))

    def _kind(self) -> str:
        own = _kind_of(self.subject)
        kind = self.said.get("kind") or own or (Kind.INSTALLMENT if "goal" in self.said else None)
        if kind is None:
            raise Refusal(_("Will you put that in every month, or all at once?"))
        if self.subject and own and kind != own:
            if own == Kind.DEPOSIT:
                text = _("%(title)s takes one lump sum. How much would you put in all at once?")
            else:
                text = _("%(title)s is paid into bit by bit. How much would you put in every month?")
            raise Refusal(text % {"title": self.subject.title})
        return kind

    def _months(self) -> int:
        before = accept_term(self.said["term"]) if "term" in self.said else self._usual_months()
        months = accept_term(self._changed("term", before, figures.months))
        source = self.terms.months_source
        if months in self.terms.months or source is None:
            return months
        if "term" in self.changes:
            self.said["term"] = f"{before}개월"
        self.claims.append(quoting(source))
        raise Refusal(_("This account does not offer that term. Which of its terms would you like?"))

    def _usual_months(self) -> int:
        offered, source = self.terms.months, self.terms.months_source
        if not source and any(rate.months for rate in self.terms.rates):
            offered = frozenset().union(*(rate.months or () for rate in self.terms.rates))
        if len(offered) == 1:
            self._say(_("The term is %(term)s.") % {"term": figures.months(min(offered))}, [source])
            return min(offered)
        if USUAL_MONTHS in offered:
            text = _("You can choose the term, so this example is for %(term)s. Tell me another to compare.")
            self._say(text % {"term": figures.months(USUAL_MONTHS)}, [source])
            return USUAL_MONTHS
        if source:
            self.claims.append(quoting(source))
        if source and not offered:
            raise Refusal(_("The calculator works in whole months, so it cannot work out this account."))
        raise Refusal(_("For how long will you save? Tell me in months or years."))

    def _rates(self, months: int) -> list[tuple[str, str]]:
        if "rate" in self.said:
            return self._own_rate(accept_rate(self.said["rate"]))
        bases = self.terms.rates_for(Role.BASE, months)
        if len(bases) > 1:
            self.claims += map(quoting, dict.fromkeys(line for rate in bases[:3] for line in rate.sources))
            raise Refusal(_("The documents give more than one rate for that term. Which rate shall I use?"))
        if not bases:
            if self.subject:
                self._say(_("I could not find this account's base rate for that term in the documents."))
            raise Refusal(_("What is the yearly interest rate? Tell me as a percentage."))
        base = bases[0]
        self._say(_("The base rate is %(rate)s a year.") % {"rate": _percent(base.percent)}, base.sources)
        if "rate" in self.changes:
            return self._own_rate(Fraction(base.percent))
        rates = [(_("At the base rate"), _percent(base.percent))]

        bests, bonuses = self.terms.rates_for(Role.BEST, months), self.terms.rates_for(Role.BONUS, months)
        if len(bests) == 1 and bests[0].percent > base.percent:
            best = _percent(bests[0].percent)
            self._say(
                _("With the bonus conditions met, the stated rate is %(rate)s a year.") % {"rate": best},
                bests[0].sources,
            )
        elif len(bonuses) == 1 and not bests:
            best = _percent(base.percent + bonuses[0].percent)
            text = _(
                "If you meet every bonus condition, the rate is %(base)s + %(bonus)sp = %(rate)s a year."
            )
            parts = {"base": _percent(base.percent), "bonus": _percent(bonuses[0].percent), "rate": best}
            self._say(text % parts, bonuses[0].sources)
        else:
            return rates
        return [*rates, (_("At the best rate"), best)]

    def _own_rate(self, rate: Fraction) -> list[tuple[str, str]]:
        self._changed("rate", rate, figures.percent)
        return [(_("At your rate"), self.said["rate"])]

    def _method(self) -> str:
        # Part of a name, as in “직장인월복리적금”, is for the documents to bear out.
        in_title = savings_request_in(self.subject.title).method if self.subject else None
        if self.said.get("method") not in (None, in_title):
            return self.said["method"]
        if in_title and not self.terms.method:
            self._say(_("I took the way interest is added from the account's name. Please check it."))
            return in_title
        if self.terms.method == Method.MONTHLY_COMPOUND:
            self._say(_("Interest is compounded monthly."), [self.terms.method_source])
        elif self.terms.method:
            self._say(_("It pays simple interest."), [self.terms.method_source])
        else:
            self._say(_("I assumed simple interest. Tell me if it is compounded monthly."))
        return self.terms.method or Method.SIMPLE


def _percent(rate: Decimal) -> str:
    return f"{rate.normalize():f}%"


def _ceiling(line: str) -> int | None:
    sums = [each for each in find_quantities(line) if each.kind == Measure.MONEY]
    limits = [
        each.value
        for each in sums
        if re.match(r"\s*(?:이하|이내|까지)", line[each.end :])
        or re.search(r"(?:최대|최고|up to|~)\s*$", line[: each.start])
    ]
    return int(max(limits)) if limits else None


def from_savings(savings: Savings, title: str) -> Calculation:
    sums = {
        "principal": figures.won(savings.principal),
        "interest": figures.won(savings.interest),
        "tax": figures.won(savings.tax),
        "payout": figures.won(savings.payout),
    }
    if savings.is_estimate:
        result = _(
            "You pay in %(principal)s and earn %(interest)s in interest. After an estimated %(tax)s of tax, "
            "you get %(payout)s."
        )
    else:
        result = _(
            "You pay in %(principal)s and earn %(interest)s in interest, with no tax. You get %(payout)s."
        )
    inputs = {
        "kind": savings.kind.value,
        "amount": str(savings.amount),
        "rate": f"{savings.rate}%",
        "term": figures.months(savings.months),
        "method": savings.method.value,
        "tax": savings.rule.tax,
    }
    return Calculation("savings", title, [savings.understood], savings.working, result % sums, inputs)
