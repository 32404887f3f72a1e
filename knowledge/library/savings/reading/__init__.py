"""Whether a document is savings terms, and the facts that it states.

An unfamiliar layout gives no fact rather than a wrong one. The teacher can add what is missing.
"""

import re
from collections.abc import Iterator, Sequence

from knowledge.calculators.models import Method
from knowledge.library.savings.reading.bonuses import bonuses_in
from knowledge.library.savings.reading.rates import rates_in
from knowledge.library.savings.reading.sections import Found, Line, Row, Section, sections_of, tidied
from knowledge.library.savings.topics import RATES, Paying, TaxStatus, Topic
from knowledge.library.savings.values import ASIDE, LENGTH, is_periodic, limits_in

__all__ = ["VERSION", "Found", "Line", "facts_in", "is_savings_terms"]

# Raise it when a change here should reach stored documents. They are read again at the next start.
VERSION = 1

_ACCOUNT = r"적금|예금(?!주| ?계좌)|예탁금|저축|savings|(?:time|term|fixed) deposit"
_NAMES_AN_ACCOUNT = re.compile(rf"(?:{_ACCOUNT}|통장)(?: account)?\W*(?:안내|상품 ?안내)?\W*$", re.I)
_NAMES_ITS_PAPER = re.compile(
    rf"(?:{_ACCOUNT}|통장)[^\n]{{0,12}}?(?:약관|특약|설명서|terms and conditions|fact ?sheet)", re.I
)
_EARNS = re.compile(r"금리|이율|이자|interest", re.I)
_EXERCISE = re.compile(
    r"(?:구하|쓰|고르|계산하|답하)(?:시오|세요|여라)|(?:구해|풀어|계산해|비교해) ?(?:보[세시자아]|봅시다)"
    r"|얼마(?:일까요|입니까|인가요)|빈 ?칸|학습 ?목표|\b(?:work out|calculate|how much (?:will|does))\b",
    re.I,
)
_PAYING = {
    Paying.ANY_TIME: r"입출금",
    Paying.INSTALLMENT: r"적립|적금|instal?lment",
    Paying.DEPOSIT: r"정기 ?예[금탁]|거치|deposit",
}
_METHODS = {
    Method.MONTHLY_COMPOUND: r"월 ?복리|compound\w* monthly|monthly compound",
    Method.SIMPLE: r"단 ?리|simple interest",
}
# The first that fits, so that "비과세종합저축으로 가입 가능" is not taken for a tax-free product.
_TAXES = [
    (TaxStatus.EXEMPT, r"비과세\S*(?: ?저축)?으?로만"),
    (TaxStatus.TAXED, r"^[^※]{0,12}(?:비과세[^.]{0,14}(?:불가|없|않|아[니님닙])|해당 ?(?:사항)? ?없)"),
    (
        TaxStatus.EXEMPT_FOR_SOME,
        r"비과세 ?종합 ?저축|세금 ?우대|비과세[^.]{0,12}(?:가능|수 있)|(?:경우|[으이]면)[^.]*비과세",
    ),
    (TaxStatus.EXEMPT, r"비과세|세금[을이은]? ?(?:떼지|내지|붙지|없)|tax[ -](?:free|exempt)|no tax"),
    (TaxStatus.TAXED, r"15\.4|소득세|일반 ?과세|taxed"),
]
_SAYS_TAX_FREE = re.compile(r"(?:적금|예금|상품|이자)[은는의에]+ [^.]*비과세|\bis tax[ -]free", re.I)
_ONE_EACH = re.compile(r"\s*\([^()]*\d ?인[^()]*계좌[^()]*\)")


def is_savings_terms(lines: Sequence[Line], facts: Sequence[Found]) -> bool:
    """Judged by the document's own title and the facts that it states, never by its file name."""
    text = "\n".join(line.text for line in lines)
    opening = [line.text.strip() for line in lines[:6] if len(line.text) < 60]
    is_contract = len(re.findall(r"^제\s*\d+\s*조", text, re.M)) > 1
    # A title may run over two lines, and a PDF may give it after the first page's tables.
    titles = [" ".join(opening), *(line.text for line in lines[:30] if line.text.endswith("설명서"))]
    is_so_titled = any(map(_NAMES_ITS_PAPER.search, titles))
    topics = {fact.topic for fact in facts} - {Topic.ABOUT}
    if is_so_titled and is_contract and _EARNS.search(text):
        return True
    if not re.search(_ACCOUNT, text, re.I) or len(_EXERCISE.findall(text)) > is_so_titled:
        return False
    if is_so_titled or any(map(_NAMES_AN_ACCOUNT.search, opening[:1])):
        return bool(topics)
    # A trip's notice has a 대상, a 기간 and a 금액 too, but nothing on interest.
    return len(topics) > 2 and bool(topics - {Topic.WHO, Topic.TERM, Topic.LIMIT})


