"""Who would do the saving: the pupil, or someone whom the pupil names."""

import re
from typing import NamedTuple

from django.utils.translation import gettext as _

from agents.assistant.memory import Memory, Saver
from agents.assistant.savings.wording import with_ages_in_digits
from knowledge.library.savings.people import ADULT, GROUPS, OLDEST, Person, groups_in
from knowledge.library.search.text import fold

# A classroom records no grade, so these are the ages that the product is made for.
CLASSROOM = Saver(10, 12, is_assumed=True)
PARENTS = range(35, 60)

_AGE = re.compile(
    r"(?:만 ?)?(?<!\d)(\d{1,2})(?: ?살| ?세(?![대금])|[ -]years?[ -]olds?)( ?(?:이상|넘))?\w*"
    r"|\b(?:i am|i.m|aged?|he is|she is) (\d{1,2})\b(?! ?(?:won|month|%))(?: years? old)?"
)
_GRADE = re.compile(
    r"(?<!\w)(?:(초|중|고)(?:등학교|학교|등학생|학생|등)? ?([1-6])(?:학년|(?![\d살세개년만천달]))"
    r"|([1-6]) ?학년|grade ([1-6]))\w*"
)
# The youngest age in a school's first grade, less one.
_SCHOOLS = {"초": 5, "중": 11, "고": 14}
_SELF = re.compile(
    r"(?<!\w)(?:[나저](?:한테|에게|도|는|랑|를)\w*|[내제]가|[나저난전]|[내제] ?나이\w*"
    r"|우리(?:한테|에게|가|도| ?반)\w*)(?!\w)"
    r"|(?<!tell )(?<!show )(?<!give )\b(?:me|us)\b|\bi\b"
)
_PARENT = re.compile(
    r"(?<!\w)(?:엄마|아빠|어머니|아버지|부모|삼촌|이모|고모|mum|mom|dad|mother|father|parent)\w*"
)
_SIBLING = re.compile(
    r"(?<!\w)(?:형(?![태식])|누나|언니|오빠|[남여]?동생|친구|사촌|brother|sister|friend|cousin)\w*"
)
# Someone who is not the saver: "군인 아니고", "할머니가 주신 용돈", "엄마 없이".
_SOMEONE_ELSE = re.compile(
    r"\w+ (?:아니[야에고라]\w*|아닌\w*|없이|몰래)|\w+(?:[가이]|께서?|한테|에게) ?(?:주신|준|받은)(?= )"
    r"|\w+(?:랑|[와과]) (?:같이|함께)|\bfrom (?:my )?\w+"
)


class Mention(NamedTuple):
    # None for a brother or a friend whose age is not told.
    saver: Saver | None
    is_pupil: bool
    # The question without the words about them.
    rest: str
    is_only_an_age: bool = False


def without_bystanders(question: str) -> str:
    return _SOMEONE_ELSE.sub(" ", fold(question))


def saver_in(question: str, memory: Memory) -> Mention | None:
    text = with_ages_in_digits(without_bystanders(question))
    groups, ages = groups_in(text), _stated_ages(text)
    is_parent, is_sibling = bool(_PARENT.search(text)), bool(_SIBLING.search(text))
    is_self = bool(_SELF.search(text)) and not (is_parent or is_sibling)
    if ages is None and groups:
        ages = min((group.ages for group in groups), key=len)
    if ages is None and is_parent:
        ages = PARENTS
    for pattern in (_GRADE, _AGE, _SELF, _PARENT, _SIBLING, *(group.whole_word for group in groups)):
        text = pattern.sub(" ", text)
    if ages is not None:
        saver = Saver(ages[0], ages[-1], sorted(group.key for group in groups))
        # "저 할머니 드릴 건데요" says "I", but a saver that old cannot be the pupil.
        return Mention(
            saver, is_self and saver.youngest <= ADULT, text, not (groups or is_parent or is_sibling)
        )
    if is_self:
        return Mention(memory.pupil or CLASSROOM, True, text)
    return Mention(None, False, text) if is_sibling else None


def person_of(saver: Saver) -> Person:
    groups = frozenset(group for group in GROUPS if group.key in saver.groups)
    return Person(range(saver.youngest, saver.oldest + 1), groups)


def in_a_sentence(saver: Saver) -> str:
    """A sentence that says whom the answer is for, so that the pupil can correct it."""
    ages = {"youngest": saver.youngest, "oldest": saver.oldest}
    if saver.is_assumed:
        return _("I took you to be %(youngest)d to %(oldest)d years old. Tell me your age if not.") % ages
    if names := [str(group.name) for group in GROUPS if group.key in saver.groups and not group.is_by_age]:
        return _("This is for: %(people)s.") % {"people": ", ".join(names)}
    if saver.youngest == saver.oldest:
        return _("This is for someone aged %(youngest)d.") % ages
    if saver.oldest == OLDEST - 1:
        return _("This is for someone aged %(youngest)d or over.") % ages
    return _("This is for someone aged %(youngest)d to %(oldest)d.") % ages


def _stated_ages(text: str) -> range | None:
    if match := _AGE.search(text):
        age = int(match[1] or match[3])
        return range(age, OLDEST if match[2] else age + 1)
    if match := _GRADE.search(text):
        youngest = _SCHOOLS[match[1] or "초"] + int(match[2] or match[3] or match[4])
        return range(youngest, youngest + 2)
    return None
