"""Whether a question asks which accounts there are, and what it wants of them."""

import re
from dataclasses import asdict, replace
from enum import StrEnum
from typing import NamedTuple

from agents.assistant.memory import Memory, Wish
from agents.assistant.savings.savers import Mention, saver_in, without_bystanders
from agents.assistant.savings.wording import ACCOUNT, without_names, words_of
from knowledge.calculators.quantities import Measure, find_quantities
from knowledge.library.savings.topics import Paying
from knowledge.library.savings.values import NO_END
from knowledge.library.search.products import issuer_patterns
from knowledge.library.search.text import fold


class Order(StrEnum):
    HIGHEST_BASE = "highest base rate"
    HIGHEST = "highest rate"
    LOWEST = "lowest rate"
    SHORTEST = "shortest"
    LONGEST = "longest"


_RATE = r"(?:금리|이율|이자율?|수익)[이가은는을를도]? ?(?:(?:제일|가장|젤|더|좀|최고로) ?)*"
_HIGH = r"높|많|좋|큰|[센쎈세쎄](?![금전후])"
_ORDERS = {
    Order.HIGHEST_BASE: rf"기본 ?{_RATE}(?:{_HIGH})\w*|(?:highest|best) base rates?",
    Order.HIGHEST: rf"(?:최고 ?)?{_RATE}(?:{_HIGH}|잘|최고|순)\w*(?: (?:주|받|붙)\w*)?|고금리\w*"
    r"|높은 (?:금리|이율|이자)\w*(?: (?:주|받)\w*)?"
    r"|(?:pays? )?(?:the )?(?:high(?:est)?|best|most|top) (?:interest rates?|interest|rates?)",
    Order.LOWEST: rf"{_RATE}(?:낮|적[은게])\w*|lowest (?:interest rates?|interest|rates?)",
    Order.SHORTEST: r"(?:기간[이가]? (?:제일 |가장 )?)?(?:짧[은게아]|단기|금방|빨리 끝)\w*"
    r"|short(?:est)?(?:[ -]term)?",
    Order.LONGEST: r"(?:기간[이가]? (?:제일 |가장 )?)?(?:(?<!\w)긴(?!\w)|길게|오래\w*)"
    r"|long(?:est|[ -]term)(?: term)?",
}
_TAX_FREE = re.compile(r"비과세\w*|세금[이을은]? ?(?:안 ?\w+|없\w*|면제\w*)|tax[ -]free|no tax")
_COMPOUND = re.compile(
    r"월? ?복리\w*|compound\w*(?: interest| monthly)?|이자에 (?:또 |다시 )?이자\w*(?: 붙\w*)?"
)
_KINDS = {
    Paying.ANY_TIME: r"입출금|(?:아무 ?때나|언제든지?|자유롭게) 넣고(?: [빼뺄찾]\w*)?",
    Paying.INSTALLMENT: r"적금|instal?lment",
    Paying.DEPOSIT: r"예금(?!자)|예탁금|목돈.{0,8}(?:맡|굴)|\bdeposits?\b",
}
# A length of time that says how often, or when something else happens.
_NOT_THE_TERM = re.compile(r"(?:에|마다|당|씩| ?(?:[뒤후전]|지나|만에))")
_AT_LEAST = re.compile(r" ?(?:이상|넘\w*|보다 (?:길|높)\w*|or more)")
_AT_MOST = re.compile(r" ?(?:이하|이내|미만|안 ?되\w*|안에|보다 짧\w*|or less)")
_AMONG = re.compile(r"[그이] ?중|여기서|이것들|\bof (?:these|those|them)\b|among")
_ADVICE = re.compile(r"추천|맞는|좋[은을아]|recommend|suit")
_ANOTHER = re.compile(r"다른|말고|또 |더 (?:있|없|보여)|\b(?:other|another|else)\b")