def facts_in(lines: Sequence[Line]) -> list[Found]:
    sections = sections_of(lines)
    readers = (_about, _kind, _who, _term, _limit, _method, _tax)
    facts = [found for reader in readers if (found := next(reader(sections), None))]
    distinct: dict[tuple, Found] = {}
    for found in [*facts, *rates_in(sections), *bonuses_in(sections)]:
        words = re.sub(r"\W", "", found.text) if found.topic in RATES else found.text
        distinct.setdefault((found.topic, words, found.rate), found)
    return list(distinct.values())


def _values(sections: Sequence[Section], topic: Topic, *, rows: int = 1) -> Iterator[tuple[str, Row]]:
    """What stands first under each label of the topic, without its notes and the O or X beside it."""
    for section in sections:
        for row in section.rows[:rows] if section.topic == topic else []:
            cell = next((cell for cell in row.cells if not re.fullmatch("[OX○]|(?:불)?가능", cell)), "")
            if words := tidied(re.split(r"\(?※", cell)[0]):
                yield words, row


def _about(sections: Sequence[Section]) -> Iterator[Found]:
    for section in sections:
        if section.topic != Topic.ABOUT or not section.rows:
            continue
        first, *below = section.rows[:2]
        words, line = tidied(first.cells[0]), first.line
        is_whole = re.search(rf"(?:{_ACCOUNT}|상품|통장|[.!다])\W*$", words)
        if below and not is_whole and len(below[0].cells) == 1 and below[0].cells[0][0].isalpha():
            words, line = (
                f"{words} {below[0].cells[0]}",
                line._replace(text=f"{line.text}\n{below[0].line.text}"),
            )
        if not re.match(r"상 ?품 ?명", words):
            yield Found(Topic.ABOUT, words, line)
    for row in (row for section in sections[:2] for row in section.rows[:2]):
        if re.search(
            rf"[은는] .*(?:{_ACCOUNT}|상품)(?:입니다|이에요)|\bis an? .*(?:account|deposit)", row.cells[0]
        ):
            yield Found(Topic.ABOUT, tidied(row.cells[0]), row.line)


def _kind(sections: Sequence[Section]) -> Iterator[Found]:
    for words, row in _values(sections, Topic.KIND):
        words = re.sub(r"^이 ?\S+[은의] ", "", words)
        yield from (
            Found(Topic.KIND, kind, row.line) for kind, sign in _PAYING.items() if re.search(sign, words)
        )


def _who(sections: Sequence[Section]) -> Iterator[Found]:
    for words, row in _values(sections, Topic.WHO):
        yield Found(Topic.WHO, _ONE_EACH.sub("", re.sub(r"\s*\(\s*$", "", words)), row.line)


def _term(sections: Sequence[Section]) -> Iterator[Found]:
    for words, row in _values(sections, Topic.TERM):
        if LENGTH.search(ASIDE.sub("", words)) and "%" not in words:
            yield Found(Topic.TERM, words, row.line)


def _limit(sections: Sequence[Section]) -> Iterator[Found]:
    """The stated limits, with periodic ones first, as they matter more than a limit on the first payment."""
    stated = [(words, row) for words, row in _values(sections, Topic.LIMIT) if any(limits_in(words))]
    for words, row in sorted(stated, key=lambda each: not is_periodic(each[0])):
        yield Found(Topic.LIMIT, words, row.line)


def _method(sections: Sequence[Section]) -> Iterator[Found]:
    for words, row in [*_values(sections, Topic.METHOD), *_values(sections, Topic.ABOUT)]:
        words = re.split(r"단,|다만,", words)[0]  # What follows is about terminating early.
        named = [method for method, sign in _METHODS.items() if re.search(sign, words, re.I)]
        if len(named) > 1:
            return  # The saver chooses.
        yield from (Found(Topic.METHOD, method, row.line) for method in named)


def _tax(sections: Sequence[Section]) -> Iterator[Found]:
    prose = [row for section in sections if section.topic in ("", Topic.ABOUT) for row in section.rows]
    stated = list(_values(sections, Topic.TAX)) or [
        (row.cells[0], row) for row in prose if len(row.cells) == 1 and _SAYS_TAX_FREE.search(row.cells[0])
    ]
    found = [
        Found(Topic.TAX, status, row.line)
        for words, row in stated
        if (status := next((status for status, sign in _TAXES if re.search(sign, words, re.I)), None))
    ]
    # Put tax relief first, as descriptions state the ordinary tax rate even where relief applies.
    yield from sorted(found, key=lambda each: each.text == TaxStatus.TAXED)
