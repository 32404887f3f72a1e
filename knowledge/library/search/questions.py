"""What a question is about: its ideas, each with the ways in which a document might put it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.library.search.lexicon import grammar, vocabulary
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
_DENIED = re.compile(r"\w+ (?:아니[야에고라]\w*|아님|아닌데\w*|말고)")
_THING = rf"(?:{grammar('sorts')}|상품|거|것|게|건|곳|데|은행|프로그램|수업|행사)"
_ASKS_WHICH = re.compile(
    rf"(?:어떤|무슨|어느) ?{_THING}"
    rf"|{_THING}(?:들?[이은는도을를가]?|에는|으?로|중에?서?) ?(?:좀 |다 |전부 |모두 |하나 )?"
    r"(?:뭐(?!예요|야|에요)|뭐(?=예요|야|에요)\w+\W*$|어떤|어느|어디(?!서|에)|[있없](?:[나어을니냐습음]|는지|\W*$)|찾아|알려|골라|보여|[?]*$)"
    r"|추천|\bwhich\b|\brecommend|\b(?:is|are) there an?y?\b"
)
_FILLER = re.compile(f"{grammar('fillers')}|{grammar('english fillers')}")
_NOUN = re.compile(rf"(.{{2,}}?|.*[^가-힣])(?:{grammar('light verbs')}|{grammar('particles')}{{0,2}})")
_SHORT_WORD = re.compile(rf"[가-힣]{grammar('particles')}?")
_VERB = re.compile(rf".*{grammar('verb endings')}")


@dataclass(frozen=True)
class Idea:
    terms: tuple[str, ...]
    # The question's own word, where the idea is nothing but that word.
    word: str = ""
    # Whether documents that answer the question can be expected to hold it.
    is_noun: bool = False


def asks_which(folded: str) -> bool:
    return bool(_ASKS_WHICH.search(folded))


def in_digits(folded: str) -> str:
    def digits(match: re.Match[str]) -> str:
        number = _TENS.get(match[1], 0) + _ONES.get(match[2], 0)
        return f"{number}{match[3]}" if number else match[0]

    return _NATIVE_NUMBER.sub(digits, re.sub(r"\b반 ?년", "6개월", re.sub(r"\b일 ?년", "1년", folded)))


def ideas_in(folded: str) -> list[Idea]:
    text = _DENIED.sub(" ", in_digits(folded))
    ideas, explained = [], set[int]()
    for match, terms in _rewordings(text):
        ideas.append(Idea(terms))
        explained.update(range(*match.span()))
    for match in re.finditer(r"\w+(?:[.,]\d\w*)*", text):
        word = match[0]
        if _FILLER.fullmatch(word) or _SHORT_WORD.fullmatch(word):
            continue
        stem = stem_of(word)
        if explained.issuperset(range(match.start(), match.start() + len(stem))):
            # The word itself still counts where its rewordings do not include it.
            if not any(spell(stem) in idea.terms for idea in ideas):
                ideas.append(Idea((spell(stem),), stem))
        else:
            is_noun = not re.match(r"\d", stem) and not (HANGUL.match(stem[-1]) and _is_verb(word, stem))
            ideas.append(
                Idea((spell(stem),), stem, is_noun and (match.start() not in explained or len(stem) > 3))
            )
    return list(dict.fromkeys(ideas))


def grams_in(folded: str) -> list[str]:
    words = [
        word
        for word in re.findall(r"\w+(?:[.,]\d\w*)*", _DENIED.sub(" ", folded))
        if not _FILLER.fullmatch(word)
    ]
    return list(dict.fromkeys(gram for word in words for gram in grams(spell(word))))


def stem_of(word: str) -> str:
    match = _NOUN.fullmatch(word)
    return match[1] if match else word


def _is_verb(word: str, stem: str) -> bool:
    # 았, 었 and their contractions mark the past tense, and end no noun.
    past = any(HANGUL.match(char) and (ord(char) - ord("가")) % 28 == 20 for char in stem)
    return (
        past
        or bool(_VERB.fullmatch(stem))
        or word[len(stem) :] in {"면", "나", "야", "요", "나요", "는"}
        and len(stem) < 3
    )


def _rewordings(text: str) -> Iterator[tuple[re.Match[str], tuple[str, ...]]]:
    for pattern, terms in vocabulary():
        if match := pattern.search(text):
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
