"""What a question is about. Code decides this, so it is the same with any chat model or none."""

import re
from dataclasses import dataclass, field, replace

from agents.assistant.inquiry import Inquiry, subject_of
from agents.assistant.memory import Memory, Subject
from agents.assistant.savings.facts import account_of, accounts_of
from agents.assistant.savings.intent import asks_to_compare
from knowledge.library.finding import Findings, SoFar
from knowledge.library.search.products import issuer_patterns
from knowledge.library.search.text import fold, joined

_PLACES = [
    r"(?:첫|1) ?번?째|1 ?번|맨 ?(?:위|앞|처음)에?|first|1st|number (?:1|one)",
    r"(?:두 ?번|둘|2 ?번?) ?째|2 ?번|second|2nd|number (?:2|two)",
    r"(?:세 ?번|셋|3 ?번?) ?째|3 ?번|third|3rd|number (?:3|three)",
    r"(?:네 ?번|넷|4 ?번?) ?째|4 ?번|fourth|4th|number (?:4|four)",
    r"(?:다섯 ?번?|5 ?번?) ?째|5 ?번|fifth|5th|number (?:5|five)",
    r"마지막|맨 ?(?:아래|밑|뒤)에?|last",
]
_THING = r"(?:거|것|건|게|걸|꺼|상품|적금|예금|통장|문서|안내)"
# "두 번째 거" and "the second one" point into the list; "두 번째 조건" and "the first month" do not.
_ORDINAL = re.compile(
    rf"(?<!\w)(?:the )?(?:{'|'.join(f'({place})' for place in _PLACES)})"
    rf"(?: ?{_THING}\w*|(?:[은는의이가도로]|으로)요?(?!\w)|요?\W*$|'s\b"
    r"| (?:one|option|product|document|(?:savings )?account)(?:'s)?\b"
    r"|(?= ?(?:우대|기본|금리|이자|가입|중도|만기|기간|얼마)))",
    re.IGNORECASE,
)
_POINTER = re.compile(
    rf"(?<!\w)(?:(?:아까 |방금 )?[그이저] ?{_THING}\w*|거기\w*|여기\w*"
    r"|(?:its?|(?:this|that) (?:one|account|product))\b)",
    re.IGNORECASE,
)
_INSTEAD = re.compile(
    r"말고|대신|다른|아니라|\b(?:instead|other|another|else|than)\b|보다|비교", re.IGNORECASE
)
_PRODUCTS = re.compile(
    r"적금|예금|통장|상품|추천|\b(?:accounts?|products?|savings|deposits|recommend)", re.IGNORECASE
)
_BETWEEN = re.compile(
    r"(?:이?랑|[과와]|하고|보다)(?= )|,| (?:and|or|with|than|to|vs\.?|versus) ", re.IGNORECASE
)
# The end of a comparison, after its last name. It is cut, or it would read as a request for a list.
_TAIL = re.compile(r"(?<=\w) ?중(?:에서?|에는)? .*|^(?:which|what)\b.*", re.IGNORECASE)
# After a bank's name, these show that the bank is only a means of payment, and not the subject.
_AS_A_MEANS = re.compile(r"(?:은행|뱅크)? ?(?:계좌|카드|앱|으?로|account|card|app)")


@dataclass(frozen=True)
class Focus:
    # The question without the words that only point at its subject.
    question: str
    findings: Findings
    subject: Subject | None
    surveyed: bool
    # True if the pupil named the subject or continued with it; False if only the search suggested it.
    is_chosen: bool = True
    # True if "it" after a list was taken to mean the first entry. The answer should say so.
    is_assumed: bool = False
    # Accounts that the question weighs against each other.
    compared: list[Subject] = field(default_factory=list)
    # The products of a bank that was named, when the question does not say which.
    meant: list[Subject] = field(default_factory=list)

    @property
    def chosen(self) -> Subject | None:
        return self.subject if self.is_chosen else None


def focus_on(
    inquiry: Inquiry, question: str, memory: Memory, *, last_answer: str = "", is_calculation: bool = False
) -> Focus:
    """Choose the subject: by name or position in the last list, or else by the best search result."""
    if asks_to_compare(question) and len(compared := _compared(inquiry, question, memory)) > 1:
        return replace(_survey(inquiry, _POINTER.sub(" ", question)), subject=None, compared=compared)
    if picked := _picked(question, memory.listed):
        return _follow(inquiry, _ORDINAL.sub(" ", question, count=1), inquiry.current(picked))
    subject = memory.subject or next(iter(memory.listed), None)
    if subject is None:
        return _survey(inquiry, question)

    subject, rest = inquiry.current(subject), _POINTER.sub(" ", question)
    points_back = bool(_POINTER.search(question)) and not _INSTEAD.search(question)
    named = [subject_of(each) for each in inquiry.named_in(rest)]
    if _names_another_bank(inquiry, question, subject):
        return (
            replace(_survey(inquiry, rest), subject=None, meant=named)
            if named[1:]
            else _survey(inquiry, rest)
        )
    if points_back:  # With a word like "it", only a full title changes the subject.
        named = [each for each in named if joined(each.title) in joined(question)]
    is_named = any(_is_same(each, subject) for each in named)
    if named and (not is_named or _INSTEAD.search(question)):
        return _survey(inquiry, rest)
    if is_named:
        return _follow(inquiry, rest, subject, last_answer)
    if not inquiry.is_account(subject):
        return _better_of_both(inquiry, question, subject, last_answer, points_back=points_back)
    follow_up = _follow(inquiry, rest, subject, last_answer, is_assumed=memory.subject is None)
    return (
        follow_up
        if is_calculation
        else _unless_answered_elsewhere(inquiry, follow_up, points_back=points_back)
    )


