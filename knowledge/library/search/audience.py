"""Whom a question wants a product for, and whether the product's line on who may join admits them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from knowledge.library.search.labels import label_of
from knowledge.library.search.lexicon import grammar, table
from knowledge.library.search.questions import Idea, ideas_in, in_digits
from knowledge.library.search.records import Passage
from knowledge.library.search.text import spell

_AGES = {
    "초등|초딩|어린이": range(7, 13),
    r"중학|중딩|\b중[123]": range(13, 16),
    r"고등학|고딩|\b고[123]": range(16, 19),
    "청소년": range(13, 19),
    "대학생|청년": range(19, 35),
    "할머니|할아버지|어르신|노인": range(65, 90),
}
_AGE = re.compile(r"\b(\d{1,2}) ?[살세]")
_LIMIT = re.compile(r"(\d+) 세(이상|부터|초과|이하|까지|미만)")
_WHO_MAY_JOIN = re.compile("(?:가입|신청|참가)?(?:대상|자격)")
_EXCEPTION = re.compile(r"\([^()]*(?:제외|불가)[^()]*\)|※.*|,[^,]*불가.*")
_ANYONE = re.compile("개인|누구나|제한이?없")
_SOME_ONLY = re.compile(grammar("narrow audiences"))
# "Who gets a better rate" is not "who may join".
_REWARDS = {"금리", "우대금리", "혜택"}


class Fit(IntEnum):
    SHUT_OUT = -1
    UNKNOWN = 0
    ADMITTED = 1
    MEANT_FOR = 2


@dataclass(frozen=True)
class Audience:
    ideas: Sequence[Idea]
    # Empty where the question does not tell.
    ages: Sequence[int]

    def fit(self, title: str, who_may_join: str) -> Fit:
        limits = _LIMIT.findall(who_may_join)
        if self.ages and not any(all(_admits(age, *limit) for limit in limits) for age in self.ages):
            return Fit.SHUT_OUT
        said = f"{spell(title)}\n{who_may_join}"
        if any(term in said for idea in self.ideas for term in idea.terms):
            return Fit.MEANT_FOR
        is_open = (limits and self.ages) or _ANYONE.search(who_may_join)
        return Fit.ADMITTED if is_open and not _SOME_ONLY.search(said) else Fit.UNKNOWN


def audience_in(folded: str) -> Audience | None:
    ideas = ideas_in(folded)
    people = table("grammar")["people"]
    starts = {
        idea.start
        for idea in ideas
        if idea.terms[0].replace(" ", "") in people or _AGE.fullmatch(idea.terms[0].strip())
    }
    if not starts or any(idea.terms[0] in _REWARDS for idea in ideas):
        return None
    stated = [int(age) for age in _AGE.findall(in_digits(folded))]
    implied = [age for words, ages in _AGES.items() if re.search(words, folded) for age in ages]
    return Audience([idea for idea in ideas if idea.start in starts], stated or implied)


def who_may_join(passages: Sequence[Passage]) -> str:
    """The first row or article so labelled, spelt, and without those whom it only names to refuse."""
    lines = (line for passage in passages for line in [*passage.text.split("\n"), ""])
    for line, below in pairwise(lines):
        if ("대상" in line or "자격" in line) and _WHO_MAY_JOIN.match(label := label_of(line)):
            is_bare = spell(line).endswith(label)
            return spell(_EXCEPTION.sub("", below if is_bare else line))
    return ""


def _admits(age: int, limit: str, word: str) -> bool:
    if word in ("이상", "부터", "초과"):
        return age >= int(limit) + (word == "초과")
    return age <= int(limit) - (word == "미만")
