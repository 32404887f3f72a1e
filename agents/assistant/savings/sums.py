"""“So what do I get?” with no model: the pupil's figures, the account's facts, and the calculator."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NoReturn

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Calculation, Claim
from agents.assistant.memory import Memory, Subject
from agents.assistant.savings.facts import percent, saying
from agents.assistant.savings.intent import Change, changes_in, figures_in, is_unclear
from agents.assistant.savings.wording import without_title
from core.errors import Refusal
from knowledge.calculators import figures
from knowledge.calculators.models import Kind, Method, Tax
from knowledge.calculators.savings import Savings, accept_amount, accept_rate, accept_term, calculate_savings
from knowledge.calculators.sentences import savings_request_in
from knowledge.library.savings.accounts import USUAL_MONTHS, Account
from knowledge.library.savings.models import Fact
from knowledge.library.savings.topics import TaxStatus, Topic

# The payment that reaches a goal is rounded up to this many won.
GOAL_STEP = 100

_NO_ACCOUNT = Account("", "", [], [])
_UNITS = {"amount": "원", "rate": "%", "term": "개월"}


def work_out(question: str, subject: Subject | None, account: Account | None, memory: Memory) -> Answer:
    account, memory = account or _NO_ACCOUNT, replace(memory.moved_to(subject), is_calculating=True)
    question = without_title(question, account.title)
    if is_unclear(question):
        text = _(
            "I can work out the same payment all the way, or the payment that reaches a total. "
            "Please tell me one of them in full, such as 250,000 won a month."
        )
        return Answer([Claim(text)], memory=memory)
    sheet = _Sheet(_figures(question, account, memory.figures), changes_in(question), account)
    try:
        sheet.fill_in()
    except Refusal as refusal:
        sheet.claims.append(Claim(str(refusal)))
    return Answer(
        sheet.claims,
        sheet.calculations,
        answerable=bool(sheet.calculations),
        memory=replace(memory, figures=sheet.said),
    )


def _figures(question: str, account: Account, kept: dict[str, str]) -> dict[str, str]:
    said = figures_in(question)
    outdated = set()
    if "amount" in said or "amount" in changes_in(question):
        outdated.add("goal")
    if said.keys() & {"amount", "goal"} and _kind_of(account):
        outdated.add("kind")  # For a new amount, use this product's own kind of payment.
    return {name: words for name, words in kept.items() if name not in outdated} | said


def _kind_of(account: Account) -> str | None:
    return account.kind if account.kind in Kind.values else None


@dataclass
class _Sheet:
    """One calculation. Each step states its input and the source, or asks the pupil for what is missing."""

    # Changes are written into it, so that the next question goes on from them.
    said: dict[str, str]
    changes: dict[str, Change]
    account: Account
    claims: list[Claim] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)

    def fill_in(self) -> None:
        has_goal = "goal" in self.said
        amount, kind = accept_amount(self.said["goal"]) if has_goal else self._amount(), self._kind()
        if not (
            has_goal or self.account.offers or self.account.months or self.said.keys() & {"rate", "term"}
        ):
            if self.account.title:
                self._say(_("I could not find this account's rate or term in the documents."))
            raise Refusal(_("Tell me the yearly interest rate, and for how long you will save."))
        months = self._months()
        if has_goal and not self.account.title and "rate" not in self.said:
            self._say(_("I left interest out. Tell me a rate or an account to count it in."))
            rates, method = [(_("With no interest"), "0%")], Method.SIMPLE.value
        else:
            rates, method = self._rates(months), self._method()
        tax = self._tax()
        if has_goal:
            amount = self._amount_reaching(calculate_savings(kind, amount, rates[0][1], months, method, tax))
        for title, rate in rates:
            savings = calculate_savings(kind, amount, rate, months, method, tax)
            self.calculations.append(from_savings(savings, f"{title} ({savings.rate}%)"))
        if self.account.title:
            heading = _("Here is %(title)s, worked out by the calculator.") % {"title": self.account.title}
            self.claims.insert(0, Claim(heading))
        self._say(_("Worked out for: %(inputs)s") % {"inputs": self.calculations[0].understood[0]})
        for done in self.calculations:
            self._say(f"{done.title}: {done.result}")

    def _say(self, text: str, facts: Sequence[Fact] = ()) -> None:
        self.claims.append(saying(text, facts))

    def _state(self, topic: Topic) -> None:
        for fact in self.account.facts(topic):
            self._say(str(fact), [fact])

    def _amount(self) -> int:
        if "amount" not in self.said:
            raise Refusal(_("How much will you put in? For example: 10,000 won a month."))
        amount = accept_amount(self._changed("amount", accept_amount(self.said["amount"]), figures.won))
        self._mind_the_limit(amount)
        return amount

    def _amount_reaching(self, trial: Savings) -> int:
        """The smallest payment that reaches the goal, which is passed as the amount of `trial`."""
        goal = trial.amount
        amounts = range(GOAL_STEP, goal + GOAL_STEP, GOAL_STEP)
        place = bisect_left(
            amounts, goal, key=lambda each: replace(trial, plan=replace(trial.plan, amount=each)).payout
        )
        amount = amounts[place]
        if trial.kind == Kind.DEPOSIT:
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
        least, most = self.account.limits
        if most and amount > most:
            self._say(_("Careful: that is more than this account's limit."))
        elif least and amount < least:
            self._say(_("Careful: that is less than this account takes."))
        else:
            return
        self._state(Topic.LIMIT)

    def _kind(self) -> str:
        own = _kind_of(self.account)
        kind = self.said.get("kind") or own or (Kind.INSTALLMENT if "goal" in self.said else None)
        if kind is None:
            raise Refusal(_("Will you put that in every month, or all at once?"))
        if own and kind != own:
            if own == Kind.DEPOSIT:
                text = _("%(title)s takes one lump sum. How much would you put in all at once?")
            else:
                text = _("%(title)s is paid into bit by bit. How much would you put in every month?")
            raise Refusal(text % {"title": self.account.title})
        return kind

    def _months(self) -> int:
        before = accept_term(self.said["term"]) if "term" in self.said else self._usual_months()
        months = accept_term(self._changed("term", before, figures.months))
        if months in self.account.months or not self.account.fact(Topic.TERM):
            return months
        if "term" in self.changes:
            self.said["term"] = f"{before}개월"
        self._state(Topic.TERM)
        raise Refusal(_("This account does not offer that term. Which of its terms would you like?"))

    def _usual_months(self) -> int:
        offered, stated = self.account.months, self.account.facts(Topic.TERM)
        if len(offered) == 1:
            self._say(_("The term is %(term)s.") % {"term": figures.months(min(offered))}, stated)
            return min(offered)
        if USUAL_MONTHS in offered:
            text = _("You can choose the term, so this example is for %(term)s. Tell me another to compare.")
            self._say(text % {"term": figures.months(USUAL_MONTHS)}, stated)
            return USUAL_MONTHS
        self._state(Topic.TERM)
        if stated and not offered:
            raise Refusal(_("The calculator works in whole months, so it cannot work out this account."))
        raise Refusal(_("For how long will you save? Tell me in months or years."))

    def _rates(self, months: int) -> list[tuple[str, str]]:
        if "rate" in self.said:
            return self._own_rate(accept_rate(self.said["rate"]))
        _months, base, best = self.account.offer(months)
        if base is None:
            self._ask_for_the_rate(months)
        self._say(_("The base rate is %(rate)s a year.") % {"rate": percent(base.percent)}, base.facts)
        if "rate" in self.changes:
            return self._own_rate(Fraction(base.percent))
        rates = [(_("At the base rate"), percent(base.percent))]
        if best is None:
            return rates
        if len(best.facts) == 1:
            text = _("With the bonus conditions met, the stated rate is %(rate)s a year.")
        else:
            text = _(
                "If you meet every bonus condition, the rate is %(base)s + %(bonus)sp = %(rate)s a year."
            )
        parts = {"base": base.percent, "bonus": best.percent - base.percent, "rate": best.percent}
        self._say(text % {name: percent(part) for name, part in parts.items()}, best.facts)
        return [*rates, (_("At the best rate"), percent(best.percent))]

    def _ask_for_the_rate(self, months: int) -> NoReturn:
        if several := self.account.rates_for(Topic.BASE_RATE, months):
            for fact in several:
                self._say(f"{Topic.BASE_RATE.label}: {fact.percent}", [fact])
            raise Refusal(_("The documents give more than one rate for that term. Which rate shall I use?"))
        if self.account.title:
            self._say(_("I could not find this account's base rate for that term in the documents."))
        raise Refusal(_("What is the yearly interest rate? Tell me as a percentage."))

    def _own_rate(self, rate: Fraction) -> list[tuple[str, str]]:
        self._changed("rate", rate, figures.percent)
        return [(_("At your rate"), self.said["rate"])]

    def _method(self) -> str:
        # A method in the product's name, as in “직장인월복리적금”, is not the pupil's choice.
        in_title = savings_request_in(self.account.title).method
        stated = self.account.value(Topic.METHOD)
        if self.said.get("method") not in (None, in_title):
            return self.said["method"]
        if in_title and not stated:
            self._say(_("I took the way interest is added from the account's name. Please check it."))
            return in_title
        if stated == Method.MONTHLY_COMPOUND:
            self._say(_("Interest is compounded monthly."), self.account.facts(Topic.METHOD))
        elif stated:
            self._say(_("It pays simple interest."), self.account.facts(Topic.METHOD))
        else:
            self._say(_("I assumed simple interest. Tell me if it is compounded monthly."))
        return stated or Method.SIMPLE

    def _tax(self) -> str | None:
        """An account that only some people may hold tax-free is taxed, unless the pupil says otherwise."""
        if "tax" in self.said or self.account.value(Topic.TAX) != TaxStatus.EXEMPT:
            return self.said.get("tax")
        self._say(_("This account is tax-free."), self.account.facts(Topic.TAX))
        return Tax.EXEMPT.value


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
