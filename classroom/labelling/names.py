"""Names of private people.

Most Korean names are also words, or look like them, so a name needs two signs out of three: a surname, a
common given name, and words around it that point at a person.
"""

import re
from collections.abc import Iterable

from classroom.labelling.rulebook import words
from classroom.labelling.spelling import final_consonant


def _any_of(options: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(options, key=len, reverse=True))})"


def _korean(section: str) -> frozenset[str]:
    return words("names.ko", section)


def _english(section: str) -> frozenset[str]:
    return words("names.en", section)


_SURNAMES, _GIVEN, _ALSO_WORDS = _korean("surnames"), _korean("given"), _korean("given_and_word")
_FIRST_SYLLABLES, _LAST_SYLLABLES = _korean("first_syllables"), _korean("last_syllables")
_PLAIN_SURNAMES, _COMMON_SURNAMES = _korean("plain_surnames"), _korean("common_surnames")
_TELLING_SYLLABLES = _korean("telling_last_syllables")
_PUBLIC, _ORDINARY = _korean("public"), _korean("ordinary")
_PARTICLE = _any_of(_korean("particles"))
_TITLE = _any_of(_korean("titles"))

_WORD = re.compile(r"(?<![가-힣\d])[가-힣]{2,}|(?<=\d[반번])[가-힣]{3,}|(?<=\d학년)[가-힣]{3,}")
_ENDING = re.compile(rf"이?(?:{_PARTICLE}{{1,2}})?$|{_TITLE}|이?(?:랑|한테|에게)|이[가는를]")
_PERSON_BEFORE = re.compile(
    rf"(?:{_any_of(_korean('roles'))}(?:인|은|는|이|:)?|(?:\d|우리|저희|옆|같은) ?[반번]) ?$"
)
_PERSON_AFTER = re.compile(rf"이?(?:한테|에게)| ?{_TITLE}|이(?:가|는|를|랑|도|네|의|와)|\(\d")
_INTRODUCED = re.compile(
    r"(?:[내제] ?|친구 ?|짝꿍? ?|걔 ?|애 ?|동생 ?)이름은 ?"
    r"[가-힣]{2,4}?(?:이야|야|이고|고|입니다|이?[에예]요|인데|이?라고)"
)
_AFTER_CONSONANT = re.compile(r"이(?:가|는|를|랑|도|네|의|와|만|한테|에게|하고|보다|야|고|\b)|한테|에게|아\b")
_AFTER_VOWEL = re.compile(r"(?:가|는|를|도|네|의|와|만|야|하고|보다)\b|랑|한테|에게")
_ONLY_A_PERSON = re.compile(r"이(?:가|는|를|네)\b|이?한테")
_RUN_ON = re.compile(rf"^{_any_of(_korean('roles') | {'나는', '저는', '우리반', '오늘', '어제'})}(?=...)")

_FIRST_NAMES, _ENGLISH_WORDS = _english("given"), _english("given_and_word")
_PUBLIC_ENGLISH = re.compile(
    rf"\b{_any_of(name.replace('_', '.{1,2}') for name in _english('public'))}\b", re.I
)
_PLACE = _any_of(_english("places"))
_CAPITALISED = re.compile(rf"\b([A-Z][a-z]+(?:-[A-Za-z][a-z]+)?)\b(?! {_PLACE}\b)(?=( [A-Z][a-z])?)")
_ENGLISH_ROLE = _any_of(_english("roles"))
_ENGLISH_PERSON = re.compile(
    rf"\b(?:(?i:{_ENGLISH_ROLE}s?(?:,| is| named| called|'s name is)?)|M(?:r|rs|s|iss)\.?) [A-Z][a-z]"
    r"|\b(?i:my name(?: is|'s) [a-z])"
    r"|\b[A-Z][a-z]{2,15} [A-Z][a-z]{1,15} (?:in|from) (?:my |our )?(?:class|team|group|grade)"
)
_UNCAPITALISED = re.compile(rf"\b(?:{_ENGLISH_ROLE}s?|i'?m|i am) ([a-z]+)")


def names_someone(text: str) -> bool:
    return _has_korean_name(text) or _has_english_name(text)


def _has_korean_name(text: str) -> bool:
    if _INTRODUCED.search(text):
        return True
    for word in _WORD.finditer(text):
        starts = {word.start()}
        if run_on := _RUN_ON.match(word[0]):
            starts.add(word.start() + run_on.end())
        for start in starts:
            rest = text[start : word.end()]
            if not _could_be_name(rest) or _is_no_private_name(rest):
                continue
            before, onwards = text[max(0, start - 10) : start], text[start : word.end() + 6]
            if _is_full_name(rest, before, onwards) or _is_given_name(before, onwards):
                return True
    return False


def _could_be_name(word: str) -> bool:
    if word[:2] in _GIVEN or word[:2] in _ALSO_WORDS or word[:2] in _SURNAMES:
        return True
    given = word[1:3]
    return word[0] in _SURNAMES and (given in _GIVEN or given in _ALSO_WORDS or word[1] in _FIRST_SYLLABLES)


def _is_no_private_name(word: str) -> bool:
    if word[:3] in _PUBLIC or word[:4] in _PUBLIC or word[:3] in _ORDINARY or word[:4] in _ORDINARY:
        return True
    # 이하은 starts like the word 이하, and is a name all the same.
    is_name = word[1:3] in _GIVEN or word[2:3] in _TELLING_SYLLABLES
    return (word[:2] in _PUBLIC or word[:2] in _ORDINARY) and not is_name


def _is_full_name(word: str, before: str, onwards: str) -> bool:
    for surname in (word[:1], word[:2]):
        end = len(surname) + 2
        if surname not in _SURNAMES or len(word) < end:
            continue
        given = word[len(surname) : end]
        if given in _GIVEN and (_ENDING.match(word, end) or surname in _PLAIN_SURNAMES):
            return True
        if given in _ALSO_WORDS or (given[0] in _FIRST_SYLLABLES and given[1] in _LAST_SYLLABLES):
            pointed_at = _PERSON_BEFORE.search(before) or _PERSON_AFTER.match(onwards, end)
            telling = surname in _COMMON_SURNAMES and (given in _ALSO_WORDS or given[1] in _TELLING_SYLLABLES)
            if _ENDING.match(word, end) and (pointed_at or telling or surname in _PLAIN_SURNAMES):
                return True
    return False


def _is_given_name(before: str, onwards: str) -> bool:
    given, after = onwards[:2], onwards[2:]
    if given not in _GIVEN and given not in _ALSO_WORDS:
        return False
    particle = (_AFTER_CONSONANT if final_consonant(given[1]) else _AFTER_VOWEL).match(after)
    if given in _GIVEN:
        return bool(particle or _is_listed(after) or _PERSON_BEFORE.search(before))
    return bool(_ONLY_A_PERSON.match(after) or (particle and _PERSON_BEFORE.search(before)))


def _is_listed(after: str) -> bool:
    return after.startswith((",", "·", "/")) or after.lstrip()[:2] in _GIVEN


def _has_english_name(text: str) -> bool:
    if not re.search("[A-Za-z]{3}", text):
        return False
    text = _PUBLIC_ENGLISH.sub("_", text)
    if _ENGLISH_PERSON.search(text) or any(name in _FIRST_NAMES for name in _UNCAPITALISED.findall(text)):
        return True
    for word, next_capital in _CAPITALISED.findall(text):
        name = word.lower().replace("-", "")
        if name in _FIRST_NAMES or (name in _ENGLISH_WORDS and next_capital):
            return True
    return False
