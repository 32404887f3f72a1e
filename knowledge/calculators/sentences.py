"""What a question in running text gives the calculators."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from core.errors import Refusal
from knowledge.calculators.expressions import Number, tokens_of
from knowledge.calculators.models import Kind, Method, Tax
from knowledge.calculators.numerals import NUMERAL, plain
from knowledge.calculators.quantities import FOREIGN, Measure, phrases_in


class SavingsRequest(NamedTuple):
    """Arguments for `calculate_savings`, with None for each that the sentence lacks.

    Amount, rate and term are the sentence's own words. Where they are a range, several numbers or
    otherwise unclear, they stay so, and the calculator's refusal names the cause.
    """

    kind: str | None
    amount: str | None
    rate: str | None
    term: str | None
    method: str | None
    tax: str | None


_MONTHLY = (
    r"매월|매달|달마다|다달이|(?:한 ?달|1개월)(?:에|마다|당)|한 ?달(?= [0-9,]+만? ?원)"
    r"|(?<![가-힣0-9])월 ?(?=[0-9일이삼사오육칠팔구십백천만])"
)
_EACH_MONTH = r"(?<!for )\b(?:a|per|each|every) month|monthly(?![ -]compound)"
_KINDS = [  # In order: the way of paying in outranks the product's name.
    {Kind.INSTALLMENT: rf"{_MONTHLY}|[원만] ?씩|{_EACH_MONTH}"},
    {Kind.DEPOSIT: r"한 ?번에|한꺼번에|거치|예치|맡[기겨길긴]|묶어|lump sum|at once"},
    {Kind.INSTALLMENT: r"적금|instal?lment", Kind.DEPOSIT: r"예금|(?:time|term|fixed|a) deposit|\bi deposit"},
]
_METHODS = {Method.SIMPLE: r"단리|simple", Method.MONTHLY_COMPOUND: r"복리|compound"}
_OTHER_COMPOUNDING = re.compile(
    r"(?:연|년|일|분기|반기) ?복리"
    r"|compounded (?:yearly|annually|daily|quarterly)|(?:annual|daily) compound\w*"
)
_TAXES = {
    Tax.EXEMPT: r"비과세|면세|세금[이을은]? ?(?:없|안 )|tax[ -](?:free|exempt)|(?:no|without) tax",
    Tax.GENERAL: r"일반 ?과세|general tax",
}
_TAX_RATES = {
    "15.4": Tax.GENERAL,
    "1.4": Tax.COOP_1_4,
    "5.9": Tax.COOP_5_9,
    "9.5": Tax.COOP_9_5,
    "0": Tax.EXEMPT,
}
_TAX_BEFORE = re.compile(
    r"(?:세금|세율|과세|소득세|농특세|세금 ?우대|tax(?: rate)?(?: of| is)?)[은는이가]? ?\(?$"
)
_TAX_AFTER = re.compile(
    r"의? ?(?:세금|세율|과세|tax)(?![ -]?(?:free|exempt|우대)|[이을은]? ?(?:없|안 |[0-9]))"
)
# Words beside a quantity that change its meaning, and so must go to the calculator with it.
_BEFORE = re.compile(
    rf"(?:(?<![가-힣]){NUMERAL} ?(?:[~-]|to|에서) ?|(?<![^ ])-|마이너스 ?|[$€£¥] ?|[몇수] ?)$"
)
_AFTER = re.compile(rf" ?(?:~ ?{NUMERAL}|{FOREIGN})")
_MONTHLY_RATE = re.compile(r"(?<![가-힣0-9])(?:월|매월|매달|한 ?달에) ?(?:이율|금리|이자)?[이가은는]? ?$")
_RATE_NAMED = re.compile(r"(?:금리|이율|이자율|rate of|rate is)[은는이가]? ?(?:연 ?)?$")
_PER_MONTH = re.compile(r" (?:a|per) month")
_OFTEN = re.compile(r"(?:(?:매주|매일|매년|해마다|하루에?|[0-9일한] ?(?:주일?|년)에) ?)$")
_VAGUE = {
    Measure.MONEY: r"(?:[몇수] ?|[일이삼사오육칠팔][이삼사오육칠팔구]|[0-9십백천]+여 ?)[십백천만억]+ ?원",
    Measure.TERM: r"(?:한두|두세|서너|두어|네댓|대여섯) ?(?:달|개월|해)",
}
_UNITLESS_AMOUNT = r"(?<![가-힣0-9])[일이삼사오육칠팔구십백천]{2,}[만억](?= ?(?:씩|을|넣|맡))"
_DAYS = re.compile(r" ?(?:일|주일?)(?![에마]| ?적금)| (?:days?|weeks?)")


def savings_request_in(sentence: str) -> SavingsRequest:
    text = plain(sentence).text
    said: dict[Measure, list[str]] = {measure: [] for measure in Measure}
    for measure, vague in _VAGUE.items():
        said[measure] += re.findall(vague, text)
    said[Measure.MONEY] += re.findall(_UNITLESS_AMOUNT, text)
    tax = _only(_TAXES, text)
    for measure, match in phrases_in(text):
        before, words, after = text[max(0, match.start() - 40) : match.start()], match[0], text[match.end() :]
        if measure == Measure.TERM and _is_frequency(before, words, after):
            continue
        if measure == Measure.RATE:
            is_usual_tax = match["percent"] in _TAX_RATES and _TAX_AFTER.match(after) and said[Measure.RATE]
            if _TAX_BEFORE.search(before) or is_usual_tax:
                tax = _TAX_RATES.get(match["percent"], words)
                continue
            words = _beside(_MONTHLY_RATE.search(before), words, _PER_MONTH.match(after))
        if measure == Measure.NUMBER:
            if days := _DAYS.match(after):
                if before.rstrip().endswith("월"):  # A date.
                    continue
                measure, words = Measure.TERM, words + days[0]
            elif _RATE_NAMED.search(before):
                measure = Measure.RATE
            elif re.search(FOREIGN, before[-1:] + after[:3]) or re.search(
                r"[천만억k]|,000|0000|illion", words
            ):
                measure = Measure.MONEY
        if measure == Measure.MONEY and (often := _OFTEN.search(before)):
            words = often[0] + words
        said[measure].append(_beside(_BEFORE.search(before), words, _AFTER.match(after)))

    amount, rate, term = (
        " / ".join(dict.fromkeys(said[measure])) or None
        for measure in (Measure.MONEY, Measure.RATE, Measure.TERM)
    )
    kind = next(filter(None, (_only(signs, text) for signs in _KINDS)), None)
    other_method = _OTHER_COMPOUNDING.search(re.sub(r"(?<=[0-9])년", "", text))
    return SavingsRequest(
        kind, amount, rate, term, other_method[0] if other_method else _only(_METHODS, text), tax
    )


def arithmetic_in(sentence: str) -> str | None:
    """The sentence, ready for `evaluate`, if it asks for a sum and nothing else."""
    if re.fullmatch(
        r"\s*(?:[0-9]{2,4}(?:-[0-9]{1,4})?-[0-9]{4}|[0-9]{4}([-/])[0-9]{1,2}\1[0-9]{1,2})\s*", sentence
    ):
        return None  # A telephone number or a date.
    try:
        tokens = tokens_of(sentence)
    except Refusal:
        return None
    numbers = sum(isinstance(token, Number) for token in tokens)
    has_sign = any(isinstance(token, str) and token not in "()," for token in tokens)
    is_division = len(tokens) == 1 and "/" in sentence
    return sentence.strip() if (numbers >= 2 and has_sign) or is_division else None


def _is_frequency(before: str, words: str, after: str) -> bool:
    """한 달에 and “a month” say how often, not how long."""
    if words.startswith("a ") and "half" not in words:
        return not before.endswith(("for ", "in ", "after ", "over "))
    if re.fullmatch("한 ?달", words) and re.match(r" [0-9,]+만? ?원", after):
        return True
    if words.endswith("년") and after.startswith("에 얼마"):
        return False
    is_one = re.fullmatch(r"(?:한|1|일) ?(?:달|개월|년)", words)
    return bool(is_one and re.match(r"(?:에|마다|당)(?![는서])", after))


def _beside(before: re.Match[str] | None, words: str, after: re.Match[str] | None) -> str:
    return f"{before[0] if before else ''}{words}{after[0] if after else ''}"


def _only(signs: Mapping[Any, str], text: str) -> str | None:
    """The one choice that the text names, leaving out any that it turns down (단리 말고 복리)."""
    named = [
        choice.value
        for choice, sign in signs.items()
        if re.search(rf"(?<!not )(?:{sign})(?![이가]? ?(?:말고|아니|대신))", text)
    ]
    return named[0] if len(named) == 1 else None
