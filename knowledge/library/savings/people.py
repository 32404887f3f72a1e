"""Parses an eligibility line: who may join an account.

The line is taken to be for a special group unless it has the usual form for everyone ("실명의 개인"). So an
account for a group that is not listed here is never offered to others by mistake.
"""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from knowledge.library.savings.values import ASIDE
from knowledge.library.search.text import fold

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ADULT, SENIOR, OLDEST = 19, 65, 120

_START = "(?<![가-힣a-z])"


@dataclass(frozen=True, eq=False)
class Group:
    key: str
    words: str
    ages: range
    # The display name. Only groups that are not defined by age have one.
    name: "StrOrPromise" = ""
    # Words that suggest the group in a question or a product's name, but not in an eligibility line.
    signs: str = ""

    @property
    def is_by_age(self) -> bool:
        return not self.name

    @property
    def any_word(self) -> str:
        return f"{self.words}|{self.signs}" if self.signs else self.words

    @property
    def whole_word(self) -> re.Pattern[str]:
        return re.compile(rf"{_START}(?:{self.any_word})\w*")


# The stages of life, and the groups for which Korean banks keep accounts.
GROUPS = (
    Group("child", r"초등|초딩|어린이|아동|child|kids?\b|primary|elementary", range(6, 13)),
    Group("middle school", r"중학|중딩|middle school", range(13, 16)),
    Group("high school", r"고등학|고딩|고교|high school", range(16, 19)),
    Group("student", r"학생|students?\b|pupils?\b", range(6, 19)),
    Group("minor", r"미성년|minors?\b", range(19)),
    Group("teenager", r"청소년|teen", range(13, 19)),
    Group("young adult", r"청년|대학생|20대|사회 ?초년|young adult", range(19, 35)),
    Group("adult", r"성인|어른|adults?\b", range(ADULT, OLDEST)),
    Group("senior", r"어르신|노인|고령|노후|시니어|할머니|할아버지|senior|grand[mpf]", range(SENIOR, OLDEST)),
    Group(
        "soldier",
        r"군인|[입군]대|군 ?복무|장병|병사|현역|병역|사회복무|soldier|military|army",
        range(ADULT, 29),
        _("soldiers"),
    ),
    Group(
        "employee",
        r"직장|회사원|(?<!기간제 )근로자|employee|worker",
        range(ADULT, SENIOR),
        _("people with a job"),
        signs=r"회사|급여|월급|salar",
    ),
    Group("welfare", r"기초 ?생활|수급자|저소득|low.income", range(OLDEST), _("people on a low income")),
    Group("disabled", r"장애|disab", range(OLDEST), _("people with a disability")),
    Group("migrant", r"다문화|새터민", range(OLDEST), _("families from abroad")),
)

_AGE = re.compile(
    r"(?:(under|over|from|up to|aged?) )?(?:만 ?)?(?<!\d)(\d{1,3})"
    r"(?: ?세(?![대금])| ?살| years?(?: old| of age)?|(?= ?[~∼-] ?만? ?\d+ ?세)|(?(1)|(?!)))"
    r" ?(이상|초과|부터|[~∼-]|to\b|(?:or|and) (?:older|over)|이하|미만|까지|(?:or|and) (?:younger|under))?"
)
_FLOORS = re.compile(r"이상|초과|부터|[~∼-]|to$|older|over|from")
# Those who are named only to be refused, and a child who is only the reason why a parent may join.
_NOT_THE_SAVER = re.compile(
    r"\([^()]*(?:제외|불가)[^()]*\)|※.*|(?:단|다만),.*|,[^,]*(?:불가|제외).*|^.*자녀[를가] ?(?:둔|있는)"
)
_SUBJECT = re.compile(
    r"^\W*이 ?\S+[은의] (?:가입 ?(?:대상자?|자격|자)[은는] )?|^\W*가입 ?(?:대상|자격)[은는] "
)
_ANYONE = re.compile(r"개인(?! ?사업)|누구나|제한[이 ]*없|고객|거주자|anyone|everyone|individuals?")
# What may stand before "개인" without narrowing it: a real name, and an everyday account at the bank.
_ORDINARY = re.compile(
    r".*(?:통장|계좌)\W*[을를] 보유한|실명의?|모든|국내|내국인|나이|연령|인 |의 |\bany\b|\W"
)


@dataclass(frozen=True)
class Person:
    """Someone who would save, of whom only a range of ages may be known."""

    ages: range
    groups: frozenset[Group] = frozenset()

    def belongs_to(self, group: Group) -> bool:
        return group in self.groups or (group.is_by_age and all(age in group.ages for age in self.ages))

    def is_singled_out_by(self, ages: range) -> bool:
        """Whether the age limit targets this person: “65 and over” targets a pensioner; “14 and over” not."""
        is_narrow = ages.start > ADULT or ages.stop < OLDEST
        return is_narrow and self.ages[0] in ages and all(group.is_by_age for group in self.groups)

    @property
    def is_exempt_from_tax(self) -> bool:
        """Whether the law lets them open an ordinary account as 비과세종합저축."""
        return self.ages[0] >= SENIOR or any(group.key in ("welfare", "disabled") for group in self.groups)


@dataclass(frozen=True)
class Eligibility:
    ages: range
    is_for_a_group: bool
    groups: frozenset[Group]

    def ages_admitted(self, person: Person) -> list[int]:
        ages = [age for age in person.ages if age in self.ages]
        if not self.is_for_a_group or self.groups & person.groups:
            return ages
        return [age for age in ages if any(group.is_by_age and age in group.ages for group in self.groups)]


def groups_in(text: str, *, inside_words: bool = False) -> frozenset[Group]:
    """A product's name runs its words together, but elsewhere a 대학생 is not a 학생."""
    folded, edge = fold(text), "" if inside_words else _START
    return frozenset(group for group in GROUPS if re.search(f"{edge}(?:{group.any_word})", folded))


def eligibility_in(line: str) -> Eligibility:
    text = _SUBJECT.sub("", _NOT_THE_SAVER.sub("", fold(line)))
    ages = _ages(text)
    groups = frozenset(group for group in GROUPS if re.search(f"{_START}(?:{group.words})", text))
    rest = ASIDE.sub("", _AGE.sub("", text))
    before, *after = _ANYONE.split(rest, maxsplit=1)
    goes_on_to_list = bool(after and re.search(r"[•▪:] ?\w| 중 |(?<=.)에 한[함합하]", after[0]))
    is_open = not (_ORDINARY.sub("", f"{before} ") or groups or goes_on_to_list)
    if ages != range(OLDEST):
        # In "만 18세 미만의 어린이" the figure says how old a child may be.
        is_open = is_open or (bool(groups) and all(group.is_by_age for group in groups) and "학" not in text)
    return Eligibility(ages, not is_open, groups)


def _ages(text: str) -> range:
    floors, ceilings = [], []
    for before, number, after in _AGE.findall(text):
        word, age = after or before, int(number)
        if _FLOORS.search(word) and word != "up to":
            floors.append(age + (word in ("초과", "over")))
        elif word not in ("", "age", "aged") or floors:
            ceilings.append(age - (word in ("미만", "under")))
    return range(floors[0] if floors else 0, ceilings[0] + 1 if ceilings else OLDEST)
