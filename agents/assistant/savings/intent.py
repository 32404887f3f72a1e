"""What a pupil wants, from the wording alone: a payout, a change to the last one, or a goal."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from agents.assistant.memory import Memory
from agents.assistant.savings.wording import nouns_of, without_names
from knowledge.calculators.quantities import Measure, Quantity, find_quantities
from knowledge.calculators.sentences import savings_request_in

_NAMES = {Measure.MONEY: "amount", Measure.RATE: "rate", Measure.TERM: "term"}

_STATEMENT = re.compile(r"(?:원이(?:야|에요|다|래|거든)|원입니다|\b(?:is|costs?) [\d,]+ ?won)[.! ]*$", re.I)
_ASKS_TO_COMPARE = re.compile(
    r"비교|차이|보다|중에|중 |[가게이] (?:더|나[아은]|좋)|달라|다른 ?점"
    r"|\b(?:compare|better|best|difference|than|which|vs|versus)\b",
    re.I,
)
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
    r"|(?:금리|이율)[가는은이도]?\s*(?:더 )?(?:얼마|몇)|(?:%p?|금리|우대)\S* (?:더 )?받으려"
    r"|\b(?:early|late|cancel|fee|loan|limit|protected|insured)\b|\bwhat(?:'s| is)? (?:the |its )?\w* ?rate",
    re.IGNORECASE,
)
_ASKS_PERMISSION = re.compile(
    r"[어아해여]도 ?(?:돼|되)|면 ?(?:돼|되나)|수 ?있|가능|조건|추천|맞[아지]"
    r"|\b(?:can|may|which|conditions?)\b",
    re.I,
)
_SAVING = re.compile(
    r"넣|저[금축]|적금|예금|모[으아]|맡[기겨]|이자|부으|\b(?:sav|deposit|put|interest)|\bdo i get", re.I
)
_ACCOUNT = re.compile(r"적금|예금|저[금축]|이자|\b(?:sav|interest)", re.I)
_RATE_WORD = re.compile(r"금리|이율|이자|%p|포인트|\b(?:rate|interest|points?)\b", re.I)
_SUPPOSES = re.compile(r"면(?:요|은)?(?!\w)|\bif\b", re.I)
_PLAN_WORD = re.compile(
    r".*(?:적금|예금|통장|금리|이율|이자|[단복]리|과세|세금|금액|기간|번째)"
    r"|(?:매[달월]|다달|한꺼번|동안|만기|원금|목돈|납입|입금|예치|가입|계산|기준|정도|경우|대신|만약|이번|추가"
    r"|용돈|세뱃돈|얼마|연장|절반|저[금축]|세[전후율]|면세|수령|혹시|그냥|그거|우리|[달월연돈배번씩총반나난저내제거것]$)"
    r"|(?:month|year|rate|interest|term|amount|tax|simple|compound|lump|sum|once|instead|make|made|tr[yi]|say"
    r"|more|less|extra|add|another|longer|shorter|double|half|twice|go|up|down|ris|rais|fall|drop|keep|pay"
    r"|if|at|by|each|every|per|much|get|earn|put|sav|deposit|won|end|after|long|work|out|calculate|total|come|reach)"
)
_PRICE_AFTER = re.compile(r" ?(?:짜리(?! ?[적예]금)|어치|[을를]? ?(?:썼|쓰|주고 [사샀살]))")
_PRICE_BEFORE = re.compile(r"(?:(?:가격|값)[은이]?|\b(?:costs?|spen[dt]|price is)) ?$", re.I)

_PARTICLES = r"(?:p| ?포인트| points?| (?:a|per) month| ?(?:씩|만|[을를이가]|정도))* ?"
_LESS_AFTER = re.compile(
    rf"{_PARTICLES}(?:더 )?(?:덜|적게|줄[이여어]|내[리려린]|낮|떨어|빼|깎|짧|단축|인하|less|lower|shorter)"
)
_MORE_AFTER = re.compile(
    rf"{_PARTICLES}(?:더|추가|늘|오[르른]|올[리려라]|높|많이|길|보태|연장|인상|more|extra|higher|longer)"
)
_LESS_BEFORE = re.compile(r"\b(?:down|(?:drop|fall|cut|lower|reduce|shorten)s?(?: [\w ]*?by)?) (?:by )?$")
_MORE_BEFORE = re.compile(
    r"(?:추가로|\b(?:up|add|another|extra|(?:rise|raise|increase|extend)s?(?: [\w ]*?by)?)) (?:by )?$"
)
_TIMES = {
    r"(?<!\w)(?:두|2) ?배|\b(?:doubles?|twice)\b": Fraction(2),
    r"(?<!\w)(?:세|3) ?배|\btriples?\b": Fraction(3),
    r"절반|(?<!\w)반(?:만|으로)|\bhalve|\bhalf (?:as|of|that)": Fraction(1, 2),
}
_ONE_OFF = re.compile(
    r"한 ?번만|중간에|나중에|(?:첫|마지막|이번|다음) ?달|부터|\b(?:just once|later|halfway)"
)
_GOAL_AFTER = re.compile(r"[을를이]? ?(?:모으|만들|받으|채우|되)(?:려|고 ?싶)|[이을]? ?목표")
_GOAL_BEFORE = re.compile(r"(?:목표[가는]?|\b(?:to (?:save(?: up)?|reach|have|get)|goal (?:is|of))) $")


class Change(NamedTuple):
    """A change relative to the previous figure: “5만원 더”, “twice as long”."""

    plus: Fraction = Fraction(0)
    times: Fraction = Fraction(1)

    def applied_to(self, value: Fraction | int) -> Fraction:
        return value * self.times + self.plus


def is_aside(question: str, memory: Memory) -> bool:
    """A remark with a figure in it, made in the middle of a calculation: “치킨은 2만원이야”."""
    if not (memory.is_calculating and _STATEMENT.search(question) and find_quantities(question)):
        return False
    signs = (_ASKS_TERMS, _ASKS_OUTCOME, _ASKS_PERMISSION, _SAVING, _RATE_WORD)
    return brings_another_topic(question) and not any(sign.search(question) for sign in signs)


def asks_to_compare(question: str) -> bool:
    return bool(_ASKS_TO_COMPARE.search(question))


def continues_a_calculation(question: str, memory: Memory) -> bool:
    """Whether the question continues a calculation, and so keeps the subject even with no search match."""
    return asks_for_savings(question, memory) or is_aside(question, memory)


def is_self_contained(question: str) -> bool:
    """Whether the question gives every figure for its calculation, so that no document is needed."""
    said = figures_in(question).keys()
    is_interest = not brings_another_topic(question) or re.search(r"이자|금리|이율|연 ?\d|interest", question)
    return said >= {"goal", "term"} or (said >= {"amount", "rate", "term"} and bool(is_interest))


def asks_for_savings(question: str, memory: Memory, titles: Sequence[str] = ()) -> bool:
    """Whether the wording asks for a savings calculation. `titles` name the accounts that it is about."""
    if _ASKS_TERMS.search(question):
        return False
    asks_outcome = bool(_ASKS_OUTCOME.search(question))
    if not asks_outcome and _ASKS_PERMISSION.search(question):
        return False
    said, changes = figures_in(question), changes_in(question)
    if "goal" in said:
        return True
    is_saving, supposes = bool(_SAVING.search(question)), bool(_SUPPOSES.search(question))
    titles = [*titles, *(each.title for each in [memory.subject, *memory.listed] if each)]
    is_on_topic = not brings_another_topic(question, titles)
    # “참가비 3만원을 매달 넣어요” is about the fee, unless it also speaks of interest or what comes out.
    if not (is_on_topic or "rate" in said or _ASKS_PAYOUT.search(question) or _ACCOUNT.search(question)):
        return False
    # A bare figure continues a calculation, unless the figure is about another topic.
    if is_on_topic or (is_saving and (supposes or asks_outcome)):
        if changes and (memory.is_calculating or (supposes and memory.figures)):
            return True
        if memory.is_calculating and (said.keys() - {"kind"} or (said and len(question) < 20)):
            return True
    has_subject = bool(memory.subject or memory.listed)
    if "amount" in said or "amount" in changes:
        if is_saving and supposes and is_on_topic:
            return True
        is_saving = is_saving or "rate" in said or (has_subject and "kind" in said and is_on_topic)
        return is_saving and (asks_outcome or "kind" in said or "term" in said)
    return has_subject and bool(_ASKS_PAYOUT.search(question)) and not re.search("우대|bonus", question)


def figures_in(question: str) -> dict[str, str]:
    """The figures that are given outright, in the pupil's words. A difference or a price is not one."""
    text = _regular(question)
    goal = next((each for each in find_quantities(text) if _is_goal(each, text)), None)
    if goal:  # Here “1년에” is the time allowed, not how often.
        text = re.sub(r"(년|개월)(?:에| ?[안만]에)", r"\1 동안", text)
    for each in reversed(find_quantities(text)):
        if _direction(each, text) or _is_goal(each, text) or _is_price_or_old_figure(each, text):
            text = f"{text[: each.start]} … {text[each.end :]}"
    said = {name: words for name, words in savings_request_in(text)._asdict().items() if words}
    return said | ({"goal": goal.text} if goal else {})


