"""Whether a question is a savings matter, and if so its answer."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim
from agents.assistant.focus import Focus
from agents.assistant.inquiry import Inquiry
from agents.assistant.memory import Memory, Subject
from agents.assistant.savings import details, intent, wishes
from agents.assistant.savings.comparison import ask_which, compare
from agents.assistant.savings.facts import account_of, accounts_of, subject_of
from agents.assistant.savings.lists import list_accounts, remembering
from agents.assistant.savings.sums import work_out
from agents.assistant.savings.wishes import Request
from agents.assistant.savings.wording import ACCOUNT, letters_of, without_names, words_of
from knowledge.calculators.sentences import arithmetic_in
from knowledge.library.savings.accounts import Account
from knowledge.library.savings.reading.sections import OTHER_RATE
from knowledge.library.savings.selectors import savings_documents
from knowledge.library.savings.topics import Topic

_ASKS_FOR_AN_OVERVIEW = re.compile(
    r"[대관]해|알려|설명|소개|궁금|어떤|뭐[야예에]|tell me|explain|describe|what is", re.I
)
# Words that ask for the bonus as a whole. With any other, the question is about one of its conditions.
_BONUS = re.compile(
    r"(?:우대|보너스|최[고대]|금리|이율|이자율?|조건|혜택|항목|방법|종류|가지|[받얻올높채충]\w*|필요\w*|\d|%|[은는이가을를]|요)+$"
    r"|(?:bonus(?:es)?|conditions?|requirements?|get|earn|best|top|higher|rates?|interest|need)$"
)
_NAMES_THE_BONUS = re.compile(
    r"우대|보너스|bonus|(?:금리|이율|이자|%)\w* (?:\w+ )?(?:받으려|올리|높이)|(?:best|top) rate", re.I
)
_ASKS_ABOUT = re.compile(r"에 ?[대관]해|tell me about", re.I)
_ASKS_FOR_A_MEANING = re.compile(r"뭐[야예에]|뭔|무엇|무슨|what is", re.I)
_ASKS_FOR_A_FIGURE = re.compile(r"얼마|몇|\bhow\b", re.I)
_POINTS_INTO_A_LIST = re.compile(
    r"번째|\d ?번|[첫둘셋넷]째|마지막|[그이저] ?(?:거|건|적금|예금)|first|second|third|last", re.I
)


def reply_about_savings(inquiry: Inquiry, question: str, focus: Focus, memory: Memory) -> Answer | None:
    """None for any other question, which is then searched for in the usual way."""
    if arithmetic_in(question):
        return None
    if intent.is_aside(question, memory):
        text = _("I left the calculation as it was. To change it, tell me how much you will put in.")
        return Answer([Claim(text)], answerable=True, memory=memory)
    asked = _Question(inquiry, question, focus, memory, accounts_of(inquiry.library))
    readings = (
        asked.comparison,
        asked.overview,
        asked.choice,
        asked.calculation,
        asked.bonus,
        asked.joining,
        asked.correction,
    )
    return next(filter(None, (reading() for reading in readings)), None)


def reply_from_a_fact(inquiry: Inquiry, focus: Focus, memory: Memory) -> Answer | None:
    """Who may join, the term, the limit, the rate or the tax, if the search found that it asks for one."""
    account, topic = account_of(focus.chosen, accounts_of(inquiry.library)), focus.findings.fact_asked
    if not (account and topic and account.facts(Topic(topic))) or OTHER_RATE.search(focus.question):
        return None
    return Answer(details.on(Topic(topic), account), answerable=True, memory=memory.moved_to(focus.chosen))


@dataclass
class _Question:
    """A question. Each public method answers one kind of question, and returns None for other kinds."""

    inquiry: Inquiry
    text: str
    focus: Focus
    memory: Memory
    accounts: list[Account]

    def comparison(self) -> Answer | None:
        compared = [account for each in self.focus.compared if (account := self._account_of(each))]
        if len(compared) > 1:
            return compare(self.inquiry, self.focus.question, compared, self.memory)
        if self.focus.meant and all(map(self._account_of, self.focus.meant)):
            return ask_which(self.focus.meant, self.memory)
        return None

    def overview(self) -> Answer | None:
        if self._account is None or self._rest or self._own_request.mention:
            return None
        is_asked = _ASKS_FOR_AN_OVERVIEW.search(self.text)
        if not (
            self._is_named or _POINTS_INTO_A_LIST.search(self.text) or (is_asked and self.memory.subject)
        ):
            return None
        if not is_asked and (self.memory.is_calculating or wishes.asks_which(self.text)):
            return None
        return self._about(self._account, details.overview(self._account))

    def choice(self) -> Answer | None:
        if not (self.accounts and self._asks_for_a_list):
            return None
        return list_accounts(self.inquiry, self.text, self._request, self.accounts, self.memory)

    def calculation(self) -> Answer | None:
        if not self._asks_for_a_sum:
            return None
        subject = self._subject_for(self._account) if self._account else None
        if self.memory.is_calculating and not (self._is_named or _POINTS_INTO_A_LIST.search(self.text)):
            subject = self.memory.subject and self.inquiry.current(self.memory.subject)
        return work_out(self.focus.question, subject, self._account_of(subject), self.memory)

    def bonus(self) -> Answer | None:
        if self._account and _NAMES_THE_BONUS.search(self.text) and all(map(_BONUS.match, self._rest)):
            return self._about(self._account, details.bonus_conditions(self._account))
        return None

    def joining(self) -> Answer | None:
        """Whether a person may join an account, if nothing else is asked: “나도 가입할 수 있어?”."""
        request = self._own_request
        if not (self._account and request.mention and request.mention.saver and request.wish.is_open):
            return None
        if request.topic or _ASKS_FOR_A_FIGURE.search(self.text):
            return None
        claims = details.may_join(self._account, request.mention.saver)
        return self._about(self._account, claims, remembering(request, self.memory))

    def correction(self) -> Answer | None:
        """Answer from a teacher's correction, even if only the search suggested the account."""
        if (account := self._account or self._account_of(self.focus.subject)) is None:
            return None
        hit = next(iter(self.focus.findings.hits), None)
        return self._about(account, details.corrections(account, self.focus.question, hit))

    @property
    def _asks_for_a_list(self) -> bool:
        request, memory, question = self._request, self.memory, self.focus.question
        says_savings = re.search("적금|예금(?!자|주)|savings", self.text, re.I)
        if self._is_about_another_document and not says_savings:
            return False
        if self._is_named and not request.wants_others:
            return bool(re.search("추천|뭐[가 ]*있|종류", self.text)) and wishes.asks_which(self.text)
        if wishes.asks_which(self.text):
            return not (_POINTS_INTO_A_LIST.search(self.text) and self._account and not request.wants_others)
        if _POINTS_INTO_A_LIST.search(self.text) and not request.wants_others:
            return False
        if wishes.asks_for_a_kind(question):
            return True
        if intent.asks_for_savings(self.text, memory):
            return False
        # Nothing but a wish: “군인 적금”, or straight after a list “나 15살이야” and “예금은?”.
        if not request.topic and memory.wish is not None:
            return request.is_specific or bool(request.wish.kind) or request.wants_others
        if not request.topic and request.is_specific and says_savings:
            return not _ASKS_FOR_A_MEANING.search(self.text)
        if not (wishes.asks_for_one(question) and self._is_in_savings):
            return False
        # “우대되는 거 있어?” asks about the account in hand, where there is one.
        return (
            memory.subject is None or request.wants_others or bool(request.wish.order and not request.topic)
        )

    @property
    def _asks_for_a_sum(self) -> bool:
        memory = self.memory
        if memory.is_calculating and self._account and not self._rest:
            return self._is_named or bool(_POINTS_INTO_A_LIST.search(self.text))  # "And the second one?"
        if not intent.asks_for_savings(self.text, memory, self._titles):
            return False
        if self._account or intent.is_self_contained(self.text):
            return True
        if memory.is_calculating:
            return not (self._is_about_another_document and intent.brings_another_topic(self.text))
        return bool(self.accounts) and not self._is_about_another_document and self._is_in_savings

    @cached_property
    def _account(self) -> Account | None:
        """The account that the pupil named or continued with."""
        return self._spelt_out or self._account_of(self.focus.chosen)

    @cached_property
    def _spelt_out(self) -> Account | None:
        """The account whose whole title is in the question, and not just as part of a longer title."""
        asked = letters_of(self.text)
        # A button under a list asks “정기적금에 대해 알려 줘”, and does mean the account of that name.
        is_button = _ASKS_ABOUT.search(self.text) and len(words_of(self.text)) == 1
        titles = {
            each: letters_of(each.title) for each in self.accounts if is_button or not _is_only_a_kind(each)
        }
        named = {each: title for each, title in titles.items() if title and title in asked}
        longest = max(named.values(), key=len, default="")
        others = [each for each, title in named.items() if title == longest or title not in longest]
        return others[0] if len(others) == 1 else None

    @cached_property
    def _is_named(self) -> bool:
        if self._account is None or self._spelt_out:
            return self._account is not None
        if _is_only_a_kind(self._account) and not self._request.wish.banks:
            return False
        named = (
            Subject(each.title, each.document_ids) for each in self.inquiry.named_in(self.focus.question)
        )
        return self._account in map(self._account_of, named)

    @property
    def _titles(self) -> list[str]:
        return [self._account.title] if self._account else []

    @cached_property
    def _own_request(self) -> Request:
        """The request without account names, so that 어린이 or 직장인 in a name is not read as the saver."""
        return wishes.request_in(without_names(self.focus.question, self._titles), self.memory)

    @cached_property
    def _rest(self) -> list[str]:
        loosely = self._is_named and not self._spelt_out
        return words_of(without_names(self.focus.question, self._titles, loosely=loosely))

    @cached_property
    def _request(self) -> Request:
        return wishes.request_in(self.text, self.memory)

    @cached_property
    def _savings_documents(self) -> set[int]:
        return savings_documents(self.inquiry.library)

    @property
    def _is_about_another_document(self) -> bool:
        if self._spelt_out:
            return False
        if chosen := self.focus.chosen:
            return self._savings_documents.isdisjoint(chosen.documents)
        findings = self.focus.findings
        return findings.answerable and any(
            hit.document_id not in self._savings_documents for hit in findings.hits[:1]
        )

    @property
    def _is_in_savings(self) -> bool:
        """Whether the question, the conversation or else the best passage is about savings."""
        if re.search(rf"{ACCOUNT}|금리|이자|\b(?:interest|rate)", self.text, re.I):
            return True
        earlier = self.memory.subject or next(iter(self.memory.listed), None)
        documents = (
            earlier.documents if earlier else [hit.document_id for hit in self.focus.findings.hits[:1]]
        )
        return not self._savings_documents.isdisjoint(documents)

    def _account_of(self, subject: Subject | None) -> Account | None:
        return account_of(subject, self.accounts)

    def _subject_for(self, account: Account) -> Subject:
        subject = self.focus.subject
        return subject if subject and self._account_of(subject) is account else subject_of(account)

    def _about(self, account: Account, claims: list[Claim], memory: Memory | None = None) -> Answer | None:
        if not claims:
            return None
        return Answer(
            claims, answerable=True, memory=(memory or self.memory).moved_to(self._subject_for(account))
        )


def _is_only_a_kind(account: Account) -> bool:
    """Whether the title is a generic word such as “정기적금”, which cannot identify one account."""
    return bool(re.fullmatch(rf"(?:정기|자유)?{ACCOUNT}", letters_of(account.title)))