def _better_of_both(
    inquiry: Inquiry, question: str, subject: Subject, last_answer: str, *, points_back: bool
) -> Focus:
    findings = inquiry.look_up(question, so_far=SoFar(subject.documents, last_answer))
    best = subject_of(findings.subject) if findings.subject else None
    if findings.asks_which or (best and not _is_same(best, subject)):
        return Focus(question, findings, best, surveyed=True, is_chosen=False)
    return Focus(question, findings, subject, surveyed=False, is_chosen=findings.answerable or points_back)


def _unless_answered_elsewhere(inquiry: Inquiry, follow_up: Focus, *, points_back: bool) -> Focus:
    """Leave the current account if a document that is not about an account answers better.

    Account terms are long enough to partly match any question, so they are not favoured over a notice. A
    follow-up never moves to another account this way.
    """
    fresh, own = _survey(inquiry, follow_up.question), follow_up.findings
    if fresh.findings.asks_which and not points_back:
        return fresh
    is_elsewhere = fresh.subject and fresh.findings.answerable and not inquiry.is_account(fresh.subject)
    is_better = (
        not own.answerable
        or (fresh.findings.is_sure and not points_back)
        or not (own.is_sure or own.fact_asked)
    )
    return fresh if is_elsewhere and is_better else follow_up


def _compared(inquiry: Inquiry, question: str, memory: Memory) -> list[Subject]:
    """The accounts to compare, each given by name, by position in the list, or as the current subject."""
    sides: list[Subject] = []
    parts = _BETWEEN.split(question)
    for part in parts if len(parts) > 1 else []:
        named = [subject_of(each) for each in inquiry.named_in(_POINTER.sub(" ", _TAIL.sub("", part)))]
        side = _picked(part, memory.listed) or (named[0] if len(named) == 1 else None)
        if side is None and _POINTER.search(part):
            side = memory.subject or next(iter(memory.listed), None)
        if side and inquiry.is_account(side) and not any(_is_same(side, each) for each in sides):
            sides.append(inquiry.current(side))
    # “굴비적금이랑 비교해 줘” leaves the current subject unsaid.
    is_half_said = len(sides) == 1 and len(parts) == 2 and not _PRODUCTS.search(parts[1])
    if is_half_said and re.search("비교|보다|compare|than", question) and (current := memory.subject):
        return sides if _is_same(current, sides[0]) or not inquiry.is_account(current) else [current, *sides]
    return sides


def _names_another_bank(inquiry: Inquiry, question: str, subject: Subject) -> bool:
    account, asked = account_of(subject, accounts_of(inquiry.library)), fold(question)
    named = {
        bank
        for bank, pattern in issuer_patterns().items()
        if (match := pattern.search(asked)) and not _AS_A_MEANS.match(asked, match.end())
    }
    return bool(account and named and account.issuer not in named)


def _picked(question: str, listed: list[Subject]) -> Subject | None:
    match = _ORDINAL.search(question)
    if not (match and match.lastindex and listed):
        return None
    if match.lastindex == len(_PLACES):
        return listed[-1]
    return listed[match.lastindex - 1] if match.lastindex <= len(listed) else None


def _follow(
    inquiry: Inquiry, question: str, subject: Subject, last_answer: str = "", *, is_assumed: bool = False
) -> Focus:
    findings = inquiry.look_up(
        question, within=subject.documents, so_far=SoFar(subject.documents, last_answer)
    )
    return Focus(question, findings, subject, surveyed=False, is_assumed=is_assumed)


def _survey(inquiry: Inquiry, question: str) -> Focus:
    findings = inquiry.look_up(question)
    named = inquiry.named_in(question)
    found = findings.subject or (named[0] if len(named) == 1 and not findings.asks_which else None)
    is_chosen = any(found and each.title == found.title for each in named)
    return Focus(question, findings, subject_of(found) if found else None, surveyed=True, is_chosen=is_chosen)


def _is_same(one: Subject, other: Subject) -> bool:
    return not set(one.documents).isdisjoint(other.documents)
