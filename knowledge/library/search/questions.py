"""What a question is about: its ideas, each with the ways in which a document might put it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from knowledge.library.search.lexicon import grammar, table, vocabulary
from knowledge.library.search.text import HANGUL, grams, spell

_ONES = {
    "한": 1,
    "두": 2,
    "세": 3,
    "석": 3,
    "네": 4,
    "넉": 4,
    "다섯": 5,
    "여섯": 6,
    "일곱": 7,
    "여덟": 8,
    "아홉": 9,
}
_TENS = {
    "열": 10,
    "스무": 20,
    "스물": 20,
    "서른": 30,
    "마흔": 40,
    "쉰": 50,
    "예순": 60,
    "일흔": 70,
    "여든": 80,
}
_NATIVE_NUMBER = re.compile(
    rf"\b(?=\w+ ?(?:살|달))({'|'.join(_TENS)})?({'|'.join(_ONES)})? ?(살|달(?![에마러]))"
)
_AGE = re.compile(r"\b(\d{1,2}) ?(?:살|세)\w*")
_MONTHS = re.compile(r"\b(\d{1,2}) ?(개월|달|년)(?!에|마다)\w*")
# What is ruled out, and "find me", which is not the 찾다 of withdrawing.
_DENIED = re.compile(r"\w+ (?:아니[야에고라]\w*|아님|아닌데\w*|말고)|찾아 ?(?:줘|주|줄)\w*")
_THING = rf"(?:{grammar('sorts')}|상품|프로그램|(?:\b|(?<=는))(?:[거것게건곳]|은행)|\b데)"
_ASKS_WHICH = re.compile(
    rf"(?:어떤|무슨|어느) ?{_THING}"
    rf"|{_THING}(?:들?[이은는도을를가]?|에는|으?로|중에?서?) ?(?:좀 |다 |전부 |모두 |하나 )?"
    r"(?:뭐(?!예요|야|에요)|뭐(?=예요|야|에요)\w+\W*$|어떤|어느|어디(?!서|에)|[있없](?:[나어을니냐습음]|는지|\W*$)|찾아|알려|골라|보여|[?]*$)"
    r"|추천|(?:적금|예금|통장|상품) ?(?:종류|목록)|\bwhich\b|\brecommend|\b(?:is|are) there an?y?\b"
)
_FILLER = re.compile(f"{grammar('fillers')}|{grammar('english fillers')}")
_NOUN = re.compile(rf"(.{{2,}}?|.*[^가-힣])(?:{grammar('light verbs')}|{grammar('particles')}{{0,2}})")
_SHORT_WORD = re.compile(
    "[가-힣](?:[은는이가을를에씩만]|에서|으로만?|이랑|까지|부터|마다|짜리\\w?|이[나면야]|[이예에]+요)?"
)
_VERB = re.compile(rf".*{grammar('verb endings')}")
_VERB_OR_PARTICLE = {"면", "나", "야", "요", "나요", "는"}
_WORD = re.compile(r"\w+(?:[.,]\d\w*)*")
_FIGURES = {spell("%"), "만원"}


@dataclass(frozen=True)
class Idea:
    terms: tuple[str, ...]
    # The question's own word, where the idea is nothing but that word.
    word: str = ""
    # Whether documents that answer the question can be expected to hold it.
    is_noun: bool = False
    # Where in the question it stands; -1 for what only a word such as 얼마 implies.
    start: int = field(default=-1, compare=False)


def request_for_choice(folded: str) -> re.Match[str] | None:
    """The words, if any, that ask which products there are."""
    return _ASKS_WHICH.search(folded)


def in_digits(folded: str) -> str:
    def digits(match: re.Match[str]) -> str:
        number = _TENS.get(match[1], 0) + _ONES.get(match[2], 0)
        return f"{number}{match[3]}" if number else match[0]

    return _NATIVE_NUMBER.sub(digits, re.sub(r"\b반 ?년", "6개월", re.sub(r"\b일 ?년", "1년", folded)))


def ideas_in(folded: str) -> list[Idea]:
    text = _DENIED.sub(" ", in_digits(folded))
    ideas, explained = [], set[int]()
    for match, terms in _rewordings(text):
        only_asks = _FILLER.fullmatch(match[0].split()[0])
        ideas.append(Idea(terms, start=-1 if only_asks else match.start()))
        explained.update(range(*match.span()))
    reworded = {term for idea in ideas for term in idea.terms}
    for match in _WORD.finditer(text):
        word, stem = match[0], stem_of(match[0])
        if _FILLER.fullmatch(word) or _SHORT_WORD.fullmatch(word):
            continue
        is_explained = len(
            explained.intersection(range(match.start(), match.start() + len(stem)))
        ) * 2 >= len(stem)
        # The word after 몇 is a unit of counting.
        is_explained |= text.endswith("몇 ", 0, match.start())
        if not (is_explained and spell(stem) in reworded):
            ideas.append(Idea((spell(stem),), stem, not is_explained and _is_noun(word, stem), match.start()))
    return list({idea: idea for idea in ideas}.values())


def grams_in(folded: str) -> list[str]:
    words = [word for word in _WORD.findall(_DENIED.sub(" ", folded)) if not _FILLER.fullmatch(word)]
    return list(dict.fromkeys(gram for word in words for gram in grams(spell(word))))


def stem_of(word: str) -> str:
    match = _NOUN.fullmatch(word)
    return match[1] if match else word


def _is_noun(word: str, stem: str) -> bool:
    """A guess from the ending alone, which errs towards no."""
    if stem[0].isdigit() or not HANGUL.match(stem[-1]):
        return not stem[0].isdigit()
    ending = word[len(stem) :]
    # A final ㅆ marks the past tense.
    if any(unicodedata.normalize("NFD", syllable).endswith("\u11bb") for syllable in stem):
        return False
    if ending in table("grammar")["case particles"]:
        return True
    return (
        not _VERB.fullmatch(stem)
        and not (ending in _VERB_OR_PARTICLE and len(stem) < 3)
        and not stem.endswith("으")
    )


def _is_inside(match: re.Match[str], other: re.Match[str]) -> bool:
    return other.start() <= match.start() and match.end() <= other.end() and len(other[0]) > len(match[0]) + 1


def _rewordings(text: str) -> Iterator[tuple[re.Match[str], tuple[str, ...]]]:
    found = [(match, terms) for pattern, terms in vocabulary() for match in pattern.finditer(text)]
    for match, terms in found:
        # "우대 빼고" does not ask about 우대. A sign or a unit is looked for in any case.
        is_nested = any(_is_inside(match, other) for other, _ in found)
        if not is_nested or terms[0] in _FIGURES:
            yield match, terms
    for match in _AGE.finditer(text):
        age = int(match[1])
        # Only limits near the age: "14 and over" admits a pensioner, but was not written for one.
        lower = [f"{limit}세이상" for limit in range(age * 2 // 3, age + 1)]
        upper = [f"{limit}세{word}" for limit in range(age + 1, age * 3 // 2) for word in ("이하", "미만")]
        yield match, tuple(map(spell, [f"{age}세", *lower, *upper]))
    for match in _MONTHS.finditer(text):
        months = int(match[1]) * (12 if match[2] == "년" else 1)
        spellings = [f"{months}개월", *([f"{months // 12}년"] if months % 12 == 0 else [])]
        yield match, tuple(map(spell, spellings + (["30일", "31일"] if months == 1 else [])))
