"""Which accounts match a wish that no stored fact covers: "여행", "카드 쓰면 이자 더 주는"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agents.assistant.answers import Claim
from agents.assistant.inquiry import Inquiry
from agents.assistant.passages import quoting, source_of
from agents.assistant.savings.facts import account_of, saying
from agents.assistant.savings.wording import letters_of
from core.language import Role
from knowledge.library.savings.accounts import Account
from knowledge.library.savings.models import Fact
from knowledge.library.savings.topics import Topic
from knowledge.library.search.text import stem_of

# The reranker's probability from which a passage is taken to meet a wish. It is low because no passage
# answers "which ones?" outright.
RELEVANT = 0.1
# Added to the score if an account's name, description or bonus conditions have all the wish's words.
NAMED = 0.5

_AS_A_VERB = re.compile(r"(?<=..)[하해할되돼]\w*")
_IN_EVERY_ACCOUNT = re.compile(r"금리|이자|이율|우대|혜택|주[는나]$|rate|interest|bonus")


class Match(NamedTuple):
    score: float
    # The words that meet the wish. None where the account's name does.
    claim: Claim | None


def matches_for(
    inquiry: Inquiry, question: str, topic: list[str], accounts: Sequence[Account]
) -> dict[Account, Match]:
    if not accounts:
        return {}
    stems = {_AS_A_VERB.sub("", stem_of(word)) for word in topic if not _IN_EVERY_ACCOUNT.match(word)}
    stems = {stem for stem in stems if len(stem) > 1}
    matches = _by_facts(stems, accounts)
    # Without a reranker, a score only counts shared words, and every account shares "적금".
    is_judged = inquiry.reader.has(Role.RELEVANCE)
    for subject, hit in inquiry.rank(question, [pk for account in accounts for pk in account.documents]):
        if (account := account_of(subject, accounts)) is None:
            continue
        has_a_word = any(stem in letters_of(hit.quote) for stem in stems)
        if named := matches.get(account):
            matches[account] = named._replace(score=named.score + hit.score)
        elif has_a_word or (is_judged and hit.score >= RELEVANT):
            matches[account] = Match(hit.score, quoting(source_of(hit)))
    return matches


def _by_facts(stems: set[str], accounts: Sequence[Account]) -> dict[Account, Match]:
    """Match the words against titles and facts. A word that many accounts have counts for less."""

    def found_in(text: str) -> set[str]:
        return {stem for stem in stems if stem in letters_of(text)}

    def facts_of(account: Account) -> list[Fact]:
        return [*account.facts(Topic.ABOUT), *account.facts(Topic.BONUS)]

    found = {
        each: found_in(" ".join([each.title, *(fact.text for fact in facts_of(each))])) for each in accounts
    }
    weights = {stem: 1 / max(1, sum(stem in words for words in found.values())) for stem in stems}
    matches = {}
    for account, words in found.items():
        if words:
            fact = max(facts_of(account), key=lambda fact: len(found_in(fact.text)), default=None)
            claim = saying(fact.text, [fact]) if fact and found_in(fact.text) else None
            matches[account] = Match(
                NAMED * sum(map(weights.__getitem__, words)) / sum(weights.values()), claim
            )
    return matches