def changes_in(question: str) -> dict[str, Change]:
    text = _regular(question)
    changes = {
        _NAMES[each.kind]: Change(plus=sign * each.value)
        for each in find_quantities(text)
        if (sign := _direction(each, text))
    }
    for words, times in _TIMES.items():
        if match := re.search(words, text):
            near = text[max(0, match.start() - 10) : match.end() + 10]
            is_term = re.search(r"기간|오래|길게|\b(?:term|long)\b", near)
            name = "term" if is_term else "rate" if re.search("금리|이율|rate", near) else "amount"
            changes.setdefault(name, Change(times=times))
    return changes


def is_unclear(question: str) -> bool:
    """Whether it changes some payments only, puts in “10% more”, or counts a goal in interest."""
    text, changes = _regular(question), changes_in(question)
    if "goal" in (said := figures_in(question)):
        return "amount" in said or bool(re.search(r"이자[로만를가]? ?\d|(?:in|of) interest", text))
    is_share = "rate" in changes and _SAVING.search(text) and not _RATE_WORD.search(text)
    is_of_payout = re.search(r"(?:원|배로?) (?:더 |덜 )?(?:받|[되돼])", text) and "amount" in changes
    return bool(changes and (is_share or is_of_payout or _ONE_OFF.search(text)))