_ONE = r"(?:(?:(?<!\w)|(?<=[는은]))(?:거|것|게|건|데|곳)|\bones?\b)"
_AFTER = r"(?:들?[이은는도을를가]?|으?로는?|중에?서?|에는)? ?(?:좀 |다 |하나 |혹시 )?"
_ANY = r"(?:(?:뭐뭐|뭐가?|어떤 ?[거게것]이?|어디) ?)?[있없](?:[나어을니냐습음]|는지|\W*$)"
_ASKS_WHICH = re.compile(
    rf"(?:어떤|무슨|어느) ?(?:은행 )?{ACCOUNT}(?!이[야에]|인[가지]|입니)"
    rf"|{ACCOUNT}{_AFTER}(?:{_ANY}|찾아|골라|종류|목록|순위|(?:들|만들|가입하)고 ?싶)"
    rf"|{ACCOUNT}.*추천|추천.*{ACCOUNT}|{ACCOUNT} ?중.*(?:제일|가장|{_ONE})"
    rf"|\b(?:(?:which|what) (?:\w+ )?{ACCOUNT}"
    rf"|(?:is|are) there .*{ACCOUNT}|(?:recommend|list|any) .*{ACCOUNT})"
)
# These ask for a list only if the words before them describe an account, rather than name it.
_ASKS_FOR_A_KIND = re.compile(
    rf"(?:[는은한운인될할을용]|짜리) ?(?:\w+ )?(?:정기)?{ACCOUNT}{_AFTER}"
    r"(?:\W*$|요\W*$|알려|보여|뭐[야예에지가]|어[디느떤])"
    rf"|{ACCOUNT}{_AFTER}뭐가? ?(?:좋|들)"
    rf"|(?:best|highest|good).*{ACCOUNT}|{ACCOUNT} (?:for|with|that)\b"
)
_ASKS_FOR_ONE = re.compile(
    rf"{_ONE}{_AFTER}(?:{_ANY}|뭐|어[디느떤]|찾아|골라|알려|요?\W*$)"
    rf"|추천|(?:어떤|어느) ?{_ONE}|어디[가야]|^which\b"
)
# Words about choosing and saving, which fit every account alike.
_FITS_ALL = re.compile(
    r"추천|맞[는을아]|알맞|어울|좋|괜찮|적당|가입|만[들든]|[들드][수어기면는고려]|들$"
    r"|넣|저금|저축|모[으을아]|맡[기길겨]|용돈|세뱃돈"
    r"|[찾골]|보여|종류|목록|순[서위]|다른|말고|가[는서]$|[간갈]$|다니|받|기간|만기|처음부터|잡|끝나|짜리|매[달월]|한$|달에"
    r"|suit|good|best|right|recommend|join|open|sav(?:e|ing)|put|list|show|other|another|else|get|month|term|offer"
)


class Request(NamedTuple):
    wish: Wish
    mention: Mention | None
    # Words that no fact answers: "여행", "기부".
    topic: list[str]
    is_among_the_listed: bool
    wants_others: bool
    wants_advice: bool

    @property
    def is_specific(self) -> bool:
        """Whether facts can narrow it down further than to a kind of account."""
        return self.mention is not None or not self.wish.is_open


def asks_which(question: str) -> bool:
    return bool(_ASKS_WHICH.search(fold(question)))


def asks_for_a_kind(question: str) -> bool:
    return bool(_ASKS_FOR_A_KIND.search(fold(question)))


def asks_for_one(question: str) -> bool:
    """Whether it asks for an account without using a word for one: "금리 제일 높은 거는?"."""
    return bool(_ASKS_FOR_ONE.search(fold(question)))


def request_in(question: str, memory: Memory) -> Request:
    mention = saver_in(question, memory)
    text = mention.rest if mention else without_bystanders(question)
    kinds = [kind.value for kind, words in _KINDS.items() if re.search(words, text)]
    order = next((order for order, words in _ORDERS.items() if re.search(words, text)), None)
    wish = Wish(
        kind=kinds[0] if len(kinds) == 1 else "",
        banks=[bank for bank, pattern in issuer_patterns().items() if pattern.search(text)],
        order=order.value if order else "",
        is_tax_free=bool(_TAX_FREE.search(text)),
        is_compound=bool(_COMPOUND.search(text)),
    )
    for words in (
        _KINDS[Paying.ANY_TIME],
        _TAX_FREE.pattern,
        _COMPOUND.pattern,
        *([_ORDERS[order]] if order else []),
    ):
        text = re.sub(words, " ", text)
    wish, text = _with_figures(wish, text)
    topic = words_of(without_names(_AMONG.sub(" ", text), []), besides=_FITS_ALL)
    asked = fold(question)
    return Request(wish, mention, topic, *(bool(each.search(asked)) for each in (_AMONG, _ANOTHER, _ADVICE)))


def amended(earlier: Wish, later: Wish) -> Wish:
    return replace(earlier, **{name: value for name, value in asdict(later).items() if value})


def _with_figures(wish: Wish, text: str) -> tuple[Wish, str]:
    text = re.sub(r"(?<!\d)3[01] ?일", "1개월", text)
    for each in reversed(find_quantities(text)):
        before, after = text[: each.start], text[each.end :]
        at_least = _AT_LEAST.match(after) or re.search(r"(?:over|at least|more than|above) $", before)
        at_most = _AT_MOST.match(after) or re.search(r"(?:under|at most|less than) $", before)
        if each.kind == Measure.TERM and not (_NOT_THE_TERM.match(after) or each.text == "a month"):
            months = int(each.value)
            wish = replace(wish, months=[1 if at_most else months, NO_END if at_least else months])
        elif each.kind == Measure.MONEY:
            wish = replace(wish, amount=int(each.value))
        elif each.kind == Measure.RATE:
            wish = replace(wish, least_rate=str(each.value), order=wish.order or Order.HIGHEST.value)
            before = re.sub(r"(?:금리|이율|이자)\w* ?(?:연 ?)?$", "", before)
        elif each.kind != Measure.TERM:
            continue
        after = _AT_MOST.sub("", _AT_LEAST.sub("", after, count=1), count=1)
        text = before + re.sub(r"^\w*", " ", after)
    return wish, text
