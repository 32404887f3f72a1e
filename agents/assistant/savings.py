"""“So what do I get?” with no model: the pupil's figures, the documents' terms, and the calculator."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Calculation, Claim, Source
from agents.assistant.calculations import from_savings
from agents.assistant.memory import Memory, Subject
from agents.assistant.passages import citable, lines_of, quoting
from agents.assistant.terms import Role, Terms, read_terms
from core.errors import Refusal
from knowledge.calculators import figures
from knowledge.calculators.models import Kind, Method
from knowledge.calculators.quantities import Measure, find_quantities
from knowledge.calculators.savings import accept_amount, accept_term, calculate_savings
from knowledge.calculators.sentences import savings_request_in

USUAL_MONTHS = 12

_ASKS_OUTCOME = re.compile(
    r"얼마(?!까지|부터|\s*이상|나 (?:오래|자주))|계산|수령액|\bhow much\b|\bcalculate|\bwork out"
    r"|\bwhat\b.*\b(?:get|earn|have|receive|make|interest|payout|come to)\b",
    re.IGNORECASE,
)
_ASKS_PAYOUT = re.compile(
    r"얼마.{0,4}(?:받|모[이여일])|(?:이자|수령액).{0,4}계산해|\b(?:do|will|would) (?:i|we) (?:get|earn)\b",
    re.I,
)
# Questions with a sum in them that the documents answer, and the calculator does not.
_ASKS_TERMS = re.compile(
    r"중도|해지|해약|깨[면도]|깰|연체|늦게|만기\s*(?:후|지나)|수수료|보호|대출|한도|매칭|지원금"
    r"|(?:금리|이율)[가는은이도]?\s*(?:더 )?(?:얼마|몇)"
    r"|\b(?:early|late|cancel|fee|loan|limit|protected|insured)\b|\bwhat(?:'s| is)? (?:the |its )?\w* ?rate",
    re.IGNORECASE,
)
_ASKS_PERMISSION = re.compile(
    r"[어아해여]도 ?(?:돼|되)|수 ?있|가능|조건|추천|\b(?:can|may|which|conditions?)\b", re.I
)
_SAVING = re.compile(
    r"넣|저[금축]|적금|예금|모[으아]|맡[기겨]|이자|부으|\b(?:sav|deposit|put|interest)|\bdo i get", re.I
)


def figures_in(question: str) -> dict[str, str]:
    return {name: said for name, said in savings_request_in(question)._asdict().items() if said}


def asks_for_savings(question: str, memory: Memory) -> bool:
    said = figures_in(question)
    if _ASKS_TERMS.search(question):
        return False
    asks_outcome = bool(_ASKS_OUTCOME.search(question))
    if not asks_outcome and _ASKS_PERMISSION.search(question):
        return False
    if memory.is_calculating and (said.keys() - {"kind"} or (said and len(question) < 20)):
        return True
    has_subject = bool(memory.subject or memory.listed)
    if "amount" in said:
        is_saving = bool(_SAVING.search(question)) or "rate" in said or (has_subject and "kind" in said)
        return is_saving and (asks_outcome or "kind" in said or "term" in said)
    return has_subject and bool(_ASKS_PAYOUT.search(question)) and not re.search("우대|bonus", question)


def work_out(question: str, subject: Subject | None, memory: Memory) -> Answer:
    said = remembered_figures(question, subject, memory)
    sheet = _Sheet(said, subject, read_terms(lines_of(subject.documents)) if subject else Terms())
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
    """What was said about another product does not hold for this one, except the pupil's own money."""
    kept = memory.figures
    if subject != memory.subject:
        kept = {name: said for name, said in kept.items() if name in ("amount", "kind", "tax")}
    return kept | figures_in(question)


@dataclass
class _Sheet:
    """Each step says what it took and from where, or refuses with a question for the pupil."""

    said: dict[str, str]
    subject: Subject | None
    terms: Terms
    claims: list[Claim] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)

    def fill_in(self) -> None:
        amount, kind = self._amount(), self._kind()
        if not (self.terms.rates or self.terms.months or self.said.keys() & {"rate", "term"}):
            if self.subject:
                self._say(_("I could not find this account's rate or term in the documents."))
            raise Refusal(_("Tell me the yearly interest rate, and for how long you will save."))
        months = self._months()
        rates, method = self._rates(months), self._method()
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
        amount = accept_amount(self.said["amount"])
        limits = [(ceiling, line) for line in self.terms.amount_lines if (ceiling := _ceiling(line.quote))]
        if limits and all(amount > ceiling for ceiling, _line in limits):
            self._say(_("Careful: that is more than this account's limit."))
            self.claims.append(quoting(limits[0][1]))
        return amount

    def _kind(self) -> str:
        own = savings_request_in(self.subject.title).kind if self.subject else None
        kind = self.said.get("kind") or own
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
        offered, source = self.terms.months, self.terms.months_source
        if "term" in self.said:
            months = accept_term(self.said["term"])
            if months in offered or source is None:
                return months
            self.claims.append(quoting(source))
            raise Refusal(_("This account does not offer that term. Which of its terms would you like?"))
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
            return [(_("At your rate"), self.said["rate"])]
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

    def _method(self) -> str:
        if "method" in self.said:
            return self.said["method"]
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