def brings_another_topic(question: str, titles: Sequence[str] = ()) -> bool:
    """Whether it has a noun, or says a figure of something, that is no part of a savings plan."""
    topics = []
    for each in reversed(find_quantities(question)):
        before, after = question[: each.start], question[each.end :]
        topics += re.findall(r"(\w+)(?<![하넣으기내제])[은는이가] $", before)
        question = before + re.sub(r"^\w*", " ", after)
    topics += nouns_of(without_names(question, titles))
    return not all(map(_PLAN_WORD.match, topics))


def _regular(question: str) -> str:
    """Rewrite “two more years” and “another year” so that the number is next to its unit."""
    text = re.sub(r"\b(?:another|an extra) (year|month)\b", r"1 \1 more", question.lower())
    text = re.sub(r"\ba (year|month) (longer|shorter)", r"1 \1 \2", text)
    return re.sub(r"\b(more|extra) (years?|months?)\b", r"\2 \1", text)


def _direction(quantity: Quantity, text: str) -> int:
    """1 for an increase, -1 for a decrease, and 0 for an absolute figure (“25만원으로 올리면”)."""
    before, after = text[: quantity.start], text[quantity.end :]
    if quantity.kind not in _NAMES or quantity.text == "a month":
        return 0
    if _LESS_AFTER.match(after) or _LESS_BEFORE.search(before):
        return -1
    return int(bool(_MORE_AFTER.match(after) or _MORE_BEFORE.search(before)))


def _is_goal(quantity: Quantity, text: str) -> bool:
    before, after = text[: quantity.start], text[quantity.end :]
    is_each_payment = re.search(r"(?:월|매달|한 ?달에) ?$", before) or re.match(r" (?:a|per) month", after)
    asks = re.search(r"얼마|몇|\bhow (?:much|long|many)\b", text)
    is_aimed_at = _GOAL_AFTER.match(after) or _GOAL_BEFORE.search(before)
    return quantity.kind == Measure.MONEY and bool(asks and is_aimed_at and not is_each_payment)


def _is_price_or_old_figure(quantity: Quantity, text: str) -> bool:
    """Whether the quantity is a price, or the old figure in “20만원 말고 25만원”."""
    before, after = text[: quantity.start], text[quantity.end :]
    if re.match(r"[이가]? ?(?:말고|대신|아니라)|에서 \S+로 ", after) or before.endswith("instead of "):
        return True
    return quantity.kind == Measure.MONEY and bool(_PRICE_AFTER.match(after) or _PRICE_BEFORE.search(before))
